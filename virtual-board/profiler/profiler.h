/* Cycles, calls and stack depth for each call path, found from the jumps alone.
 *
 * The file holds the start and the end of a range to list, which may be empty, and then the
 * functions' start addresses in ascending order. It is replaced by
 * a line for each path, callers first, of which line 0 is the root: "CALLER'S_LINE
 * FUNCTION'S_ADDRESS CALLS OWN_CYCLES SP_ON_ENTRY LOWEST_SP UNALIGNED_ACCESSES FLASH_CYCLES". After
 * a line "listing" come those of listing.h. */
#ifndef PROFILER_H
#define PROFILER_H

#include "machine/machine.h"

struct profiler *profiler_attach(struct machine *, const char *file);
void profiler_write(const struct profiler *, const char *file);

#endif
