#include "bus.h"

#include "blocks.h"
#include "clock.h"
#include "polling.h"

/* Each word of these two aliases stands for one bit of the first MiB of its region. */
static bool is_bit_band(uint32_t address) {
    return address >> 25 == 0x22000000 >> 25 || address >> 25 == 0x42000000 >> 25;
}

static uint32_t byte_of_bit(uint32_t alias) {
    return (alias & 0xF0000000) + FIELD(alias, 5, 20);
}

static uint32_t lanes_of(unsigned bytes) {
    return UINT32_MAX >> (32 - 8 * bytes);
}

static void use_memory(struct machine *machine, struct memory *memory) {
    if (memory->is_unclocked) {
        machine_stop(machine, "CCM is used without its clock");
    }
    if (memory->remark != NULL && machine->meter.running != NULL) {
        machine_remark(machine, memory->remark);
        memory->remark = NULL;
    }
}

static void use_device(struct device *device, uint32_t address, unsigned bytes) {
    struct machine *machine = device->machine;
    const struct placement *placement = device->placement;
    if (placement->type == NULL) {
        machine_stop(machine, "%s is not modelled, and the firmware uses it at 0x%08X",
                     placement->name, address);
    }
    if (!device->is_clocked) {
        machine_stop(machine,
                     "%s is used without its clock (bit %u of RCC register 0x%02X), or while it is "
                     "held in reset",
                     placement->name, placement->gate.bit, placement->gate.enable_register);
    }
    if (address % bytes != 0) {
        machine_stop(machine, "%s is used at the unaligned address 0x%08X", placement->name,
                     address);
    }
    blocks_isolate(machine);
    polling_note_access(machine);
    device_advance(device);
}

static bool is_read_early(const struct device *device, uint32_t address) {
    const struct device_type *type = device->placement->type;
    return type->is_read_early != NULL && type->is_read_early(address - device->placement->base);
}

static void read_flash(struct machine *machine, uint32_t offset, unsigned bytes) {
    if (machine->meter.running == NULL) {
        return;
    }
    if (machine->watched_traits & BLOCK_IN_FLASH) {
        clock_wait_for_flash(machine);
    }
    if (machine->meter.flash.setting.wait_states != 0) {
        struct accelerator *flash = &machine->meter.flash;
        if (flash->stale_count != 0 && accelerator_is_stale(flash, offset / LINE_BYTES) &&
            flash->setting.caches_data) {
            machine_remark(machine, "erased flash was read while the data cache still held it, "
                                    "which on the chip gives the old contents");
        }
        meter_read_flash(&machine->meter, running_instruction(machine), offset);
        if (offset % LINE_BYTES + bytes > LINE_BYTES) {
            meter_read_flash(&machine->meter, running_instruction(machine), offset + bytes - 1);
        }
    }
}

static bool program_flash(struct machine *machine, uint32_t offset, unsigned bytes,
                          uint32_t value) {
    for (struct device *device = machine->devices;
         device < machine->devices + machine->device_count; device++) {
        if (device->placement->type != NULL && device->placement->type->program != NULL) {
            use_device(device, 0, 1);
            device->placement->type->program(device, offset, value, bytes);
            device_advance(device);
            return true;
        }
    }
    return false;
}

static bool read_bytewise(struct machine *machine, uint32_t address, unsigned bytes,
                          uint32_t *value) {
    *value = 0;
    for (uint32_t i = 0, byte; i < bytes; i++) {
        if (!bus_read(machine, address + i, 1, &byte)) {
            return false;
        }
        *value |= byte << 8 * i;
    }
    return true;
}

bool bus_read(struct machine *machine, uint32_t address, unsigned bytes, uint32_t *value) {
    struct memory *memory = memory_at(machine, address);
    struct device *device;
    if (memory != NULL) {
        const uint32_t offset = address - memory->base;
        if (memory->bytes - offset < bytes) {
            return read_bytewise(machine, address, bytes, value);
        }
        use_memory(machine, memory);
        if (memory->kind == MEMORY_FLASH) {
            read_flash(machine, offset, bytes);
        }
        const uint8_t *data = memory->data + offset;
        *value = bytes == 1   ? data[0]
                 : bytes == 2 ? data[0] | (uint32_t)data[1] << 8
                              : data[0] | (uint32_t)data[1] << 8 | (uint32_t)data[2] << 16 |
                                    (uint32_t)data[3] << 24;
        return true;
    }
    if (is_bit_band(address)) {
        const bool is_there = bus_read(machine, byte_of_bit(address), 1, value);
        *value = FIELD(*value, FIELD(address, 2, 3), 1);
        return is_there;
    }
    if ((device = device_at(machine, address)) == NULL) {
        return false;
    }
    if (!device->is_clocked && is_read_early(device, address)) {
        machine_remark(machine, "a timer's count was read without its clock, which gives 0");
        *value = 0;
        return true;
    }
    use_device(device, address, bytes);
    machine->device_reads++;
    *value = device->placement->type->read(device, (address - device->placement->base) & ~3u) >>
                 8 * (address % 4) &
             lanes_of(bytes);
    device_advance(device);
    return true;
}

/* The bus reads as many bytes as the store has, changes the bit, and writes them all back. */
static bool write_bit(struct machine *machine, uint32_t alias, unsigned bytes, uint32_t value) {
    const uint32_t address = byte_of_bit(alias) & ~(bytes - 1),
                   bit = FIELD(alias, 2, 5) % (8 * bytes);
    uint32_t old;
    return bus_read(machine, address, bytes, &old) &&
           bus_write(machine, address, bytes, merged(old, value << bit, BIT(bit)));
}

bool bus_write(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value) {
    struct memory *memory = memory_at(machine, address);
    struct device *device;
    if (memory != NULL) {
        const uint32_t offset = address - memory->base;
        if (memory->kind == MEMORY_FLASH) {
            return program_flash(machine, offset, bytes, value);
        }
        if (memory->bytes - offset < bytes) {
            return bus_write(machine, address, 1, value & 0xFF) &&
                   bus_write(machine, address + 1, bytes - 1, value >> 8);
        }
        use_memory(machine, memory);
        for (unsigned i = 0; i < bytes; i++) {
            memory->data[offset + i] = (uint8_t)(value >> 8 * i);
        }
        if (memory->holds_code[offset / PAGE_BYTES] ||
            memory->holds_code[(offset + bytes - 1) / PAGE_BYTES]) {
            memory_changed(machine, memory, offset, bytes);
        }
        return true;
    }
    if (is_bit_band(address)) {
        return write_bit(machine, address, bytes, value);
    }
    if ((device = device_at(machine, address)) == NULL) {
        return false;
    }
    const uint32_t offset = (address - device->placement->base) & ~3u, lanes = lanes_of(bytes)
                                                                               << 8 * (address % 4);
    use_device(device, address, bytes);
    machine->device_writes++;
    if (device->placement->type->write == NULL) {
        machine_stop(machine, "%s cannot be written", device->placement->name);
    }
    device->placement->type->write(device, offset, value << 8 * (address % 4) & lanes, lanes);
    device_advance(device);
    return true;
}
