/* All that instructions compute with, as one record. */
#ifndef GLITCH_REGISTERS_H
#define GLITCH_REGISTERS_H

#include <string.h>

#include "machine/engine.h"

#define CORE_PLACES (PLACE(PC) - 1)
#define FLOAT_PLACES (PLACE(FLAG_NZ) - PLACE(S0))

struct registers {
    uint32_t at[FLAG_NZ]; /* by their places */
    uint32_t status, fpscr;
};

static inline struct registers registers_of(struct machine *machine) {
    struct registers all = {.status = engine_status(machine->engine),
                            .fpscr = engine_float(machine->engine, FPSCR)};
    memcpy(all.at, machine->registers, S0 * sizeof *all.at);
    for (unsigned place = S0; place < FLAG_NZ; place++) {
        all.at[place] = engine_float(machine->engine, place - S0);
    }
    return all;
}

/* The places that it writes if its condition holds, with a base and a link register. */
static inline uint64_t places_written(const struct instruction *this) {
    return this->writes | (this->writes_base ? PLACE(this->base) : 0) |
           (this->is_call ? PLACE(LR) : 0);
}

/* Takes the lowest out of a set that is not empty. */
static inline unsigned next_place(uint64_t *places) {
    const unsigned place = (unsigned)__builtin_ctzll(*places);
    *places &= *places - 1;
    return place;
}

#endif
