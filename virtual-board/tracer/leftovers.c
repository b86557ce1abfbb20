/* Secrets that stay where they should not: in the dead stack, in registers, or in an output. */
#include <stdlib.h>

#include "state.h"

/* Below the stack pointer: the core's frame with the FPU's registers, a word to align it, and the
 * registers that a switch of tasks adds. */
#define INTERRUPT_WORDS (26 + 1 + 25)

void begin_leftovers(struct tracer *tracer) {
    const size_t words = tracer->stack->length / 4 + 1;
    tracer->owners = allocate(words * sizeof *tracer->owners);
    tracer->exposures = allocate(words * sizeof *tracer->exposures);
    tracer->lowest_written = tracer->lowest_exposed = UINT32_MAX;
    tracer->steady_sp = tracer->machine->registers[SP];
}

void note_secret_on_stack(struct tracer *tracer, uint32_t address, uint32_t pc) {
    const struct call *owner = tracer->call;
    for (; address >= owner->kept[KEPT_SP] && owner > tracer->calls + 1; owner--) {
        pc = owner->path->returns_to - 2;
    }
    tracer->owners[(address - tracer->stack->start) / 4] = (struct location){pc, owner->path};
    tracer->lowest_written = address < tracer->lowest_written ? address : tracer->lowest_written;
}

/* Before the stack pointer moves, and after. An interrupt could have come since the last time. */
void note_sp(struct tracer *tracer, uint32_t pc) {
    const uint32_t sp = tracer->machine->registers[SP], start = tracer->stack->start;
    const uint32_t lowest = tracer->steady_sp - 4 * INTERRUPT_WORDS;
    if (tracer->in_registers && lowest - start <= tracer->stack->length - 4 * INTERRUPT_WORDS) {
        const struct exposure exposure = {blurred(tracer->in_registers), {pc, tracer->call->path}};
        for (uint32_t address = lowest; address < tracer->steady_sp; address += 4) {
            tracer->exposures[(address - start) / 4] = exposure;
        }
        tracer->lowest_exposed = lowest < tracer->lowest_exposed ? lowest : tracer->lowest_exposed;
    }
    tracer->in_registers = 0;
    for (size_t place = 0; sp != tracer->steady_sp && place < NOTHING; place++) {
        tracer->in_registers |= tracer->secret[place];
    }
    tracer->steady_sp = sp;
}

void expect_wiped(struct tracer *tracer, uint32_t pc) {
    const struct region *stack = tracer->stack;
    const uint32_t sp = tracer->machine->registers[SP];
    bool is_wiped = true;
    for (uint32_t address = tracer->lowest_written; address < sp; address++) {
        const uint32_t at = address - stack->start;
        if (stack->secret[at]) {
            report_at(tracer, STACK_LEFT, tracer->owners[at / 4], stack->secret[at]);
            is_wiped = false;
        }
    }
    /* Where the frames themselves are not wiped, this would only repeat that. */
    for (uint32_t address = tracer->lowest_exposed; is_wiped && address < sp; address += 4) {
        const struct exposure *exposure = &tracer->exposures[(address - stack->start) / 4];
        if (exposure->shadow) {
            report_at(tracer, INTERRUPT_LEFT, exposure->location, exposure->shadow);
        }
    }
    for (size_t place = 0; place < NOTHING; place++) {
        if (tracer->secret[place]) {
            report_at(tracer, REGISTER_LEFT, (struct location){pc, tracer->call->path},
                      tracer->secret[place]);
        }
    }
}

void watch_output(struct tracer *tracer, uint32_t address, uint32_t length) {
    free(tracer->output_writers);
    tracer->output_writers = allocate((length + 1ul) * sizeof *tracer->output_writers);
    tracer->output = address;
    tracer->output_length = length;
}

/* A result is computed from secrets too. But it stays, or only gains bits as fields are packed. */
void note_output(struct tracer *tracer, const struct region *region, uint32_t address,
                 uint8_t value, uint32_t pc) {
    struct location *writer = &tracer->output_writers[address - tracer->output];
    const uint32_t at = address - region->start;
    if (writer->path != NULL && region->secret[at] && region->bytes[at] & ~value) {
        report_at(tracer, OUTPUT_BORROWED, *writer, region->secret[at]);
    }
    *writer = (struct location){pc, tracer->call->path};
}
