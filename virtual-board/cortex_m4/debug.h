/* What a debugger can do with a machine that is halted. */
#ifndef DEBUG_H
#define DEBUG_H

#include "machine/machine.h"

enum debug_register { /* after r0 to r15 */
    DEBUG_XPSR = 16,
    DEBUG_MSP,
    DEBUG_PSP,
    DEBUG_PRIMASK,
    DEBUG_BASEPRI,
    DEBUG_FAULTMASK,
    DEBUG_CONTROL,
    DEBUG_FPSCR,
    DEBUG_S0,
    DEBUG_REGISTERS = DEBUG_S0 + 32
};

struct watchpoint {
    uint32_t address, bytes;
    unsigned accesses; /* a set of ACCESS_READ and ACCESS_WRITE */
};

/* From now on faults and BKPT halt. To break into a run, a debugger halts it from the `poll` of
 * an observer, with HALT_INTERRUPTED. */
void debug_attach(struct machine *);
void debug_detach(struct machine *);

uint32_t debug_get(struct machine *, unsigned number);
void debug_set(struct machine *, unsigned number, uint32_t value);

/* They pass the MPU and watchpoints by. A write to flash changes it at once. A device's register
 * reacts as it does to the firmware. False where the firmware's access would stop the run. */
bool debug_read(struct machine *, uint32_t address, uint8_t *bytes, size_t count);
bool debug_write(struct machine *, uint32_t address, const uint8_t *bytes, size_t count);

/* Both halt before the instruction. A run that starts at a breakpoint halts there at once, and a
 * step does not. False if there is no memory at the address, or no room for another watchpoint. */
bool debug_breakpoint(struct machine *, uint32_t address, bool is_set);
bool debug_watchpoint(struct machine *, struct watchpoint, bool is_set);
const struct watchpoint *debug_watchpoint_hit(const struct machine *);

/* One instruction, during which interrupts wait. After HALT_FAULT, the entry to its handler. */
const struct halt *debug_step(struct machine *);

/* For the core, with or without a debugger. */
bool debug_is_stepping(const struct machine *);
void debug_stepped(struct machine *); /* a step is done other than by the engine */

#endif
