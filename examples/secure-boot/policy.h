/* Which image may run: a signed one, whose security counter and key are not retired. */
#ifndef POLICY_H
#define POLICY_H

#include "check.h"
#include "twice.h"

/* Against glitches, everything is found out in two runs, unless SIGM4_CHECK_ONCE is defined. The
 * second is zeros unless the first has accepted. */
struct findings {
    struct finding {
        struct sigm4_image image;
        uint32_t vectors, entry;
    } runs[2];
    const char *objection; /* if the verdict is a refusal */
};

/* TWICE_ACCEPTED if the image in that slot may run. */
uint32_t verdict_on(struct findings *found, uint32_t slot);

/* The counters below its own, and the keys that stand before. */
void retire_all_before(const struct sigm4_image *image);

#endif
