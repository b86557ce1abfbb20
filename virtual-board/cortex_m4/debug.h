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

/* A probe changes these, and gdb leaves them as they start. */
struct debug_modes {
    bool is_off;           /* so that BKPT faults, and no breakpoint or watchpoint halts */
    bool masks_interrupts; /* and PendSV and SysTick */
};
struct debug_modes *debug_modes(struct machine *);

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

/* As the firmware's own access of 1, 2 or 4 bytes, but past the MPU and watchpoints. It returns
 * NULL, or why it failed. */
const char *debug_use_the_bus(struct machine *, uint32_t address, unsigned bytes, uint32_t *value,
                              enum access);

/* Both halt before the instruction. A run that starts at a breakpoint halts there at once, and a
 * step does not. False if there is no memory at the address, or no room for another watchpoint. */
bool debug_breakpoint(struct machine *, uint32_t address, bool is_set);
bool debug_watchpoint(struct machine *, struct watchpoint, bool is_set);
const struct watchpoint *debug_watchpoint_hit(const struct machine *);

/* One instruction, or the entry to a handler, as after HALT_FAULT. */
const struct halt *debug_step(struct machine *, bool masks_interrupts);

/* For the core, with or without a debugger. */
bool debug_is_on(const struct machine *);
bool debug_masks_interrupts(const struct machine *);
bool debug_is_stepping(const struct machine *);
void debug_stepped(struct machine *); /* a step is done other than by the engine */

#endif
