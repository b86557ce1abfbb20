/* Hands an access of 1, 2 or 4 bytes to the memory or the device at its address. */
#ifndef BUS_H
#define BUS_H

#include "machine.h"

/* False if nothing is there, which is a bus error. */
bool bus_read(struct machine *, uint32_t address, unsigned bytes, uint32_t *value);
bool bus_write(struct machine *, uint32_t address, unsigned bytes, uint32_t value);

#endif
