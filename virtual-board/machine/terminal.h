/* The serial line of a board on a desk, which ends in a pseudo-terminal. As on a wire, neither end
 * waits for the other: a byte that nobody listens for is lost. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include "machine.h"

struct terminal *terminal_new(int master);

/* Between runs of the engine: passes on what was sent, and takes in what has been typed. */
void terminal_exchange(struct machine *);

/* Whether the port is set to within 2 % of a device's rate. If not, the user is told. */
bool terminal_agrees(struct device *, double baud);

void terminal_send(struct terminal *, uint8_t byte);

/* The cycle at which the next byte has come in whole, or NEVER; and then that byte. */
uint64_t terminal_due(const struct machine *);
uint8_t terminal_take(struct terminal *);

#endif
