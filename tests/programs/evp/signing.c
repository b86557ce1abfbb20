/* Every way to sign and verify, in every situation and with every setting. */
#include <openssl/x509.h>

#include "operations.h"

static const struct way ways[] = {
    {"digest", DIGEST, false},   {"digest in pieces", DIGEST, true},
    {"message", MESSAGE, false}, {"message in pieces", MESSAGE, true},
    {"pkey", PKEY, false},       {"pkey fetched", PKEY_FETCHED, false},
};
static const struct way *way;

static struct bytes signature_from(struct operation signer, struct bytes text) {
    struct bytes signature = room_for((size_t)EVP_PKEY_get_size(pair));
    CALL(finish_signing(&signer, &signature, feed(&signer, text)));
    return signature;
}

static bool accepts(struct operation verifier, struct bytes signature, struct bytes text) {
    return finish_verifying(&verifier, signature, feed(&verifier, text)) == 1;
}

static struct operation new_signer(void) {
    return start(way, true, pair, NULL);
}

static struct operation new_verifier(void) {
    return start(way, false, public_half, NULL);
}

static void both_directions(struct bytes text) {
    const struct bytes signature = signature_from(new_signer(), text);
    EXPECT(verifies(public_half, signature, text, NULL));
    CALL(accepts(new_verifier(), signature, text));
}

CASE(short_message) {
    both_directions(message);
}

CASE(empty_message) {
    both_directions((struct bytes){NULL, 0});
}

CASE(long_message) {
    const struct bytes text = room_for(300000);
    for (size_t i = 0; i < text.length; i++) {
        text.data[i] = (unsigned char)(i % 251);
    }
    both_directions(text);
}

CASE(bad_signatures) {
    struct bytes signature = signed_by(pair, message, NULL);
    EXPECT(!accepts(new_verifier(), signature, (struct bytes){message.data, message.length - 1}));
    EXPECT(!accepts(new_verifier(), (struct bytes){signature.data, signature.length - 1}, message));
    EXPECT(!accepts(new_verifier(), (struct bytes){signature.data, signature.length + 1}, message));
    EXPECT(!accepts(new_verifier(), (struct bytes){signature.data, 0}, message));
    EXPECT(!accepts(start(way, false, other, NULL), signature, message));
    signature.data[0] ^= 1;
    EXPECT(!accepts(new_verifier(), signature, message));
}

CASE(size_query) {
    const struct operation signer = new_signer();
    const struct bytes rest = feed(&signer, message);
    struct bytes signature = {NULL, 0};
    CALL(finish_signing(&signer, &signature, rest));
    EXPECT(signature.length == (size_t)EVP_PKEY_get_size(pair));
    signature = room_for(signature.length + 100);
    CALL(finish_signing(&signer, &signature, rest));
    EXPECT(verifies(public_half, signature, message, NULL));
}

CASE(short_buffer) {
    const struct operation signer = new_signer();
    struct bytes signature = room_for((size_t)EVP_PKEY_get_size(pair) - 1);
    CALL(finish_signing(&signer, &signature, feed(&signer, message)));
    EXPECT(false);
}

CASE(over_the_message) {
    const struct operation signer = new_signer();
    struct bytes signature = room_for((size_t)EVP_PKEY_get_size(pair));
    memcpy(signature.data, message.data, message.length);
    CALL(finish_signing(&signer, &signature,
                        feed(&signer, (struct bytes){signature.data, message.length})));
    EXPECT(verifies(public_half, signature, message, NULL));
}

CASE(without_a_secret) {
    signature_from(start(way, true, public_half, NULL), message);
    EXPECT(false);
}

CASE(key_of_another_set) {
    EVP_PKEY *key = KEEP(EVP_PKEY, new_key(sibling));
    const struct operation signer = start(way, true, key, NULL);
    EXPECT(way->calls == DIGEST || way->calls == PKEY); /* which name no algorithm */
    struct bytes signature = room_for((size_t)EVP_PKEY_get_size(key));
    CALL(finish_signing(&signer, &signature, feed(&signer, message)));
    EXPECT(verifies(key, signature, message, NULL));
}

CASE(started_again) {
    struct operation signer = new_signer(), verifier = new_verifier();
    signature_from(signer, (struct bytes){message.data, 5});
    start_again(&signer);
    const struct bytes signature = signature_from(signer, message);
    EXPECT(verifies(public_half, signature, message, NULL));
    feed(&verifier, message);
    start_again(&verifier);
    CALL(accepts(verifier, signature, message));
}

