/* Most of a run after a fault does just what the fault-free run did. So each long call of that run
 * is recorded: the registers and bytes that it read before it wrote them, and those that it left.
 * A later call of that function which finds the same inputs is not executed, but given the outputs
 * and the cycles. That is exact but for the cycles that the flash's caches would have changed.
 *
 * A call is not recorded if it uses a device, is interrupted, or changes the core's settings. */
#ifndef GLITCH_SHORTCUTS_H
#define GLITCH_SHORTCUTS_H

#include "cortex_m4/core.h"
#include "hangs.h"
#include "registers.h"

#define FUNCTION_SLOTS 4096
#define CORE_SETTINGS_BYTES offsetof(struct core, mpu.view)

/* Bytes in a row, of one RAM. */
struct span {
    struct memory *memory;
    uint32_t offset, bytes;
};

struct shortcut {
    uint64_t began, cycles, flash_stamp;
    const struct core *core;
    uint64_t reads, writes; /* places */
    struct registers before, after;
    uint32_t input_count, span_count; /* the inputs come first */
    struct span spans[];              /* and then the bytes of each */
};

struct shortcuts {
    struct observer observer;
    struct machine *machine;
    struct function {
        uint32_t address;
        uint64_t calls, cycles; /* the second, of its shortcuts */
        struct shortcut **shortcuts;
        size_t count;
    } functions[FUNCTION_SLOTS];
    uint64_t delay; /* of this run after the fault-free one, which only guides the search */
};

/* Runs the machine to its end, and records the calls that take at least that long. */
struct shortcuts *shortcuts_record(struct machine *, const struct limits *, uint64_t least_cycles);

/* Its slot, which may be a free one. NULL if it has none and all near ones are taken. */
struct function *shortcuts_function(struct shortcuts *, uint32_t address);

/* From now on its observer, whenever it is added, takes them. */
void shortcuts_open(struct shortcuts *);

#endif
