#include "faults.h"

#include "registers.h"

#define BYTES_BETWEEN_ENTRIES 64

uint64_t fault_places(const struct instruction *this) {
    return places_written(this) & (CORE_PLACES | FLOAT_PLACES);
}

static bool condition_holds(struct machine *machine, uint8_t it_state) {
    const uint32_t status = engine_status(machine->engine);
    const bool n = status & BIT(31), z = status & BIT(30), c = status & BIT(29),
               v = status & BIT(28);
    const bool holds[] = {z, c, n, v, c && !z, n == v, n == v && !z, true};
    return it_state == 0 || holds[it_state >> 5] != FIELD(it_state, 4, 1);
}

/* As if they were NOPs: each uses up its place in an IT block, and an IT opens none. */
static void skip(struct machine *machine, unsigned count) {
    for (const struct memory *memory;
         count-- > 0 && (memory = memory_at(machine, machine->registers[PC])) != NULL;) {
        machine->registers[PC] +=
            instruction_size(memory->data + (machine->registers[PC] - memory->base));
        engine_set_it_state(machine->engine, it_state_after(engine_it_state(machine->engine)));
        machine->meter.cycles++;
    }
    meter_transition(&machine->meter, PLAIN_JUMP, NOT_IN_FLASH);
}

static void corrupt(struct machine *machine, const struct glitch *fault) {
    const unsigned place = fault->place;
    const uint32_t old =
        place < S0 ? machine->registers[place] : engine_float(machine->engine, place - S0);
    const uint32_t value = fault->model == FLIP    ? old ^ BIT(fault->bit)
                           : fault->model == CLEAR ? 0
                                                   : UINT32_MAX;
    if (place < S0) {
        machine->registers[place] = place == SP ? value & ~3u : value;
    } else {
        engine_set_float(machine->engine, place - S0, value);
    }
}

static _Noreturn void go_on_after_the_strike(struct striker *striker) {
    struct machine *machine = striker->machine;
    striker->phase = LEAVING;
    striker->falls_to = machine->registers[PC];
    if (striker->pauses) {
        machine_halt(machine, HALT_PAUSE, "the fault has struck");
    }
    engine_go_on(machine->engine);
}

/* A block from each place at which a fault leaves the core would cost more than the faults do. So
 * straight code is entered again only where it has a block, or at fixed distances. */
static bool may_stop_stepping(struct striker *striker, const struct block *block) {
    const uint32_t address = block->timed.address;
    const uint8_t flags = block->memory->code_flags[(address - block->memory->base) / 2];
    const bool is_entry = flags & CODE_HEADS_BLOCK || address % BYTES_BETWEEN_ENTRIES < 4;
    return address != striker->falls_to || (is_entry && block->timed.instructions->it_state == 0);
}

static void on_step(void *self, const struct block *block) {
    struct striker *striker = self;
    struct machine *machine = striker->machine;
    const struct glitch *fault = &striker->fault;
    if (striker->phase == APPROACHING && block->timed.address == fault->address) {
        if (fault->model < FLIP) {
            skip(machine, fault->model - SKIP_1 + 1u);
            go_on_after_the_strike(striker);
        }
        if (!condition_holds(machine, block->timed.instructions->it_state)) {
            go_on_after_the_strike(striker);
        }
        striker->phase = EXECUTING;
    } else if (striker->phase == EXECUTING) {
        corrupt(machine, fault);
        go_on_after_the_strike(striker);
    } else if (striker->phase == LEAVING) {
        if (may_stop_stepping(striker, block)) {
            striker->phase = DONE;
            machine->runs_singly = false;
            engine_go_on(machine->engine);
        }
        striker->falls_to = block->end;
    }
}

void striker_attach(struct striker *striker, struct machine *machine, struct glitch fault) {
    *striker = (struct striker){
        .observer = {.self = striker, .at_split = on_step}, .machine = machine, .fault = fault};
    machine->runs_singly = true;
    observer_add(machine, &striker->observer);
}

void striker_detach(struct striker *striker) {
    striker->machine->runs_singly = false;
    observer_remove(striker->machine, &striker->observer);
}