/* The copies part ways after the first half. */
CASE(copied) {
    const struct bytes half = {message.data, message.length / 2};
    const struct operation signer = new_signer(), verifier = new_verifier();
    const size_t given = half.length - feed(&signer, half).length;
    const struct bytes rest = {message.data + given, message.length - given};
    feed(&verifier, half);
    const struct bytes signature = signature_from(copy_of(&signer), rest);
    EXPECT(verifies(public_half, signature, message, NULL));
    CALL(accepts(copy_of(&verifier), signature, rest));
    const struct bytes rest_of_half = {rest.data, half.length - given};
    CALL(accepts(verifier, signature_from(signer, rest_of_half), rest_of_half));
}

/* Both signatures by one state hold. They are of one message, so hedging lets them be equal. */
CASE(copied_late) {
    const struct bytes text = room_for(200000);
    memset(text.data, 'a', text.length);
    const struct operation signer = new_signer(), verifier = new_verifier();
    const struct bytes rest = feed(&signer, text), first = signature_from(copy_of(&signer), rest);
    EXPECT(verifies(public_half, signature_from(signer, rest), text, NULL));
    EXPECT(verifies(public_half, first, text, NULL));
    feed(&verifier, text);
    CALL(accepts(copy_of(&verifier), first, rest));
    EXPECT(!accepts(verifier, signed_by(pair, message, NULL), rest));
}

CASE(identifier) {
    struct bytes found = room_for(100);
    OSSL_PARAM wanted[] = {OSSL_PARAM_octet_string("algorithm-id", found.data, found.length),
                           OSSL_PARAM_END};
    CALL(EVP_PKEY_CTX_get_params(new_signer().context, wanted));
    found.length = wanted->return_size;
    struct bytes der = room_for((size_t)i2d_PUBKEY(pair, NULL));
    i2d_PUBKEY(pair, &(unsigned char *){der.data});
    EXPECT(found.length > 10 && contains(der, found));
}

CASE(digest_by_control) {
    const struct operation signer = new_signer();
    CALL(EVP_PKEY_CTX_set_signature_md(signer.context, EVP_sha512()));
    EXPECT(false);
}

static const struct plain_case situations[] = {
    {"short message", short_message},
    {"empty message", empty_message},
    {"long message", long_message},
    {"bad signatures", bad_signatures},
    {"size query", size_query},
    {"short buffer", short_buffer},
    {"over the message", over_the_message},
    {"without a secret", without_a_secret},
    {"key of another set", key_of_another_set},
    {"started again", started_again},
    {"copied", copied},
    {"copied late", copied_late},
    {"identifier", identifier},
    {"digest by control", digest_by_control},
};

static int zero = 0, one = 1;
static char entropy[256];

static const struct setting {
    const char *name;
    OSSL_PARAM given[2];
    enum {
        NOTHING,
        SEPARATES, /* the signature holds only with the setting */
        REPEATS,   /* signing twice gives the same bytes */
        IMPOSSIBLE
    } effect;
} settings[] = {
    {"context", {OSSL_PARAM_octet_string("context-string", "firmware", 8)}, SEPARATES},
    {"context of a zero", {OSSL_PARAM_octet_string("context-string", entropy, 1)}, SEPARATES},
    {"empty context", {OSSL_PARAM_octet_string("context-string", "", 0)}, NOTHING},
    {"overlong context", {OSSL_PARAM_octet_string("context-string", entropy, 256)}, IMPOSSIBLE},
    {"context as text", {OSSL_PARAM_utf8_string("context-string", "firmware", 8)}, IMPOSSIBLE},
    {"deterministic 0", {OSSL_PARAM_int("deterministic", &zero)}, NOTHING},
    {"deterministic 1", {OSSL_PARAM_int("deterministic", &one)}, REPEATS},
    {"deterministic as text", {OSSL_PARAM_utf8_string("deterministic", "0", 1)}, IMPOSSIBLE},
    {"test entropy", {OSSL_PARAM_octet_string("test-entropy", entropy, 32)}, REPEATS},
    {"mu 0", {OSSL_PARAM_int("mu", &zero)}, NOTHING},
    {"mu 1", {OSSL_PARAM_int("mu", &one)}, SEPARATES},
    {"encoding 0", {OSSL_PARAM_int("message-encoding", &zero)}, SEPARATES},
    {"encoding 1", {OSSL_PARAM_int("message-encoding", &one)}, NOTHING},
    /* These belong to OpenSSL's other signatures. */
    {"digest", {OSSL_PARAM_utf8_string("digest", "SHA512", 6)}, IMPOSSIBLE},
    {"instance", {OSSL_PARAM_utf8_string("instance", "Ed25519ph", 9)}, IMPOSSIBLE},
    {"nonce type 0", {OSSL_PARAM_int("nonce-type", &zero)}, NOTHING},
    {"nonce type 1", {OSSL_PARAM_int("nonce-type", &one)}, IMPOSSIBLE},
    {"additional random", {OSSL_PARAM_octet_string("additional-random", entropy, 16)}, IMPOSSIBLE},
};
static bool sets_later;

