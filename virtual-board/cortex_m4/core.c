/* The core's modes and special registers, and what instructions do to them. */
#include "core.h"

#include "debug.h"
#include "machine/bus.h"

#define STIR 0xE000EF00u
#define PRIVATE_BUS_BYTES 0x100000u

void core_reset(struct machine *machine) {
    struct core *core = machine->core;
    uint32_t stack = 0, start = 0;
    *core = (struct core){.ccr = CCR_STKALIGN,
                          .fpccr = FPCCR_ASPEN | FPCCR_LSPEN,
                          .dfsr = core->dfsr,
                          .mpu.view = core->mpu.view + 1};
    core->enabled[0] = BIT(NMI) | BIT(HARD_FAULT) | BIT(SVCALL) | BIT(PENDSV) | BIT(SYSTICK);
    mpu_follow_mode(machine);
    bus_read(machine, 0, 4, &stack);
    bus_read(machine, 4, 4, &start);
    machine->registers[SP] = stack & ~3u;
    machine->registers[LR] = UINT32_MAX;
    engine_set_status(machine->engine, start & 1 ? THUMB_BIT : 0);
    engine_set_float(machine->engine, FPSCR, 0);
    engine_clear_exclusive(machine->engine);
    core_jump(machine, start);
}

void core_jump(struct machine *machine, uint32_t address) {
    machine->registers[PC] = address & ~1u;
    machine->core->sleep = AWAKE;
    meter_transition(&machine->meter, PLAIN_JUMP, NOT_IN_FLASH);
}

void core_set_mode(struct machine *machine, uint32_t exception, uint32_t control) {
    struct core *core = machine->core;
    if ((core->control ^ control) & CONTROL_SPSEL) {
        const uint32_t sp = machine->registers[SP];
        machine->registers[SP] = core->other_sp;
        core->other_sp = sp;
    }
    core->exception = exception;
    core->control = control;
    mpu_follow_mode(machine);
}

static uint32_t *stack_pointer(struct machine *machine, unsigned name) {
    const bool is_current =
        (name == SPECIAL_PSP) == ((machine->core->control & CONTROL_SPSEL) != 0);
    return is_current ? &machine->registers[SP] : &machine->core->other_sp;
}

uint32_t core_special(struct machine *machine, unsigned name) {
    const struct core *core = machine->core;
    switch (name) {
    case SPECIAL_MSP:
    case SPECIAL_PSP:
        return *stack_pointer(machine, name);
    case SPECIAL_PRIMASK:
        return core->primask;
    case SPECIAL_BASEPRI:
    case SPECIAL_BASEPRI_MAX:
        return core->basepri;
    case SPECIAL_FAULTMASK:
        return core->faultmask;
    case SPECIAL_CONTROL:
        return core->control;
    default:
        return name < SPECIAL_MSP && name & 1 ? core->exception : 0;
    }
}

void core_set_special(struct machine *machine, unsigned name, uint32_t value) {
    struct core *core = machine->core;
    const uint32_t priority = value & 0xFF & ~(0xFFu >> machine->chip->priority_bits);
    if (name == SPECIAL_MSP || name == SPECIAL_PSP) {
        *stack_pointer(machine, name) = value & ~3u;
    } else if (name == SPECIAL_PRIMASK) {
        core->primask = value & 1;
    } else if (name == SPECIAL_BASEPRI) {
        core->basepri = priority;
    } else if (name == SPECIAL_BASEPRI_MAX) {
        core->basepri =
            priority && (priority < core->basepri || !core->basepri) ? priority : core->basepri;
    } else if (name == SPECIAL_FAULTMASK) {
        core->faultmask =
            value & 1 && (core->faultmask || core_execution_priority(core, true) >= 0);
        mpu_follow_mode(machine);
    } else if (name == SPECIAL_CONTROL) {
        const uint32_t writable =
            CONTROL_NPRIV | CONTROL_FPCA | (core->exception ? 0 : CONTROL_SPSEL);
        core_set_mode(machine, core->exception, merged(core->control, value, writable));
    }
    if (core_most_urgent(core) != THREAD) {
        machine->next_event = 0;
    }
}

uint32_t core_read_special(struct machine *machine, unsigned name) {
    return core_is_privileged(machine->core) || name == SPECIAL_CONTROL
               ? core_special(machine, name)
               : 0;
}

