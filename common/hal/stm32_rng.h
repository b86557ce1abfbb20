/* The RNG's registers, which are the same in the STM32F4 and the STM32L4. */
#ifndef STM32_RNG_H
#define STM32_RNG_H

#include "cortex-m4/cortex_m4.h"
#include "rng_words.h"

#define RNG_CR REGISTER(0x50060800)
#define RNG_SR REGISTER(0x50060804)
#define RNG_DR REGISTER(0x50060808)
#define RNGEN BIT(2)
#define DRDY BIT(0)
#define ERRORS (BIT(1) | BIT(2) | BIT(5) | BIT(6)) /* clock and seed: current, then latched */

static bool is_running(void) {
    return RNG_CR & RNGEN;
}

static void turn_on(void) {
    RNG_CR = RNGEN;
}

static bool wait_for_word(uint32_t *word) {
    for (unsigned poll = 0; poll < POLLS; poll++) {
        uint32_t status = RNG_SR;
        if (status & ERRORS) {
            return false;
        }
        if (status & DRDY) {
            *word = RNG_DR;
            return true;
        }
    }
    return false;
}

static void stop_after_error(void) {
    RNG_SR = 0;
    for (unsigned i = 0; i < WORDS_IN_PIPELINE; i++) {
        (void)RNG_DR;
    }
    RNG_CR = 0;
}

#endif
