/* A fault goes to the handler that the firmware has enabled for it. Else it is a HardFault, and
 * that stops the run, which tells more than the endless loop that most firmware has for one. */
#include <stdarg.h>
#include <stdio.h>

#include "core.h"

#define MMARVALID BIT(7)
#define BFARVALID BIT(15)
#define HFSR_FORCED BIT(30)
#define HFSR_DEBUGEVT BIT(31)

static bool is_for_the_firmware(const struct machine *machine, unsigned exception) {
    return machine->settings.deliver_faults ||
           (exception != HARD_FAULT && is_in_set(machine->core->enabled, exception));
}

bool core_delivers(const struct machine *machine, unsigned exception) {
    return machine->debug != NULL || is_for_the_firmware(machine, exception);
}

static void record(struct core *core, uint32_t fault) {
    core->cfsr |= fault & ~(uint32_t)(FAULT_IS_OVERFLOW | FAULT_BKPT);
    if (fault & FAULT_DATA_DENIED) {
        core->cfsr |= MMARVALID;
        core->mmfar = core->fault_address;
    } else if (fault & FAULT_DATA) {
        core->cfsr |= BFARVALID;
        core->bfar = core->fault_address;
    } else if (fault & FAULT_BKPT) {
        core->dfsr |= DFSR_BKPT;
    }
}

static void raise_as(struct machine *machine, unsigned exception, uint32_t fault,
                     const char *cause) {
    struct core *core = machine->core;
    const enum halt_kind stop = fault & FAULT_IS_OVERFLOW ? HALT_STACK_OVERFLOW : HALT_MISTAKE;
    record(core, fault);
    if (!core_can_take(core, exception)) {
        core->hfsr |= fault & FAULT_BKPT ? HFSR_DEBUGEVT : HFSR_FORCED;
        exception = HARD_FAULT;
    }
    if (!core_can_take(core, exception)) {
        machine_halt(machine, stop, "%s, where no fault can be taken, so the core locks up", cause);
    }
    if (!core_delivers(machine, exception)) {
        machine_halt(machine, stop, "%s", cause);
    }
    core_set_pending(machine, exception, true);
    if (machine->debug != NULL && exception != SVCALL) {
        machine->halt.detail = fault;
        machine_note_halt(
            machine, is_for_the_firmware(machine, exception) ? HALT_FAULT : HALT_HARD_FAULT, cause);
    }
}

static void raise_with(struct machine *machine, uint32_t fault, const char *format,
                       va_list arguments) {
    char cause[200];
    vsnprintf(cause, sizeof cause, format, arguments);
    raise_as(machine,
             fault & FAULT_BKPT          ? DEBUG_MONITOR
             : fault & MEM_MANAGE_FAULTS ? MEM_MANAGE
             : fault & BUS_FAULTS        ? BUS_FAULT
                                         : USAGE_FAULT,
             fault, cause);
}

void core_raise(struct machine *machine, uint32_t fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    raise_with(machine, fault, format, arguments);
    va_end(arguments);
}

void core_fault(struct machine *machine, uint32_t fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    raise_with(machine, fault, format, arguments);
    va_end(arguments);
    machine_unwind(machine);
}

void core_call_supervisor(struct machine *machine) {
    raise_as(machine, SVCALL, 0, "SVC while its priority is masked");
}
