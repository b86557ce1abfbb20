#include <stdlib.h>
#include <string.h>

#include "machine.h"

void devices_place(struct machine *machine, const struct placement *placements, size_t count) {
    struct device *devices = allocate((machine->device_count + count) * sizeof *devices);
    for (size_t i = 0; i < machine->device_count; i++) {
        devices[i] = machine->devices[i];
    }
    for (const struct placement *each = placements; each < placements + count; each++) {
        void *state =
            each->type && each->type->state_bytes ? allocate(each->type->state_bytes) : NULL;
        devices[machine->device_count++] = (struct device){machine, each, state, 0, NEVER, true};
    }
    free(machine->devices);
    machine->devices = machine->latest_device = devices;
}

static bool covers(const struct device *device, uint32_t address) {
    return address - device->placement->base < device->placement->bytes;
}

struct device *device_at(struct machine *machine, uint32_t address) {
    if (covers(machine->latest_device, address)) {
        return machine->latest_device;
    }
    for (size_t i = 0; i < machine->device_count; i++) {
        if (covers(&machine->devices[i], address)) {
            return machine->latest_device = &machine->devices[i];
        }
    }
    return NULL;
}

struct device *device_named(struct machine *machine, const char *name) {
    for (size_t i = 0; i < machine->device_count; i++) {
        if (strcmp(machine->devices[i].placement->name, name) == 0) {
            return &machine->devices[i];
        }
    }
    return NULL;
}

struct device *device_of_type(struct machine *machine, const struct device_type *type) {
    struct device *device = machine->devices;
    while (device->placement->type != type) {
        device++;
    }
    return device;
}

void device_reset(struct device *device, enum reset_cause cause) {
    const struct device_type *type = device->placement->type;
    device->now = meter_now(&device->machine->meter);
    device->due = NEVER;
    if (type != NULL && type->reset != NULL) {
        type->reset(device, cause);
    }
}

void device_advance(struct device *device) {
    struct machine *machine = device->machine;
    const struct device_type *type = device->placement->type;
    device->now = later(device->now, meter_now(&machine->meter));
    if (type != NULL && type->advance != NULL) {
        device->due = type->advance(device);
        machine->next_event = sooner(machine->next_event, device->due);
    }
}

void devices_advance(struct machine *machine) {
    for (size_t i = 0; i < machine->device_count; i++) {
        if (machine->devices[i].placement->type != NULL) {
            device_advance(&machine->devices[i]);
        }
    }
}

void devices_advance_at_an_event(struct machine *machine) {
    for (size_t i = 0; i < machine->device_count; i++) {
        struct device *device = &machine->devices[i];
        if (device->placement->type != NULL && (device->is_clocked || device->due != NEVER)) {
            device_advance(device);
        }
    }
}

uint64_t devices_due(const struct machine *machine) {
    uint64_t due = NEVER;
    for (size_t i = 0; i < machine->device_count; i++) {
        due = sooner(due, machine->devices[i].due);
    }
    return due;
}

void device_interrupt(struct device *device, bool is_raised) {
    device_set_line(device, device->placement->interrupt, is_raised);
}

void device_set_line(struct device *device, unsigned interrupt, bool is_raised) {
    device->machine->core_type->set_line(device->machine, interrupt, is_raised);
}

void device_refuse(struct device *device, uint32_t offset) {
    machine_stop(device->machine, "%s's register at 0x%08X is not modelled",
                 device->placement->name, device->placement->base + offset);
}

void device_refuse_bits(struct device *device, uint32_t value, uint32_t bits, const char *feature) {
    if (value & bits) {
        machine_stop(device->machine, "%s's %s is not modelled", device->placement->name, feature);
    }
}
