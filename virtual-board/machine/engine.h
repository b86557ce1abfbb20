/* Executes instructions, as a privileged processor in thread mode that has no exceptions. */
#ifndef ENGINE_H
#define ENGINE_H

#include "machine.h"

#define THUMB_BIT BIT(24)
#define FLAG_BITS 0xF80F0000u /* of xPSR */
#define EXCEPTION_BITS 0x1FFu /* likewise */
#define FPSCR 32              /* after s0 to s31 */

enum special { /* as MRS and MSR number them; those below 8 are parts of xPSR */
    SPECIAL_MSP = 8,
    SPECIAL_PSP,
    SPECIAL_PRIMASK = 16,
    SPECIAL_BASEPRI,
    SPECIAL_BASEPRI_MAX,
    SPECIAL_FAULTMASK,
    SPECIAL_CONTROL,
};

#define CONTROL_NPRIV BIT(0)
#define CONTROL_SPSEL BIT(1)
#define CONTROL_FPCA BIT(2)

/* Why engine_run() returns. */
enum engine_exit {
    ENGINE_LEFT, /* by engine_leave() */
    /* The PC is that of the instruction that could not run. */
    ENGINE_NO_CODE,
    ENGINE_NOT_THUMB,
    ENGINE_NO_COPROCESSOR,
    ENGINE_BKPT,
    /* The PC is that of the next instruction. */
    ENGINE_SVC,
    /* After WFI, WFE or YIELD, which end a block; else at an undefined instruction. */
    ENGINE_REFUSED,
};

struct engine *engine_new(struct machine *); /* a process can have one */
void engine_map(struct engine *, const struct memory *);
enum engine_exit engine_run(struct engine *);
bool engine_is_running(const struct engine *);
_Noreturn void engine_leave(struct engine *);

/* From a block's start, while the meter is settled: goes on at the PC, which may have changed. */
_Noreturn void engine_go_on(struct engine *);

/* All its registers. Not while it runs. */
struct engine_state *engine_state_new(struct engine *);
void engine_save(struct engine *, struct engine_state *);
void engine_restore(struct engine *, struct engine_state *);

/* xPSR without the exception's number. While a block runs, its IT bits mean nothing. */
uint32_t engine_status(struct engine *);
void engine_set_status(struct engine *, uint32_t xpsr);
uint8_t engine_it_state(struct engine *);
void engine_set_it_state(struct engine *, uint8_t);

uint32_t engine_float(struct engine *, unsigned number);
void engine_set_float(struct engine *, unsigned number, uint32_t value);
void engine_clear_exclusive(struct engine *);

/* To be called when the core's `is_plain` may have a new answer. */
void engine_forget_pages(struct engine *);
uint64_t engine_page_view(const struct engine *); /* how often that has been */

/* Not while it runs. */
void engine_forget_code(struct engine *, uint32_t address);
void engine_forget_all_code(struct engine *);

#endif
