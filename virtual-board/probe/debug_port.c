#include "debug_port.h"

enum {
    CTRL_STAT = 0x4,
    SELECT = 0x8,
};
#define OK 2
#define ORUNDETECT BIT(0)
#define PUSHED_MODES (BIT(2) | BIT(3))
#define STICKYERR BIT(5)
#define DEBUG_POWER BIT(28)
#define REQUESTS (BIT(26) | DEBUG_POWER | BIT(30)) /* the bit above each acknowledges it */

uint64_t debug_port_capture(const struct debug_port *port) {
    return (uint64_t)port->result << 3 | OK;
}

static void use_own_register(struct debug_port *port, uint32_t offset, uint32_t value,
                             enum access access) {
    if (access == ACCESS_READ) {
        port->result = offset == CTRL_STAT ? port->control | (port->control & REQUESTS) << 1
                       : offset == SELECT  ? port->select
                                           : 0;
    } else if (offset == SELECT) {
        port->select = value & 0xFF0000F0;
    } else if (offset == CTRL_STAT) {
        port->control =
            (value & (REQUESTS | PUSHED_MODES | ORUNDETECT)) | (port->control & ~value & STICKYERR);
    }
}

/* After an error nothing is done, until the probe has cleared its flag. */
static void use_the_access_port(struct debug_port *port, uint32_t offset, uint32_t value,
                                enum access access) {
    if (port->control & PUSHED_MODES || !(port->control & DEBUG_POWER)) {
        machine_tell(port->access_port.machine, "the probe %s",
                     port->control & PUSHED_MODES
                         ? "asks for pushed operations, which are not modelled"
                         : "uses the access port without having asked for its power");
        port->control |= STICKYERR;
    }
    const bool is_there = port->select >> 24 == 0;
    value = access == ACCESS_READ ? 0 : value;
    if (is_there && !(port->control & STICKYERR) &&
        !access_port_use(&port->access_port, (port->select & 0xF0) | offset, &value, access)) {
        port->control |= STICKYERR;
    }
    port->result = value;
}

void debug_port_update(struct debug_port *port, bool is_for_the_access_port, uint64_t bits) {
    (is_for_the_access_port ? use_the_access_port : use_own_register)(
        port, (uint32_t)(bits & 6) << 1, (uint32_t)(bits >> 3),
        bits & 1 ? ACCESS_READ : ACCESS_WRITE);
}
