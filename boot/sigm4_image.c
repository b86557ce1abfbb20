#include "sigm4_image.h"

#include "prepared.h"
#include "sha2_blocks.h"
#include "twice.h"

#define HEADER_BYTES 32
#define PROTECTED_MAGIC 0x6908
#define TLV_HEAD_BYTES 4 /* a type and a length; the area starts with the like */
#define TLV_SECURITY_COUNTER 0x50
#define TLV_SIGNATURE 0x51A0
#define TLV_DIGEST 0x51A1 /* in format 2 the last one, with the digest's bits in a word */
#define TAIL_BYTES (TLV_HEAD_BYTES + 4)

#define HAS_SHA(bits) (SIGM4_IMAGE_SHA == 0 || SIGM4_IMAGE_SHA == (bits))

/* What is signed, up to the end of its digest. */
struct statement {
    char domain[16];
    struct sigm4_image_signer signer;
    uint8_t digest[64];
    size_t digest_bytes;
};

_Static_assert(offsetof(struct statement, digest) == 64, "no padding");

/* The tail of the signed part names the digest, so it is read before the body, and kept. */
struct slot {
    crypto_sign_reader *reader;
    void *context;
    size_t signature_at; /* 0 until it is found */
    size_t tail_at;      /* SIZE_MAX until it is read */
    uint8_t tail[TAIL_BYTES];
    bool has_failed;
};

/* One pass over the signed bytes, which hashes all that it reads. */
struct pass {
    struct slot *slot;
    size_t at, hashed;
    bool is_wide; /* SHA-384 or SHA-512 */
    union {
        uint32_t words[8];
        uint64_t wide_words[8];
    } state;
    _Alignas(4) uint8_t blocks[4 * SHA512_BLOCK]; /* the last `hashed` % sizeof bytes */
};

/* The only indirect call. The bound on the stack knows it by this name. */
NOINLINE int sigm4_image_read(struct slot *slot, size_t offset, uint8_t *out, size_t length);

int sigm4_image_read(struct slot *slot, size_t offset, uint8_t *out, size_t length) {
    while (length > 0 && offset + length > slot->tail_at) {
        length--;
        out[length] = slot->tail[offset + length - slot->tail_at];
    }
    if (slot->has_failed || (length > 0 && slot->reader(slot->context, offset, out, length) != 0)) {
        slot->has_failed = true;
        memset(out, 0, length);
    }
    return slot->has_failed;
}

static int read_signature(void *slot, size_t offset, uint8_t *out, size_t length) {
    return sigm4_image_read(slot, ((struct slot *)slot)->signature_at + offset, out, length);
}

/* A constant, unless the checker has every digest. */
static bool is_wide(const struct pass *pass) {
    return SIGM4_IMAGE_SHA == 0 ? pass->is_wide : SIGM4_IMAGE_SHA != 256;
}

/* The first `length` bytes of the blocks, less any rest. */
static void compress(struct pass *pass, size_t length) {
#if HAS_SHA(256)
    if (!is_wide(pass)) {
        sigm4_sha256_blocks(pass->state.words, pass->blocks, length / SHA256_BLOCK);
    }
#endif
#if SIGM4_IMAGE_SHA != 256
    if (is_wide(pass)) {
        sigm4_sha512_blocks(pass->state.wide_words, pass->blocks, length / SHA512_BLOCK);
    }
#endif
}

/* Hashes the next bytes, and copies them to `out` unless that is NULL. */
static void take(struct pass *pass, uint8_t *out, size_t length) {
    while (length > 0 && !pass->slot->has_failed) {
        const size_t filled = pass->hashed % sizeof pass->blocks,
                     room = sizeof pass->blocks - filled, count = length < room ? length : room;
        sigm4_image_read(pass->slot, pass->at, pass->blocks + filled, count);
        if (out != NULL) {
            memcpy(out, pass->blocks + filled, count);
            out += count;
        }
        if (count == room) {
            compress(pass, sizeof pass->blocks);
        }
        pass->at += count;
        pass->hashed += count;
        length -= count;
    }
}

