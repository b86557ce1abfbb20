/* Entering an exception's handler, and returning from it. */
#include "core.h"
#include "debug.h"
#include "machine/bus.h"
#include "machine/clock.h"
#include "machine/polling.h"

#define FRAME_WORDS 8
#define STACK_WAS_PADDED BIT(9)
#define RETURN_CODE 0xFFFFFFE1u
#define TO_PROCESS_STACK BIT(2)
#define TO_THREAD BIT(3)
#define WITHOUT_FLOATS BIT(4)

enum {
    FRAME_PC = 6,
    FRAME_XPSR
};
static const uint8_t stacked[] = {0, 1, 2, 3, 12, LR, PC};

uint32_t core_frame_word(struct machine *machine, uint32_t address, uint32_t *word,
                         enum access access, bool is_privileged, enum fault denied) {
    if (!mpu_allows(machine, address, access, is_privileged)) {
        return denied;
    }
    const struct memory *memory = memory_at(machine, address);
    const bool is_done =
        memory != NULL && (access == ACCESS_READ ? bus_read(machine, address, 4, word)
                                                 : memory->kind != MEMORY_FLASH &&
                                                       bus_write(machine, address, 4, *word));
    return is_done ? 0 : (uint32_t)denied << 8;
}

/* Returns the code for coming back. */
static uint32_t push_frame(struct machine *machine) {
    const struct core *core = machine->core;
    const bool has_floats = core->control & CONTROL_FPCA;
    const uint32_t sp = machine->registers[SP];
    const uint32_t padding = has_floats || core->ccr & CCR_STKALIGN ? sp & 4 : 0;
    const uint32_t frame = sp - padding - 4 * (FRAME_WORDS + (has_floats ? FLOAT_FRAME_WORDS : 0));
    uint32_t fault = 0;
    for (uint32_t i = 0; i < FRAME_WORDS && !fault; i++) {
        uint32_t word = i != FRAME_XPSR ? machine->registers[stacked[i]]
                                        : engine_status(machine->engine) | core->exception |
                                              (padding ? STACK_WAS_PADDED : 0);
        fault = core_frame_word(machine, frame + 4 * i, &word, ACCESS_WRITE,
                                core_is_privileged(core), FAULT_STACKING_DENIED);
    }
    if (has_floats && !fault) {
        fault = fpu_stack(machine, frame + 4 * FRAME_WORDS);
    }
    if (fault) {
        core_raise(machine, fault | FAULT_IS_OVERFLOW,
                   "stack overflow: %s at 0x%08X for an exception's frame",
                   fault & BUS_FAULTS ? "no RAM" : "the MPU allows no room", frame);
    }
    machine->registers[SP] = frame;
    return RETURN_CODE | (core->exception == THREAD ? TO_THREAD : 0) |
           (core->control & CONTROL_SPSEL ? TO_PROCESS_STACK : 0) |
           (has_floats ? 0 : WITHOUT_FLOATS);
}

static uint32_t read_vector(struct machine *machine, unsigned exception,
                            enum transition transition) {
    const uint32_t address = machine->core->vtor + 4 * exception;
    const struct memory *memory = memory_at(machine, address);
    uint32_t vector;
    if (memory == NULL || !bus_read(machine, address, 4, &vector)) {
        machine_stop(machine,
                     "the vector of exception %u is at 0x%08X, where there is no memory (VTOR)",
                     exception, address);
    }
    if (memory->kind == MEMORY_FLASH) {
        clock_wait_for_flash(machine);
    }
    meter_transition(&machine->meter, transition,
                     memory->kind == MEMORY_FLASH ? address - memory->base : NOT_IN_FLASH);
    if (!(vector & 1) && (exception <= HARD_FAULT || !core_delivers(machine, USAGE_FAULT))) {
        machine_stop(machine, "the vector of exception %u is 0x%08X, not a Thumb address",
                     exception, vector);
    }
    return vector;
}

/* The most urgent exception is chosen only now, because a fault may have come up meanwhile. */
static void enter_handler(struct machine *machine, uint32_t return_code,
                          enum transition transition) {
    struct core *core = machine->core;
    const unsigned exception = core_most_urgent(core);
    const uint32_t vector = read_vector(machine, exception, transition);
    devices_advance(machine); /* what falls due up to now is served by this entry */
    put_in_set(core->active, exception, true);
    core_set_pending(machine, exception, false);
    core_set_mode(machine, exception, core->control & CONTROL_NPRIV);
    core->sleep = AWAKE;
    core->has_event = true;
    machine->registers[LR] = return_code;
    machine->registers[PC] = vector & ~1u;
    engine_set_status(machine->engine,
                      (engine_status(machine->engine) & FLAG_BITS) | (vector & 1 ? THUMB_BIT : 0));
    engine_clear_exclusive(machine->engine);
    machine->latest_interrupt = machine->meter.cycles;
    polling_disturb(machine);
    debug_stepped(machine);
    if (vector >= FIRST_RETURN_CODE) { /* as in erased flash; only a branch there would return */
        core_raise(machine, FAULT_FETCH_DENIED, "the vector of exception %u is 0x%08X", exception,
                   vector);
    }
}

