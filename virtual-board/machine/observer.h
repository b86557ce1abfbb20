/* An observer follows a run from outside, as the profiler, the tracer and a debugger do. A machine
 * may have any number. They know nothing of each other, and keep their state to themselves. */
#ifndef OBSERVER_H
#define OBSERVER_H

#include "decoder/decode.h"
#include "memory.h"

struct block;

/* Any function may be NULL, and then costs the run nothing. */
struct observer {
    void *self;

    /* These come before anything has happened, so they may halt a run that is to go on later. */
    void (*poll)(void *self); /* now and then, also while the firmware waits */
    /* Before a block at an address that blocks_split() has had, and before each step. */
    void (*at_split)(void *self, const struct block *);
    void (*access)(void *self, uint32_t address, unsigned bytes, enum access);
    /* Goes with `access`, which may miss other pages. engine_forget_pages() has it asked anew. */
    bool (*watches_page)(void *self, uint32_t page);

    /* These tell what does happen. */
    void (*block)(void *self, const struct block *);             /* with the meter settled */
    void (*instruction)(void *self, const struct instruction *); /* unless its condition fails */
    void (*rests)(void *self, const struct block *); /* in place of `block`, at a jump to itself */
    void (*unaligned)(void *self);
    void (*flash_operation)(void *self, bool is_write); /* or else an erasure, or of the options */
    /* The running block ends before the instruction at the PC, which may be begun again. */
    void (*abandoned)(void *self);

    struct observer *next; /* the machine's */
};

/* Not while the engine runs. The record must last until it is removed. */
void observer_add(struct machine *, struct observer *);
void observer_remove(struct machine *, const struct observer *);

bool observers_watch_page(const struct machine *, uint32_t page);

#define TELL_OBSERVERS(machine, event, ...)                                                        \
    for (const struct observer *each = (machine)->observers; each != NULL; each = each->next) {    \
        if (each->event != NULL) {                                                                 \
            each->event(each->self, ##__VA_ARGS__);                                                \
        }                                                                                          \
    }

#endif