void core_write_special(struct machine *machine, unsigned name, uint32_t value) {
    if (core_is_privileged(machine->core)) {
        core_set_special(machine, name, value);
    }
}

bool core_needs_privilege(const struct core *core, uint32_t address) {
    return address - PRIVATE_BUS < PRIVATE_BUS_BYTES &&
           !(address == STIR && core->ccr & CCR_USERSETMPEND);
}

void core_before_instruction(struct machine *machine, const struct instruction *this) {
    if (this->uses_fpu) {
        fpu_before_use(machine);
    } else if (this->operation == OP_SEND_EVENT) {
        machine->core->has_event = true;
    } else if (this->operation == OP_DIVIDE && machine->core->ccr & CCR_DIV_0_TRP &&
               machine->registers[this->sources[1]] == 0) {
        core_fault(machine, FAULT_DIVISION, "division by zero, which CCR traps");
    }
}

void core_after_hint(struct machine *machine, enum operation operation) {
    machine->core->sleep = operation == OP_WAIT_FOR_INTERRUPT ? SLEEP_FOR_INTERRUPT
                           : operation == OP_WAIT_FOR_EVENT   ? SLEEP_FOR_EVENT
                                                              : AWAKE;
}

bool core_stays_asleep(struct machine *machine) {
    struct core *core = machine->core;
    if (core->sleep == AWAKE) {
        return false;
    }
    const unsigned pending = core_most_urgent(core);
    bool wakes = pending != THREAD &&
                 core_group_priority(core, pending) < core_execution_priority(core, false);
    if (core->sleep == SLEEP_FOR_EVENT) { /* for which PRIMASK counts */
        wakes = core->has_event;
        core->has_event = false;
    }
    if (wakes || debug_is_stepping(machine)) {
        core->sleep = AWAKE;
    } else if (core->scr & SCR_SLEEPDEEP) {
        machine_stop(machine, "the Stop and Standby modes (SLEEPDEEP) are not modelled");
    }
    return core->sleep != AWAKE;
}

static void after_failed_fetch(struct machine *machine) {
    const uint32_t pc = machine->registers[PC];
    if (pc >= FIRST_RETURN_CODE && machine->core->exception != THREAD) {
        core_return(machine, pc | (engine_status(machine->engine) & THUMB_BIT ? 1 : 0));
        return;
    }
    const struct device *device = device_at(machine, pc);
    if (!mpu_may_execute(machine, pc)) {
        core_raise(machine, FAULT_FETCH_DENIED, "jump to 0x%08X, which holds no code that may run",
                   pc);
    } else if (device != NULL && device->placement->type == NULL) {
        machine_stop(machine, "jump to 0x%08X in %s, which is not modelled", pc,
                     device->placement->name);
    } else {
        core_raise(machine, FAULT_FETCH, "jump to 0x%08X, which holds no code", pc);
    }
}

void core_after_exit(struct machine *machine, enum engine_exit exit) {
    switch (exit) {
    case ENGINE_NO_CODE:
        after_failed_fetch(machine);
        break;
    case ENGINE_NOT_THUMB:
        core_raise(machine, FAULT_STATE, "jump to an address without the Thumb bit");
        break;
    case ENGINE_NO_COPROCESSOR:
        core_raise(machine, FAULT_NO_COPROCESSOR,
                   "instruction for a coprocessor that the chip lacks");
        break;
    case ENGINE_SVC:
        core_call_supervisor(machine);
        break;
    case ENGINE_BKPT:
        if (!machine->settings.is_on_a_desk && semihosting_serve(machine)) { /* or the probe does */
            debug_stepped(machine);
        } else if (debug_is_on(machine)) {
            machine_halt(machine, HALT_BKPT, "BKPT instruction");
        } else {
            core_raise(machine, FAULT_BKPT, "breakpoint with no debugger");
        }
        break;
    default:
        core_raise(machine, FAULT_UNDEFINED, "undefined instruction");
    }
}

void core_skip_bkpt(struct machine *machine) {
    engine_set_it_state(machine->engine, it_state_after(engine_it_state(machine->engine)));
    core_jump(machine, machine->registers[PC] + 2);
}
