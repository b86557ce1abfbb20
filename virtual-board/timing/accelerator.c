#include "accelerator.h"

bool accelerator_is_stale(struct accelerator *flash, uint32_t line) {
    bool is_stale = false;
    for (uint32_t i = flash->stale_count; i-- > 0;) {
        if (!cache_holds(&flash->data, flash->stale[i])) {
            flash->stale[i] = flash->stale[--flash->stale_count];
        } else {
            is_stale |= flash->stale[i] == line;
        }
    }
    return is_stale;
}

void accelerator_note_erasure(struct accelerator *flash, uint32_t first_line, uint32_t end_line) {
    for (uint32_t line = first_line; line < end_line; line++) {
        if (cache_holds(&flash->data, line) && !accelerator_is_stale(flash, line)) {
            flash->stale[flash->stale_count++] = line;
        }
    }
}
