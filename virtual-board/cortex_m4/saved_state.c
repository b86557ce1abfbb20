#include "saved_state.h"

#include <string.h>

#include "core.h"
#include "machine/host.h"
#include "machine/polling.h"

/* Bytes of the machine, and their copy. */
struct part {
    void *live, *saved;
    size_t bytes;
};

struct saved_state {
    struct machine *machine;
    struct engine_state *engine;
    struct part *parts;
    size_t part_count;
    struct part options, spi_flash;
    struct {
        uint8_t *data;
        bool *holds_code;
    } memories[MOST_MEMORIES];
    uint64_t flash_stamp, page_view;
};

static struct part part_of(void *live, size_t bytes) {
    return (struct part){live, allocate(bytes + 1), bytes};
}

static void add_part(struct saved_state *state, void *live, size_t bytes) {
    state->parts[state->part_count++] = part_of(live, bytes);
}

static void add_between(struct saved_state *state, void *start, const void *end) {
    add_part(state, start, (size_t)((const char *)end - (char *)start));
}

static bool is_alias(const struct memory *memory) {
    return memory->base != memory->home;
}

struct saved_state *state_new(struct machine *machine) {
    struct saved_state *state = allocate(sizeof *state);
    struct accelerator *flash = &machine->meter.flash;
    state->machine = machine;
    state->engine = engine_state_new(machine->engine);
    state->parts = allocate((machine->device_count + 6) * sizeof *state->parts);
    /* The caches' indices are large, and are made anew. */
    add_between(state, &machine->next_event, flash->instructions.slot_of);
    add_between(state, &flash->data, flash->data.slot_of);
    add_part(state, machine->core, sizeof *machine->core);
    add_part(state, machine->polling, sizeof *machine->polling);
    add_part(state, machine->host, sizeof *machine->host);
    add_part(state, machine->devices, machine->device_count * sizeof *machine->devices);
    for (size_t i = 0; i < machine->device_count; i++) {
        const struct device *device = &machine->devices[i];
        if (device->state != NULL) {
            add_part(state, device->state, device->placement->type->state_bytes);
        }
    }
    state->options = part_of(machine->options, OPTION_WORDS * sizeof *machine->options);
    state->spi_flash = part_of(machine->spi_flash, machine->spi_flash_bytes);
    for (size_t i = 0; i < machine->memory_count; i++) {
        const struct memory *memory = &machine->memories[i];
        state->memories[i].data = is_alias(memory) ? NULL : allocate(memory->bytes);
        state->memories[i].holds_code = allocate(memory->bytes / PAGE_BYTES);
    }
    state->flash_stamp = ~machine->flash_stamp;
    state_save(state);
    return state;
}

static void save_part(const struct part *part) {
    if (part->bytes != 0) {
        memcpy(part->saved, part->live, part->bytes);
    }
}

static void restore_part(const struct part *part) {
    if (part->bytes != 0) {
        memcpy(part->live, part->saved, part->bytes);
    }
}

void state_save(struct saved_state *state) {
    struct machine *machine = state->machine;
    const bool has_other_flash = state->flash_stamp != machine->flash_stamp;
    meter_forget(&machine->meter); /* since blocks may be released before this is restored */
    engine_save(machine->engine, state->engine);
    for (size_t i = 0; i < state->part_count; i++) {
        save_part(&state->parts[i]);
    }
    save_part(&state->options);
    if (has_other_flash) {
        save_part(&state->spi_flash);
    }
    for (size_t i = 0; i < machine->memory_count; i++) {
        const struct memory *memory = &machine->memories[i];
        if (memory->is_volatile) {
            memcpy(state->memories[i].holds_code, memory->holds_code, memory->bytes / PAGE_BYTES);
        }
        if (memory->is_volatile || (has_other_flash && !is_alias(memory))) {
            memcpy(state->memories[i].data, memory->data, memory->bytes);
        }
    }
    state->flash_stamp = machine->flash_stamp;
    state->page_view = engine_page_view(machine->engine);
}

static void restore_page(struct machine *machine, struct memory *memory, const uint8_t *saved,
                         uint32_t at) {
    if (memcmp(memory->data + at, saved + at, PAGE_BYTES) != 0) {
        memcpy(memory->data + at, saved + at, PAGE_BYTES);
        memory_changed(machine, memory, at, PAGE_BYTES);
    }
}

/* A stray jump into a page would otherwise make all later stores to it slow. */
static void restore_ram(struct machine *machine, struct memory *memory, const uint8_t *saved,
                        const bool *held_code) {
    const uint32_t pages = memory->bytes / PAGE_BYTES;
    const bool has_code = memchr(memory->holds_code, 1, pages) != NULL;
    for (uint32_t page = 0; has_code && page < pages; page++) {
        if (memory->holds_code[page] && held_code[page]) {
            restore_page(machine, memory, saved, page * PAGE_BYTES);
        } else if (memory->holds_code[page]) {
            memory->holds_code[page] = false;
            memory_changed(machine, memory, page * PAGE_BYTES, PAGE_BYTES);
            engine_forget_pages(machine->engine);
        }
    }
    memcpy(memory->data, saved, memory->bytes);
}

void state_restore_volatile(struct saved_state *state) {
    struct machine *machine = state->machine;
    const uint32_t traits = machine->watched_traits;
    const uint64_t mpu_view = machine->core->mpu.view;
    for (size_t i = 0; i < state->part_count; i++) {
        restore_part(&state->parts[i]);
    }
    machine->watched_traits = merged(machine->watched_traits, traits, TRAITS_FOR_OBSERVERS);
    machine->core->mpu.view = mpu_view + (mpu_view != machine->core->mpu.view); /* none twice */
    cache_index(&machine->meter.flash.instructions);
    cache_index(&machine->meter.flash.data);
    engine_restore(machine->engine, state->engine);
    for (size_t i = 0; i < machine->memory_count; i++) {
        if (machine->memories[i].is_volatile) {
            restore_ram(machine, &machine->memories[i], state->memories[i].data,
                        state->memories[i].holds_code);
        }
    }
    if (state->page_view != engine_page_view(machine->engine)) {
        engine_forget_pages(machine->engine);
        state->page_view = engine_page_view(machine->engine);
    }
}

void state_restore(struct saved_state *state) {
    struct machine *machine = state->machine;
    state_restore_volatile(state);
    restore_part(&state->options);
    if (state->flash_stamp != machine->flash_stamp) {
        const uint8_t *saved = state->memories[machine->flash - machine->memories].data;
        for (uint32_t at = 0; at < machine->flash->bytes; at += PAGE_BYTES) {
            restore_page(machine, machine->flash, saved, at);
        }
        restore_part(&state->spi_flash);
        machine->flash_stamp = state->flash_stamp;
    }
}
