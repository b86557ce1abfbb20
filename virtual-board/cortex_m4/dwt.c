/* The DWT's cycle counter, and the debug registers that turn it on. A system reset leaves both. */
#include "machine/machine.h"
#include "system.h"

enum {
    DWT_CTRL = 0x0,
    DWT_CYCCNT = 0x4,
    DWT_LAR = 0xFB0, /* a lock on other cores, which portable code opens anyway */
    DHCSR = 0x0,
    DEMCR = 0xC,
};
#define CYCCNTENA BIT(0)
#define FOUR_COMPARATORS 0x40000000u
#define C_DEBUGEN BIT(0)
#define TRCENA BIT(24)
#define MONITOR_BITS 0x000F0000u

struct dwt {
    uint32_t control, count, demcr;
    uint64_t counted_to;
};

static void reset(struct device *device, enum reset_cause cause) {
    if (cause == RESET_POWER_ON) {
        *(struct dwt *)device->state = (struct dwt){0};
    }
}

static struct dwt *counted(struct device *device) {
    struct dwt *dwt = device_of_type(device->machine, &dwt_type)->state;
    if (dwt->control & CYCCNTENA && dwt->demcr & TRCENA) {
        dwt->count += (uint32_t)(device->now - dwt->counted_to);
    }
    dwt->counted_to = device->now;
    return dwt;
}

static uint32_t read(struct device *device, uint32_t offset) {
    if (offset != DWT_CTRL && offset != DWT_CYCCNT) {
        device_refuse(device, offset);
    }
    return offset == DWT_CYCCNT ? counted(device)->count
                                : counted(device)->control | FOUR_COMPARATORS;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    if (offset == DWT_LAR) {
        return;
    }
    value = merged(read(device, offset), value, lanes);
    if (offset == DWT_CYCCNT) {
        counted(device)->count = value;
    } else {
        device_refuse_bits(device, value, 0x007F1000,
                           "counting and tracing of anything but cycles");
        counted(device)->control = value & 0xFFF;
    }
}

static uint32_t read_debug(struct device *device, uint32_t offset) {
    if (offset != DHCSR && offset != DEMCR) {
        device_refuse(device, offset);
    }
    return offset == DEMCR ? counted(device)->demcr : device->machine->debug ? C_DEBUGEN : 0;
}

static void write_debug(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    if (offset != DEMCR) {
        device_refuse(device, offset);
    }
    device_refuse_bits(device, value, MONITOR_BITS, "debug monitor");
    counted(device)->demcr = merged(counted(device)->demcr, value, lanes);
}

const struct device_type dwt_type = {
    .state_bytes = sizeof(struct dwt), .reset = reset, .read = read, .write = write};
const struct device_type debug_control_type = {.read = read_debug, .write = write_debug};
