#include "rules.h"

#define STRADDLES_PER_STALL 3

static int operation_cycles(const struct instruction *this, const struct pipeline *previous) {
    switch (this->operation) {
    case OP_LOAD:
        return previous->operation == OP_LOAD ? 1 : 2;
    case OP_STORE:
        return this->index != NOTHING ? 2 : 1;
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR:
    case OP_LOAD_MULTIPLE:
    case OP_STORE_MULTIPLE:
        return 1 + this->moved_count;
    case OP_IT:
        return previous->size == 2 ? 0 : 1;
    case OP_NOP:
        return previous->operation == OP_LOAD ? 0 : 1;
    case OP_COPY_PAIR:
        return 2;
    default:
        return 1;
    }
}

/* SRAM needs two cycles to turn from writing to reading. A single load's address cycle is one of
 * them if the store took just its own one cycle. A literal comes by another bus. */
static int turnaround_cycles(const struct instruction *load, const struct pipeline *store) {
    return load->base == PC || (load->operation == OP_LOAD && store->is_lone_store) ? 1 : 2;
}

/* What a memory access gains or loses by the instruction before it. */
static int neighbour_cycles(const struct instruction *this, const struct pipeline *previous) {
    const uint64_t address_inputs = PLACE(this->base) | PLACE(this->index);
    const bool waits_for_address = (address_inputs & previous->writes) != 0;
    const bool waits_for_base = (address_inputs & previous->written_base) != 0;
    if (is_store(previous->operation)) {
        return is_load(this->operation) ? turnaround_cycles(this, previous) : waits_for_base;
    }
    if (!is_load(previous->operation)) {
        return waits_for_address;
    }
    if (previous->operation != OP_LOAD) {
        return is_load(this->operation) && waits_for_base;
    }
    if (this->operation == OP_LOAD) {
        const bool mixes_buses = (this->base == PC) != previous->is_literal;
        return waits_for_address || waits_for_base || mixes_buses;
    }
    return this->operation == OP_STORE && !waits_for_address ? -1 : 0;
}

/* The core fetches aligned words, so a 32-bit instruction at 2 mod 4 straddles two fetches. */
static int fetch_cycles(struct pipeline *pipeline, const struct instruction *this) {
    if (this->size != 4 || this->address % 4 != 2) {
        pipeline->straddles_ahead = 0;
        return 0;
    }
    return pipeline->size == 0 || (pipeline->straddles_ahead && --pipeline->straddles_ahead == 0);
}

/* A target that is known while the jump is being decoded is fetched a cycle sooner. LR is read that
 * early too, unless the instruction before is still writing it. */
static int refill_cycles(const struct instruction *this, const struct pipeline *previous) {
    static const int cycles[] = {[JUMP_NONE] = 0,
                                 [JUMP_DIRECT] = 1,
                                 [JUMP_REGISTER] = 2,
                                 [JUMP_LOADED] = 2,
                                 [JUMP_TABLE] = 4};
    const bool returns_early =
        this->jump == JUMP_REGISTER && this->reads == PLACE(LR) && !(previous->writes & PLACE(LR));
    return cycles[returns_early ? JUMP_DIRECT : this->jump];
}

struct cost rules_step(struct pipeline *pipeline, const struct instruction *this) {
    int execution = operation_cycles(this, pipeline);
    if (is_transfer(this->operation)) {
        execution += neighbour_cycles(this, pipeline);
    }
    const bool waits_for_float =
        pipeline->operation == OP_FLOAT_ARITHMETIC && this->reads & pipeline->writes;
    struct cost cost = {
        .waits = fetch_cycles(pipeline, this) | waits_for_float,
        .if_executed = is_transfer(this->operation) && this->it_state ? execution - 1 : 0,
        .if_taken = refill_cycles(this, pipeline),
        .fpu_busy = this->operation == OP_FLOAT_DIVIDE       ? 14
                    : this->operation == OP_FLOAT_ACCUMULATE ? 3
                                                             : 0,
    };
    cost.takes = execution - cost.if_executed;
    *pipeline = (struct pipeline){
        .writes = this->writes,
        .written_base = this->writes_base ? (uint16_t)BIT(this->base) : 0,
        .operation = this->operation,
        .size = this->size,
        .is_literal = this->base == PC,
        .straddles_ahead = execution > 1 ? STRADDLES_PER_STALL : pipeline->straddles_ahead,
        .is_lone_store =
            this->operation == OP_STORE && this->index == NOTHING && pipeline->operation != OP_LOAD,
    };
    return cost;
}

static uint32_t magnitude(uint32_t value, bool is_signed) {
    return is_signed && value >> 31 ? 0 - value : value;
}

/* 2 cycles in all if the quotient is plainly 0; else 4 more bits of it a cycle, up to 12. */
int rules_divide(uint32_t dividend, uint32_t divisor, bool is_signed) {
    dividend = magnitude(dividend, is_signed);
    divisor = magnitude(divisor, is_signed);
    if (divisor == 0 || dividend < divisor) {
        return 1;
    }
    int quotient_bits = __builtin_clz(divisor) - __builtin_clz(dividend) + 1;
    return 3 + (quotient_bits + 3) / 4;
}

/* The bus takes it as aligned parts: two, or for a word at an odd address three. */
int rules_unaligned(uint32_t address, unsigned bytes) {
    return bytes == 4 && address % 2 ? 2 : 1;
}
