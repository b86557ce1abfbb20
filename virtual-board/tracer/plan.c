/* Reads a plan from stdin, a line for each of
 *
 *     region START LENGTH code|flash|data|stack     zeros, in whole pages
 *     bytes ADDRESS HEX                             secret ADDRESS LENGTH SHADOW
 *     mark ADDRESS KIND REGISTER REGISTER           register NUMBER VALUE SHADOW
 *     run ADDRESS RETURN_ADDRESS SECRETS_MAY_INDEX_THE_STACK LONG_MULTIPLIES_VARY
 *
 * and writes "KIND ORIGINS PC RETURN_ADDRESS..." for each finding, and for each origin with the
 * kind "origin". The last line is "end R0 INSTRUCTIONS THOSE_ON_SECRETS", or "error PC CAUSE". */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cortex_m4/core.h"
#include "machine/clock.h"
#include "profiler/profiler.h"
#include "tracer.h"

static const struct chip bare_core = {.name = "Cortex-M4", .priority_bits = 4, .reset_hertz = 1e9};

void tracer_fail(struct tracer *tracer, const char *cause) {
    printf("error %" PRIu32 " %s\n", tracer->machine->registers[PC], cause);
    fflush(stdout);
    _exit(1);
}

static const struct region *find_region(const struct tracer *tracer, uint32_t address,
                                        uint32_t length) {
    for (const struct region *region = tracer->regions;
         region < tracer->regions + tracer->region_count; region++) {
        if (length <= region->length && address - region->start <= region->length - length) {
            return region;
        }
    }
    return NULL;
}

const struct region *region_at(struct tracer *tracer, uint32_t address, uint32_t length) {
    const struct region *region = find_region(tracer, address, length);
    if (region == NULL) {
        char cause[80];
        snprintf(cause, sizeof cause, "there is no memory at 0x%08" PRIX32, address);
        tracer_fail(tracer, cause);
    }
    return region;
}

static void add_region(struct tracer *tracer, uint32_t start, uint32_t length, const char *kind) {
    if (tracer->region_count == MOST_MEMORIES) {
        tracer_fail(tracer, "the memory is in too many parts");
    }
    if (length == 0) {
        return;
    }
    if (find_region(tracer, start, 1) != NULL ||
        find_region(tracer, start + length - 1, 1) != NULL) {
        tracer_fail(tracer, "the program lies where the stack or the arguments are to go");
    }
    struct region *region = &tracer->regions[tracer->region_count++];
    const bool is_flash = strcmp(kind, "flash") == 0,
               is_code = is_flash || strcmp(kind, "code") == 0;
    if (is_flash && length > MOST_FLASH_BYTES) {
        tracer_fail(tracer, "the code is larger than any flash that is modelled");
    }
    *region = (struct region){start,
                              length,
                              allocate(length),
                              allocate(length + 4ul),
                              is_code ? allocate(length) : NULL,
                              is_code ? allocate(length) : NULL};
    tracer->stack = strcmp(kind, "stack") == 0 ? region : tracer->stack;
    memory_add(tracer->machine,
               is_flash  ? MEMORY_FLASH
               : is_code ? MEMORY_SRAM
                         : MEMORY_CCM,
               start, length, region->bytes);
}

static void add_mark(struct tracer *tracer, uint32_t address, struct mark mark) {
    const struct region *region = find_region(tracer, address, 2);
    if (region != NULL && region->mark_at != NULL && tracer->mark_count < MOST_MARKS) {
        tracer->marks[tracer->mark_count++] = mark;
        region->mark_at[(address - region->start) / 2] = (uint16_t)tracer->mark_count;
    }
}

static void set_register(struct tracer *tracer, unsigned place, uint32_t value, uint8_t shadow) {
    if (place < S0) {
        tracer->machine->registers[place] = value;
    } else {
        engine_set_float(tracer->machine->engine, place - S0, value);
    }
    tracer->secret[place] = 0x01010101u * shadow;
}

static void prepare_call(struct machine *machine, uint32_t start, uint32_t returns_to) {
    machine->registers[LR] = returns_to | 1;
    machine->attention = 0;
    engine_set_status(machine->engine, THUMB_BIT);
    core_jump(machine, start);
}

static int finish(struct tracer *tracer, bool has_returned) {
    if (!has_returned) {
        tracer_fail(tracer, tracer->machine->halt.cause);
    }
    printf("end %" PRIu32 " %" PRIu64 " %" PRIu64 "\n", tracer->machine->registers[0],
           tracer->instructions, tracer->secret_instructions);
    return 0;
}

static int follow(struct tracer *tracer, uint32_t returns_to) {
    begin_following(tracer, returns_to);
    const struct halt *halt = machine_run(tracer->machine);
    return finish(tracer, halt->kind == HALT_EXIT && tracer->call == tracer->calls);
}

/* The plan has put an instruction at the return address that stops the run. */
static int profile(struct tracer *tracer, uint32_t returns_to, const struct timing *timing) {
    struct machine *machine = tracer->machine;
    const uint8_t wait_states = (uint8_t)((timing->megahertz - 1) / timing->chip->flash_megahertz);
    machine->meter.far_blocks = timing->chip->far_blocks;
    clock_set_flash(machine, (struct flash_setting){wait_states, true, true, true});
    const struct profiler *profiler = profiler_attach(machine, timing->profile);
    const struct halt *halt = machine_run(machine);
    profiler_write(profiler, timing->profile);
    return finish(tracer, halt->pc == returns_to);
}

int tracer_main(const struct timing *timing) {
    struct tracer *tracer = allocate(sizeof *tracer);
    tracer->machine = machine_new(&bare_core, (struct settings){0});
    machine_reset(tracer->machine, RESET_POWER_ON);
    char word[16], kind[16];
    for (unsigned at, a, b, c; scanf("%15s %u", word, &at) == 2;) {
        if (strcmp(word, "region") == 0 && scanf("%u %15s", &a, kind) == 2) {
            add_region(tracer, at, a, kind);
        } else if (strcmp(word, "bytes") == 0 && getchar() == ' ') {
            for (; ungetc(getchar(), stdin) != '\n' && scanf("%2x", &a) == 1; at++) {
                const struct region *region = region_at(tracer, at, 1);
                region->bytes[at - region->start] = (uint8_t)a;
            }
        } else if (strcmp(word, "secret") == 0 && scanf("%u %u", &a, &b) == 2) {
            const struct region *region = region_at(tracer, at, a);
            memset(region->secret + (at - region->start), (int)b, a);
        } else if (strcmp(word, "mark") == 0 && scanf("%u %u %u", &a, &b, &c) == 3) {
            add_mark(tracer, at, (struct mark){a, b, c});
        } else if (strcmp(word, "register") == 0 && scanf("%u %u", &a, &b) == 2) {
            set_register(tracer, at, a, (uint8_t)b);
        } else if (strcmp(word, "run") == 0 && scanf("%u %u %u", &a, &b, &c) == 3) {
            tracer->secrets_may_index_the_stack = b != 0;
            tracer->long_multiplies_vary = c != 0;
            prepare_call(tracer->machine, at, a);
            return timing ? profile(tracer, a, timing) : follow(tracer, a);
        }
    }
    tracer_fail(tracer, "the plan ends early");
}