static struct operation start_with(const struct setting *setting, bool signs) {
    const struct operation operation = start(way, signs, pair, sets_later ? NULL : setting->given);
    if (sets_later) {
        CALL(EVP_PKEY_CTX_set_params(operation.context, setting->given));
    }
    return operation;
}

static void sign_with(const void *row) {
    const struct setting *setting = row;
    const struct bytes signature = signature_from(start_with(setting, true), message);
    EXPECT(setting->effect != IMPOSSIBLE);
    EXPECT(verifies(public_half, signature, message, NULL) == (setting->effect != SEPARATES));
    EXPECT(setting->effect != SEPARATES ||
           verifies(public_half, signature, message, setting->given));
    EXPECT(same(signature, signature_from(start_with(setting, true), message)) ==
           (setting->effect == REPEATS));
}

static void verify_with(const void *row) {
    const struct setting *setting = row;
    const struct operation verifier = start_with(setting, false);
    EXPECT(setting->effect != IMPOSSIBLE);
    CALL(accepts(verifier, signed_by(pair, message, setting->given), message));
    EXPECT(setting->effect != SEPARATES ||
           !accepts(start_with(setting, false), signed_by(pair, message, NULL), message));
}

CASE(digest_at_the_start) {
    EVP_MD_CTX *context = KEEP(EVP_MD_CTX, EVP_MD_CTX_new());
    CALL(EVP_DigestSignInit_ex(context, NULL, "SHA512", NULL, NULL, pair, NULL));
    EXPECT(false);
}

CASE(context_as_an_option) {
    const struct operation signer = start(&ways[0], true, pair, NULL);
    CALL(EVP_PKEY_CTX_ctrl_str(signer.context, "context-string", "firmware"));
    EXPECT(!verifies(public_half, signature_from(signer, message), message, NULL));
}

CASE(whole_after_a_piece) {
    const struct operation signer = start(&ways[0], true, pair, NULL);
    CALL(add_piece(&signer, message));
    signature_from(signer, message);
    EXPECT(false);
}

CASE(whole_after_a_piece_to_verify) {
    const struct operation verifier = start(&ways[0], false, pair, NULL);
    CALL(add_piece(&verifier, message));
    CALL(accepts(verifier, signed_by(pair, message, NULL), message));
    EXPECT(false);
}

CASE(piece_after_the_end) {
    const struct operation signer = start(&ways[3], true, pair, NULL);
    signature_from(signer, message);
    CALL(add_piece(&signer, message));
    EXPECT(false);
}

CASE(no_signature_set) {
    const struct operation verifier = start(&ways[3], false, pair, NULL);
    feed(&verifier, message);
    CALL(EVP_PKEY_verify_message_final(verifier.context));
    EXPECT(false);
}

CASE(signature_set_first) {
    const struct bytes text = room_for(200000);
    memset(text.data, 'a', text.length);
    const struct bytes signature = signed_by(pair, text, NULL);
    for (size_t missing = 0; missing < 2; missing++) {
        const struct operation verifier = start(&ways[3], false, pair, NULL);
        CALL(EVP_PKEY_CTX_set_signature(verifier.context, signature.data, signature.length));
        feed(&verifier, (struct bytes){text.data, text.length - missing});
        EXPECT((EVP_PKEY_verify_message_final(verifier.context) == 1) == (missing == 0));
    }
}

static const struct plain_case cases[] = {
    {"signature set first", signature_set_first},
    {"digest at the start", digest_at_the_start},
    {"context as an option", context_as_an_option},
    {"whole after a piece", whole_after_a_piece},
    {"whole after a piece, to verify", whole_after_a_piece_to_verify},
    {"piece after the end", piece_after_the_end},
    {"no signature set", no_signature_set},
};

static void run_settings(const char *when) {
    EACH (row, settings) {
        run(sign_with, row, "sign/%s/%s/%s", way->name, when, row->name);
        run(verify_with, row, "verify/%s/%s/%s", way->name, when, row->name);
    }
}

void run_signing_cases(void) {
    EACH (each, ways) {
        way = each;
        EACH (row, situations) {
            run(row->body, NULL, "sign/%s/%s", way->name, row->name);
        }
        sets_later = false;
        run_settings("at the start");
        sets_later = true;
        run_settings("later");
    }
    EACH (row, cases) {
        run(row->body, NULL, "signing/%s", row->name);
    }
}
