/* The virtual board: a core, memories and a bus of devices. All its state is reached from here. */
#ifndef MACHINE_H
#define MACHINE_H

#include <setjmp.h>
#include <stdio.h>

#include "chip.h"
#include "core_type.h"
#include "memory.h"
#include "observer.h"
#include "timing/meter.h"

#define MOST_REMARKS 16
#define OPTION_WORDS 16

/* What the user has chosen. */
struct settings {
    uint64_t seed;         /* of the RNG, the unique ID and undefined bits */
    const char *rng_fault; /* a name that the RNG knows */
    uint32_t baud;         /* of the host's end of the serial line */
    const char *console;   /* the USART that has that line, or NULL for all */
    uint64_t power_cut;    /* at this flash operation, counted from 1; or 0 */
    bool ends_at_hash;     /* at a line "#" */
    const char *until;     /* the output that ends the run with success, or NULL */
    const char *never;     /* likewise, with HALT_FORBIDDEN */
    double most_seconds;   /* of modelled time, or 0 */
    bool is_on_a_desk;     /* where it runs on, whatever the firmware does */
    bool deliver_faults;   /* enter HardFault's handler instead of stopping */
    bool makes_no_remarks; /* as on a desk, where a probe runs code of its own */

    /* The host's end of the serial line. */
    FILE *output;         /* or NULL, if nobody reads it */
    const uint8_t *input; /* all that it sends, or NULL if that comes from stdin */
    size_t input_bytes;

    /* The parts on the board. */
    const double *button_changes; /* the seconds at which it is pressed and let go, in turn */
    size_t button_change_count;
    int button_pipe;     /* on a desk, where each line that comes is a press */
    const char *spi_bus; /* the SPI that has the SPI flash, if there is one */
    char spi_select_port;
    uint8_t spi_select_pin;
};

/* Why a run ends or pauses. The first ones are also the exit status of the program. */
enum halt_kind {
    HALT_EXIT = 0,    /* with success */
    HALT_MISTAKE = 1, /* or something that is not modelled */
    HALT_BY_THE_HOST = 3,
    HALT_STACK_OVERFLOW,
    HALT_POWER_CUT,
    HALT_EXIT_WITH_FAILURE,
    HALT_IDLE,   /* for ever */
    HALT_BY_GDB, /* before the firmware had passed or failed */
    HALT_PASSED, /* by settings.until */
    /* These come only in a campaign of faults or power cuts. */
    HALT_FORBIDDEN,
    HALT_RETURNED, /* from the call that is attacked */
    HALT_HANG,
    HALT_PAUSE,       /* by an observer */
    HALT_TIMED_PAUSE, /* by `pause_at` */
    /* These come only under a debugger. */
    HALT_FAULT,      /* going on delivers it to the firmware */
    HALT_HARD_FAULT, /* likewise, but without a debugger it would have stopped the run */
    HALT_BREAKPOINT,
    HALT_BKPT, /* the instruction */
    HALT_WATCHPOINT,
    HALT_STEP,
    HALT_INTERRUPTED,
};

struct halt {
    enum halt_kind kind;
    uint32_t pc, lr;
    uint32_t detail; /* a watchpoint's number, a fault's bit in CFSR, or an exit status */
    char cause[400];
};

/* Only on a desk does time pass while the core does not run. */
enum core_state {
    CORE_RUNS,
    CORE_HALTED,    /* by the probe */
    CORE_LOCKED_UP, /* or stopped by a mistake */
    CORE_IN_RESET,
};

struct machine {
    /* A saved state leaves these as they are. */
    struct settings settings;
    struct debug *debug; /* the core's own, and NULL without a debugger */
    struct observer *observers;
    bool are_accesses_observed, are_instructions_observed;
    bool runs_singly;  /* blocks.h */
    uint64_t pause_at; /* a cycle, or NEVER. The run halts before the first block from then on. */
    uint64_t flash_stamp; /* a digest of all changes so far to the flash and the SPI flash */
    jmp_buf unwind_to;
    const char *remarks[MOST_REMARKS];
    char told[500];

    /* It has all from here on. What a pointer leads to must be listed in saved_state.c. */
    uint64_t next_event;     /* the first block from this cycle on asks what is due */
    uint32_t watched_traits; /* blocks.h */
    uint32_t *registers;     /* r0 to r15. The PC is right wherever the engine calls out. */
    struct blocks *blocks;
    struct engine *engine;
    const struct core_type *core_type;
    struct core *core; /* the core's own */
    enum core_state core_state;

    const struct chip *chip;
    struct memory memories[MOST_MEMORIES], *flash;
    size_t memory_count;
    uint32_t *options;  /* OPTION_WORDS that are kept with the flash, and are erased when new */
    uint8_t *spi_flash; /* its cells, or NULL */
    size_t spi_flash_bytes;
    struct device *devices, *latest_device;
    size_t device_count;
    uint64_t device_reads, device_writes;
    struct polling *polling;
    struct host *host;
    struct terminal *terminal; /* which on a desk has the serial line */

    double hertz;          /* of the core */
    double seconds_before; /* up to the cycle at which that last changed */
    uint64_t hertz_since;
    uint64_t latest_interrupt, next_host_check;
    bool is_idle;
    uint64_t waited_cycles; /* those that passed with no instruction being executed */
    double waited_seconds;
    uint64_t flash_busy_until; /* 0 if it has never been busy */
    uint64_t flash_operations; /* erasures, and programmed words and pages */

    struct halt halt;
    bool is_halted, is_to_reset;
    enum reset_cause reset_cause;

    struct meter meter; /* meter.cycles counts on over resets */
};

/* It has no devices yet, and no memories. */
struct machine *machine_new(const struct chip *, const struct core_type *, struct settings);

/* These leave the running instruction undone. */
_Noreturn void machine_halt(struct machine *, enum halt_kind, const char *format, ...)
    PRINTF_LIKE(3);
#define machine_stop(machine, ...) machine_halt(machine, HALT_MISTAKE, __VA_ARGS__)
_Noreturn void machine_request_reset(struct machine *, enum reset_cause);
_Noreturn void machine_unwind(struct machine *); /* to the loop that runs the core */

/* Has that loop end when it is next unwound to. */
void machine_note_halt(struct machine *, enum halt_kind, const char *cause);

/* Tells the user, once, something that does not stop the run. The text must last. */
void machine_remark(struct machine *, const char *text);

/* Tells the user at a desk, unless the same was told last. */
void machine_tell(struct machine *, const char *format, ...) PRINTF_LIKE(2);

#endif
