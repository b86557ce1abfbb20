/* Flash and RAM. */
#ifndef MEMORY_H
#define MEMORY_H

#include "base/bits.h"

#define PAGE_BYTES 1024u /* memories start and end on these */
#define MOST_MEMORIES 72

struct machine;

enum memory_kind {
    MEMORY_FLASH,
    MEMORY_SRAM,
    MEMORY_CCM /* for data alone */
};

enum access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_EXECUTE = 4,
};

/* What has been learnt about the code at a halfword. */
enum code_flag {
    CODE_TRANSLATED = 1,
    CODE_STARTS_BLOCK = 2,
    CODE_BREAKPOINT = 4,
    CODE_HEADS_BLOCK = 8, /* one that was translated, and not as BLOCK_SINGLE */
};

struct memory {
    enum memory_kind kind;
    uint32_t base, bytes;
    uint32_t home; /* `base`, or for an alias that of the memory whose data it shares */
    uint8_t *data;
    const char *remark; /* to be made when it is first used for data, or NULL */
    bool is_volatile;   /* it holds junk after each power-on */
    bool is_unclocked;
    uint8_t *code_flags; /* for each halfword */
    bool *holds_code;    /* for each page */
};

/* With `data` NULL, the memory is volatile. */
struct memory *memory_add(struct machine *, enum memory_kind, uint32_t base, uint32_t bytes,
                          uint8_t *data);
void memory_add_alias(struct machine *, const struct memory *, uint32_t base);
struct memory *memory_at(struct machine *, uint32_t address); /* or NULL */

/* For whoever sets a machine up. The process ends unless one memory has all those bytes. */
uint8_t *memory_data(struct machine *, uint32_t address, uint32_t bytes);

/* To be called when a memory's data changes other than by a plain store. */
void memory_changed(struct machine *, const struct memory *, uint32_t offset, uint32_t bytes);
/* To a RAM, as plain stores would. */
void memory_write(struct machine *, struct memory *, uint32_t offset, const uint8_t *,
                  uint32_t bytes);

/* An erasure or a write has begun, in the flash or the SPI flash. True if the power is cut in it.
 */
bool memory_count_operation(struct machine *, bool is_write);

void memory_gate(struct machine *, enum memory_kind, bool is_clocked);
void memory_power_on(struct machine *);

#endif
