/* An instruction's loads and stores: alignment, protection, watchpoints and faults. */
#ifndef ACCESS_H
#define ACCESS_H

#include "machine.h"

enum access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_EXECUTE = 4,
};

/* Whether every such aligned access to the page of `address` can go straight to its memory. */
bool access_is_plain(struct machine *, uint32_t address, enum access);

/* Of 1, 2, 4 or 8 bytes. LDRT and STRT are `as_unprivileged`. */
uint64_t access_load(struct machine *, uint32_t address, unsigned bytes, bool as_unprivileged);
void access_store(struct machine *, uint32_t address, unsigned bytes, uint64_t value,
                  bool as_unprivileged);

#endif
