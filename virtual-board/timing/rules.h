/* The Cortex-M4's timing with no flash wait states. docs/virtual-board.md lists the rules. */
#ifndef RULES_H
#define RULES_H

#include "decoder/decode.h"

/* What earlier instructions leave behind for the next one. It has no padding, so that two compare
 * as bytes. All zeros is the state after a jump. */
struct pipeline {
    uint64_t writes;         /* places, without a base that is written back */
    uint16_t written_base;   /* as a set of places */
    uint8_t operation, size; /* the size is 0 after a jump */
    bool is_literal, is_lone_store;
    uint8_t straddles_ahead; /* until the fetch stalls; 0 if no stall is building up */
    uint8_t unused;
};

/* Why an instruction takes other than one cycle. */
enum rule {
    RULE_FIRST_LOAD,
    RULE_WORDS,
    RULE_INDEXED_STORE,
    RULE_FOLDED,
    RULE_TWO_REGISTERS,
    RULE_TURNAROUND,
    RULE_STORE_AFTER_LOAD,
    RULE_LATE_ADDRESS,
    RULE_LATE_BASE,
    RULE_LITERAL,
    RULE_STRADDLE,
    RULE_LATE_FLOAT,
    /* These depend on the run. */
    RULE_JUMP,
    RULE_CONDITIONAL_ACCESS,
    RULE_DIVISION,
    RULE_UNALIGNED,
    RULE_BUSY_FPU,
    RULE_MEMORY_BLOCK,
    RULE_FLASH,
    RULE_EXCEPTION,
    RULES
};

struct term {
    enum rule rule;
    int cycles;
};

struct cost {
    int waits;         /* before it starts */
    int takes;         /* from then on */
    int if_executed;   /* more, or less, for a memory access in an IT block */
    int if_taken;      /* for a jump, even one that is always taken */
    int fpu_busy;      /* the cycles from its start to that of the next float instruction, or 0 */
    bool is_pipelined; /* a load that takes one cycle, because it follows another */
    struct term terms[3]; /* which with one cycle make up `waits` and `takes` */
};

struct cost rules_step(struct pipeline *, const struct instruction *);

/* The cycles beyond the usual ones. */
int rules_divide(uint32_t dividend, uint32_t divisor, bool is_signed);
int rules_unaligned(uint32_t address, unsigned bytes);

/* A chip may have SRAM in further banks, to which its bus matrix must first be switched. These are
 * their starts; there are none if the first is 0. */
struct far_banks {
    uint32_t starts[2];
};
#define NO_BANK 0
unsigned rules_bank_of(const struct far_banks *, uint32_t address);

/* For a load. `previous` is the bank that the instruction before it used, or NO_BANK. */
int rules_change_of_bank(unsigned previous, unsigned bank, bool is_pipelined);

#endif
