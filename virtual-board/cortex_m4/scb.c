/* The system control block. */
#include "core.h"
#include "system.h"

enum {
    CPUID = 0x00,
    ICSR = 0x04,
    VTOR = 0x08,
    AIRCR = 0x0C,
    SCR = 0x10,
    CCR = 0x14,
    SHPR1 = 0x18,
    SHPR2 = 0x1C,
    SHPR3 = 0x20,
    SHCSR = 0x24,
    CFSR = 0x28,
    HFSR = 0x2C,
    DFSR = 0x30,
    MMFAR = 0x34,
    BFAR = 0x38,
    AFSR = 0x3C,
    CPACR = 0x88,
};
#define RETTOBASE BIT(11)
#define ISRPENDING BIT(22)
#define PENDSTCLR BIT(25)
#define PENDSTSET BIT(26)
#define PENDSVCLR BIT(27)
#define PENDSVSET BIT(28)
#define NMIPENDSET BIT(31)
#define AIRCR_KEY 0x05FAu
#define AIRCR_ANSWER 0xFA050000u
#define SYSRESETREQ BIT(2)
#define WITH_PRIORITY                                                                              \
    (BIT(MEM_MANAGE) | BIT(BUS_FAULT) | BIT(USAGE_FAULT) | BIT(SVCALL) | BIT(DEBUG_MONITOR) |      \
     BIT(PENDSV) | BIT(SYSTICK))

/* For each bit of SHCSR, its exception. */
static const uint8_t handlers[] = {MEM_MANAGE, BUS_FAULT,  0,           USAGE_FAULT,   0,
                                   0,          0,          SVCALL,      DEBUG_MONITOR, 0,
                                   PENDSV,     SYSTICK,    USAGE_FAULT, MEM_MANAGE,    BUS_FAULT,
                                   SVCALL,     MEM_MANAGE, BUS_FAULT,   USAGE_FAULT};

static uint64_t *set_of_handler_bit(struct core *core, unsigned bit) {
    return bit < 12 ? core->active : bit < 16 ? core->pending : core->enabled;
}

static uint32_t read_handlers(struct core *core) {
    uint32_t value = 0;
    for (unsigned bit = 0; bit < COUNT(handlers); bit++) {
        value |= (uint32_t)is_in_set(set_of_handler_bit(core, bit), handlers[bit]) << bit;
    }
    return value;
}

static uint32_t read_state(struct machine *machine) {
    const struct core *core = machine->core;
    const bool has_interrupt = (core->pending[0] >> FIRST_INTERRUPT | core->pending[1] |
                                core->pending[2] | core->pending[3]) != 0;
    return core->exception | (core_active_count(core) <= 1 ? RETTOBASE : 0) |
           core_most_urgent(core) << 12 | (has_interrupt ? ISRPENDING : 0) |
           (is_in_set(core->pending, SYSTICK) ? PENDSTSET : 0) |
           (is_in_set(core->pending, PENDSV) ? PENDSVSET : 0) |
           (is_in_set(core->pending, NMI) ? NMIPENDSET : 0);
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct core *core = device->machine->core;
    const uint8_t *priorities = core->priorities + MEM_MANAGE;
    switch (offset) {
    case CPUID:
        return device->machine->chip->cpuid;
    case ICSR:
        return read_state(device->machine);
    case VTOR:
        return core->vtor;
    case AIRCR:
        return AIRCR_ANSWER | core->priority_group << 8;
    case SCR:
        return core->scr;
    case CCR:
        return core->ccr;
    case SHPR1:
    case SHPR2:
    case SHPR3:
        priorities += offset - SHPR1;
        return priorities[0] | priorities[1] << 8 | priorities[2] << 16 |
               (uint32_t)priorities[3] << 24;
    case SHCSR:
        return read_handlers(core);
    case CFSR:
        return core->cfsr;
    case HFSR:
        return core->hfsr;
    case DFSR:
        return core->dfsr;
    case MMFAR:
        return core->mmfar;
    case BFAR:
        return core->bfar;
    case AFSR:
        return 0; /* nothing is wired to it */
    case CPACR:
        return core->cpacr;
    default:
        device_refuse(device, offset);
    }
}

static void write_pending(struct machine *machine, unsigned exception, bool sets, bool clears) {
    if (sets || clears) {
        core_set_pending(machine, exception, sets);
    }
}

static void write_control(struct device *device, uint32_t value) {
    if (value >> 16 != AIRCR_KEY) {
        return;
    }
    if (value & SYSRESETREQ) {
        machine_request_reset(device->machine, RESET_SOFTWARE);
    }
    device_refuse_bits(device, value, BIT(0) | BIT(1), "reset of the core alone (AIRCR)");
    device->machine->core->priority_group = FIELD(value, 8, 3);
}

static void write(struct device *device, uint32_t offset, uint32_t written, uint32_t lanes) {
    struct machine *machine = device->machine;
    struct core *core = machine->core;
    const uint32_t value = merged(read(device, offset), written, lanes);
    devices_advance(machine);
    machine->next_event = 0;
    switch (offset) {
    case ICSR:
        write_pending(machine, NMI, written & NMIPENDSET, false);
        write_pending(machine, PENDSV, written & PENDSVSET, written & PENDSVCLR);
        write_pending(machine, SYSTICK, written & PENDSTSET, written & PENDSTCLR);
        break;
    case VTOR:
        core->vtor = value & 0x3FFFFF80;
        break;
    case AIRCR:
        write_control(device, written);
        break;
    case SCR:
        core->scr = value & (SCR_SLEEPONEXIT | SCR_SLEEPDEEP | SCR_SEVONPEND);
        break;
    case CCR:
        device_refuse_bits(device, value, CCR_BFHFNMIGN, "ignoring of bus faults (BFHFNMIGN)");
        core->ccr = value & (CCR_NONBASETHRDENA | CCR_USERSETMPEND | CCR_UNALIGN_TRP |
                             CCR_DIV_0_TRP | CCR_STKALIGN);
        break;
    case SHPR1:
    case SHPR2:
    case SHPR3:
        for (unsigned i = 0, exception = MEM_MANAGE + offset - SHPR1; i < 4; i++, exception++) {
            core_set_priority(machine, exception,
                              WITH_PRIORITY & BIT(exception) ? (uint8_t)(value >> 8 * i) : 0);
        }
        break;
    case SHCSR:
        for (unsigned bit = 0; bit < COUNT(handlers); bit++) {
            put_in_set(set_of_handler_bit(core, bit), handlers[bit],
                       handlers[bit] && value & BIT(bit));
        }
        break;
    case CFSR:
        core->cfsr &= ~written;
        break;
    case HFSR:
        core->hfsr &= ~written;
        break;
    case DFSR:
        core->dfsr &= ~written;
        break;
    case MMFAR:
        core->mmfar = value;
        break;
    case BFAR:
        core->bfar = value;
        break;
    case CPACR:
        core->cpacr = value & 0x00F00000;
    }
}

const struct device_type scb_type = {.read = read, .write = write};
