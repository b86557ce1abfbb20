#include <string.h>

#include "blocks.h"
#include "engine.h"

static struct memory *add(struct machine *machine, struct memory memory) {
    if (machine->memory_count == MOST_MEMORIES) {
        give_up("the memory is in too many parts");
    }
    memory.code_flags = allocate(memory.bytes / 2);
    memory.holds_code = allocate(memory.bytes / PAGE_BYTES * sizeof(bool));
    machine->memories[machine->memory_count] = memory;
    return &machine->memories[machine->memory_count++];
}

struct memory *memory_add(struct machine *machine, enum memory_kind kind, uint32_t base,
                          uint32_t bytes, uint8_t *data) {
    struct memory *memory = add(machine, (struct memory){.kind = kind,
                                                         .base = base,
                                                         .bytes = bytes,
                                                         .home = base,
                                                         .data = data ? data : allocate(bytes),
                                                         .is_volatile = data == NULL});
    engine_map(machine->engine, memory);
    if (kind == MEMORY_FLASH) {
        machine->flash = memory;
    }
    return memory;
}

void memory_add_alias(struct machine *machine, const struct memory *memory, uint32_t base) {
    add(machine, *memory)->base = base;
}

struct memory *memory_at(struct machine *machine, uint32_t address) {
    for (size_t i = 0; i < machine->memory_count; i++) {
        if (address - machine->memories[i].base < machine->memories[i].bytes) {
            return &machine->memories[i];
        }
    }
    return NULL;
}

uint8_t *memory_data(struct machine *machine, uint32_t address, uint32_t bytes) {
    const struct memory *memory = memory_at(machine, address);
    if (memory == NULL || bytes > memory->bytes - (address - memory->base)) {
        give_up("there is no memory at 0x%08X", address);
    }
    return memory->data + (address - memory->base);
}

void memory_changed(struct machine *machine, const struct memory *changed, uint32_t offset,
                    uint32_t bytes) {
    if (!changed->is_volatile) {
        machine->flash_stamp =
            digest_of(machine->flash_stamp ^ offset, changed->data + offset, bytes);
    }
    for (const struct memory *memory = machine->memories;
         memory < machine->memories + machine->memory_count; memory++) {
        for (uint32_t at = offset & ~1u; memory->home == changed->home && at < offset + bytes;
             at += 2) {
            if (memory->code_flags[at / 2] & CODE_TRANSLATED) {
                blocks_discard(machine);
                return;
            }
        }
    }
}

void memory_write(struct machine *machine, struct memory *memory, uint32_t offset,
                  const uint8_t *data, uint32_t bytes) {
    const uint32_t first = offset / PAGE_BYTES, last = (offset + bytes - 1) / PAGE_BYTES;
    memcpy(memory->data + offset, data, bytes);
    if (memchr(memory->holds_code + first, 1, last - first + 1) != NULL) {
        memory_changed(machine, memory, offset, bytes);
    }
}

bool memory_count_operation(struct machine *machine, bool is_write) {
    machine->flash_operations++;
    TELL_OBSERVERS(machine, flash_operation, is_write);
    return machine->flash_operations == machine->settings.power_cut;
}

void memory_gate(struct machine *machine, enum memory_kind kind, bool is_clocked) {
    for (size_t i = 0; i < machine->memory_count; i++) {
        struct memory *memory = &machine->memories[i];
        if (memory->kind == kind && memory->is_unclocked == is_clocked) {
            memory->is_unclocked = !is_clocked;
            engine_forget_pages(machine->engine);
        }
    }
}

/* RAM does not power up as zeros, and firmware must not get away with assuming so. */
void memory_power_on(struct machine *machine) {
    for (size_t i = 0; i < machine->memory_count; i++) {
        struct memory *memory = &machine->memories[i];
        for (uint32_t at = 0; memory->is_volatile && at < memory->bytes; at++) {
            memory->data[at] = (uint8_t)(0xA5 + 29 * at);
        }
        if (memory->is_volatile) {
            memory_changed(machine, memory, 0, memory->bytes);
        }
    }
}
