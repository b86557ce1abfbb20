#include "shortcuts.h"

#include "machine/polling.h"

#define PROBES 16
#define CANDIDATES 12          /* round the one that is due at this time */
#define CYCLES_OF_A_SEARCH 200 /* that the host could have run meanwhile */
#define ALWAYS_COMPARED (THUMB_BIT | BIT(27))

struct function *shortcuts_function(struct shortcuts *shortcuts, uint32_t address) {
    for (uint64_t slot = mixed(address), i = 0; i < PROBES; i++) {
        struct function *function = &shortcuts->functions[(slot + i) % FUNCTION_SLOTS];
        if (function->address == address || function->address == 0) {
            return function;
        }
    }
    return NULL;
}

static uint32_t status_bits(uint64_t places) {
    return (places & PLACE(FLAG_NZ) ? BIT(31) | BIT(30) : 0) |
           (places & PLACE(FLAG_C) ? BIT(29) : 0) | (places & PLACE(FLAG_V) ? BIT(28) : 0) |
           (places & PLACE(FLAG_GE) ? 0xF0000u : 0);
}

static const uint8_t *bytes_of(const struct shortcut *shortcut) {
    return (const uint8_t *)(shortcut->spans + shortcut->span_count);
}

static bool has_its_inputs(struct machine *machine, const struct shortcut *shortcut) {
    const struct registers *before = &shortcut->before;
    for (uint64_t places = shortcut->reads & CORE_PLACES; places != 0;) {
        const unsigned place = next_place(&places);
        if (machine->registers[place] != before->at[place]) {
            return false;
        }
    }
    const uint8_t *bytes = bytes_of(shortcut);
    for (uint32_t i = 0; i < shortcut->input_count; bytes += shortcut->spans[i++].bytes) {
        const struct span *span = &shortcut->spans[i];
        if (memcmp(span->memory->data + span->offset, bytes, span->bytes) != 0) {
            return false;
        }
    }
    for (uint64_t places = shortcut->reads & FLOAT_PLACES; places != 0;) {
        const unsigned place = next_place(&places);
        if (engine_float(machine->engine, place - S0) != before->at[place]) {
            return false;
        }
    }
    return ((engine_status(machine->engine) ^ before->status) &
            (status_bits(shortcut->reads) | ALWAYS_COMPARED)) == 0 &&
           engine_float(machine->engine, FPSCR) == before->fpscr;
}

static bool has_its_setting(struct machine *machine, const struct shortcut *shortcut) {
    const uint64_t end = machine->meter.cycles + shortcut->cycles;
    for (uint32_t i = 0; i < shortcut->span_count; i++) {
        if (shortcut->spans[i].memory->is_unclocked) {
            return false;
        }
    }
    return shortcut->flash_stamp == machine->flash_stamp &&
           machine->meter.cycles >= machine->flash_busy_until &&
           memcmp(shortcut->core, machine->core, CORE_SETTINGS_BYTES) == 0 &&
           (end < machine->next_event || end < devices_due(machine));
}

static void give_its_outputs(struct machine *machine, const struct shortcut *shortcut) {
    const struct registers *after = &shortcut->after;
    const uint8_t *bytes = bytes_of(shortcut);
    for (uint32_t i = 0; i < shortcut->span_count; bytes += shortcut->spans[i++].bytes) {
        const struct span *span = &shortcut->spans[i];
        if (i >= shortcut->input_count) {
            memory_write(machine, span->memory, span->offset, bytes, span->bytes);
        }
    }
    for (uint64_t places = shortcut->writes & (PLACE(FLAG_NZ) - 1); places != 0;) {
        const unsigned place = next_place(&places);
        if (place < S0) {
            machine->registers[place] = after->at[place];
        } else {
            engine_set_float(machine->engine, place - S0, after->at[place]);
        }
    }
    engine_set_status(machine->engine, merged(engine_status(machine->engine), after->status,
                                              status_bits(shortcut->writes) | ALWAYS_COMPARED));
    engine_set_float(machine->engine, FPSCR, after->fpscr);
    machine->meter.cycles += shortcut->cycles;
    polling_disturb(machine);
    core_jump(machine, after->at[PC]);
}

static size_t first_from(const struct function *function, uint64_t cycle) {
    size_t low = 0;
    for (size_t high = function->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (function->shortcuts[middle]->began < cycle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void on_split(void *self, const struct block *block) {
    struct shortcuts *shortcuts = self;
    struct machine *machine = shortcuts->machine;
    const struct function *function =
        machine->runs_singly ? NULL : shortcuts_function(shortcuts, block->timed.address);
    if (function == NULL || block->timed.instructions->it_state != 0) {
        return;
    }
    const size_t due = first_from(function, machine->meter.cycles - shortcuts->delay);
    for (size_t i = 0; i < CANDIDATES; i++) {
        const size_t number = i % 2 ? due - (i + 1) / 2 : due + i / 2;
        const struct shortcut *shortcut =
            number < function->count ? function->shortcuts[number] : NULL;
        if (shortcut && has_its_inputs(machine, shortcut) && has_its_setting(machine, shortcut)) {
            shortcuts->delay = machine->meter.cycles - shortcut->began;
            give_its_outputs(machine, shortcut);
            engine_go_on(machine->engine);
        }
    }
}

void shortcuts_open(struct shortcuts *shortcuts) {
    shortcuts->observer = (struct observer){.self = shortcuts, .at_split = on_split};
    for (size_t i = 0; i < FUNCTION_SLOTS; i++) {
        const struct function *function = &shortcuts->functions[i];
        if (function->cycles > function->calls * CYCLES_OF_A_SEARCH) {
            blocks_split(shortcuts->machine, function->address);
        }
    }
}
