/* An instruction's loads and stores, as machine/core_type.h asks for them: alignment, protection
 * and faults. */
#ifndef ACCESS_H
#define ACCESS_H

#include "machine/machine.h"

bool access_is_plain(struct machine *, uint32_t address, enum access);
uint64_t access_load(struct machine *, uint32_t address, unsigned bytes, bool as_unprivileged);
void access_store(struct machine *, uint32_t address, unsigned bytes, uint64_t value,
                  bool as_unprivileged);

#endif
