/* The board's time, which is counted in cycles of the core. */
#ifndef CLOCK_H
#define CLOCK_H

#include "machine.h"

double clock_seconds_at(const struct machine *, uint64_t cycle);
uint64_t clock_cycles_in(const struct machine *, double seconds); /* rounded up */

/* The clock controller advances all devices, changes its registers, and then calls this. */
void clock_set_hertz(struct machine *, double hertz);

/* Brings the devices up to date, hears the host, and sets the next event. Or else it pauses. */
void clock_update(struct machine *);

/* That many cycles pass, in which nothing is executed. */
void clock_wait(struct machine *, uint64_t cycles);

/* Lets time pass up to the next event. If no device will ever act, and no probe can, it stops with
 * that cause. */
void clock_idle(struct machine *, const char *hopeless);

/* Whether a periodic interrupt of 20 Hz or more is running. */
bool clock_is_ticking(const struct machine *);

void clock_set_flash(struct machine *, struct flash_setting);

/* Until that cycle the flash is being changed, and whatever needs it has to wait. */
void clock_occupy_flash(struct machine *, uint64_t until);
void clock_wait_for_flash(struct machine *);

#endif
