/* What a machine asks of its core, which adds modes, exceptions and protection to the engine. */
#ifndef CORE_TYPE_H
#define CORE_TYPE_H

#include "decoder/decode.h"
#include "memory.h"

struct block;

struct core_type {
    /* Whether every such aligned access to the page of `address` can go straight to its memory. */
    bool (*is_plain)(struct machine *, uint32_t address, enum access);
    /* The other accesses, of 1, 2, 4 or 8 bytes. LDRT and STRT are `as_unprivileged`. */
    uint64_t (*load)(struct machine *, uint32_t address, unsigned bytes, bool as_unprivileged);
    void (*store)(struct machine *, uint32_t address, unsigned bytes, uint64_t value,
                  bool as_unprivileged);

    /* MRS, MSR and CPS. */
    uint32_t (*read_special)(struct machine *, unsigned name);
    void (*write_special)(struct machine *, unsigned name, uint32_t value);

    /* While BLOCK_PROTECTED is watched. It returns only if all of the block may run. */
    void (*check_block)(struct machine *, struct block *);
    /* Before a division, a SEV, and what may be a block's first use of the FPU. */
    void (*before_instruction)(struct machine *, const struct instruction *);

    void (*set_line)(struct machine *, unsigned interrupt, bool is_raised);
    uint32_t (*halted_at)(const struct machine *); /* the PC, or the WFI or WFE that sleeps */
};

#endif
