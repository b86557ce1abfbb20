/* The AHB access port, by which a probe uses the chip's bus. See chapter 7 of Arm's ADIv5. */
#ifndef ACCESS_PORT_H
#define ACCESS_PORT_H

#include "machine/machine.h"

struct access_port {
    struct machine *machine;
    uint32_t control, address;
};

/* Reads or writes its register at that offset. False for an error on the bus. */
bool access_port_use(struct access_port *, uint32_t offset, uint32_t *value, enum access);

#endif
