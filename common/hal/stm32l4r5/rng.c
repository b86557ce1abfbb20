#include "stm32_rng.h"
#include "stm32l4r5.h"

#define RNG_CLOCK 18

int randombytes(uint8_t *output, size_t length) {
    enable_clock(&RCC_AHB2ENR, RNG_CLOCK);
    return fill_from_rng(output, length);
}
