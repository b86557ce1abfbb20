/* What an instruction does with secrets. */
#ifndef STEP_H
#define STEP_H

#include <stdbool.h>
#include <stdint.h>

/* Places that can hold a secret: r0 to r15 by their numbers, and these. */
enum place {
    SP = 13,
    LR,
    PC,
    S0,
    FLAG_NZ = S0 + 32,
    FLAG_C,
    FLAG_V,
    FLAG_GE,
    FLAG_FPU,
    NOTHING, /* never secret */
    PLACES
};

enum action {
    UNDECODED,
    COMPUTE, /* if a source has a secret, all results are secret */
    MOVE,    /* byte for byte */
    DIVIDE,
    LOAD,
    STORE,
    IF_THEN,
    JUMP, /* to where the sources say, or if they say so */
    CALL,
};

struct step {
    uint8_t action, size, source_count, result_count, sources[6], results[6];
    uint8_t base, index, index_shift, width; /* of a transfer: its address, and each part's bytes */
    int32_t offset;                          /* of the lowest part */
    bool is_signed, lowers_sp, adds_to_carry, in_it_block;
    uint8_t moved_count, moved[32];
    uint16_t mark; /* the tracer's: 0, or 1 + the number of one */
};

/* `code` has four bytes. False for an instruction that is not known. */
bool decode_step(struct step *step, const uint8_t *code, uint32_t address);

/* The flags that a condition code reads. */
void flags_of(uint8_t flags[3], unsigned code);

#endif
