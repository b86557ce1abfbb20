#include "cross_hash.h"

static void finish(struct sponge *sponge, size_t tag) {
    uint8_t bytes[2];
    store_le16(bytes, (uint16_t)tag);
    sponge_absorb(sponge, bytes, sizeof bytes);
    sponge_finish(sponge, SPONGE_SHAKE);
}

void cross_open_stream(struct sponge *stream, const uint8_t seed[CROSS_DIGEST_BYTES], size_t tag) {
    sponge_init(stream, CROSS_RATE);
    sponge_absorb(stream, seed, CROSS_DIGEST_BYTES);
    finish(stream, tag);
}

void cross_end_hash(uint8_t digest[CROSS_DIGEST_BYTES], struct sponge *sponge) {
    finish(sponge, CROSS_TAG_HASH);
    sponge_digest(sponge, digest, CROSS_DIGEST_BYTES);
}
