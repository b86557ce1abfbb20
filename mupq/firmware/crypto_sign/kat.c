#include "firmware.h"

#include "../shared/kat.h"

#define MAIN_LONGEST_MESSAGE 3300 /* that of record 99 */

static bool answer(size_t length) {
    static uint8_t pk[MAIN_PUBLIC_KEY_ROOM] MAIN_PUBLIC_KEY_PLACE;
    static uint8_t sk[MAIN_SECRET_KEY_BYTES], sm[MAIN_SIGNATURE_BYTES + MAIN_LONGEST_MESSAGE];
#ifdef MAIN_SIGN_APART
    static uint8_t apart[MAIN_LONGEST_MESSAGE];
#endif
    uint8_t *message = MAIN_TO_SIGN(sm, apart);
    size_t signed_length, opened_length;
    if (!expect(length <= MAIN_LONGEST_MESSAGE, "the message is too long") ||
        !receive_hex_line(message, length) ||
        !succeeded(main_keypair(pk, sk), "crypto_sign_keypair")) {
        return false;
    }
    send_field("pk:", MAIN_PUBLIC_KEY_IN(pk), MAIN_PUBLIC_KEY_BYTES);
    send_field("sk:", sk, sizeof sk);
    if (!succeeded(main_sign(sm, &signed_length, message, length, sk), "crypto_sign") ||
        !expect(signed_length <= MAIN_SIGNATURE_BYTES + length, "the signed message is too long")) {
        return false;
    }
    send_field("sm:", sm, signed_length);
    if (!succeeded(main_open(sm, &opened_length, sm, signed_length, MAIN_PUBLIC_KEY_IN(pk)),
                   "crypto_sign_open") ||
        !expect(opened_length == length, "the opened message has the wrong length")) {
        return false;
    }
    send_field("opened:", sm, opened_length);
    return true;
}
