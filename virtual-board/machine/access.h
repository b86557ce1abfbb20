/* An instruction's loads and stores: alignment, protection, watchpoints and faults. */
#ifndef ACCESS_H
#define ACCESS_H

#include "blocks.h"

enum access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_EXECUTE = 4,
};

/* Whether every such aligned access to the page of `address` can go straight to its memory. */
bool access_is_plain(struct machine *, uint32_t address, enum access);

/* Whether a load needs nothing but meter_read_flash(), as most that are not plain do. */
static ALWAYS_INLINE bool access_only_waits(const struct machine *machine, uint32_t address,
                                            unsigned bytes) {
    const struct accelerator *flash = &machine->meter.flash;
    return flash->setting.wait_states != 0 &&
           address - machine->flash->base < machine->flash->bytes && address % bytes == 0 &&
           bytes <= 4 && !(machine->attention & (HAZARD_IN_FLASH | HAZARD_FOR_THE_MPU)) &&
           machine->debug == NULL && flash->stale_count == 0;
}

/* Of 1, 2, 4 or 8 bytes. LDRT and STRT are `as_unprivileged`. */
uint64_t access_load(struct machine *, uint32_t address, unsigned bytes, bool as_unprivileged);
void access_store(struct machine *, uint32_t address, unsigned bytes, uint64_t value,
                  bool as_unprivileged);

#endif