/* Returns false if the checker is built without the image's digest. */
static bool begin_hash(struct statement *statement, struct pass *pass, size_t signed_bytes) {
    /* The fractions of the square roots of the first eight primes, in halves, and of the next. */
    static const uint32_t high[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                     0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19},
                          low[8] = {0xF3BCC908, 0x84CAA73B, 0xFE94F82B, 0x5F1D36F1,
                                    0xADE682D1, 0x2B3E6C1F, 0xFB41BD6B, 0x137E2179};
    static const uint64_t of_sha384[8] = {
        0xCBBB9D5DC1059ED8, 0x629A292A367CD507, 0x9159015A3070DD17, 0x152FECD8F70E5939,
        0x67332667FFC00B31, 0x8EB44A8768581511, 0xDB0C2E0D64F98FA7, 0x47B5481DBEFA4FA4};
    struct slot *slot = pass->slot;
    sigm4_image_read(slot, signed_bytes - TAIL_BYTES, slot->tail, TAIL_BYTES);
    slot->tail_at = signed_bytes - TAIL_BYTES;
    const uint32_t head = load_le32(slot->tail), bits = load_le32(slot->tail + TLV_HEAD_BYTES);
    pass->is_wide = head == (TLV_DIGEST | UINT32_C(4) << 16) && (bits == 384 || bits == 512);
    if (!HAS_SHA(pass->is_wide ? bits : 256)) {
        return false;
    }
    statement->digest_bytes = is_wide(pass) ? bits / 8 : 32;
    memcpy(statement->domain, is_wide(pass) ? "sigm4 image 2" : "sigm4 image 1", 13);
    for (size_t i = 0; i < 8; i++) {
        if (is_wide(pass)) {
            pass->state.wide_words[i] =
                HAS_SHA(384) && bits == 384 ? of_sha384[i] : (uint64_t)high[i] << 32 | low[i];
        } else {
            pass->state.words[i] = high[i];
        }
    }
    return true;
}

/* The padding ends in the number of bits, whose field takes an eighth of a block. */
static void end_hash(struct statement *statement, struct pass *pass) {
    const size_t block = is_wide(pass) ? SHA512_BLOCK : SHA256_BLOCK;
    size_t filled = pass->hashed % sizeof pass->blocks;
    memset(pass->blocks + filled, 0, sizeof pass->blocks - filled);
    pass->blocks[filled] = 0x80;
    if (filled + block / 8 >= sizeof pass->blocks) {
        compress(pass, sizeof pass->blocks);
        memset(pass->blocks, 0, block);
        filled = 0;
    }
    const size_t end = ((filled + block / 8) | (block - 1)) + 1;
    pass->blocks[end - 1] = (uint8_t)(pass->hashed << 3);
    for (size_t i = 0; i < 4; i++) {
        pass->blocks[end - 2 - i] = (uint8_t)(pass->hashed >> (5 + 8 * i));
    }
    compress(pass, end);
    for (size_t i = 0; i < statement->digest_bytes; i++) {
        statement->digest[i] = is_wide(pass)
                                   ? (uint8_t)(pass->state.wide_words[i / 8] >> (56 - i % 8 * 8))
                                   : (uint8_t)(pass->state.words[i / 4] >> (24 - i % 4 * 8));
    }
}

