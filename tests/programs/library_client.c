/* A user of libsigm4. For each set, round trips in several threads at once. Prints the processor's
 * level, the promise about the caller's stack, and each set with the most of it that it took. */
#include <pthread.h>
#include <sigm4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 3
#define STACK_BYTES (128 * 1024)
#define PAINT 0xA5

_Static_assert(SIGM4_NO_RANDOMNESS == 3, "a status keeps its number");

static void *round_trip(void *argument) {
    const struct sigm4_scheme *scheme = argument;
    uint8_t *pk = malloc(scheme->public_key_bytes), *again = malloc(scheme->public_key_bytes),
            *sk = malloc(scheme->secret_key_bytes), *signature = malloc(scheme->signature_bytes);
    const size_t length = scheme->signature_bytes;
    int works = sigm4_keypair(scheme, pk, sk) == SIGM4_OK &&
                sigm4_public_key(scheme, again, sk) == SIGM4_OK &&
                memcmp(pk, again, scheme->public_key_bytes) == 0 &&
                sigm4_sign(scheme, signature, pk, 9, sk) == SIGM4_OK &&
                sigm4_verify(scheme, signature, length, pk, 9, pk) == SIGM4_OK &&
                sigm4_verify(scheme, signature, length, pk, 8, pk) == SIGM4_REJECTED &&
                sigm4_verify(scheme, signature, length - 1, pk, 9, pk) == SIGM4_REJECTED;
    free(pk), free(again), free(sk), free(signature);
    return works ? argument : NULL;
}

static size_t most_stack_of(const struct sigm4_scheme *scheme) {
    static _Alignas(4096) uint8_t stacks[THREADS][STACK_BYTES];
    pthread_t threads[THREADS];
    size_t most = 0;
    memset(stacks, PAINT, sizeof stacks);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, stacks[i], STACK_BYTES);
        pthread_create(&threads[i], &attributes, round_trip, (void *)scheme);
    }
    for (size_t i = 0; i < THREADS; i++) {
        void *result;
        size_t unused = 0;
        if (pthread_join(threads[i], &result) != 0 || result == NULL) {
            exit(1);
        }
        while (stacks[i][unused] == PAINT) {
            unused++;
        }
        most = STACK_BYTES - unused > most ? STACK_BYTES - unused : most;
    }
    return most;
}

int main(void) {
    printf("%s %d\n", sigm4_cpu(), SIGM4_CALLER_STACK_BYTES);
    for (size_t i = 0; sigm4_scheme_at(i) != NULL; i++) {
        const struct sigm4_scheme *scheme = sigm4_find(sigm4_scheme_at(i)->name);
        printf("%s %zu\n", scheme->name, most_stack_of(scheme));
    }
    return sigm4_find("none") != NULL;
}
