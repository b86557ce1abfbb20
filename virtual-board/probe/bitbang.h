/* OpenOCD's remote_bitbang adapter, which sends a letter for each change of the JTAG lines. */
#ifndef BITBANG_H
#define BITBANG_H

#include "jtag.h"

struct bitbang {
    struct machine *machine;
    struct jtag jtag;
    int listener, socket; /* the second is -1 while no probe is connected */
    bool tck;
};

/* Waits that long for a probe to connect or to send, and does what one piece of that asks. */
void bitbang_serve(struct bitbang *, double seconds);

#endif
