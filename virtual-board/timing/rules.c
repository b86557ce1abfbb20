#include "rules.h"

#define STRADDLES_PER_STALL 3

static struct term operation_term(const struct instruction *this, const struct pipeline *previous) {
    switch (this->operation) {
    case OP_LOAD:
        return (struct term){RULE_FIRST_LOAD, previous->operation != OP_LOAD};
    case OP_STORE:
        return (struct term){RULE_INDEXED_STORE, this->index != NOTHING};
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR:
    case OP_LOAD_MULTIPLE:
    case OP_STORE_MULTIPLE:
        return (struct term){RULE_WORDS, this->moved_count};
    case OP_IT:
        return (struct term){RULE_FOLDED, -(previous->size == 2)};
    case OP_NOP:
        return (struct term){RULE_FOLDED, -(previous->operation == OP_LOAD)};
    default:
        return (struct term){RULE_TWO_REGISTERS, this->operation == OP_COPY_PAIR};
    }
}

/* SRAM needs two cycles to turn from writing to reading. A single load's address cycle is one of
 * them if the store took just its own one cycle. A literal comes by another bus. */
static int turnaround_cycles(const struct instruction *load, const struct pipeline *store) {
    return load->base == PC || (load->operation == OP_LOAD && store->is_lone_store) ? 1 : 2;
}

/* What a memory access gains or loses by the instruction before it. */
static struct term neighbour_term(const struct instruction *this, const struct pipeline *previous) {
    const uint64_t address_inputs = PLACE(this->base) | PLACE(this->index);
    const bool waits_for_address = (address_inputs & previous->writes) != 0;
    const bool waits_for_base = (address_inputs & previous->written_base) != 0;
    const struct term late_address = {RULE_LATE_ADDRESS, waits_for_address};
    if (is_store(previous->operation)) {
        return is_load(this->operation)
                   ? (struct term){RULE_TURNAROUND, turnaround_cycles(this, previous)}
                   : (struct term){RULE_LATE_BASE, waits_for_base};
    }
    if (!is_load(previous->operation)) {
        return late_address;
    }
    if (previous->operation != OP_LOAD) {
        return (struct term){RULE_LATE_BASE, is_load(this->operation) && waits_for_base};
    }
    if (this->operation == OP_LOAD) {
        const bool mixes_buses = (this->base == PC) != previous->is_literal;
        return waits_for_address ? late_address
               : waits_for_base  ? (struct term){RULE_LATE_BASE, 1}
                                 : (struct term){RULE_LITERAL, mixes_buses};
    }
    return (struct term){RULE_STORE_AFTER_LOAD,
                         -(this->operation == OP_STORE && !waits_for_address)};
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
    const struct term own = operation_term(this, pipeline);
    const struct term neighbour =
        is_transfer(this->operation) ? neighbour_term(this, pipeline) : (struct term){0};
    const int execution = 1 + own.cycles + neighbour.cycles;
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
    cost.is_pipelined = this->operation == OP_LOAD && execution == 1;
    cost.terms[0] = (struct term){waits_for_float ? RULE_LATE_FLOAT : RULE_STRADDLE, cost.waits};
    if (cost.if_executed == 0) {
        cost.terms[1] = own;
        cost.terms[2] = neighbour;
    }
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

enum block {
    CODE_REGION = NO_BANK + 1,
    DEVICES,
    FIRST_SRAM,
    FIRST_FAR
};

unsigned rules_bank_of(const struct far_banks *far, uint32_t address) {
    if (address >> 29 != 1) {
        return address >> 29 ? DEVICES : CODE_REGION;
    }
    return FIRST_SRAM + (address >= far->starts[0]) + (address >= far->starts[1]);
}

/* An idle bus is left connected to the first SRAM, and takes a cycle to reach another. A store does
 * not wait for that, since it is buffered. And loads overlap only within one bank. */
int rules_change_of_bank(unsigned previous, unsigned bank, bool is_pipelined) {
    return bank != previous && (bank >= FIRST_FAR || is_pipelined);
}
