/* What the flash interfaces of all families do alike: keys, and changing the cells.
 *
 * An operation changes the memory as it starts, since nothing can be read until it is over. If a
 * reset or a power cut comes first, programming has cleared some of its bits, erasing has left
 * noise, and the option bytes are as they were. */
#ifndef FLASH_CELLS_H
#define FLASH_CELLS_H

#include "stm32.h"

struct flash_change {
    enum {
        PROGRAMMING,
        ERASING,
        SETTING_OPTIONS
    } kind;
    uint32_t offset, bytes; /* in the flash, or in the options */
    uint8_t before[4 * OPTION_WORDS];
};

/* Each keeps the flash busy for that time, and notes in `latest` what it did. */
void flash_program(struct device *, struct flash_change *latest, uint32_t offset, uint64_t value,
                   unsigned bytes, double seconds);
void flash_erase(struct device *, struct flash_change *latest, uint32_t offset, uint32_t bytes,
                 double seconds);
void flash_set_options(struct device *, struct flash_change *latest, const uint32_t words[],
                       const uint32_t factory[], size_t count, double seconds);

void flash_get_options(const struct machine *, uint32_t words[], const uint32_t factory[],
                       size_t count);

/* For a reset: breaks the latest change off, if it is not over. */
void flash_break_off(struct device *, const struct flash_change *latest);

/* Until the latest change is over. */
void flash_wait(struct device *);

struct flash_lock {
    unsigned keys_given;
    bool is_for_good;
};
extern const uint32_t flash_keys[2], flash_option_keys[2];

/* A write to the key register at `offset`. Both keys in turn clear the bit `lock` in `control`.
 * Anything else is a bus error, and sets that bit until a reset. */
void flash_take_key(struct device *, struct flash_lock *, uint32_t offset, uint32_t value,
                    const uint32_t keys[2], uint32_t *control, uint32_t lock);

/* A store to the flash by firmware that has never touched its keys is a stray one, and stops. */
void flash_check_intent(struct device *, bool is_in_use, uint32_t offset);

#endif
