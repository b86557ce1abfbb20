#include "debug.h"

#include <stdlib.h>
#include <string.h>

#include "core.h"
#include "cortex_m4.h"
#include "machine/bus.h"
#include "machine/polling.h"

#define MOST_WATCHPOINTS 32

struct debug {
    struct observer observer;
    struct debug_modes modes;
    bool has_stepped;
    struct halt refusal; /* of the latest transfer */
    struct watchpoint watchpoints[MOST_WATCHPOINTS];
    size_t watchpoint_count;
};

static void on_split(void *self, const struct block *block) {
    struct machine *machine = self;
    if (!debug_is_stepping(machine)) {
        if (debug_is_on(machine) &&
            block->memory->code_flags[(block->timed.address - block->memory->base) / 2] &
                CODE_BREAKPOINT) {
            machine_halt(machine, HALT_BREAKPOINT, "breakpoint");
        }
    } else if (machine->debug->has_stepped) {
        machine_halt(machine, HALT_STEP, "step");
    } else {
        machine->debug->has_stepped = true;
    }
}

static void on_abandoned(void *self) {
    ((struct machine *)self)->debug->has_stepped = false;
}

static bool overlaps(const struct watchpoint *point, uint32_t address, uint32_t bytes) {
    return address - point->address < point->bytes || point->address - address < bytes;
}

static void on_access(void *self, uint32_t address, unsigned bytes, enum access access) {
    struct machine *machine = self;
    for (uint32_t i = 0; debug_is_on(machine) && i < machine->debug->watchpoint_count; i++) {
        const struct watchpoint *point = &machine->debug->watchpoints[i];
        if (point->accesses & access && overlaps(point, address, bytes)) {
            machine->halt.detail = i;
            machine_halt(machine, HALT_WATCHPOINT, "watchpoint");
        }
    }
}

static bool watches_page(void *self, uint32_t page) {
    const struct debug *debug = ((struct machine *)self)->debug;
    for (size_t i = 0; i < debug->watchpoint_count; i++) {
        if (overlaps(&debug->watchpoints[i], page, PAGE_BYTES)) {
            return true;
        }
    }
    return false;
}

void debug_attach(struct machine *machine) {
    machine->debug = allocate(sizeof *machine->debug);
    machine->debug->observer = (struct observer){.self = machine,
                                                 .at_split = on_split,
                                                 .watches_page = watches_page,
                                                 .abandoned = on_abandoned};
    observer_add(machine, &machine->debug->observer);
}

struct debug_modes *debug_modes(struct machine *machine) {
    return &machine->debug->modes;
}

bool debug_is_on(const struct machine *machine) {
    return machine->debug != NULL && !machine->debug->modes.is_off;
}

bool debug_masks_interrupts(const struct machine *machine) {
    return machine->debug != NULL && machine->debug->modes.masks_interrupts;
}

void debug_detach(struct machine *machine) {
    for (size_t i = 0; i < machine->memory_count; i++) {
        for (uint32_t at = 0; at < machine->memories[i].bytes / 2; at++) {
            machine->memories[i].code_flags[at] &= (uint8_t)~CODE_BREAKPOINT;
        }
    }
    observer_remove(machine, &machine->debug->observer);
    free(machine->debug);
    machine->debug = NULL;
}

static unsigned special_name(unsigned number) {
    static const uint8_t names[] = {SPECIAL_MSP,     SPECIAL_PSP,       SPECIAL_PRIMASK,
                                    SPECIAL_BASEPRI, SPECIAL_FAULTMASK, SPECIAL_CONTROL};
    return names[number - DEBUG_MSP];
}

static unsigned float_number(unsigned number) {
    return number == DEBUG_FPSCR ? FPSCR : number - DEBUG_S0;
}

uint32_t debug_get(struct machine *machine, unsigned number) {
    return number < DEBUG_XPSR    ? machine->registers[number]
           : number == DEBUG_XPSR ? engine_status(machine->engine) | machine->core->exception
           : number < DEBUG_FPSCR ? core_special(machine, special_name(number))
                                  : engine_float(machine->engine, float_number(number));
}

void debug_set(struct machine *machine, unsigned number, uint32_t value) {
    if (value == debug_get(machine, number)) {
        return;
    }
    polling_disturb(machine);
    if (number == PC) {
        core_jump(machine, value);
    } else if (number < DEBUG_XPSR) {
        machine->registers[number] = value;
    } else if (number == DEBUG_XPSR) {
        engine_set_status(machine->engine, value);
    } else if (number < DEBUG_FPSCR) {
        core_set_special(machine, special_name(number), value);
    } else {
        engine_set_float(machine->engine, float_number(number), value);
    }
}

