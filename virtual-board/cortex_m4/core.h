/* The part of a Cortex-M4 that the engine lacks: modes, exceptions, faults and protection. It
 * follows the ARMv7-M Architecture Reference Manual, chapters B1 and B3. */
#ifndef CORE_H
#define CORE_H

#include "machine/blocks.h"
#include "machine/engine.h"

enum exception {
    THREAD,
    NMI = 2,
    HARD_FAULT,
    MEM_MANAGE,
    BUS_FAULT,
    USAGE_FAULT,
    SVCALL = 11,
    DEBUG_MONITOR,
    PENDSV = 14,
    SYSTICK,
    FIRST_INTERRUPT,
    MOST_EXCEPTIONS = 256
};
#define THREAD_PRIORITY 256

/* The bits of CFSR, and two that it does not have. */
enum fault {
    FAULT_FETCH_DENIED = 1 << 0,
    FAULT_DATA_DENIED = 1 << 1,
    FAULT_UNSTACKING_DENIED = 1 << 3,
    FAULT_STACKING_DENIED = 1 << 4,
    FAULT_LAZY_SAVE_DENIED = 1 << 5,
    FAULT_FETCH = 1 << 8, /* each bus fault is eight bits above the MPU's of its kind */
    FAULT_DATA = 1 << 9,
    FAULT_UNDEFINED = 1 << 16,
    FAULT_STATE = 1 << 17,
    FAULT_RETURN = 1 << 18,
    FAULT_NO_COPROCESSOR = 1 << 19,
    FAULT_UNALIGNED = 1 << 24,
    FAULT_DIVISION = 1 << 25,
    FAULT_IS_OVERFLOW = 1 << 29, /* of the stack, beside another */
    FAULT_BKPT = 1 << 30,
};
#define MEM_MANAGE_FAULTS 0x00FFu
#define BUS_FAULTS 0xFF00u

#define CCR_NONBASETHRDENA BIT(0)
#define CCR_USERSETMPEND BIT(1)
#define CCR_UNALIGN_TRP BIT(3)
#define CCR_DIV_0_TRP BIT(4)
#define CCR_BFHFNMIGN BIT(8)
#define CCR_STKALIGN BIT(9)
#define SCR_SLEEPONEXIT BIT(1)
#define SCR_SLEEPDEEP BIT(2)
#define SCR_SEVONPEND BIT(4)
#define FPCCR_LSPACT BIT(0)
#define FPCCR_LSPEN BIT(30)
#define FPCCR_ASPEN BIT(31)
#define PRIVATE_BUS 0xE0000000u
#define FIRST_RETURN_CODE 0xF0000000u
#define DFSR_HALTED BIT(0)
#define DFSR_BKPT BIT(1)
#define DFSR_DWTTRAP BIT(2)
#define DFSR_VCATCH BIT(3)
#define MPU_REGIONS 8
#define FLOAT_FRAME_WORDS 18 /* s0 to s15, FPSCR and a gap */

/* One bit for each exception. */
typedef uint64_t exception_set[MOST_EXCEPTIONS / 64];

static inline bool is_in_set(const exception_set set, unsigned number) {
    return set[number / 64] >> number % 64 & 1;
}

static inline void put_in_set(exception_set set, unsigned number, bool is_in) {
    set[number / 64] = (set[number / 64] & ~(UINT64_C(1) << number % 64)) | (uint64_t)is_in
                                                                                << number % 64;
}

struct core {
    uint32_t exception; /* IPSR */
    uint32_t control, other_sp, basepri;
    bool primask, faultmask;
    enum {
        AWAKE,
        SLEEP_FOR_INTERRUPT,
        SLEEP_FOR_EVENT,
        SLEEP_ON_EXIT
    } sleep;
    bool has_event;

    exception_set enabled, pending, active, lines;
    uint8_t priorities[MOST_EXCEPTIONS];
    uint32_t priority_group, vtor, scr, ccr;
    uint32_t cfsr, hfsr, dfsr, mmfar, bfar;
    uint32_t fault_address; /* for the data fault that is about to be raised */
    uint32_t cpacr, fpccr, fpcar, fpdscr;
    uint32_t semihosting_position; /* in the one file that it can read */

    struct mpu {
        uint32_t control, number, bases[MPU_REGIONS], attributes[MPU_REGIONS];
        bool is_active, is_privileged; /* in the present mode */
        uint64_t view;                 /* counts the changes to all this */
    } mpu;
};

static inline bool core_is_privileged(const struct core *core) {
    return core->exception != THREAD || !(core->control & CONTROL_NPRIV);
}

/* core.c */
void core_reset(struct machine *);
void core_jump(struct machine *, uint32_t address);
void core_set_mode(struct machine *, uint32_t exception, uint32_t control); /* may swap stacks */
uint32_t core_special(struct machine *, unsigned name);
void core_set_special(struct machine *, unsigned name, uint32_t value);
uint32_t core_read_special(struct machine *, unsigned name); /* these two heed privilege */
void core_write_special(struct machine *, unsigned name, uint32_t value);
bool core_needs_privilege(const struct core *, uint32_t address);
void core_before_instruction(struct machine *, const struct instruction *);
void core_after_hint(struct machine *, enum operation);
void core_after_exit(struct machine *, enum engine_exit);
bool core_stays_asleep(struct machine *);
void core_skip_bkpt(struct machine *);

/* priorities.c. A lower number is more urgent. */
int core_group_priority(const struct core *, unsigned exception);
int core_execution_priority(const struct core *, bool heeds_primask);
bool core_can_take(const struct core *, unsigned exception); /* now, if it were pending */
unsigned core_most_urgent(const struct core *); /* of those pending and enabled, or THREAD */
unsigned core_active_count(const struct core *);
void core_set_pending(struct machine *, unsigned exception, bool is_pending);
void core_set_line(struct machine *, unsigned interrupt, bool is_raised);
void core_set_priority(struct machine *, unsigned exception, uint8_t priority);

/* exceptions.c */
bool core_take_exception(struct machine *);
void core_return(struct machine *, uint32_t code);

/* A word of a frame. It returns 0, or for a fault `denied` or the bus fault of that kind. */
uint32_t core_frame_word(struct machine *, uint32_t address, uint32_t *word, enum access,
                         bool is_privileged, enum fault denied);

/* faults.c. The first two make a fault pending, unless it stops the run. */
void core_raise(struct machine *, uint32_t fault, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void core_fault(struct machine *, uint32_t fault, const char *format, ...) PRINTF_LIKE(3);
void core_call_supervisor(struct machine *);
bool core_delivers(const struct machine *, unsigned exception); /* rather than stop the run */

/* fpu.c. Those that return a number give it as core_frame_word() does. */
void fpu_before_use(struct machine *);
uint32_t fpu_stack(struct machine *, uint32_t address);
uint32_t fpu_unstack(struct machine *, uint32_t address, bool is_privileged);

/* mpu.c */
bool mpu_allows(const struct machine *, uint32_t address, enum access, bool is_privileged);
bool mpu_may_execute(const struct machine *, uint32_t address);
bool mpu_allows_page(const struct machine *, uint32_t page, enum access);
void mpu_check_block(struct machine *, struct block *);
void mpu_follow_mode(struct machine *);

/* semihosting.c: false if the BKPT at the PC is no request. */
bool semihosting_serve(struct machine *);

#endif