/* Each length is compared with what is left, so that no sum can overflow. */
static enum sigm4_image_status take_header(struct sigm4_image *image, struct pass *pass,
                                           uint32_t slot_bytes) {
    _Alignas(4) uint8_t header[HEADER_BYTES] = {0};
    take(pass, header, slot_bytes < sizeof header ? 0 : sizeof header);
    if (load_le32(header) != SIGM4_IMAGE_MAGIC) {
        return SIGM4_IMAGE_ABSENT;
    }
    const uint32_t protected_bytes = load_le16(header + 10);
    image->load_address = load_le32(header + 4);
    image->header_bytes = load_le16(header + 8);
    image->body_bytes = load_le32(header + 12);
    image->flags = load_le32(header + 16);
    image->version.major = header[20];
    image->version.minor = header[21];
    image->version.revision = load_le16(header + 22);
    image->version.build = load_le32(header + 24);
    const uint32_t around = image->header_bytes + protected_bytes;
    image->signed_bytes = around + image->body_bytes;
    if (image->header_bytes < sizeof header || around > slot_bytes ||
        image->body_bytes > slot_bytes - around) {
        return SIGM4_IMAGE_MALFORMED;
    }
    return protected_bytes == 0           ? SIGM4_IMAGE_UNSIGNED
           : protected_bytes < TAIL_BYTES ? SIGM4_IMAGE_MALFORMED
                                          : SIGM4_IMAGE_GOOD;
}

/* Returns false if there is none before `end`. */
static bool take_head(uint32_t *type, uint32_t *length, struct pass *pass, size_t end) {
    _Alignas(4) uint8_t head[TLV_HEAD_BYTES];
    if (end - pass->at < sizeof head) {
        return false;
    }
    take(pass, head, sizeof head);
    if (pass->slot->has_failed) {
        return false;
    }
    *type = load_le16(head);
    *length = load_le16(head + 2);
    return true;
}

/* The signature's own bytes are skipped. So is a signature of another set's size, whose signer can
 * then be no key's. */
static enum sigm4_image_status
take_protected(struct sigm4_image *image, struct sigm4_image_signer *signer, struct pass *pass) {
    const size_t end = image->signed_bytes, area = end - pass->at;
    uint32_t type, length;
    bool has_counter = false, fits = true;
    if (!take_head(&type, &length, pass, end) || type != PROTECTED_MAGIC || length != area) {
        return SIGM4_IMAGE_MALFORMED;
    }
    while (pass->at < end) {
        if (!take_head(&type, &length, pass, end) || length > end - pass->at) {
            return SIGM4_IMAGE_MALFORMED;
        }
        if (type == TLV_SIGNATURE) {
            if (pass->slot->signature_at != 0 || length < sizeof *signer) {
                return SIGM4_IMAGE_MALFORMED;
            }
            take(pass, (uint8_t *)signer, sizeof *signer);
            fits = length == sizeof *signer + CRYPTO_BYTES;
            pass->slot->signature_at = pass->at;
            pass->at += length - sizeof *signer;
        } else if (type == TLV_SECURITY_COUNTER) {
            _Alignas(4) uint8_t counter[4] = {0};
            if (has_counter || length != sizeof counter) {
                return SIGM4_IMAGE_MALFORMED;
            }
            take(pass, counter, sizeof counter);
            image->security_counter = load_le32(counter);
            has_counter = true;
        } else {
            take(pass, NULL, length);
        }
    }
    return pass->slot->signature_at == 0 ? SIGM4_IMAGE_UNSIGNED
           : fits                        ? SIGM4_IMAGE_GOOD
                                         : SIGM4_IMAGE_UNKNOWN_KEY;
}

/* Not inlined, so that its room is free again for the verifier. */
static NOINLINE enum sigm4_image_status read_statement(struct statement *statement,
                                                       struct sigm4_image *image, struct slot *slot,
                                                       uint32_t slot_bytes) {
    struct pass pass = {.slot = slot};
    enum sigm4_image_status status = take_header(image, &pass, slot_bytes);
    if (status != SIGM4_IMAGE_GOOD) {
        return status;
    }
    /* The header is still waiting in the blocks. */
    if (!begin_hash(statement, &pass, image->signed_bytes)) {
        return SIGM4_IMAGE_OTHER_DIGEST;
    }
    take(&pass, NULL, image->header_bytes - HEADER_BYTES + image->body_bytes);
    status = take_protected(image, &statement->signer, &pass);
    end_hash(statement, &pass);
    return status;
}

