/* The chip's JTAG chain, by IEEE 1149.1: from TDI through the boundary scan, which only says who it
 * is, and through the debug port to TDO. */
#ifndef JTAG_H
#define JTAG_H

#include "debug_port.h"

struct tap {
    uint32_t identity;
    unsigned instruction_bits, identifying; /* the second is its IDCODE instruction */
    unsigned instruction, length;
    uint64_t shifted; /* `length` bits, of which the lowest goes out next */
};

struct jtag {
    struct debug_port port;
    struct tap debug, boundary_scan;
    unsigned state;
};

struct jtag jtag_of(struct machine *);
void jtag_reset(struct jtag *);
void jtag_clock(struct jtag *, bool tms, bool tdi); /* a rising edge of TCK */

static inline bool jtag_tdo(const struct jtag *jtag) {
    return jtag->debug.shifted & 1;
}

#endif
