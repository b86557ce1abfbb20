/* Runs mains as host programs. The serial port is stdin and stdout. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "hal.h"

void hal_setup(enum clock_mode mode) {
    (void)mode;
    setvbuf(stdout, NULL, _IOLBF, 1 << 16);
}

/* Nanoseconds. */
uint64_t hal_get_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void hal_send_byte(uint8_t byte) {
    putchar(byte);
}

uint8_t hal_receive_byte(void) {
    int byte = getchar();
    if (byte == EOF) {
        hal_send_str("ERROR the input has ended");
        exit(EXIT_FAILURE);
    }
    return (uint8_t)byte;
}
