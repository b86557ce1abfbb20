#include "walk.h"

#include "cortex_m4/core.h"
#include "faults.h"

static struct site *site_in(struct walk *walk, const struct memory *memory, uint32_t address) {
    return &walk->sites[memory - walk->machine->memories][(address - memory->base) / 2];
}

struct site *walk_site(struct walk *walk, uint32_t address) {
    const struct memory *memory = memory_at(walk->machine, address);
    return memory ? site_in(walk, memory, address) : NULL;
}

static void follow_the_routine(struct walk *walk, uint32_t address) {
    const struct machine *machine = walk->machine;
    const uint32_t sp = machine->registers[SP];
    if (!walk->is_inside && address == walk->routine) {
        walk->is_inside = true;
        walk->exception = machine->core->exception;
        walk->exit = (struct call){machine->registers[LR] & ~1u, sp};
    } else if (walk->is_inside && walk->routine != 0 &&
               (walk->exit.returns_to >= FIRST_RETURN_CODE
                    ? !is_in_set(machine->core->active, walk->exception) &&
                          walk->exception != THREAD
                    : address == walk->exit.returns_to && sp == walk->exit.sp)) {
        walk->is_inside = false;
        walk->exception = THREAD;
    }
}

static void count(struct walk *walk, const struct block *block) {
    const struct instruction *first = block->timed.instructions, *end = first + block->timed.count;
    struct site *sites = site_in(walk, block->memory, first->address);
    walk->block = block;
    for (const struct instruction *this = first; this < end; this ++) {
        struct site *site = &sites[(this->address - first->address) / 2];
        if (is_wanted(site) && walk->pauses(walk->owner, site, this->address)) {
            machine_halt(walk->machine, HALT_PAUSE, "before a fault");
        }
    }
    for (const struct instruction *this = first; this < end; this ++) {
        struct site *site = &sites[(this->address - first->address) / 2];
        if (site->executions++ == 0) {
            site->registers = (uint32_t)__builtin_popcountll(fault_places(this));
        }
    }
    walk->time += block->timed.count;
}

static void on_block(void *self, const struct block *block) {
    struct walk *walk = self;
    walk->block = NULL;
    follow_the_routine(walk, block->timed.address);
    if (walk->machine->core->exception == walk->exception) {
        calls_arrive(&walk->calls, block, walk->machine->registers[SP]);
        if (walk->is_inside) {
            count(walk, block);
        }
        calls_pass(&walk->calls, block);
    }
}

static void on_abandoned(void *self) {
    struct walk *walk = self;
    const struct block *block = walk->block;
    for (uint32_t i = 0; block != NULL && i < block->timed.count; i++) {
        const uint32_t address = block->timed.instructions[i].address;
        const bool is_undone = address >= walk->machine->registers[PC];
        site_in(walk, block->memory, address)->executions -= is_undone;
        walk->time -= is_undone;
    }
    if (walk->machine->core->exception == walk->exception) {
        walk->calls.pending = 0;
    }
}

struct walk *walk_new(struct machine *machine, uint32_t routine) {
    struct walk *walk = allocate(sizeof *walk);
    *walk = (struct walk){
        .observer = {.self = walk, .block = on_block, .rests = on_block, .abandoned = on_abandoned},
        .machine = machine,
        .routine = routine,
        .is_inside = routine == 0,
    };
    for (size_t i = 0; i < machine->memory_count; i++) {
        walk->sites[i] = allocate(machine->memories[i].bytes / 2 * sizeof(struct site));
    }
    if (routine != 0) {
        blocks_split(machine, routine);
    }
    return walk;
}

void walk_rewind(struct walk *walk) {
    for (size_t i = 0; i < walk->machine->memory_count; i++) {
        const struct site *end = walk->sites[i] + walk->machine->memories[i].bytes / 2;
        for (struct site *site = walk->sites[i]; site < end; site++) {
            if (site->executions != 0) { /* so that the host need not find pages for the rest */
                site->executions = 0;
            }
        }
    }
    walk->calls = (struct calls){0};
    walk->time = 0;
    walk->is_inside = walk->routine == 0;
    walk->exception = THREAD;
}
