/* The JTAG debug port, with one access port behind it. See chapters 2 and 3 of Arm's ADIv5. An
 * access takes no time, so the answer is never WAIT. */
#ifndef DEBUG_PORT_H
#define DEBUG_PORT_H

#include "access_port.h"

#define DEBUG_PORT_ID 0x4BA00477u
#define DEBUG_PORT_SCAN_BITS 35

struct debug_port {
    struct access_port access_port;
    uint32_t control, select;
    uint32_t result; /* of the latest read, which the next scan brings out */
};

/* What a scan of DPACC or APACC starts with, and what is done with the bits that it ends with. */
uint64_t debug_port_capture(const struct debug_port *);
void debug_port_update(struct debug_port *, bool is_for_the_access_port, uint64_t bits);

#endif
