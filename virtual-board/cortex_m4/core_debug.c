#include "core_debug.h"

#include "core.h"
#include "cortex_m4.h"
#include "debug.h"
#include "system.h"

enum {
    DHCSR = 0x0,
    DCRSR = 0x4,
    DCRDR = 0x8,
    DEMCR = 0xC,
};
#define KEY 0xA05Fu
#define C_DEBUGEN BIT(0)
#define C_HALT BIT(1)
#define C_STEP BIT(2)
#define C_MASKINTS BIT(3)
#define S_REGRDY BIT(16)
#define S_HALT BIT(17)
#define S_SLEEP BIT(18)
#define S_LOCKUP BIT(19)
#define S_RETIRE_ST BIT(24)
#define S_RESET_ST BIT(25)
#define REGWNR BIT(16)
#define VC_CORERESET BIT(0)
#define VC_HARDERR BIT(10)
#define VECTOR_CATCHES 0x7F1u
#define MONITOR_BITS 0x000F0000u
#define TRCENA BIT(24)
enum selector {        /* beyond those that debug.h numbers alike */
    SELECTS_FOUR = 20, /* CONTROL, FAULTMASK, BASEPRI and PRIMASK, a byte each */
    SELECTS_FPSCR = 33,
    SELECTS_S0 = 64,
};

/* For each bit of DEMCR from VC_MMERR to VC_INTERR, the faults that it catches. */
#define FIRST_FAULT_CATCH 4
#define FRAME_FAULTS (FAULT_UNSTACKING_DENIED | FAULT_STACKING_DENIED | FAULT_LAZY_SAVE_DENIED)
static const uint32_t caught_faults[] = {FAULT_FETCH_DENIED | FAULT_DATA_DENIED,
                                         FAULT_NO_COPROCESSOR,
                                         FAULT_UNALIGNED | FAULT_DIVISION,
                                         FAULT_UNDEFINED | FAULT_STATE | FAULT_RETURN,
                                         FAULT_FETCH | FAULT_DATA,
                                         FRAME_FAULTS | FRAME_FAULTS << 8};

struct core_debug {
    uint32_t control, sticky, data, demcr;
    bool is_reset_low;
};

static struct core_debug *unit_of(struct machine *machine) {
    return device_of_type(machine, &core_debug_type)->state;
}

bool core_debug_enables_trace(struct machine *machine) {
    return unit_of(machine)->demcr & TRCENA;
}

/* Some counters stand still while the core is halted, so all first count up to now. */
static void enter(struct machine *machine, enum core_state state) {
    if (setjmp(machine->unwind_to) == 0) { /* what stops a device now will do so again */
        devices_advance(machine);
    }
    machine->core_state = state;
    machine->next_event = 0;
}

static void halt(struct machine *machine, uint32_t reason) {
    enter(machine, CORE_HALTED);
    unit_of(machine)->control |= C_HALT;
    machine->core->dfsr |= reason;
    machine->core->sleep = AWAKE;
}

/* Only the power resets these registers. */
static void reset(struct device *device, enum reset_cause cause) {
    struct machine *machine = device->machine;
    struct core_debug *unit = device->state;
    const bool is_caught = unit->control & C_DEBUGEN && unit->demcr & VC_CORERESET;
    (void)cause;
    unit->sticky |= S_RESET_ST;
    unit->control = merged(unit->control, is_caught ? C_HALT : 0, C_HALT);
    machine->core_state = unit->is_reset_low ? CORE_IN_RESET : is_caught ? CORE_HALTED : CORE_RUNS;
    machine->core->dfsr |= machine->core_state == CORE_HALTED ? DFSR_VCATCH : 0;
}

void core_debug_drive_reset(struct machine *machine, bool is_low) {
    struct core_debug *unit = unit_of(machine);
    if (is_low != unit->is_reset_low) {
        unit->is_reset_low = is_low;
        cortex_m4_reset(machine, RESET_PIN);
    }
}

static bool catches(struct machine *machine, uint32_t fault) {
    const uint32_t demcr = debug_is_on(machine) ? unit_of(machine)->demcr : 0;
    bool is_caught = demcr & VC_HARDERR && core_most_urgent(machine->core) == HARD_FAULT;
    for (unsigned i = 0; i < COUNT(caught_faults); i++) {
        is_caught |= demcr & BIT(FIRST_FAULT_CATCH + i) && fault & caught_faults[i];
    }
    return is_caught;
}

/* A watchpoint halts the chip only after the access. */
static const struct halt *complete_the_access(struct machine *machine) {
    dwt_note_match(machine, debug_watchpoint_hit(machine));
    debug_modes(machine)->is_off = true;
    const struct halt *step = debug_step(machine, true);
    debug_modes(machine)->is_off = false;
    machine->core->dfsr |= DFSR_DWTTRAP;
    return step;
}

static void tell(struct machine *machine, const char *what, const struct halt *stop) {
    if (((const uint32_t *)machine->flash->data)[1] == UINT32_MAX && stop->pc >= PRIVATE_BUS) {
        machine_tell(machine, "the flash has no reset vector, so the core locks up");
    } else {
        machine_tell(machine, "%s at 0x%08X: %s", what, stop->pc, stop->cause);
    }
}

/* Does what the chip does where the model has halted. `reason` is for DFSR, if the core is to be
 * halted in any case. */
