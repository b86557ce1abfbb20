/* Stands between CROSS's files, by the linker's --wrap, so that tests can make signatures that no
 * honest run would. The variables are theirs to set. */
#include "cross_masks.h"
#include "cross_sample.h"
#include "cross_tree.h"

#define JOIN(a, b) a##b
#define WRAPPER(name) JOIN(__wrap_, name)
#define REAL(name) JOIN(__real_, name)

void REAL(cross_sample_opened)(uint8_t *, const uint8_t *, struct cross_reader *);
void REAL(cross_pack_values)(uint8_t *, const struct cross_values *, size_t);
void REAL(cross_pack_exponents)(uint8_t *, const struct cross_exponents *);
bool REAL(cross_unpack_values)(struct cross_values *, size_t, const uint8_t *);
bool REAL(cross_unpack_exponents)(struct cross_exponents *, const uint8_t *);
bool REAL(cross_sample_usual_masks)(struct cross_exponents *, struct cross_values *,
                                    struct cross_mask_stream *);
void REAL(cross_tree_respond)(uint8_t *, struct cross_tree *, struct cross_rounds *);

int unpacks_anything, all_masks_are_rare, rare_masks;
uint8_t buffer_between_passes[CRYPTO_BYTES];
const uint8_t *forced_challenge;
void (*respell)(uint8_t *packed, size_t bytes);

void WRAPPER(cross_sample_opened)(uint8_t *opened, const uint8_t *h2, struct cross_reader *reader) {
    REAL(cross_sample_opened)(opened, h2, reader);
    if (forced_challenge != NULL) {
        memcpy(opened, forced_challenge, CROSS_CHALLENGE_BYTES);
    }
}

void WRAPPER(cross_pack_values)(uint8_t *packed, const struct cross_values *values, size_t count) {
    REAL(cross_pack_values)(packed, values, count);
    if (respell != NULL && count == CROSS_LENGTH) {
        respell(packed, CROSS_Y_BYTES);
    }
}

void WRAPPER(cross_pack_exponents)(uint8_t *packed, const struct cross_exponents *exponents) {
    REAL(cross_pack_exponents)(packed, exponents);
    if (respell != NULL) {
        respell(packed + CROSS_S_BYTES, CROSS_D_BYTES);
    }
}

bool WRAPPER(cross_unpack_values)(struct cross_values *values, size_t count,
                                  const uint8_t *packed) {
    bool valid = REAL(cross_unpack_values)(values, count, packed);
    for (size_t j = 0; unpacks_anything && j < count; j++) {
        values->entries[j] %= CROSS_P;
    }
    return valid || unpacks_anything;
}

bool WRAPPER(cross_unpack_exponents)(struct cross_exponents *exponents, const uint8_t *packed) {
    bool valid = REAL(cross_unpack_exponents)(exponents, packed);
    for (size_t j = 0; unpacks_anything && j < CROSS_EXPONENTS; j++) {
        exponents->entries[j] %= CROSS_Z;
    }
    return valid || unpacks_anything;
}

bool WRAPPER(cross_sample_usual_masks)(struct cross_exponents *a, struct cross_values *u,
                                       struct cross_mask_stream *stream) {
    const bool sufficed = REAL(cross_sample_usual_masks)(a, u, stream);
    rare_masks += !sufficed;
    return sufficed && !all_masks_are_rare;
}

void WRAPPER(cross_tree_respond)(uint8_t *signature, struct cross_tree *tree,
                                 struct cross_rounds *rounds) {
    memcpy(buffer_between_passes, signature, CRYPTO_BYTES);
    REAL(cross_tree_respond)(signature, tree, rounds);
}

void next_window(struct cross_reader *reader) {
    cross_reader_next_window(reader);
}
