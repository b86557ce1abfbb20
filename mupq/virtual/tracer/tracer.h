/* The virtual board's processor without its peripherals, following secret bytes. */
#ifndef TRACER_H
#define TRACER_H

#include <unicorn/unicorn.h>

#include "step.h"

struct region {
    uint32_t start, length;
    uint8_t *bytes, *secret; /* 0xFF for each byte that is */
    struct step *steps;      /* one for each halfword, if it holds code */
};

enum mark_kind {
    PUBLIC,
    PUBLIC_FLAGS,
    PUBLIC_BYTES,
    SECRET_BYTES,
    WIPED
};

struct mark {
    unsigned kind, first, second; /* registers */
};

extern uc_engine *cpu;
extern uint32_t secret[PLACES];
extern const struct region *stack;
extern bool secrets_may_index_the_stack;
extern struct mark marks[];

/* main.c. The region that holds all those bytes; else the run ends. */
const struct region *region_at(uint32_t address, uint32_t length, uint32_t pc);
_Noreturn void give_up(uint32_t pc, const char *cause);
void *allocate(size_t bytes);
uint32_t value_of(unsigned place);

/* follow.c */
void follow(uc_engine *engine, uint64_t address, uint32_t size, void *data);
void begin_following(uint32_t returns_to);

#endif