const char *debug_use_the_bus(struct machine *machine, uint32_t address, unsigned bytes,
                              uint32_t *value, enum access access) {
    struct halt *refusal = &machine->debug->refusal;
    polling_disturb(machine);
    if (setjmp(machine->unwind_to) == 0) {
        *refusal = machine->halt;
        const bool is_there = access == ACCESS_WRITE ? bus_write(machine, address, bytes, *value)
                                                     : bus_read(machine, address, bytes, value);
        return is_there ? NULL : "nothing is there";
    }
    if (machine->is_to_reset) {
        cortex_m4_reset(machine, machine->reset_cause);
        return NULL;
    }
    const struct halt before = *refusal;
    *refusal = machine->halt;
    machine->halt = before;
    return refusal->cause;
}

static bool transfer(struct machine *machine, uint32_t address, uint8_t *bytes, size_t count,
                     enum access access) {
    for (unsigned size; count > 0; address += size, bytes += size, count -= size) {
        const struct memory *memory = memory_at(machine, address);
        uint32_t value = 0;
        size = address % 4 == 0 && count >= 4 ? 4 : address % 2 == 0 && count >= 2 ? 2 : 1;
        if (access == ACCESS_WRITE) {
            memcpy(&value, bytes, size);
        }
        if (access == ACCESS_WRITE && memory != NULL) {
            memcpy(memory->data + (address - memory->base), bytes, size);
            memory_changed(machine, memory, address - memory->base, size);
        } else if (debug_use_the_bus(machine, address, size, &value, access) != NULL) {
            return false;
        } else if (access == ACCESS_READ) {
            memcpy(bytes, &value, size);
        }
    }
    return true;
}

bool debug_read(struct machine *machine, uint32_t address, uint8_t *bytes, size_t count) {
    return transfer(machine, address, bytes, count, ACCESS_READ);
}

bool debug_write(struct machine *machine, uint32_t address, const uint8_t *bytes, size_t count) {
    polling_disturb(machine);
    return transfer(machine, address, (uint8_t *)bytes, count, ACCESS_WRITE);
}

bool debug_breakpoint(struct machine *machine, uint32_t address, bool is_set) {
    const struct memory *memory = memory_at(machine, address);
    if (memory != NULL) {
        uint8_t *code_flags = &memory->code_flags[(address - memory->base) / 2];
        *code_flags = (uint8_t)merged(*code_flags, is_set ? CODE_BREAKPOINT : 0, CODE_BREAKPOINT);
        blocks_split(machine, address & ~1u);
    }
    return memory != NULL;
}

bool debug_watchpoint(struct machine *machine, struct watchpoint point, bool is_set) {
    struct debug *debug = machine->debug;
    size_t i = 0;
    while (i < debug->watchpoint_count &&
           memcmp(&debug->watchpoints[i], &point, sizeof point) != 0) {
        i++;
    }
    if (is_set && i == debug->watchpoint_count && i < MOST_WATCHPOINTS) {
        debug->watchpoints[debug->watchpoint_count++] = point;
    } else if (!is_set && i < debug->watchpoint_count) {
        debug->watchpoints[i] = debug->watchpoints[--debug->watchpoint_count];
    }
    observer_remove(machine, &debug->observer); /* since watching accesses slows all down */
    debug->observer.access = debug->watchpoint_count > 0 ? on_access : NULL;
    observer_add(machine, &debug->observer);
    return !is_set || i < MOST_WATCHPOINTS;
}

const struct watchpoint *debug_watchpoint_hit(const struct machine *machine) {
    return &machine->debug->watchpoints[machine->halt.detail];
}

bool debug_is_stepping(const struct machine *machine) {
    return machine->watched_traits & BLOCK_STEPPED;
}

const struct halt *debug_step(struct machine *machine, bool masks_interrupts) {
    struct debug *debug = machine->debug;
    const bool masked = debug->modes.masks_interrupts;
    debug->has_stepped = false;
    debug->modes.masks_interrupts = masks_interrupts;
    machine->watched_traits |= BLOCK_STEPPED;
    const struct halt *halt = cortex_m4_run(machine);
    machine->watched_traits &= ~BLOCK_STEPPED;
    debug->modes.masks_interrupts = masked;
    return halt;
}

void debug_stepped(struct machine *machine) {
    if (machine->debug != NULL) {
        machine->debug->has_stepped = true;
    }
}
