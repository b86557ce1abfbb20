/* PERK's assembly against its twins. Prints the cycles of adding. */
#include "hal.h"
#include "perk_field.h"
#include "randombytes.h"
#include "sendfn.h"

#undef perk_add
#define perk_add twin_add
#undef perk_accept
#define perk_accept twin_accept
#include "ref/perk_kernels_portable.c"

static union perk_vector a, b, tuned[2], twin[2];

int main(void) {
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    for (size_t trial = 0; trial < 2 * PERK_LENGTH; trial++) {
        randombytes((uint8_t *)&a, sizeof a);
        randombytes((uint8_t *)&b, sizeof b);
        a.entries[trial / 2] |= (uint16_t)(1020 + trial % 2);
        tuned[0] = twin[0] = a;
        bool agree =
            PERK_NAME(accept)(tuned) == twin_accept(twin) && !memcmp(tuned, twin, sizeof twin);
        for (size_t k = 0; k < PERK_LENGTH; k++) {
            a.entries[k] = trial < 3 ? 1020 : a.entries[k] % PERK_Q;
            b.entries[k] = (uint16_t)(trial < 2    ? trial
                                      : trial == 2 ? 1020
                                                   : b.entries[k] % PERK_Q);
        }
        uint64_t started = hal_get_time();
        PERK_NAME(add)(tuned, &a, &b);
        send_unsignedll("add", hal_get_time() - started);
        twin_add(twin, &a, &b);
        if (!agree || memcmp(tuned, twin, sizeof twin) != 0) {
            hal_send_str("ERROR");
        }
    }
    hal_send_str("#");
}
