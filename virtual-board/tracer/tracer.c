#include "tracer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "state.h"

static const struct region *find_region(const struct tracer *tracer, uint32_t address,
                                        uint32_t length) {
    for (const struct region *region = tracer->regions;
         region < tracer->regions + tracer->machine->memory_count; region++) {
        if (length <= region->length && address - region->start <= region->length - length) {
            return region;
        }
    }
    return NULL;
}

const struct region *region_at(struct tracer *tracer, uint32_t address, uint32_t length) {
    const struct region *region = find_region(tracer, address, length);
    if (region == NULL) {
        machine_stop(tracer->machine, "there is no memory at 0x%08" PRIX32, address);
    }
    return region;
}

static struct region region_for(const struct memory *memory) {
    const bool is_code = memory->kind != MEMORY_CCM;
    return (struct region){.start = memory->base,
                           .length = memory->bytes,
                           .bytes = memory->data,
                           .secret = allocate(memory->bytes + 4ul),
                           .reported = is_code ? allocate(memory->bytes) : NULL,
                           .mark_at = is_code ? allocate(memory->bytes) : NULL};
}

static void add_mark(struct tracer *tracer, uint32_t address, struct mark mark) {
    const struct region *region = find_region(tracer, address, 2);
    if (region != NULL && region->mark_at != NULL && tracer->mark_count < MOST_MARKS) {
        tracer->marks[tracer->mark_count++] = mark;
        region->mark_at[(address - region->start) / 2] = (uint16_t)tracer->mark_count;
    }
}

static void read_secrets(struct tracer *tracer) {
    char word[16];
    for (unsigned a, b, c, d; scanf("%15s %u %u", word, &a, &b) == 3;) {
        const struct region *region = find_region(tracer, a, b);
        if (strcmp(word, "secret-bytes") == 0 && region != NULL && scanf("%u", &c) == 1) {
            memset(region->secret + (a - region->start), (int)c, b);
        } else if (strcmp(word, "secret-register") == 0 && a < PLACES) {
            tracer->secret[a] = 0x01010101u * b;
        } else if (strcmp(word, "mark") == 0 && scanf("%u %u", &c, &d) == 2) {
            add_mark(tracer, a, (struct mark){b, c, d});
        } else if (strcmp(word, "follow") == 0) {
            tracer->secrets_may_index_the_stack = a != 0;
            tracer->long_multiplies_vary = b != 0;
            return;
        } else {
            break;
        }
    }
    give_up("the list of secrets cannot be read");
}

struct tracer *tracer_attach(struct machine *machine) {
    struct tracer *tracer = allocate(sizeof *tracer);
    tracer->machine = machine;
    for (size_t i = 0; i < machine->memory_count; i++) {
        tracer->regions[i] = region_for(&machine->memories[i]);
    }
    tracer->stack = find_region(tracer, machine->registers[SP], 1);
    if (tracer->stack == NULL) {
        give_up("the routine has no stack");
    }
    read_secrets(tracer);
    begin_following(tracer);
    return tracer;
}

void tracer_finish(const struct tracer *tracer) {
    if (has_returned(tracer)) {
        printf("followed %" PRIu64 " %" PRIu64 "\n", tracer->instructions,
               tracer->secret_instructions);
    }
}
