/* The ITM, as a viewer of its trace leaves it: on, with port 0 enabled. What that port is given
 * goes to stdout, and takes no time. A reset leaves the unit as it is. */
#include "machine/host.h"
#include "system.h"

enum {
    PORTS = 32,
    TER = 0xE00,
    TPR = 0xE40,
    TCR = 0xE80,
    LAR = 0xFB0,
    LSR = 0xFB4,
};
#define ITMENA BIT(0)
#define TCR_BITS 0x007F0F1Fu
#define HAS_ROOM 1
#define HAS_AN_OPEN_LOCK 1

struct itm {
    uint32_t enables, privileges, control;
};

static void reset(struct device *device, enum reset_cause cause) {
    if (cause == RESET_POWER_ON) {
        *(struct itm *)device->state = (struct itm){.enables = BIT(0), .control = ITMENA};
    }
}

static uint32_t *setting_at(struct device *device, uint32_t offset) {
    struct itm *itm = device->state;
    if (offset != TER && offset != TPR && offset != TCR) {
        device_refuse(device, offset);
    }
    return offset == TER ? &itm->enables : offset == TPR ? &itm->privileges : &itm->control;
}

static uint32_t read(struct device *device, uint32_t offset) {
    return offset / 4 < PORTS ? HAS_ROOM
           : offset == LSR    ? HAS_AN_OPEN_LOCK
                              : *setting_at(device, offset);
}

static void send(struct device *device, unsigned port, uint32_t value, uint32_t lanes) {
    const struct itm *itm = device->state;
    if (!(itm->control & ITMENA && itm->enables & BIT(port))) {
        return;
    }
    if (port != 0) {
        machine_remark(device->machine, "of the ITM's ports, only the output of port 0 is shown");
    }
    for (unsigned shift = 0; port == 0 && shift < 32; shift += 8) {
        if (lanes >> shift & 1) {
            host_send(device->machine, (uint8_t)(value >> shift));
        }
    }
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    if (offset / 4 < PORTS) {
        send(device, offset / 4, value, lanes);
    } else if (offset != LAR) {
        uint32_t *setting = setting_at(device, offset);
        *setting = merged(*setting, value, lanes & (offset == TCR ? TCR_BITS : UINT32_MAX));
    }
}

const struct device_type itm_type = {
    .state_bytes = sizeof(struct itm), .reset = reset, .read = read, .write = write};
