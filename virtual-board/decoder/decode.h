/* What an instruction is and does, for the timing rules, the profiler and the tracer alike. */
#ifndef DECODE_H
#define DECODE_H

#include "base/bits.h"

/* Where an instruction can read or leave a value: r0 to r15 by their numbers, and these. */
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
    NOTHING,
    PLACES
};
#define PLACE(place) (UINT64_C(1) << (place))

enum operation {
    OP_UNKNOWN,
    OP_COMPUTE,
    OP_COPY,      /* of one register, byte for byte */
    OP_COPY_PAIR, /* VMOV with two core registers */
    OP_DIVIDE,    /* sources[0] by sources[1] */
    OP_IT,
    OP_NOP,
    OP_WAIT_FOR_INTERRUPT,
    OP_WAIT_FOR_EVENT,
    OP_SEND_EVENT,
    OP_FLOAT_ARITHMETIC, /* additions, multiplications and conversions */
    OP_FLOAT_ACCUMULATE,
    OP_FLOAT_DIVIDE, /* and square root */
    OP_LOAD,         /* of one word or less */
    OP_LOAD_PAIR,
    OP_LOAD_MULTIPLE,
    OP_STORE,
    OP_STORE_PAIR,
    OP_STORE_MULTIPLE,
};

enum jump {
    JUMP_NONE,
    JUMP_DIRECT,   /* B, BL, CBZ, CBNZ */
    JUMP_REGISTER, /* BX, BLX, MOV PC, ADD PC; and ISB, which also fetches anew */
    JUMP_LOADED,   /* POP {PC}, LDR PC */
    JUMP_TABLE,    /* TBB, TBH */
};

struct instruction {
    uint32_t address;
    uint8_t size, operation, jump;
    uint8_t it_state, next_it_state; /* ITSTATE before and after it: 0 outside an IT block */
    bool is_conditional, is_call, jumps_to_itself, uses_fpu, is_signed, adds_to_carry;
    bool is_long_multiply;                                      /* with a result of 64 bits */
    uint8_t source_count, result_count, sources[6], results[6]; /* not of a transfer */
    uint64_t reads, writes; /* places; of a transfer, those that it moves */
    uint32_t stack_growth;  /* bytes that it takes from SP, if it says how many */

    /* Of a load or a store. */
    uint8_t base, index, index_shift, width; /* its address, and the bytes of each part */
    int32_t offset;                          /* of the lowest part */
    bool writes_base, needs_alignment, is_exclusive;
    uint8_t moved_count, moved[32];
};

static inline bool is_load(unsigned operation) {
    return operation >= OP_LOAD && operation < OP_STORE;
}

static inline bool is_store(unsigned operation) {
    return operation >= OP_STORE;
}

static inline bool is_transfer(unsigned operation) {
    return operation >= OP_LOAD;
}

/* Of a transfer's lowest part, from the registers before it. */
static inline uint32_t address_of(const struct instruction *this, const uint32_t registers[]) {
    return (this->base == PC ? (this->address + 4) & ~3u : registers[this->base]) +
           (uint32_t)this->offset +
           (this->index == NOTHING ? 0 : registers[this->index] << this->index_shift);
}

static inline uint8_t it_state_after(uint8_t state) {
    return state & 7 ? (state & 0xE0) | (state << 1 & 0x1F) : 0;
}

static inline unsigned instruction_size(const uint8_t *code) {
    return code[1] >= 0xE8 ? 4 : 2;
}

struct decoder *decoder_new(void);

/* `code` has as many bytes as the instruction. */
struct instruction decode(struct decoder *, const uint8_t *code, uint32_t address,
                          uint8_t it_state);

/* The flags that a condition code reads. */
void flags_of(uint8_t flags[3], unsigned code);

#endif
