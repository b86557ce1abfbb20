#include "stm32_rng.h"
#include "stm32f407.h"

#define RNG_CLOCK 6

int randombytes(uint8_t *output, size_t length) {
    enable_clock(&RCC_AHB2ENR, RNG_CLOCK);
    return fill_from_rng(output, length);
}
