/* Notices a loop that does nothing but read a status register, and lets its time pass at once. Such
 * a loop comes back to the same instruction with the same registers, having stored nothing, and
 * reads the same value. */
#ifndef POLLING_H
#define POLLING_H

#include "machine.h"

struct polling {
    uint32_t registers[16], value; /* at the latest read */
    uint64_t cycle, turn;          /* of that, and since the one before it; 0 if they differed */
};

/* For a status register that is being read as `value`, and will not change before the cycle
 * `until`. True in such a loop, whose turns up to then, or up to the next event, are counted
 * without being run. */
bool polling_skip(struct device *, uint32_t value, uint64_t until);

/* Something has happened that such a loop would not do. */
void polling_disturb(struct machine *);
void polling_note_access(struct machine *); /* to any device */

#endif
