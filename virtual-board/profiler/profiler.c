#include "profiler.h"

#include <inttypes.h>
#include <stdio.h>

#include "cortex_m4/core.h"
#include "listing.h"

#define MOST_FUNCTIONS (1 << 16)
#define MOST_PATHS (1 << 18)
#define KNOWN_BLOCKS 4096

struct path {
    struct path *caller, *first_callee, *next_sibling;
    uint32_t function, entry_sp, lowest_sp;
    uint32_t return_address; /* 0 if it was entered by a plain jump: a tail call */
    uint64_t calls, cycles, flash_cycles, unaligned;
};

struct profiler {
    struct observer observer;
    struct machine *machine;
    struct listing *listing;
    uint32_t functions[MOST_FUNCTIONS];
    size_t function_count;
    struct known_block {
        uint32_t address, function;
    } known[KNOWN_BLOCKS]; /* saves most searches */
    struct path paths[MOST_PATHS], *current;
    size_t path_count;
    uint64_t cycles, flash_cycles; /* counted so far */
    uint32_t pending_return;       /* if the latest block ends in a call, which may be skipped */
};

static uint32_t search_function(const struct profiler *profiler, uint32_t address) {
    size_t count = 0; /* of those that start at or below it */
    for (size_t step = MOST_FUNCTIONS; step > 0; step /= 2) {
        if (count + step <= profiler->function_count &&
            profiler->functions[count + step - 1] <= address) {
            count += step;
        }
    }
    return count ? profiler->functions[count - 1] : 0;
}

static uint32_t function_at(struct profiler *profiler, uint32_t address) {
    struct known_block *known = &profiler->known[address / 2 % KNOWN_BLOCKS];
    if (known->address != address) {
        *known = (struct known_block){address, search_function(profiler, address)};
    }
    return known->function;
}

static void enter(struct profiler *profiler, uint32_t function, uint32_t return_address,
                  uint32_t sp) {
    struct path *caller = profiler->current, *path = caller->first_callee;
    while (path != NULL && path->function != function) {
        path = path->next_sibling;
    }
    if (path == NULL) {
        if (profiler->path_count == MOST_PATHS) {
            machine_stop(profiler->machine, "there are too many call paths to profile");
        }
        path = &profiler->paths[profiler->path_count++];
        *path = (struct path){.caller = caller,
                              .next_sibling = caller->first_callee,
                              .function = function,
                              .entry_sp = sp,
                              .lowest_sp = sp};
        caller->first_callee = path;
    }
    path->return_address = return_address;
    path->calls++;
    profiler->current = path;
}

/* A jump that is no call: a return, a jump back out of a tail call, or a new tail call. */
static void follow_jump(struct profiler *profiler, uint32_t address, uint32_t function,
                        uint32_t sp) {
    struct path *path = profiler->current;
    while (path->function != function && path->return_address == 0 && path->caller != NULL) {
        path = path->caller;
    }
    if (path->return_address == address) {
        profiler->current = path->caller;
    } else if (path->function == function) {
        profiler->current = path;
    } else {
        enter(profiler, function, 0, sp);
    }
}

static void on_block(void *self, const struct block *block) {
    struct profiler *profiler = self;
    const struct machine *machine = profiler->machine;
    const uint32_t sp = machine->registers[SP], address = block->timed.address;
    if (machine->core->exception != THREAD) { /* its cycles go to the code that it interrupted */
        return;
    }
    listing_before_block(profiler->listing, block);
    const uint32_t function = function_at(profiler, address);
    profiler->current->cycles += machine->meter.cycles - profiler->cycles;
    profiler->current->flash_cycles += machine->meter.flash_cycles - profiler->flash_cycles;
    profiler->cycles = machine->meter.cycles;
    profiler->flash_cycles = machine->meter.flash_cycles;
    if (profiler->pending_return != 0 && profiler->pending_return != address) {
        enter(profiler, function, profiler->pending_return, sp);
    } else {
        follow_jump(profiler, address, function, sp);
    }
    profiler->pending_return =
        block->timed.instructions[block->timed.count - 1].is_call ? block->end : 0;
    if (sp - block->stack_growth < profiler->current->lowest_sp) {
        profiler->current->lowest_sp = sp - block->stack_growth;
    }
}

static void on_abandoned(void *self) {
    struct profiler *profiler = self;
    if (profiler->machine->core->exception == THREAD) {
        profiler->pending_return = 0;
        listing_abandon(profiler->listing);
    }
}

static void on_unaligned(void *self) {
    ((struct profiler *)self)->current->unaligned++;
}

struct profiler *profiler_attach(struct machine *machine, const char *name) {
    struct profiler *profiler = allocate(sizeof *profiler);
    FILE *file = fopen(name, "r");
    uint32_t start, end;
    if (file == NULL || fscanf(file, "%" SCNu32 " %" SCNu32, &start, &end) != 2) {
        give_up("the list of functions cannot be read");
    }
    profiler->listing = listing_new(machine, start, end);
    while (profiler->function_count < MOST_FUNCTIONS &&
           fscanf(file, "%" SCNu32, &profiler->functions[profiler->function_count]) == 1) {
        profiler->function_count++;
    }
    fclose(file);
    profiler->machine = machine;
    profiler->current = profiler->paths;
    profiler->path_count = 1;
    profiler->observer = (struct observer){
        .self = profiler, .block = on_block, .abandoned = on_abandoned, .unaligned = on_unaligned};
    observer_add(machine, &profiler->observer);
    return profiler;
}

void profiler_write(const struct profiler *profiler, const char *name) {
    FILE *file = fopen(name, "w");
    const struct path *root = profiler->paths;
    for (const struct path *path = root; file != NULL && path < root + profiler->path_count;
         path++) {
        fprintf(file,
                "%td %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu32 " %" PRIu64
                " %" PRIu64 "\n",
                path->caller ? path->caller - root : 0, path->function, path->calls, path->cycles,
                path->entry_sp, path->lowest_sp, path->unaligned, path->flash_cycles);
    }
    if (file != NULL) {
        fputs("listing\n", file);
        listing_write(profiler->listing, file);
    }
    if (file == NULL || fclose(file) != 0) {
        give_up("the profile cannot be written");
    }
}
