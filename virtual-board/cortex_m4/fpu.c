/* Access to the FPU, and its registers in an exception's frame, which may be filled in lazily. */
#include "core.h"
#include "system.h"

#define SAVED_FLOATS 16
#define FPCCR_USER BIT(1)
#define FPCCR_THREAD BIT(3)
#define FPCCR_HFRDY BIT(4)
#define FPCCR_MMRDY BIT(5)
#define FPCCR_BFRDY BIT(6)
#define FPCCR_CONTEXT 0x17Bu
#define FPSCR_MODES 0x07C00000u

enum {
    FPCCR = 0x4,
    FPCAR = 0x8,
    FPDSCR = 0xC,
    MVFR0 = 0x10,
    MVFR1 = 0x14
};

static uint32_t move_floats(struct machine *machine, uint32_t address, enum access access,
                            bool is_privileged, enum fault denied) {
    uint32_t fault = 0;
    for (unsigned i = 0; i <= SAVED_FLOATS && !fault; i++) {
        const unsigned number = i == SAVED_FLOATS ? FPSCR : i;
        uint32_t word = engine_float(machine->engine, number);
        fault = core_frame_word(machine, address + 4 * i, &word, access, is_privileged, denied);
        engine_set_float(machine->engine, number, word);
    }
    machine->meter.cycles += access == ACCESS_WRITE ? FLOAT_SAVE_CYCLES : FLOAT_RESTORE_CYCLES;
    return fault;
}

void fpu_before_use(struct machine *machine) {
    struct core *core = machine->core;
    const uint32_t access = FIELD(core->cpacr, 20, 2);
    if (access != 3 && !(access == 1 && core_is_privileged(core))) {
        core_fault(machine, FAULT_NO_COPROCESSOR, "the FPU is used while it is off (CPACR)");
    }
    if (core->fpccr & FPCCR_LSPACT) {
        const uint32_t fault = move_floats(machine, core->fpcar, ACCESS_WRITE,
                                           !(core->fpccr & FPCCR_USER), FAULT_LAZY_SAVE_DENIED);
        core->fpccr &= ~FPCCR_LSPACT;
        if (fault) {
            core_fault(machine, fault, "the FPU's registers cannot be saved at 0x%08X",
                       core->fpcar);
        }
    }
    if (core->fpccr & FPCCR_ASPEN && !(core->control & CONTROL_FPCA)) {
        core->control |= CONTROL_FPCA;
        engine_set_float(machine->engine, FPSCR,
                         merged(engine_float(machine->engine, FPSCR), core->fpdscr, FPSCR_MODES));
    }
}

static uint32_t readiness(const struct core *core, unsigned exception, uint32_t flag) {
    return core_can_take(core, exception) ? flag : 0;
}

uint32_t fpu_stack(struct machine *machine, uint32_t address) {
    struct core *core = machine->core;
    if (!(core->fpccr & FPCCR_LSPEN)) {
        return move_floats(machine, address, ACCESS_WRITE, core_is_privileged(core),
                           FAULT_STACKING_DENIED);
    }
    core->fpcar = address;
    core->fpccr =
        (core->fpccr & ~FPCCR_CONTEXT) | FPCCR_LSPACT |
        (core_is_privileged(core) ? 0 : FPCCR_USER) |
        (core->exception == THREAD ? FPCCR_THREAD : 0) | readiness(core, HARD_FAULT, FPCCR_HFRDY) |
        readiness(core, MEM_MANAGE, FPCCR_MMRDY) | readiness(core, BUS_FAULT, FPCCR_BFRDY);
    return 0;
}

uint32_t fpu_unstack(struct machine *machine, uint32_t address, bool is_privileged) {
    if (machine->core->fpccr & FPCCR_LSPACT) { /* the handler left the registers alone */
        machine->core->fpccr &= ~FPCCR_LSPACT;
        return 0;
    }
    return move_floats(machine, address, ACCESS_READ, is_privileged, FAULT_UNSTACKING_DENIED);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct core *core = device->machine->core;
    switch (offset) {
    case FPCCR:
        return core->fpccr;
    case FPCAR:
        return core->fpcar;
    case FPDSCR:
        return core->fpdscr;
    case MVFR0:
        return 0x10110021;
    case MVFR1:
        return 0x11000011;
    default:
        device_refuse(device, offset);
    }
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct core *core = device->machine->core;
    value = merged(read(device, offset), value, lanes);
    if (offset == FPCCR) {
        core->fpccr = value & (FPCCR_ASPEN | FPCCR_LSPEN | FPCCR_CONTEXT);
    } else if (offset == FPCAR) {
        core->fpcar = value & ~7u;
    } else if (offset == FPDSCR) {
        core->fpdscr = value & FPSCR_MODES;
    }
}

const struct device_type fpu_type = {.read = read, .write = write};
