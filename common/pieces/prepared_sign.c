#include "prepared.h"

#ifdef CRYPTO_SIGN_PREPARED
int ONCE(init_prepared)(run_state *state, const uint8_t *sk,
                        const crypto_sign_prepared *prepared AND_DRAWS) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    if (!has_our_layout(prepared)) {
        return -1;
    }
    pieces->key.bytes = sk;
    pieces->prepared = prepared->words;
    DRAW_FROM(pieces, draws);
    return pieces_enter(state, SIGNING, scheme_begin_signing_prepared(pieces));
}
#endif
