/* The power controller. What it sets for the low-power modes is kept, since entering them stops the
 * run. The regulator reaches a new voltage at once. */
#include "l4.h"

enum {
    CR1 = 0x00,
    CR2 = 0x04,
    SR2 = 0x14,
    CR5 = 0x80
};
#define DBP BIT(8)
#define LOW_POWER_RUN BIT(14)
#define PORT_G_SUPPLY BIT(9)
#define NORMAL_MODE BIT(8)

struct power {
    uint32_t first, second, fifth;
};

static const struct power *power_of(struct machine *machine) {
    return device_of_type(machine, &l4_power_type)->state;
}

enum voltage_range power_range(struct machine *machine) {
    const struct power *power = power_of(machine);
    return FIELD(power->first, 9, 2) == 2 ? RANGE_2
           : power->fifth & NORMAL_MODE   ? RANGE_1
                                          : RANGE_1_BOOST;
}

bool l4_power_unlocks_backup(struct machine *machine) {
    return power_of(machine)->first & DBP;
}

void power_check_port_g(struct machine *machine) {
    if (!(power_of(machine)->second & PORT_G_SUPPLY)) {
        machine_stop(machine, "port G is used without its supply (IOSV in PWR_CR2)");
    }
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct power *)device->state = (struct power){BIT(9), 0, NORMAL_MODE};
}

static uint32_t *register_at(struct device *device, uint32_t offset) {
    struct power *power = device->state;
    if (offset != CR1 && offset != CR2 && offset != CR5) {
        device_refuse(device, offset);
    }
    return offset == CR1 ? &power->first : offset == CR2 ? &power->second : &power->fifth;
}

static uint32_t read(struct device *device, uint32_t offset) {
    return offset == SR2 ? 0 : *register_at(device, offset);
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    const struct power *power = device->state;
    uint32_t *word = register_at(device, offset);
    *word = merged(*word, value, lanes);
    device_refuse_bits(device, power->first, LOW_POWER_RUN, "low-power run mode");
    device_refuse_bits(device, power->second, 0xF1, "voltage detector");
    rcc_check(device->machine);
}

const struct device_type l4_power_type = {
    .state_bytes = sizeof(struct power), .reset = reset, .read = read, .write = write};
