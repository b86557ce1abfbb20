/* Checks the post-quantum signature of an MCUboot image, as `sigm4 image sign` makes it.
 *
 * The image comes from a reader, so it may be in any memory. Every length and offset in it is taken
 * as hostile. A run over it asks for no byte twice, and for none outside the slot. So the verdict
 * is that on the bytes that the reader gave, and says nothing of what it gives later: after copying
 * an image, check the copy.
 *
 * The unprotected TLVs behind the signed part are not read. */
#ifndef SIGM4_IMAGE_H
#define SIGM4_IMAGE_H

#include <stdbool.h>

#include "api.h"

#ifndef CRYPTO_SIGN_IN_PIECES
#error "the image checker needs a scheme that has the calls in pieces"
#endif

/* 256, 384 or 512 if the checker takes that digest alone. The export's api.h says so. */
#ifndef SIGM4_IMAGE_SHA
#define SIGM4_IMAGE_SHA 0
#elif SIGM4_IMAGE_SHA != 256 && SIGM4_IMAGE_SHA != 384 && SIGM4_IMAGE_SHA != 512
#error "SIGM4_IMAGE_SHA must be 256, 384 or 512"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SIGM4_IMAGE_MAGIC 0x96F3B83D /* the first word of an image */
#define SIGM4_IMAGE_ACCEPTED 0xA5A5A5A5

/* `sigm4 image keys` writes a C file that defines the two names below. */
struct sigm4_image_key {
    struct sigm4_image_signer {
        uint8_t id[16];  /* the start of the SHA-256 of the key */
        char scheme[32]; /* padded with zeros */
    } signer;
#ifdef SIGM4_IMAGE_PREPARED /* as api.h says, if the export was made with --prepared */
    crypto_sign_prepared prepared;
#else
    uint8_t bytes[CRYPTO_PUBLICKEYBYTES];
#endif
};

extern const struct sigm4_image_key sigm4_image_keys[];
extern const size_t sigm4_image_key_count;

/* All but the verdict is under the signature. */
struct sigm4_image {
    uint32_t load_address, flags;
    uint32_t header_bytes, body_bytes; /* the body follows the header */
    uint32_t signed_bytes;             /* those two, and the protected TLVs */
    struct {
        uint8_t major, minor;
        uint16_t revision;
        uint32_t build;
    } version;
    uint32_t security_counter; /* 0 if it has none */
    size_t key;                /* which of the keys has signed it */
    uint32_t verdict;          /* SIGM4_IMAGE_ACCEPTED, if two runs have found all this */
};

enum sigm4_image_status {
    SIGM4_IMAGE_GOOD,
    SIGM4_IMAGE_ABSENT,     /* the slot does not start with the magic number */
    SIGM4_IMAGE_UNREADABLE, /* the reader failed */
    SIGM4_IMAGE_MALFORMED,
    SIGM4_IMAGE_UNSIGNED,
    SIGM4_IMAGE_UNKNOWN_KEY,
    SIGM4_IMAGE_FORGED,       /* the signature does not hold */
    SIGM4_IMAGE_OTHER_DIGEST, /* not that of SIGM4_IMAGE_SHA */
    SIGM4_IMAGE_UNSTEADY,     /* two runs have found different images, or there was a glitch */
    /* These are for a bootloader's own verdict on a good image. The checker returns none. */
    SIGM4_IMAGE_KEY_NOT_ALLOWED, /* to sign this image */
    SIGM4_IMAGE_KEY_REVOKED,
    SIGM4_IMAGE_OUTDATED /* by its security counter */
};

#ifdef __GNUC__
#define SIGM4_IMAGE_RESULT __attribute__((warn_unused_result)) enum sigm4_image_status
#else
#define SIGM4_IMAGE_RESULT enum sigm4_image_status
#endif

/* The reader's offsets count from the start of the slot. Unless the image is good, *image is left
 * as zeros. api.h has a bound on the stack, SIGM4_IMAGE_STACK_BYTES.
 *
 * It makes two runs, so that no one glitch in it lets a forgery pass. A glitch can clear the status
 * on its way back, so also test image->verdict. */
SIGM4_IMAGE_RESULT sigm4_image_check(struct sigm4_image *image, crypto_sign_reader *reader,
                                     void *context, size_t slot_bytes,
                                     const struct sigm4_image_key *keys, size_t key_count);

/* One run, which takes half the time and leaves the verdict at 0. It is for a bootloader that does
 * all of its own work twice, or that need not withstand glitches. */
SIGM4_IMAGE_RESULT sigm4_image_check_once(struct sigm4_image *image, crypto_sign_reader *reader,
                                          void *context, size_t slot_bytes,
                                          const struct sigm4_image_key *keys, size_t key_count);

#ifdef __cplusplus
}
#endif
#endif
