#include "flash_cells.h"

#include <inttypes.h>
#include <string.h>

#include "cortex_m4/core.h"

const uint32_t flash_keys[] = {0x45670123, 0xCDEF89AB};
const uint32_t flash_option_keys[] = {0x08192A3B, 0x4C5D6E7F};

void flash_break_off(struct device *device, const struct flash_change *change) {
    struct machine *machine = device->machine;
    uint8_t *data = machine->flash->data + change->offset;
    if (device->now >= machine->flash_busy_until) {
        return;
    }
    clock_occupy_flash(machine, device->now);
    if (change->kind == SETTING_OPTIONS) {
        memcpy(machine->options, change->before, change->bytes);
        return;
    }
    for (uint32_t i = 0; i < change->bytes; i++) {
        const uint32_t chance =
            seeded_word(machine->settings.seed ^ mixed(machine->flash_operations), i);
        data[i] = (uint8_t)(change->kind == ERASING ? chance
                                                    : merged(change->before[i], data[i], chance));
    }
    memory_changed(machine, machine->flash, change->offset, change->bytes);
}

static void occupy(struct device *device, const struct flash_change *change, double seconds) {
    struct machine *machine = device->machine;
    clock_occupy_flash(machine, device->now + clock_cycles_in(machine, seconds));
    if (!memory_count_operation(machine, change->kind == PROGRAMMING)) {
        return;
    }
    flash_break_off(device, change);
#define CUT "the power was cut during flash operation %" PRIu64 ", which was "
    if (change->kind == SETTING_OPTIONS) {
        machine_halt(machine, HALT_POWER_CUT, CUT "setting the option bytes",
                     machine->flash_operations);
    }
    machine_halt(machine, HALT_POWER_CUT, CUT "%s %u bytes at 0x%08X", machine->flash_operations,
                 change->kind == ERASING ? "erasing" : "programming", change->bytes,
                 machine->flash->base + change->offset);
}

void flash_program(struct device *device, struct flash_change *latest, uint32_t offset,
                   uint64_t value, unsigned bytes, double seconds) {
    struct machine *machine = device->machine;
    uint8_t *data = machine->flash->data + offset;
    *latest = (struct flash_change){.kind = PROGRAMMING, .offset = offset, .bytes = bytes};
    for (unsigned i = 0; i < bytes; i++) {
        latest->before[i] = data[i];
        data[i] &= (uint8_t)(value >> 8 * i);
    }
    memory_changed(machine, machine->flash, offset, bytes);
    occupy(device, latest, seconds);
}

void flash_erase(struct device *device, struct flash_change *latest, uint32_t offset,
                 uint32_t bytes, double seconds) {
    struct machine *machine = device->machine;
    *latest = (struct flash_change){.kind = ERASING, .offset = offset, .bytes = bytes};
    memset(machine->flash->data + offset, 0xFF, bytes);
    memory_changed(machine, machine->flash, offset, bytes);
    accelerator_note_erasure(&machine->meter.flash, offset / LINE_BYTES,
                             (offset + bytes) / LINE_BYTES);
    occupy(device, latest, seconds);
}

/* What is kept has a 1 where a bit is as from the factory, so that a new file can be all ones. */
void flash_set_options(struct device *device, struct flash_change *latest, const uint32_t words[],
                       const uint32_t factory[], size_t count, double seconds) {
    uint32_t *kept = device->machine->options;
    *latest = (struct flash_change){.kind = SETTING_OPTIONS, .bytes = (uint32_t)(4 * count)};
    memcpy(latest->before, kept, latest->bytes);
    for (size_t i = 0; i < count; i++) {
        kept[i] = ~(words[i] ^ factory[i]);
    }
    occupy(device, latest, seconds);
}

void flash_get_options(const struct machine *machine, uint32_t words[], const uint32_t factory[],
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        words[i] = ~machine->options[i] ^ factory[i];
    }
}

void flash_wait(struct device *device) {
    clock_wait_for_flash(device->machine);
    device_advance(device);
}

void flash_take_key(struct device *device, struct flash_lock *state, uint32_t offset,
                    uint32_t value, const uint32_t keys[2], uint32_t *control, uint32_t lock) {
    struct machine *machine = device->machine;
    if (state->is_for_good || !(*control & lock) || value != keys[state->keys_given]) {
        const char *name = keys == flash_keys ? "KEYR" : "OPTKEYR";
        state->is_for_good = true;
        *control |= lock;
#define WRONG "wrong sequence of keys in FLASH_%s, which locks the flash until a reset"
        if (machine->meter.running == NULL) { /* a debugger's, so the core sees no fault */
            machine_stop(machine, WRONG, name);
        }
        machine->core->fault_address = device->placement->base + offset;
        core_fault(machine, FAULT_DATA, WRONG, name);
    }
    state->keys_given ^= 1;
    *control &= state->keys_given == 0 ? ~lock : UINT32_MAX;
}

void flash_check_intent(struct device *device, bool is_in_use, uint32_t offset) {
    if (!is_in_use && !device->machine->settings.deliver_faults) {
        machine_stop(device->machine,
                     "write to flash at 0x%08X, by firmware that has never unlocked it",
                     device->machine->flash->base + offset);
    }
}
