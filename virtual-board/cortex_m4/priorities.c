/* Which exceptions wait, and which of them may pre-empt what runs. */
#include "core.h"

/* The lowest member from `number` on, or MOST_EXCEPTIONS. */
static unsigned next_in(const exception_set set, unsigned number) {
    for (; number < MOST_EXCEPTIONS; number += 64 - number % 64) {
        const uint64_t rest = set[number / 64] >> number % 64;
        if (rest != 0) {
            return number + (unsigned)__builtin_ctzll(rest);
        }
    }
    return MOST_EXCEPTIONS;
}

#define FOR_EACH_IN(set, number)                                                                   \
    for (unsigned number = next_in(set, 0); number < MOST_EXCEPTIONS;                              \
         number = next_in(set, number + 1))

static int priority_of(const struct core *core, unsigned exception) {
    return exception <= HARD_FAULT ? (int)exception - 4 : core->priorities[(uint8_t)exception];
}

static int group_of(const struct core *core, int priority) {
    return priority < 0 ? priority : priority & ~((2 << core->priority_group) - 1);
}

int core_group_priority(const struct core *core, unsigned exception) {
    return group_of(core, priority_of(core, exception));
}

int core_execution_priority(const struct core *core, bool heeds_primask) {
    int priority = core->faultmask                  ? -1
                   : core->primask && heeds_primask ? 0
                   : core->basepri                  ? group_of(core, (int)core->basepri)
                                                    : THREAD_PRIORITY;
    FOR_EACH_IN(core->active, number) {
        const int active = core_group_priority(core, number);
        priority = active < priority ? active : priority;
    }
    return priority;
}

bool core_can_take(const struct core *core, unsigned exception) {
    return is_in_set(core->enabled, exception) &&
           core_group_priority(core, exception) < core_execution_priority(core, true);
}

unsigned core_most_urgent(const struct core *core) {
    unsigned best = THREAD;
    FOR_EACH_IN(core->pending, number) {
        if (is_in_set(core->enabled, number) &&
            (best == THREAD || priority_of(core, number) < priority_of(core, best))) {
            best = number;
        }
    }
    return best;
}

unsigned core_active_count(const struct core *core) {
    unsigned count = 0;
    FOR_EACH_IN(core->active, number) {
        count++;
    }
    return count;
}

/* A line that is high keeps its interrupt pending, except while that is being handled. */
void core_set_pending(struct machine *machine, unsigned exception, bool is_pending) {
    struct core *core = machine->core;
    is_pending |= is_in_set(core->lines, exception) && !is_in_set(core->active, exception);
    if (is_pending != is_in_set(core->pending, exception)) {
        core->has_event |= is_pending && core->scr & SCR_SEVONPEND;
        put_in_set(core->pending, exception, is_pending);
        machine->next_event = 0;
    }
}

void core_set_line(struct machine *machine, unsigned interrupt, bool is_raised) {
    const unsigned exception = FIRST_INTERRUPT + interrupt;
    const bool rises = is_raised && !is_in_set(machine->core->lines, exception);
    put_in_set(machine->core->lines, exception, is_raised);
    if (rises) {
        core_set_pending(machine, exception, true);
    }
}

void core_set_priority(struct machine *machine, unsigned exception, uint8_t priority) {
    machine->core->priorities[exception] =
        priority & (uint8_t) ~(0xFFu >> machine->chip->priority_bits);
    machine->next_event = 0;
}
