#include "server.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"
#include "cortex_m4/core.h"
#include "cortex_m4/cortex_m4.h"
#include "machine/clock.h"
#include "machine/host.h"
#include "registers.h"

enum signal { /* as gdb numbers them */
    INTERRUPT = 2,
    ILLEGAL = 4,
    TRAP = 5,
    ABORT = 6,
    ARITHMETIC = 8,
    KILL = 9,
    BUS = 10,
    SEGMENTATION = 11,
};
#define FAILED "E01"

struct server {
    struct machine *machine;
    struct connection connection;
    enum {
        SERVING,
        DETACHED,
        ENDED
    } state;
    struct halt failure; /* the first, or of the kind HALT_EXIT. Going on does not undo it. */
    char packet[PACKET_BYTES + 1], reply[PACKET_BYTES + 1];
    size_t packet_length;
};

static void answer(struct server *server, const char *format, ...) PRINTF_LIKE(2);
static void answer(struct server *server, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(server->reply, sizeof server->reply, format, arguments);
    va_end(arguments);
}

static void answer_whether(struct server *server, bool is_done) {
    answer(server, "%s", is_done ? "OK" : FAILED);
}

/* A line on gdb's console. */
static void say(struct server *server, const char *format, ...) PRINTF_LIKE(2);
static void say(struct server *server, const char *format, ...) {
    char line[500], packet[2 * sizeof line + 2] = "O";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    to_hex(packet + 1, line, strlen(line));
    connection_send(&server->connection, packet);
}

static enum signal signal_of_fault(uint32_t fault) {
    return fault & FAULT_DIVISION                     ? ARITHMETIC
           : fault & FAULT_UNALIGNED                  ? BUS
           : fault & (MEM_MANAGE_FAULTS | BUS_FAULTS) ? SEGMENTATION
                                                      : ILLEGAL;
}

/* Firmware has finished if it rests after its closing #, and not in a handler. */
static bool has_finished(const struct machine *machine, const struct halt *halt) {
    return halt->kind == HALT_IDLE && host_has_seen_hash(machine) && machine->core->exception == 0;
}

static void note_failure(struct server *server, const struct halt *halt) {
    if (server->failure.kind == HALT_EXIT && !has_finished(server->machine, halt)) {
        server->failure = *halt;
        server->failure.kind = HALT_MISTAKE;
    }
}

static void report(struct server *server, const struct halt *halt) {
    static const char *const watches[] = {[ACCESS_READ] = "rwatch",
                                          [ACCESS_WRITE] = "watch",
                                          [ACCESS_READ | ACCESS_WRITE] = "awatch"};
    switch (halt->kind) {
    case HALT_EXIT:
    case HALT_EXIT_WITH_FAILURE:
        answer(server, "W%02x", halt->detail & 0xFF);
        server->state = ENDED;
        break;
    case HALT_PASSED:
    case HALT_FORBIDDEN:
    case HALT_RETURNED:
    case HALT_POWER_CUT:
    case HALT_BY_THE_HOST:
        say(server, "The run has ended: %s.\n", halt->cause);
        answer(server, "X%02x", KILL);
        server->state = ENDED;
        break;
    case HALT_MISTAKE:
    case HALT_STACK_OVERFLOW:
    case HALT_IDLE:
        note_failure(server, halt);
        say(server, "The board has stopped: %s.\n", halt->cause);
        answer(server, "S%02x", ABORT);
        break;
    case HALT_HARD_FAULT:
        note_failure(server, halt);
        /* fall through */
    case HALT_FAULT:
        say(server, "Fault: %s.\n", halt->cause);
        answer(server, "S%02x", signal_of_fault(halt->detail));
        break;
    case HALT_WATCHPOINT: {
        const struct watchpoint *point = debug_watchpoint_hit(server->machine);
        answer(server, "T%02x%s:%" PRIx32 ";", TRAP, watches[point->accesses], point->address);
        break;
    }
    default:
        answer(server, "S%02x", halt->kind == HALT_INTERRUPTED ? INTERRUPT : TRAP);
    }
}

