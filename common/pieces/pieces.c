#include "pieces.h"

#include "free_registers.h"

void ONCE(update)(run_state *state, const uint8_t *m, size_t mlen) {
    struct pieces *pieces = pieces_of(state);
    if (pieces->phase == SIGNING || pieces->phase == VERIFYING) {
        sponge_absorb(&pieces->message, m, mlen);
    }
}

void ONCE(abort)(run_state *state) {
    wipe(state, sizeof *state);
}

/* The only indirect call. An export's stack bounds know it by this name. */
NOINLINE void pieces_read(struct pieces *pieces, struct source *source, size_t offset,
                          uint8_t *room, size_t length) {
    require_free_registers();
    if (length > 0 && (pieces->lacks_bytes || source->reader == NULL ||
                       source->reader(source->context, offset, room, length) != 0)) {
        pieces->lacks_bytes = true;
        memset(room, 0, length);
    }
}
