/* Prints what SHA-2, AES, cSHAKE and the seed expander make of a pattern, as lines of hex. Inputs
 * and outputs lie at odd addresses. */
#include "aes-publicinputs.h"
#include "crypto_hashblocks_sha512.h"
#include "hal.h"
#include "nistseedexpander.h"
#include "sendfn.h"
#include "sha2.h"
#include "sp800-185.h"

static uint8_t pattern[301], room[4200], *const input = pattern + 1, *const output = room + 1;

static void send(size_t length) {
    send_hex(output, length);
    hal_send_str("");
}

#define SEND_DIGESTS(X, bytes, block)                                                              \
    do {                                                                                           \
        static const uint16_t lengths[] = {0, 55, 56, 64, 111, 112, 128, 300};                     \
        X##ctx state, copy;                                                                        \
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {                            \
            X(output, input, lengths[i]);                                                          \
            send(bytes);                                                                           \
        }                                                                                          \
        X##_inc_init(&state);                                                                      \
        X##_inc_blocks(&state, input, 0);                                                          \
        X##_inc_blocks(&state, input, 2);                                                          \
        X##_inc_ctx_clone(&copy, &state);                                                          \
        X##_inc_ctx_release(&state);                                                               \
        X##_inc_finalize(output, &copy, input + 2 * (block), 9);                                   \
        send(bytes);                                                                               \
    } while (0)

#define SEND_CIPHERTEXTS(X, kind, blocks)                                                          \
    do {                                                                                           \
        X##ctx##kind context;                                                                      \
        X##_ecb_keyexp##kind(&context, input);                                                     \
        X##_ecb##kind(output, input, blocks, &context);                                            \
        send(16 * (blocks));                                                                       \
        X##_ctr_keyexp##kind(&context, input);                                                     \
        X##_ctr##kind(output, 4133, input + 40, &context);                                         \
        X##_ctx_release##kind(&context);                                                           \
        send(4133);                                                                                \
    } while (0)

int main(void) {
    static const uint8_t custom[] = "Email Signature";
    AES_XOF_struct expander;
    sha512ctx start;
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    for (size_t i = 0; i < 300; i++) {
        input[i] = (uint8_t)i;
    }
    SEND_DIGESTS(sha224, 28, 64);
    SEND_DIGESTS(sha256, 32, 64);
    SEND_DIGESTS(sha384, 48, 128);
    SEND_DIGESTS(sha512, 64, 128);
    SEND_CIPHERTEXTS(aes128, _publicinputs, 16);
    SEND_CIPHERTEXTS(aes192, _publicinputs, 16);
    SEND_CIPHERTEXTS(aes256, _publicinputs, 16);
    SEND_CIPHERTEXTS(aes128, , 17);
    SEND_CIPHERTEXTS(aes256, , 17);

    cshake128(output, 32, NULL, 0, custom, sizeof custom - 1, input, 4);
    send(32);
    cshake256(output, 32, NULL, 0, custom, sizeof custom - 1, input, 4);
    send(32);
    cshake128(output, 32, NULL, 0, NULL, 0, input, 4);
    send(32);

    seedexpander_init(&expander, input, input + 40, 100);
    seedexpander(&expander, output, 21);
    seedexpander(&expander, output + 21, 30);
    output[51] = (uint8_t)-seedexpander(&expander, output + 52, 49);
    send(52);

    sha512_inc_init(&start);
    for (size_t i = 0; i < 64; i++) {
        output[i] = (uint8_t)(start.so_far.words[i / 8] >> (56 - 8 * (i % 8)));
    }
    output[100] = 0x80; /* the padding of no input */
    for (size_t i = 101; i < 230; i++) {
        output[i] = 0;
    }
    output[64] = (uint8_t)crypto_hashblocks_sha512(output, output + 100, 130);
    send(65);
    hal_send_str("#");
    return 0;
}