/* The firmware's own BKPT has been seen, and would only halt again. */
static void pass_bkpt(struct machine *machine) {
    if (machine->halt.kind == HALT_BKPT && machine->halt.pc == machine->registers[PC]) {
        core_skip_bkpt(machine);
    }
}

static void resume(struct server *server, char action) {
    struct machine *machine = server->machine;
    const uint32_t pc = machine->registers[PC];
    pass_bkpt(machine);
    if (action == 'c' || action == 'C') {
        report(server, cortex_m4_run(machine));
    } else if (machine->registers[PC] == pc) {
        report(server, debug_step(machine, true));
    } else {
        answer(server, "S%02x", TRAP);
    }
}

static void monitor(struct server *server, const char *hex) {
    struct machine *machine = server->machine;
    char command[80] = {0};
    from_hex(command, hex, sooner(strlen(hex) / 2, sizeof command - 1));
    answer(server, "OK");
    if (strcmp(command, "cycles") == 0) {
        say(server,
            "%" PRIu64 " modelled cycles since power-on, %" PRIu64
            " of them lost to flash; %.3f ms, now at %g MHz\n",
            machine->meter.cycles, machine->meter.flash_cycles,
            1e3 * clock_seconds_at(machine, machine->meter.cycles), machine->hertz / 1e6);
    } else if (strcmp(command, "reset") == 0 || strcmp(command, "reset halt") == 0 ||
               strcmp(command, "reset init") == 0) {
        cortex_m4_reset(machine, RESET_PIN);
        machine->halt.kind = HALT_STEP;
        say(server, "The chip is reset, and halted at 0x%08" PRIX32 ".\n", machine->registers[PC]);
    } else {
        say(server, "The monitor's commands are \"cycles\" and \"reset\".\n");
        answer_whether(server, strcmp(command, "help") == 0);
    }
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void send_description(struct server *server, const char *range) {
    char text[PACKET_BYTES / 2];
    unsigned offset, length;
    describe_target(text, sizeof text);
    if (sscanf(range, "%x,%x", &offset, &length) != 2 || offset > strlen(text)) {
        answer(server, FAILED);
    } else {
        const size_t rest = strlen(text + offset);
        answer(server, "%c%.*s", length < rest ? 'm' : 'l', (int)sooner(length, rest),
               text + offset);
    }
}

static void kill_firmware(struct server *server) {
    struct machine *machine = server->machine;
    if (machine->halt.kind == HALT_FAULT) { /* which its handler has not dealt with */
        note_failure(server, &machine->halt);
    }
    machine_note_halt(machine, host_has_seen_hash(machine) ? HALT_EXIT : HALT_BY_GDB,
                      "gdb ended the run");
    server->state = ENDED;
    answer(server, "OK");
}

static void serve_by_name(struct server *server) {
    const char *packet = server->packet, *rest;
    if (after(packet, "qSupported")) {
        answer(server, "PacketSize=%x;qXfer:features:read+;QStartNoAckMode+;vContSupported+",
               PACKET_BYTES);
    } else if ((rest = after(packet, "qXfer:features:read:target.xml:"))) {
        send_description(server, rest);
    } else if ((rest = after(packet, "qRcmd,"))) {
        monitor(server, rest);
    } else if (after(packet, "qAttached")) {
        answer(server, "0"); /* so that quitting gdb ends the run */
    } else if (after(packet, "QStartNoAckMode")) {
        server->connection.has_no_acknowledgements = true;
        answer(server, "OK");
    } else if (after(packet, "vCont?")) {
        answer(server, "vCont;c;C;s;S");
    } else if ((rest = after(packet, "vCont;"))) {
        resume(server, rest[0]);
    } else if (after(packet, "vKill")) {
        kill_firmware(server);
    }
}

static void serve_registers(struct server *server) {
    const char kind = server->packet[0];
    char *text = server->packet + 1;
    if (kind == 'g') { /* with no 'G', gdb writes them one by one */
        for (unsigned number = 0; number < GDB_REGISTERS; number++) {
            register_to_text(server->machine, number, server->reply + strlen(server->reply));
        }
        return;
    }
    const unsigned long number = strtoul(text, &text, 16);
    if (number >= GDB_REGISTERS) {
        answer(server, FAILED);
    } else if (kind == 'p') {
        register_to_text(server->machine, (unsigned)number, server->reply);
    } else {
        answer_whether(server, *text == '=' &&
                                   register_from_text(server->machine, (unsigned)number, text + 1));
    }
}

static void serve_memory(struct server *server) {
    const char kind = server->packet[0], *data = strchr(server->packet, ':');
    const size_t data_bytes = data ? server->packet_length - (size_t)(++data - server->packet) : 0;
    uint8_t bytes[PACKET_BYTES / 2];
    unsigned address, count;
    answer(server, FAILED);
    if (sscanf(server->packet + 1, "%x,%x", &address, &count) != 2) {
        return;
    }
    if (kind == 'm') {
        count = (unsigned)sooner(count, sizeof bytes);
        if (debug_read(server->machine, address, bytes, count)) {
            to_hex(server->reply, bytes, count);
        }
    } else if (kind == 'X') {
        answer_whether(server, data_bytes == count && debug_write(server->machine, address,
                                                                  (const uint8_t *)data, count));
    } else {
        answer_whether(server, data_bytes == 2 * (size_t)count && from_hex(bytes, data, count) &&
                                   debug_write(server->machine, address, bytes, count));
    }
}

static void serve_point(struct server *server) {
    static const unsigned accesses[] = {0, 0, ACCESS_WRITE, ACCESS_READ,
                                        ACCESS_READ | ACCESS_WRITE};
    const bool is_set = server->packet[0] == 'Z';
    unsigned type, address, bytes;
    if (sscanf(server->packet + 1, "%x,%x,%x", &type, &address, &bytes) != 3 ||
        type >= COUNT(accesses)) {
        answer(server, FAILED);
    } else if (accesses[type] == 0) {
        answer_whether(server, debug_breakpoint(server->machine, address, is_set));
    } else {
        answer_whether(server, debug_watchpoint(server->machine,
                                                (struct watchpoint){address, bytes, accesses[type]},
                                                is_set));
    }
}

/* An empty reply says that a packet is not known. */
static void serve(struct server *server) {
    const char kind = server->packet[0];
    server->reply[0] = 0;
    if (kind == 0) {
        return;
    }
    if (strchr("gpP", kind)) {
        serve_registers(server);
    } else if (strchr("mMX", kind)) {
        serve_memory(server);
    } else if (strchr("zZ", kind)) {
        serve_point(server);
    } else if (strchr("cCsS", kind)) {
        resume(server, kind);
    } else if (strchr("qQv", kind)) {
        serve_by_name(server);
    } else if (strchr("HT!", kind)) {
        answer(server, "OK");
    } else if (kind == '?') {
        answer(server, "S%02x", TRAP);
    } else if (kind == 'k') {
        kill_firmware(server);
    } else if (kind == 'D') {
        server->state = DETACHED;
        answer(server, "OK");
    }
}

const struct halt *gdb_serve(struct machine *machine, int listener) {
    struct server *server = allocate(sizeof *server);
    struct observer interrupter = {.self = &server->connection, .poll = connection_poll};
    server->machine = server->connection.machine = machine;
    while (server->state == SERVING && !host_wants_the_end(machine) &&
           connection_accept(&server->connection, listener)) {
        debug_attach(machine);
        observer_add(machine, &interrupter);
        while (server->state == SERVING &&
               connection_receive(&server->connection, server->packet, &server->packet_length)) {
            serve(server);
            connection_send(&server->connection, server->reply);
        }
        observer_remove(machine, &interrupter);
        debug_detach(machine);
        close(server->connection.socket);
    }
    close(listener);
    if (server->state == DETACHED) {
        pass_bkpt(machine);
        if (has_finished(machine, cortex_m4_run(machine))) {
            machine->halt.kind = HALT_EXIT;
        }
    } else if (server->state == SERVING) {
        machine_note_halt(machine, HALT_BY_THE_HOST, "stopped");
    }
    if (server->failure.kind != HALT_EXIT) {
        machine->halt = server->failure;
    }
    free(server);
    return &machine->halt;
}