static const struct halt *deal_with(struct machine *machine, const struct halt *stop,
                                    uint32_t reason) {
    switch (stop->kind) {
    case HALT_WATCHPOINT:
        return deal_with(machine, complete_the_access(machine), reason | DFSR_DWTTRAP);
    case HALT_HARD_FAULT:
        tell(machine, "HardFault", stop);
        /* fall through */
    case HALT_FAULT:
        reason |= catches(machine, stop->detail) ? DFSR_VCATCH : 0;
        if (reason != 0) { /* and then in the handler */
            return deal_with(machine, debug_step(machine, true), reason);
        }
        break;
    case HALT_BKPT:
    case HALT_BREAKPOINT:
        reason = DFSR_BKPT;
        break;
    case HALT_MISTAKE:
    case HALT_STACK_OVERFLOW:
        tell(machine, "the core has stopped", stop);
        enter(machine, machine->core_state == CORE_RUNS ? CORE_LOCKED_UP : machine->core_state);
        machine->meter.cycles = later(machine->meter.cycles, machine->next_host_check);
        break;
    case HALT_STEP:
    case HALT_INTERRUPTED:
        break;
    default:
        return stop;
    }
    if (reason != 0) {
        halt(machine, reason);
    }
    return NULL;
}

const struct halt *core_debug_run(struct machine *machine) {
    const bool runs = machine->core_state == CORE_RUNS && machine->core->sleep == AWAKE;
    unit_of(machine)->sticky |= runs ? S_RETIRE_ST : 0;
    return deal_with(machine, cortex_m4_run(machine), 0);
}

void core_debug_follow(struct machine *machine) {
    struct core_debug *unit = unit_of(machine);
    *debug_modes(machine) =
        (struct debug_modes){!(unit->control & C_DEBUGEN), (unit->control & C_MASKINTS) != 0};
    if (unit->control & C_HALT) {
        if (machine->core_state == CORE_RUNS || machine->core_state == CORE_LOCKED_UP) {
            halt(machine, DFSR_HALTED);
        }
    } else if (machine->core_state == CORE_HALTED) {
        enter(machine, CORE_RUNS);
        unit->sticky |= S_RETIRE_ST;
        if (unit->control & C_STEP) {
            deal_with(machine, debug_step(machine, unit->control & C_MASKINTS), DFSR_HALTED);
        }
    }
}

static uint32_t read_status(struct device *device) {
    const struct machine *machine = device->machine;
    struct core_debug *unit = device->state;
    const uint32_t sticky = unit->sticky;
    if (!machine->settings.is_on_a_desk) {
        return machine->debug ? C_DEBUGEN : 0;
    }
    unit->sticky = unit->is_reset_low ? S_RESET_ST : 0;
    return unit->control | sticky | S_REGRDY | (machine->core->sleep != AWAKE ? S_SLEEP : 0) |
           (machine->core_state == CORE_HALTED ? S_HALT : 0) |
           (machine->core_state == CORE_LOCKED_UP ? S_LOCKUP : 0);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct core_debug *unit = device->state;
    return offset == DHCSR   ? read_status(device)
           : offset == DCRDR ? unit->data
           : offset == DEMCR ? unit->demcr
                             : 0;
}

static void move_register(struct device *device, unsigned selector, bool writes) {
    struct machine *machine = device->machine;
    uint32_t *data = &((struct core_debug *)device->state)->data, value = 0;
    const unsigned parts = selector == SELECTS_FOUR ? 4 : 1;
    const unsigned first = selector == SELECTS_FOUR    ? DEBUG_PRIMASK
                           : selector == SELECTS_FPSCR ? DEBUG_FPSCR
                           : selector >= SELECTS_S0    ? DEBUG_S0 + selector - SELECTS_S0
                           : selector <= DEBUG_PSP     ? selector
                                                       : DEBUG_REGISTERS;
    if (first >= DEBUG_REGISTERS || machine->core_state != CORE_HALTED) {
        machine_stop(machine, "DCRSR names register %u, which a %s core does not have", selector,
                     machine->core_state == CORE_HALTED ? "halted" : "running");
    }
    for (unsigned i = 0; i < parts; i++) {
        if (writes) {
            debug_set(machine, first + i, parts == 1 ? *data : FIELD(*data, 8 * i, 8));
        }
        value |= debug_get(machine, first + i) << 8 * i;
    }
    *data = writes ? *data : value;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct core_debug *unit = device->state;
    if (offset == DEMCR) {
        device_refuse_bits(device, value, MONITOR_BITS, "debug monitor");
        devices_advance(device->machine);
        unit->demcr = merged(unit->demcr, value, lanes & (VECTOR_CATCHES | TRCENA));
    } else if (offset == DCRDR) {
        unit->data = merged(unit->data, value, lanes);
    } else if (!system_is_probed(device->machine)) {
        device_refuse(device, offset);
    } else if (offset == DCRSR) {
        move_register(device, FIELD(value, 0, 7), value & REGWNR);
    } else if (value >> 16 == KEY) {
        unit->control = value & C_DEBUGEN ? value & (C_DEBUGEN | C_HALT | C_STEP | C_MASKINTS) : 0;
    }
}

const struct device_type core_debug_type = {
    .state_bytes = sizeof(struct core_debug), .reset = reset, .read = read, .write = write};
