#include "hangs.h"

#include <stdlib.h>

#include "cortex_m4/cortex_m4.h"
#include "machine/clock.h"
#include "machine/host.h"
#include "registers.h"

#define FIRST_LOOK 40000     /* cycles after the start */
#define LONGEST_LOOK 4000000 /* unless the limit is further away */
#define CYCLES_A_READ 64     /* of a device, in a loop that waits for one */
#define LEAST_READS 400      /* between two looks; a loop that polling.h has noticed makes fewer */
#define SHORT_WAIT 8000      /* cycles, which are executed one by one */
#define MOST_BLOCKS_IN_LOOP 24 /* that is noticed */

/* False if it has halted for another reason. */
static bool run_for(struct machine *machine, uint64_t cycles) {
    machine->pause_at = machine->meter.cycles + cycles;
    const bool has_paused = cortex_m4_run(machine)->kind == HALT_TIMED_PAUSE;
    machine->pause_at = NEVER;
    return has_paused;
}

static bool comes_back_to(struct machine *machine, const struct registers *registers) {
    for (int i = 0; i < MOST_BLOCKS_IN_LOOP && run_for(machine, 1); i++) {
        if (machine->registers[PC] == registers->at[PC]) {
            const struct registers now = registers_of(machine);
            if (memcmp(&now, registers, sizeof now) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Of all that a loop may make progress in, beside the registers. */
static uint64_t progress(const struct machine *machine) {
    uint64_t digest = mixed(machine->device_writes) ^ machine->host->position;
    for (size_t i = 0; i < machine->memory_count; i++) {
        const struct memory *memory = &machine->memories[i];
        digest = memory->is_volatile ? digest_of(digest, memory->data, memory->bytes) : digest;
    }
    return digest;
}

static void leap_through_a_wait(struct machine *machine, const struct limits *limits) {
    const struct registers registers = registers_of(machine);
    if (!comes_back_to(machine, &registers)) {
        return;
    }
    const uint64_t before = progress(machine);
    bool waits = run_for(machine, SHORT_WAIT) && comes_back_to(machine, &registers) &&
                 progress(machine) == before;
    for (uint64_t leap = SHORT_WAIT / 8; waits && machine->waited_seconds < limits->waited_seconds;
         leap += leap / 8) {
        const uint64_t now = machine->meter.cycles, due = later(devices_due(machine), now);
        clock_wait(machine, sooner(leap, due - now));
        waits = comes_back_to(machine, &registers) && now + leap < due;
    }
}

static bool is_past(const struct machine *machine, const struct limits *limits) {
    return worked_cycles(machine) >= limits->worked_cycles ||
           machine->waited_seconds >= limits->waited_seconds;
}

const struct halt *run_within(struct machine *machine, const struct limits *limits) {
    uint64_t worked = worked_cycles(machine), reads = machine->device_reads;
    for (uint64_t look = FIRST_LOOK; run_for(machine, look);) {
        const uint64_t now = worked_cycles(machine);
        const bool polls =
            machine->device_reads - reads > later(LEAST_READS, (now - worked) / CYCLES_A_READ);
        if (limits->usual_cycles != NEVER && (polls || now > limits->usual_cycles)) {
            leap_through_a_wait(machine, limits);
            if (machine->halt.kind != HALT_TIMED_PAUSE) {
                break;
            }
        }
        if (is_past(machine, limits)) {
            machine_note_halt(machine, HALT_HANG,
                              now < limits->worked_cycles ? "it waits for too long"
                                                          : "it works for too long");
            break;
        }
        worked = worked_cycles(machine);
        reads = machine->device_reads;
        look =
            sooner(4 * look, later(sooner(limits->worked_cycles - worked, BIT(28)), LONGEST_LOOK));
    }
    if (machine->halt.kind == HALT_BY_THE_HOST) {
        exit(HALT_BY_THE_HOST);
    }
    return &machine->halt;
}
