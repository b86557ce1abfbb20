/* Buffers between bytes that the scheme must leave alone. */
#include "rounds.h"

#define MAIN_GUARD_BYTES 8

#define MAIN_GUARDED(length)                                                                       \
    struct {                                                                                       \
        uint8_t before[MAIN_GUARD_BYTES], bytes[length], after[MAIN_GUARD_BYTES];                  \
    }

static const uint8_t guard[MAIN_GUARD_BYTES] = {0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF};

/* Runs the rounds of each check, and after each looks at the guards, which NULL ends. */
static int run_checks(uint8_t *const *guards, bool (*round_trip)(void), const char *accepted,
                      bool (*refusal)(void), const char *refused) {
    begin_run(CLOCK_FAST);
    for (size_t i = 0; guards[i] != NULL; i++) {
        memcpy(guards[i], guard, MAIN_GUARD_BYTES);
    }
    for (int round = 0; round < 2 * main_rounds(); round++) {
        bool passed = round < main_rounds() ? round_trip() : refusal();
        for (size_t i = 0; passed && guards[i] != NULL; i++) {
            passed = expect(memcmp(guards[i], guard, MAIN_GUARD_BYTES) == 0,
                            "the bytes around a buffer were overwritten");
        }
        if (!passed) {
            return end_run(false);
        }
        hal_send_str(round < main_rounds() ? accepted : refused);
        end_round();
    }
    return end_run(true);
}