#ifdef SIGM4_IMAGE_PREPARED
#define BEGIN(state, slot, key)                                                                    \
    ONCE(verify_init_from_prepared)(state, read_signature, slot, CRYPTO_BYTES, &(key)->prepared)
#define VERIFY scheme_verify_prepared_by_reader
#else
#define BEGIN(state, slot, key)                                                                    \
    ONCE(verify_init_from)(state, read_signature, slot, CRYPTO_BYTES, (key)->bytes)
#define VERIFY scheme_verify_by_reader
#endif

/* The final call would link the verifiers for every kind of key and of signature. */
static NOINLINE bool holds(const struct statement *statement, struct slot *slot,
                           const struct sigm4_image_key *key) {
    run_state state;
    if (BEGIN(&state, slot, key) != 0) {
        return false;
    }
    const size_t length = offsetof(struct statement, digest) + statement->digest_bytes;
    ONCE(update)(&state, (const uint8_t *)statement, length);
    return VERIFY(pieces_of(&state)) == 0 && !pieces_of(&state)->lacks_bytes;
}

NOINLINE enum sigm4_image_status
sigm4_image_check_once(struct sigm4_image *image, crypto_sign_reader *reader, void *context,
                       size_t slot_bytes, const struct sigm4_image_key *keys, size_t key_count) {
    struct slot slot = {.reader = reader, .context = context, .tail_at = SIZE_MAX};
    struct statement statement = {.digest_bytes = 0};
    memset(image, 0, sizeof *image);
    enum sigm4_image_status status = read_statement(
        &statement, image, &slot, slot_bytes < UINT32_MAX ? (uint32_t)slot_bytes : UINT32_MAX);
    if (status == SIGM4_IMAGE_GOOD && !slot.has_failed) {
        while (image->key < key_count &&
               memcmp(&keys[image->key].signer, &statement.signer, sizeof statement.signer) != 0) {
            image->key++;
        }
        status = image->key == key_count                       ? SIGM4_IMAGE_UNKNOWN_KEY
                 : holds(&statement, &slot, &keys[image->key]) ? SIGM4_IMAGE_GOOD
                                                               : SIGM4_IMAGE_FORGED;
    }
    if (slot.has_failed) {
        status = SIGM4_IMAGE_UNREADABLE;
    }
    if (status != SIGM4_IMAGE_GOOD) {
        memset(image, 0, sizeof *image);
    }
    return status;
}

_Static_assert(SIGM4_IMAGE_ACCEPTED == TWICE_ACCEPTED, "a verdict is passed on as it is");

struct arguments {
    struct sigm4_image *image;
    crypto_sign_reader *reader;
    void *context;
    size_t slot_bytes;
};

static int agrees(enum sigm4_image_status status, const struct sigm4_image *found,
                  const struct sigm4_image *first) {
    return status == SIGM4_IMAGE_GOOD && memcmp(found, first, sizeof *first) == 0 ? 0 : -1;
}

enum sigm4_image_status sigm4_image_check(struct sigm4_image *image, crypto_sign_reader *reader,
                                          void *context, size_t slot_bytes,
                                          const struct sigm4_image_key *volatile keys,
                                          volatile size_t key_count) {
    KEEP_AS(struct arguments, image, reader, context, slot_bytes);
    struct sigm4_image again;
    enum sigm4_image_status status;
    JUDGE_TWICE(verdict, agrees(status = sigm4_image_check_once(run ? &again : OWN(image),
                                                                OWN(reader), OWN(context),
                                                                OWN(slot_bytes), keys, key_count),
                                run ? &again : OWN(image), OWN(image)));
    const uint32_t same = opaque(verdict);
    if (verdict != TWICE_ACCEPTED) {
        wipe(kept[1].image, sizeof again);
        return status == SIGM4_IMAGE_GOOD ? SIGM4_IMAGE_UNSTEADY : status;
    }
    kept[1].image->verdict = same;
    return (enum sigm4_image_status)result_of_verdict(same);
}
