#include "sigm4_image.h"

#include "bytes.h"
#include "inlining.h"
#include "sha2_blocks.h"

#define HEADER_BYTES 32
#define PROTECTED_MAGIC 0x6908
#define TLV_HEAD_BYTES 4 /* a type and a length; the area starts with the like */
#define TLV_SECURITY_COUNTER 0x50
#define TLV_SIGNATURE 0x51A0

/* What is signed. */
struct statement {
    char domain[16];
    struct sigm4_image_signer signer;
    uint8_t digest[32];
};

_Static_assert(sizeof(struct statement) == 96, "no padding");

struct slot {
    crypto_sign_reader *reader;
    void *context;
    size_t signature_at; /* 0 until it is found */
    bool has_failed;
};

/* One pass over the signed bytes, which hashes all that it reads. */
struct pass {
    struct slot *slot;
    size_t at, hashed;
    uint32_t state[8];
    _Alignas(4) uint8_t blocks[8 * SHA256_BLOCK]; /* the last `hashed` % sizeof bytes */
};

/* The only indirect call. The bound on the stack knows it by this name. */
NOINLINE int sigm4_image_read(struct slot *slot, size_t offset, uint8_t *out, size_t length);

int sigm4_image_read(struct slot *slot, size_t offset, uint8_t *out, size_t length) {
    if (slot->has_failed || slot->reader(slot->context, offset, out, length) != 0) {
        slot->has_failed = true;
        memset(out, 0, length);
    }
    return slot->has_failed;
}

static int read_signature(void *slot, size_t offset, uint8_t *out, size_t length) {
    return sigm4_image_read(slot, ((struct slot *)slot)->signature_at + offset, out, length);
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
            sigm4_sha256_blocks(pass->state, pass->blocks, sizeof pass->blocks / SHA256_BLOCK);
        }
        pass->at += count;
        pass->hashed += count;
        length -= count;
    }
}

static void store_be32(uint8_t *bytes, uint32_t value) {
    for (size_t i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static void end_hash(uint8_t digest[32], struct pass *pass) {
    const size_t filled = pass->hashed % sizeof pass->blocks, rest = filled % SHA256_BLOCK,
                 blocks = rest < SHA256_BLOCK - 8 ? 1 : 2;
    uint8_t *end = pass->blocks + blocks * SHA256_BLOCK;
    sigm4_sha256_blocks(pass->state, pass->blocks, filled / SHA256_BLOCK);
    memmove(pass->blocks, pass->blocks + filled - rest, rest);
    memset(pass->blocks + rest, 0, 2 * SHA256_BLOCK - rest);
    pass->blocks[rest] = 0x80;
    store_be32(end - 8, (uint32_t)(pass->hashed >> 29));
    store_be32(end - 4, (uint32_t)pass->hashed << 3);
    sigm4_sha256_blocks(pass->state, pass->blocks, blocks);
    for (size_t i = 0; i < 8; i++) {
        store_be32(digest + 4 * i, pass->state[i]);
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
    return protected_bytes == 0 ? SIGM4_IMAGE_UNSIGNED : SIGM4_IMAGE_GOOD;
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
    struct pass pass = {slot,
                        0,
                        0,
                        {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C,
                         0x1F83D9AB, 0x5BE0CD19},
                        {0}};
    enum sigm4_image_status status = take_header(image, &pass, slot_bytes);
    if (status == SIGM4_IMAGE_GOOD) {
        take(&pass, NULL, image->header_bytes - HEADER_BYTES + image->body_bytes);
        status = take_protected(image, &statement->signer, &pass);
    }
    end_hash(statement->digest, &pass);
    return status;
}

static NOINLINE bool holds(const struct statement *statement, struct slot *slot,
                           const uint8_t *pk) {
    crypto_sign_state state;
    if (crypto_sign_verify_init_from(&state, read_signature, slot, CRYPTO_BYTES, pk) != 0) {
        return false;
    }
    crypto_sign_update(&state, (const uint8_t *)statement, sizeof *statement);
    return crypto_sign_verify_final(&state) == 0;
}

enum sigm4_image_status sigm4_image_check(struct sigm4_image *image, crypto_sign_reader *reader,
                                          void *context, size_t slot_bytes,
                                          const struct sigm4_image_key *keys, size_t key_count) {
    struct slot slot = {reader, context, 0, false};
    struct statement statement = {.domain = "sigm4 image 1"};
    memset(image, 0, sizeof *image);
    enum sigm4_image_status status = read_statement(
        &statement, image, &slot, slot_bytes < UINT32_MAX ? (uint32_t)slot_bytes : UINT32_MAX);
    if (status == SIGM4_IMAGE_GOOD && !slot.has_failed) {
        while (image->key < key_count &&
               memcmp(&keys[image->key].signer, &statement.signer, sizeof statement.signer) != 0) {
            image->key++;
        }
        status = image->key == key_count                            ? SIGM4_IMAGE_UNKNOWN_KEY
                 : holds(&statement, &slot, keys[image->key].bytes) ? SIGM4_IMAGE_GOOD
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
