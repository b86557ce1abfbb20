/* ST wires the FPU's flags, all but the one for inexact results, to an interrupt. The engine does
 * not tell when one is set, so this can only stop a run that should have had that interrupt. */
#include "cortex_m4/core.h"
#include "stm32.h"

#define WIRED_FLAGS 0x8Fu

static uint64_t advance(struct device *device) {
    struct machine *machine = device->machine;
    if (is_in_set(machine->core->enabled, FIRST_INTERRUPT + device->placement->interrupt)) {
        device_refuse_bits(device, engine_float(machine->engine, FPSCR), WIRED_FLAGS, "interrupt");
    }
    return NEVER;
}

const struct device_type fpu_interrupt_type = {.advance = advance};
