#include "desk.h"

#include <time.h>

#include "bitbang.h"
#include "cortex_m4/core_debug.h"
#include "cortex_m4/debug.h"
#include "machine/clock.h"
#include "machine/host.h"
#include "machine/terminal.h"

/* What a busy host has cost the board beyond this is not made up for. */
#define MOST_LAG_SECONDS 0.01

static double seconds_on_the_wall(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void end_the_slice(void *self) {
    if (!debug_is_stepping(self) || ((struct machine *)self)->core_state != CORE_RUNS) {
        machine_halt(self, HALT_INTERRUPTED, "the slice is over");
    }
}

const struct halt *desk_run(struct machine *machine, int terminal, int listener) {
    struct bitbang adapter = {machine, jtag_of(machine), listener, -1, false};
    struct observer slicer = {.self = machine, .poll = end_the_slice};
    const struct halt *end = NULL;
    double power_on = seconds_on_the_wall(), ahead = 0;
    machine->terminal = terminal_new(terminal);
    debug_attach(machine);
    core_debug_follow(machine);
    observer_add(machine, &slicer);
    while (end == NULL) {
        if (ahead <= 0 || host_wants_the_end(machine)) {
            terminal_exchange(machine);
            end = core_debug_run(machine);
        }
        ahead = power_on + clock_seconds_at(machine, machine->meter.cycles) - seconds_on_the_wall();
        power_on += ahead < -MOST_LAG_SECONDS ? -MOST_LAG_SECONDS - ahead : 0;
        bitbang_serve(&adapter, ahead > 0 ? ahead : 0);
    }
    observer_remove(machine, &slicer);
    return end;
}
