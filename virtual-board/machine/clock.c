#include "clock.h"

#include "blocks.h"
#include "engine.h"
#include "host.h"

#define HOST_CHECK_SECONDS 0.05
#define DESK_CHECK_SECONDS 0.002
#define LONGEST_TICK_SECONDS 0.05

double clock_seconds_at(const struct machine *machine, uint64_t cycle) {
    return machine->seconds_before + (double)(cycle - machine->hertz_since) / machine->hertz;
}

uint64_t clock_cycles_in(const struct machine *machine, double seconds) {
    return (uint64_t)(seconds * machine->hertz) + 1;
}

static uint64_t next_check(const struct machine *machine, uint64_t now) {
    const struct settings *settings = &machine->settings;
    const double usual = settings->is_on_a_desk ? DESK_CHECK_SECONDS : HOST_CHECK_SECONDS;
    const double left = settings->most_seconds - clock_seconds_at(machine, now);
    const bool ends_first = settings->most_seconds > 0 && left < usual;
    return now + clock_cycles_in(machine, !ends_first ? usual : left > 0 ? left : 0);
}

void clock_set_hertz(struct machine *machine, double hertz) {
    const uint64_t now = meter_now(&machine->meter);
    machine->seconds_before = clock_seconds_at(machine, now);
    machine->hertz_since = now;
    machine->hertz = hertz;
    machine->next_host_check = sooner(machine->next_host_check, next_check(machine, now));
    machine->next_event = 0;
}

void clock_update(struct machine *machine) {
    const uint64_t now = meter_now(&machine->meter);
    if (now >= machine->pause_at) {
        machine_halt(machine, HALT_TIMED_PAUSE, "paused");
    }
    devices_advance_at_an_event(machine);
    machine->is_idle = false;
    if (now >= machine->next_host_check) {
        const double limit = machine->settings.most_seconds;
        if (limit > 0 && clock_seconds_at(machine, now) >= limit) {
            machine_stop(machine, "it had not passed after %.10g modelled ms", 1e3 * limit);
        }
        machine->next_host_check = next_check(machine, now);
        host_check(machine);
    }
    machine->next_event =
        sooner(sooner(devices_due(machine), machine->next_host_check), machine->pause_at);
}

void clock_wait(struct machine *machine, uint64_t cycles) {
    machine->meter.cycles += cycles;
    machine->waited_cycles += cycles;
    machine->waited_seconds += (double)cycles / machine->hertz;
}

void clock_idle(struct machine *machine, const char *hopeless) {
    const uint64_t due = devices_due(machine);
    if (due == NEVER && !machine->settings.is_on_a_desk) {
        machine_halt(machine, HALT_IDLE, "%s", hopeless);
    }
    const uint64_t now = machine->meter.cycles;
    clock_wait(machine, later(now, sooner(due, machine->next_host_check)) - now);
    machine->is_idle = true;
}

bool clock_is_ticking(const struct machine *machine) {
    return devices_due(machine) - machine->latest_interrupt <=
           clock_cycles_in(machine, LONGEST_TICK_SECONDS);
}

void clock_set_flash(struct machine *machine, struct flash_setting setting) {
    meter_set_flash(&machine->meter, setting);
    engine_forget_pages(machine->engine);
}

void clock_occupy_flash(struct machine *machine, uint64_t until) {
    if (machine->flash_busy_until == 0) {
        engine_forget_pages(machine->engine);
    }
    machine->flash_busy_until = until;
    machine->watched_traits |= BLOCK_IN_FLASH;
}

/* No interrupt is taken meanwhile, but the watchdog may bite. */
void clock_wait_for_flash(struct machine *machine) {
    const struct meter *meter = &machine->meter;
    for (uint64_t now; (now = meter_now(meter)) < machine->flash_busy_until;) {
        clock_wait(machine,
                   later(now + 1, sooner(machine->flash_busy_until, devices_due(machine))) - now);
        devices_advance(machine);
    }
    machine->watched_traits &= ~BLOCK_IN_FLASH;
}