static bool may_preempt(const struct machine *machine) {
    const unsigned exception = core_most_urgent(machine->core);
    return exception != THREAD && !(exception >= PENDSV && debug_masks_interrupts(machine)) &&
           core_can_take(machine->core, exception);
}

bool core_take_exception(struct machine *machine) {
    const bool takes = may_preempt(machine);
    if (takes) {
        enter_handler(machine, push_frame(machine), EXCEPTION_ENTRY);
    }
    return takes;
}

static bool is_valid_return(const struct core *core, uint32_t code) {
    const bool is_nested = core_active_count(core) > 1;
    if ((code | TO_PROCESS_STACK | TO_THREAD | WITHOUT_FLOATS) !=
            (RETURN_CODE | TO_PROCESS_STACK | TO_THREAD | WITHOUT_FLOATS) ||
        !is_in_set(core->active, core->exception)) {
        return false;
    }
    return code & TO_THREAD ? !is_nested || core->ccr & CCR_NONBASETHRDENA
                            : is_nested && !(code & TO_PROCESS_STACK);
}

/* If the frame cannot be read or is not of that mode, this raises a fault and changes nothing. */
static bool pop_frame(struct machine *machine, uint32_t code) {
    struct core *core = machine->core;
    const bool has_floats = !(code & WITHOUT_FLOATS),
               is_privileged = !(code & TO_THREAD && core->control & CONTROL_NPRIV);
    const uint32_t frame =
        core_special(machine, code & TO_PROCESS_STACK ? SPECIAL_PSP : SPECIAL_MSP);
    uint32_t words[FRAME_WORDS] = {0}, fault = 0;
    for (uint32_t i = 0; i < FRAME_WORDS && !fault; i++) {
        fault = core_frame_word(machine, frame + 4 * i, &words[i], ACCESS_READ, is_privileged,
                                FAULT_UNSTACKING_DENIED);
    }
    const uint32_t xpsr = words[FRAME_XPSR], exception = xpsr & EXCEPTION_BITS;
    if (!fault &&
        ((exception == THREAD) != ((code & TO_THREAD) != 0) || exception >= MOST_EXCEPTIONS)) {
        core_raise(machine, FAULT_RETURN,
                   "bad return from an exception: the frame at 0x%08X has xPSR 0x%08X", frame,
                   xpsr);
        return false;
    }
    if (has_floats && !fault) {
        fault = fpu_unstack(machine, frame + 4 * FRAME_WORDS, is_privileged);
    }
    if (fault) {
        core_raise(machine, fault,
                   "bad return from an exception: the frame at 0x%08X cannot be read", frame);
        return false;
    }
    core_set_mode(machine, exception,
                  (core->control & CONTROL_NPRIV) | (code & TO_PROCESS_STACK ? CONTROL_SPSEL : 0) |
                      (has_floats ? CONTROL_FPCA : 0));
    for (size_t i = 0; i < COUNT(stacked); i++) {
        machine->registers[stacked[i]] = i == FRAME_PC ? words[i] & ~1u : words[i];
    }
    const bool is_padded = xpsr & STACK_WAS_PADDED && (has_floats || core->ccr & CCR_STKALIGN);
    machine->registers[SP] =
        (frame + 4 * (FRAME_WORDS + (has_floats ? FLOAT_FRAME_WORDS : 0))) | (is_padded ? 4 : 0);
    engine_set_status(machine->engine, xpsr);
    return true;
}

void core_return(struct machine *machine, uint32_t code) {
    struct core *core = machine->core;
    const unsigned exception = core->exception;
    const bool is_valid = is_valid_return(core, code);
    devices_advance(machine);
    core->faultmask &= exception == NMI;
    put_in_set(core->active, exception, false);
    core_set_pending(machine, exception, is_in_set(core->pending, exception));
    mpu_follow_mode(machine);
    if (!is_valid) {
        core_raise(machine, FAULT_RETURN, "bad return from an exception, with the code 0x%08X",
                   code);
    }
    if (!is_valid || may_preempt(machine) || !pop_frame(machine, code)) {
        enter_handler(machine, code, EXCEPTION_TAIL_CHAIN);
        return;
    }
    core->has_event = true;
    core->sleep = code & TO_THREAD && core->scr & SCR_SLEEPONEXIT ? SLEEP_ON_EXIT : AWAKE;
    engine_clear_exclusive(machine->engine);
    meter_transition(&machine->meter, EXCEPTION_RETURN, NOT_IN_FLASH);
}
