#include "power_cuts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/words.h"
#include "cortex_m4/cortex_m4.h"
#include "cortex_m4/saved_state.h"
#include "hangs.h"

#define MOST_OPERATIONS (1u << 26)
#define PATIENCE 10 /* times the work and the waiting of the run that has no cut */
#define LEAST_CYCLES 100000000
#define LEAST_SECONDS 60.0

struct cutter {
    struct observer observer;
    struct machine *machine;
    bool *is_write;        /* of each operation, from 0 */
    uint64_t pauses_after; /* that many */
    struct saved_state *power_on, *before_cut;
    struct limits limits;
};

static void note_operation(void *self, bool is_write) {
    const struct cutter *cutter = self;
    if (cutter->machine->flash_operations > MOST_OPERATIONS) {
        give_up("the run has more than %u flash operations", MOST_OPERATIONS);
    }
    cutter->is_write[cutter->machine->flash_operations - 1] = is_write;
}

static void pause_if_far_enough(void *self, bool is_write) {
    const struct cutter *cutter = self;
    (void)is_write;
    if (cutter->machine->flash_operations == cutter->pauses_after) {
        cutter->machine->pause_at = cutter->machine->next_event = 0;
    }
}

static void write_halt(uint64_t first, const struct halt *halt) {
    printf("%" PRIu64 " %" PRIu32 " %" PRIu32 " %s\n", first, halt->pc, halt->lr, halt->cause);
}

/* Returns the output, and leaves its length. */
static char *boot(struct cutter *cutter, size_t *length) {
    struct machine *machine = cutter->machine;
    char *output = NULL;
    if ((machine->settings.output = open_memstream(&output, length)) == NULL) {
        give_up("there is not enough memory");
    }
    run_within(machine, &cutter->limits);
    fclose(machine->settings.output);
    machine->settings.output = NULL;
    return output;
}

static void write_boot(const struct machine *machine, char *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        printf("%02x", (uint8_t)output[i]);
    }
    putchar('\n');
    write_halt(machine->halt.kind, &machine->halt);
    free(output);
}

/* The writes are cut into equal parts, and one is drawn from each. Returns how many are taken. */
static uint64_t choose(const struct cutter *cutter, uint64_t writes, uint64_t parts,
                       uint64_t *taken) {
    const struct machine *machine = cutter->machine;
    uint64_t count = 0;
    for (uint64_t i = 0, write = 0, part = 0; i < machine->flash_operations; i++) {
        bool is_taken = !cutter->is_write[i];
        if (cutter->is_write[i] && part < parts) {
            const uint64_t start = part * writes / parts, end = (part + 1) * writes / parts;
            is_taken = write++ == start + seeded_word(machine->settings.seed, part) % (end - start);
            part += is_taken;
        }
        taken[count] = i + 1;
        count += is_taken;
    }
    return count;
}

static void cut_and_boot(struct cutter *cutter, uint64_t operation) {
    struct machine *machine = cutter->machine;
    size_t length;
    state_restore(cutter->before_cut);
    if (machine->flash_operations < (cutter->pauses_after = operation - 1)) {
        observer_add(machine, &cutter->observer);
        cortex_m4_run(machine);
        observer_remove(machine, &cutter->observer);
        machine->pause_at = NEVER;
        if (machine->flash_operations < operation) { /* one instruction may make several */
            state_save(cutter->before_cut);
        }
        state_restore(cutter->before_cut);
    }
    machine->settings.power_cut = operation;
    if (cortex_m4_run(machine)->kind != HALT_POWER_CUT) {
        give_up("the run did not come to flash operation %" PRIu64 " again", operation);
    }
    machine->settings.power_cut = 0;
    fputs("cut ", stdout);
    write_halt(operation, &machine->halt);
    state_restore_volatile(cutter->power_on);
    cortex_m4_reset(machine, RESET_POWER_ON);
    char *output = boot(cutter, &length);
    write_boot(machine, output, length);
}

const struct halt *power_cuts_serve(struct machine *machine, char **words) {
    struct cutter *cutter = allocate(sizeof *cutter);
    *cutter = (struct cutter){.observer = {.self = cutter, .flash_operation = note_operation},
                              .machine = machine,
                              .is_write = allocate(MOST_OPERATIONS),
                              .power_on = state_new(machine),
                              .before_cut = state_new(machine),
                              .limits = {NEVER, (double)NEVER, NEVER}};
    size_t length;
    observer_add(machine, &cutter->observer);
    char *output = boot(cutter, &length);
    observer_remove(machine, &cutter->observer);
    cutter->observer.flash_operation = pause_if_far_enough;
    cutter->limits = (struct limits){PATIENCE * worked_cycles(machine) + LEAST_CYCLES,
                                     PATIENCE * machine->waited_seconds + LEAST_SECONDS, NEVER};
    uint64_t writes = 0, *taken = allocate((machine->flash_operations + 1) * sizeof *taken);
    for (uint64_t i = 0; i < machine->flash_operations; i++) {
        writes += cutter->is_write[i];
    }
    const uint64_t count =
        choose(cutter, writes, sooner(number(words, "cut-writes"), writes), taken);
    printf("ready %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", machine->flash_operations, writes, count);
    write_boot(machine, output, length);
    fflush(stdout);
    for (uint64_t first, end; scanf("%" SCNu64 " %" SCNu64, &first, &end) == 2; fflush(stdout)) {
        while (first < sooner(end, count)) {
            cut_and_boot(cutter, taken[first++]);
        }
        puts("done");
    }
    free(taken);
    return &machine->halt;
}
