#include "listing.h"

#include <inttypes.h>

static const char *const rule_names[RULES] = {
    [RULE_FIRST_LOAD] = "first load",
    [RULE_WORDS] = "several words",
    [RULE_INDEXED_STORE] = "indexed store",
    [RULE_FOLDED] = "folded",
    [RULE_TWO_REGISTERS] = "two registers",
    [RULE_TURNAROUND] = "load after store",
    [RULE_STORE_AFTER_LOAD] = "store after load",
    [RULE_LATE_ADDRESS] = "late address",
    [RULE_LATE_BASE] = "late base",
    [RULE_LITERAL] = "constant beside load",
    [RULE_STRADDLE] = "straddling fetch",
    [RULE_LATE_FLOAT] = "late float",
    [RULE_JUMP] = "jump",
    [RULE_CONDITIONAL_ACCESS] = "conditional access",
    [RULE_DIVISION] = "division",
    [RULE_UNALIGNED] = "unaligned",
    [RULE_BUSY_FPU] = "busy FPU",
    [RULE_MEMORY_BLOCK] = "memory block",
    [RULE_FLASH] = "flash",
    [RULE_EXCEPTION] = "exception",
};

struct line {
    uint64_t runs, cycles;
    int64_t by_rule[RULES];
};

struct listing {
    struct machine *machine;
    uint32_t start, end;
    struct line *lines;   /* for each halfword */
    struct line *running; /* or NULL */
    struct cost cost;     /* of that one, and the rest as it began */
    uint32_t falls_to;
    bool is_abandoned;
    uint64_t cycles, spent[RULES];
};

struct listing *listing_new(struct machine *machine, uint32_t start, uint32_t end) {
    struct listing *listing = allocate(sizeof *listing);
    *listing = (struct listing){.machine = machine, .start = start, .end = end};
    listing->lines = allocate(((end - start) / 2 + 1) * sizeof(struct line));
    for (uint32_t address = start; address <= end; address += 2) {
        blocks_split(machine, address);
    }
    return listing;
}

static uint64_t spent_on(const struct meter *meter, enum rule rule) {
    return rule == RULE_FLASH ? meter->flash_cycles : meter->spent[rule];
}

static void account(struct listing *listing, uint32_t next) {
    const struct meter *meter = &listing->machine->meter;
    int64_t by_rule[RULES], left = (int64_t)(meter->cycles - listing->cycles) - 1;
    for (unsigned rule = 0; rule < RULES; rule++) {
        by_rule[rule] = (int64_t)(spent_on(meter, rule) - listing->spent[rule]);
    }
    for (size_t i = 0; i < COUNT(listing->cost.terms); i++) {
        by_rule[listing->cost.terms[i].rule] += listing->cost.terms[i].cycles;
    }
    by_rule[RULE_JUMP] = next == listing->falls_to ? 0 : listing->cost.if_taken;
    for (unsigned rule = 0; rule < RULES; rule++) {
        listing->running->by_rule[rule] += by_rule[rule];
        left -= by_rule[rule];
    }
    listing->running->by_rule[RULE_EXCEPTION] += left;
    listing->running->cycles += meter->cycles - listing->cycles;
    listing->running->runs++;
}

void listing_abandon(struct listing *listing) {
    listing->is_abandoned = true;
}

void listing_before_block(struct listing *listing, const struct block *block) {
    const struct meter *meter = &listing->machine->meter;
    const struct instruction *this = block->timed.instructions;
    const uint32_t offset = this->address - listing->start;
    struct line *line = offset < listing->end - listing->start ? &listing->lines[offset / 2] : NULL;
    const bool begins_again = listing->is_abandoned && line == listing->running;
    listing->is_abandoned = false;
    if (begins_again) {
        return;
    }
    if (listing->running != NULL) {
        account(listing, this->address);
    }
    listing->running = line;
    if (line != NULL) {
        struct pipeline pipeline =
            meter->fell_from ? meter->fell_from->after : (struct pipeline){0};
        listing->cost = rules_step(&pipeline, this);
        listing->falls_to = this->jump && !this->is_conditional ? 1 : block->end;
        listing->cycles = meter->cycles;
        for (unsigned rule = 0; rule < RULES; rule++) {
            listing->spent[rule] = spent_on(meter, rule);
        }
    }
}

void listing_write(const struct listing *listing, FILE *file) {
    for (uint32_t address = listing->start; address < listing->end; address += 2) {
        const struct line *line = &listing->lines[(address - listing->start) / 2];
        if (line->runs == 0) {
            continue;
        }
        fprintf(file, "%" PRIu32 " %" PRIu64 " %" PRIu64, address, line->runs, line->cycles);
        for (unsigned rule = 0; rule < RULES; rule++) {
            if (line->by_rule[rule] != 0) {
                fprintf(file, "\t%" PRId64 " %s", line->by_rule[rule], rule_names[rule]);
            }
        }
        fputc('\n', file);
    }
}
