/* The registers as gdb numbers them, and the description by which it learns of them. */
#ifndef REGISTERS_H
#define REGISTERS_H

#include "cortex_m4/debug.h"

#define GDB_REGISTERS (DEBUG_S0 + 16) /* the floats go in pairs, as d0 to d15 */

static inline size_t register_bytes(unsigned number) {
    return number < DEBUG_S0 ? 4 : 8;
}

/* As hex digits. The second returns false if they are none. */
void register_to_text(struct machine *, unsigned number, char *text);
bool register_from_text(struct machine *, unsigned number, const char *text);

void describe_target(char *text, size_t room);

#endif
