/* The power controller. What it sets for the Stop and Standby modes is kept, since entering them
 * stops the run. */
#include "f4.h"

enum {
    CR = 0,
    CSR = 4
};
#define CLEARS_FLAGS (BIT(2) | BIT(3))
#define PVDE BIT(4)
#define DBP BIT(8)
#define VOS BIT(14)
#define WAKE_PIN BIT(8)
#define BACKUP_REGULATOR BIT(9)
#define VOSRDY BIT(14)

struct power {
    uint32_t control, status;
};

static uint32_t control_of(struct machine *machine) {
    return ((struct power *)device_of_type(machine, &f4_power_type)->state)->control;
}

bool power_is_at_full_scale(struct machine *machine) {
    return control_of(machine) & VOS;
}

bool f4_power_unlocks_backup(struct machine *machine) {
    return control_of(machine) & DBP;
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct power *)device->state = (struct power){VOS, VOSRDY};
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct power *power = device->state;
    if (offset > CSR) {
        device_refuse(device, offset);
    }
    return offset == CR ? power->control : power->status;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct power *power = device->state;
    value = merged(read(device, offset), value, lanes);
    if (offset == CR) {
        device_refuse_bits(device, value, PVDE, "voltage detector");
        power->control = value & 0x43FF & ~CLEARS_FLAGS;
        rcc_check(device->machine);
    } else {
        device_refuse_bits(device, value, BACKUP_REGULATOR, "backup regulator");
        power->status = merged(power->status, value, WAKE_PIN);
    }
}

const struct device_type f4_power_type = {
    .state_bytes = sizeof(struct power), .reset = reset, .read = read, .write = write};
