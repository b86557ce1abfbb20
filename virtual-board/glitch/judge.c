#include "judge.h"

#include <inttypes.h>
#include <string.h>

#include "base/words.h"
#include "cortex_m4/core.h"
#include "machine/blocks.h"

struct ranges ranges_named(char **words, const char *name) {
    struct ranges ranges;
    ranges.count = numbers(words, name, &ranges.bounds) / 2;
    return ranges;
}

bool ranges_hold(struct ranges ranges, uint32_t address) {
    for (size_t i = 0; i < ranges.count; i++) {
        if (ranges.bounds[2 * i] <= address && address < ranges.bounds[2 * i + 1]) {
            return true;
        }
    }
    return false;
}

static void split_all(struct machine *machine, struct ranges ranges) {
    for (size_t i = 0; i < ranges.count; i++) {
        for (uint64_t at = ranges.bounds[2 * i] & ~1u; at < ranges.bounds[2 * i + 1]; at += 2) {
            blocks_split(machine, (uint32_t)at);
        }
    }
}

static void on_split(void *self, const struct block *block) {
    struct judge *judge = self;
    struct machine *machine = judge->machine;
    const uint32_t address = block->timed.address;
    if (judge->calls_left > 0) {
        if (address == judge->entry && --judge->calls_left == 0) {
            machine_halt(machine, HALT_PAUSE, "it is called");
        }
    } else if (ranges_hold(judge->forbidden, address) && mpu_may_execute(machine, address)) {
        machine_halt(machine, HALT_FORBIDDEN, "it reached the place of --never");
    } else if (ranges_hold(judge->ends, address)) {
        machine_halt(machine, HALT_PASSED, "it reached the place of --end-at");
    } else if (judge->returns_to != 0 && address == judge->returns_to) {
        machine_halt(machine, HALT_RETURNED, "it returned 0x%" PRIX32, machine->registers[0]);
    } else if (address == judge->entry && machine->meter.cycles != judge->called_at &&
               (machine->registers[LR] & ~1u) == judge->returns_to) {
        machine_stop(machine, "it has started again, and makes the call anew");
    }
}

bool judge_begin(struct judge *judge, struct machine *machine, char **words,
                 const struct limits *limits) {
    uint64_t *output;
    *judge = (struct judge){.observer = {.self = judge, .at_split = on_split},
                            .machine = machine,
                            .forbidden = ranges_named(words, "never"),
                            .ends = ranges_named(words, "ends")};
    split_all(machine, judge->forbidden);
    split_all(machine, judge->ends);
    observer_add(machine, &judge->observer);
    if (optional(words, "call") == NULL) {
        return true;
    }
    if (numbers(words, "output", &output) == 2) {
        judge->output = (uint32_t)output[0];
        judge->output_length = (uint32_t)output[1];
    } else {
        judge->accepted = (uint32_t)number(words, "accepted");
    }
    judge->entry = (uint32_t)number(words, "routine");
    judge->calls_left = number(words, "call");
    blocks_split(machine, judge->entry);
    if (run_within(machine, limits)->kind != HALT_PAUSE) {
        return false;
    }
    judge->called_at = machine->meter.cycles;
    judge->returns_to = machine->registers[LR] & ~1u;
    blocks_split(machine, judge->returns_to);
    return true;
}

static uint32_t length_of_output(const struct judge *judge) {
    uint32_t bytes;
    memcpy(&bytes, memory_data(judge->machine, judge->output_length, 4), 4);
    return bytes;
}

/* With the length that is reported. */
static uint64_t digest_of_output(const struct judge *judge) {
    const uint32_t bytes = (uint32_t)judge->usual.output_bytes;
    return digest_of(length_of_output(judge), memory_data(judge->machine, judge->output, bytes),
                     bytes);
}

void judge_note_as_usual(struct judge *judge) {
    const struct halt *halt = &judge->machine->halt;
    judge->usual = (struct ending){.kind = halt->kind, .pc = halt->pc};
    if (halt->kind == HALT_RETURNED && judge->output != 0 && judge->machine->registers[0] == 0) {
        judge->usual.output_bytes = length_of_output(judge);
        judge->usual.output_digest = digest_of_output(judge);
    }
}

static enum outcome outcome_of_call(const struct judge *judge, uint32_t result) {
    if (judge->output == 0) {
        return result == judge->accepted ? FINDING : HARMLESS;
    }
    return result != 0                                             ? REFUSED
           : digest_of_output(judge) == judge->usual.output_digest ? HARMLESS
                                                                   : FINDING;
}

enum outcome judge_outcome(const struct judge *judge) {
    const struct halt *halt = &judge->machine->halt;
    const bool is_as_usual = halt->kind == judge->usual.kind;
    switch (halt->kind) {
    case HALT_FORBIDDEN:
        return FINDING;
    case HALT_RETURNED:
        return outcome_of_call(judge, judge->machine->registers[0]);
    case HALT_PASSED:
        return HARMLESS;
    case HALT_EXIT:
    case HALT_EXIT_WITH_FAILURE:
        return is_as_usual ? HARMLESS : CRASH;
    case HALT_IDLE:
        return is_as_usual && halt->pc == judge->usual.pc ? HARMLESS : HANG;
    case HALT_HANG:
        return HANG;
    default:
        return CRASH;
    }
}
