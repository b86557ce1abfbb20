/* Arm's semihosting, for output, the time and exit. No file of the host can be reached. */
#include <string.h>

#include "core.h"
#include "machine/bus.h"
#include "machine/clock.h"
#include "machine/host.h"

#define REQUEST 0xBEABu /* BKPT 0xAB */
#define APPLICATION_EXIT 0x20026u
#define POWER_ON_TIME 946684800u /* the start of the year 2000, so that runs can be repeated */

enum operation_number {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITEC = 0x03,
    SYS_WRITE0 = 0x04,
    SYS_WRITE = 0x05,
    SYS_READ = 0x06,
    SYS_ISTTY = 0x09,
    SYS_SEEK = 0x0A,
    SYS_FLEN = 0x0C,
    SYS_CLOCK = 0x10,
    SYS_TIME = 0x11,
    SYS_ERRNO = 0x13,
    SYS_GET_CMDLINE = 0x15,
    SYS_HEAPINFO = 0x16,
    SYS_EXIT = 0x18,
    SYS_EXIT_EXTENDED = 0x20,
};
enum handle {
    CONSOLE = 1,
    FEATURES
};

/* A C library looks in this file for two features: an exit with a status, and stdout with stderr.
 */
static const uint8_t features[] = {'S', 'H', 'F', 'B', 3};

static uint32_t load(struct machine *machine, uint32_t address, unsigned bytes) {
    uint32_t value;
    if (memory_at(machine, address) == NULL || !bus_read(machine, address, bytes, &value)) {
        machine_stop(machine, "a semihosting call points to 0x%08X, where there is no memory",
                     address);
    }
    return value;
}

static void store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value) {
    load(machine, address, bytes);
    bus_write(machine, address, bytes, value);
}

static uint32_t argument(struct machine *machine, unsigned number) {
    return load(machine, machine->registers[1] + 4 * number, 4);
}

static uint32_t open_file(struct machine *machine) {
    char name[32] = {0};
    for (uint32_t i = 0; i < argument(machine, 2) && i < sizeof name - 1; i++) {
        name[i] = (char)load(machine, argument(machine, 0) + i, 1);
    }
    machine->core->semihosting_position = 0;
    if (strcmp(name, ":tt") != 0 && strcmp(name, ":semihosting-features") != 0) {
        machine_stop(machine, "semihosting's files are not modelled, only its output");
    }
    return strcmp(name, ":tt") == 0 ? CONSOLE : FEATURES;
}

/* Returns how many bytes it has not read. */
static uint32_t read_file(struct machine *machine) {
    uint32_t *position = &machine->core->semihosting_position, done = 0;
    if (argument(machine, 0) != FEATURES) {
        machine_stop(machine, "semihosting's input is not modelled, only its output");
    }
    for (; done < argument(machine, 2) && *position < sizeof features; done++) {
        store(machine, argument(machine, 1) + done, 1, features[(*position)++]);
    }
    return argument(machine, 2) - done;
}

static _Noreturn void end_run(struct machine *machine, uint32_t reason, uint32_t status) {
    machine->halt.detail = reason == APPLICATION_EXIT ? status : 1;
    if (reason != APPLICATION_EXIT) {
        machine_halt(machine, HALT_EXIT_WITH_FAILURE, "it exited with the semihosting reason 0x%X",
                     reason);
    }
    machine_halt(machine, status ? HALT_EXIT_WITH_FAILURE : HALT_EXIT, "it exited with status %d",
                 (int)status);
}

static uint32_t serve(struct machine *machine, uint32_t operation, uint32_t parameter) {
    switch (operation) {
    case SYS_WRITEC:
        host_send(machine, (uint8_t)load(machine, parameter, 1));
        return operation;
    case SYS_WRITE0:
        for (uint32_t byte; (byte = load(machine, parameter++, 1)) != 0;) {
            host_send(machine, (uint8_t)byte);
        }
        return operation;
    case SYS_WRITE:
        for (uint32_t i = 0; i < argument(machine, 2); i++) {
            host_send(machine, (uint8_t)load(machine, argument(machine, 1) + i, 1));
        }
        return 0;
    case SYS_OPEN:
        return open_file(machine);
    case SYS_READ:
        return read_file(machine);
    case SYS_SEEK:
        machine->core->semihosting_position = argument(machine, 1);
        return 0;
    case SYS_ISTTY:
        return argument(machine, 0) == CONSOLE;
    case SYS_FLEN:
        return argument(machine, 0) == FEATURES ? sizeof features : 0;
    case SYS_CLOCK:
        return (uint32_t)(100 * clock_seconds_at(machine, machine->meter.cycles));
    case SYS_TIME:
        return POWER_ON_TIME + (uint32_t)clock_seconds_at(machine, machine->meter.cycles);
    case SYS_GET_CMDLINE: /* an empty one */
        store(machine, argument(machine, 0), 1, 0);
        store(machine, parameter + 4, 4, 0);
        return 0;
    case SYS_HEAPINFO: /* zeros leave heap and stack where the linker put them */
        for (uint32_t i = 0; i < 4; i++) {
            store(machine, argument(machine, 0) + 4 * i, 4, 0);
        }
        return 0;
    case SYS_CLOSE:
    case SYS_ERRNO:
        return 0;
    case SYS_EXIT:
        end_run(machine, parameter, 0);
    case SYS_EXIT_EXTENDED:
        end_run(machine, argument(machine, 0), argument(machine, 1));
    default:
        machine_stop(machine, "the semihosting call 0x%02X is not modelled", operation);
    }
}

bool semihosting_serve(struct machine *machine) {
    if (load(machine, machine->registers[PC], 2) != REQUEST) {
        return false;
    }
    machine->registers[0] = serve(machine, machine->registers[0], machine->registers[1]);
    core_skip_bkpt(machine);
    return true;
}
