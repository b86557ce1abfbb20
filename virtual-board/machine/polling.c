#include "polling.h"

#include <string.h>

#include "blocks.h"
#include "clock.h"
#include "engine.h"

void polling_disturb(struct machine *machine) {
    machine->watched_traits &= ~BLOCK_STORES;
}

void polling_note_access(struct machine *machine) {
    if (machine->registers[PC] != machine->polling->registers[PC]) {
        polling_disturb(machine);
    }
}

bool polling_skip(struct device *device, uint32_t value, uint64_t until) {
    struct machine *machine = device->machine;
    struct polling *latest = machine->polling;
    if (!engine_is_running(machine->engine)) {
        return false;
    }
    const bool repeats =
        machine->watched_traits & BLOCK_STORES && value == latest->value &&
        memcmp(latest->registers, machine->registers, sizeof latest->registers) == 0;
    const uint64_t turn = repeats ? device->now - latest->cycle : 0,
                   limit = sooner(until, machine->next_event);
    const bool is_steady = turn != 0 && turn == latest->turn;
    const uint64_t skipped =
        is_steady && limit > device->now ? (limit - 1 - device->now) / turn * turn : 0;
    clock_wait(machine, skipped);
    machine->watched_traits |= BLOCK_STORES;
    memcpy(latest->registers, machine->registers, sizeof latest->registers);
    latest->cycle = device->now + skipped;
    latest->turn = turn;
    latest->value = value;
    return is_steady;
}
