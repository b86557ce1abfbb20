/* What the mains of every primitive share: the frame of the serial protocol. Their macros start
 * with MAIN_, because an api.h may define any likely name. */
#ifndef MAIN_FRAME_H
#define MAIN_FRAME_H

#include <stdbool.h>

#include "hal.h"
#include "sendfn.h"

/* PQClean's folders put MUPQ_NAMESPACE before every name. For others it is empty. */
#define MAIN_PASTE(prefix, name) prefix##name
#define MAIN_EXPAND_AND_PASTE(prefix, name) MAIN_PASTE(prefix, name)
#define MAIN_SCHEME(name) MAIN_EXPAND_AND_PASTE(MUPQ_NAMESPACE, name)

/* Of the mains that count cycles. make's CLOCK_MHZ chooses the other. */
#ifndef MAIN_TIMED_CLOCK
#define MAIN_TIMED_CLOCK CLOCK_BENCHMARK
#endif

static inline void begin_run(enum clock_mode mode) {
    hal_setup(mode);
    hal_send_str("==========================");
}

static inline void end_round(void) {
    hal_send_str("+");
}

/* Returns what main is to return. */
static inline int end_run(bool passed) {
    hal_send_str("#");
    return passed ? 0 : 1;
}

/* Sends an ERROR line unless the condition holds, and returns the condition. */
static inline bool expect(bool condition, const char *failure) {
    if (!condition) {
        send_text("ERROR ");
        hal_send_str(failure);
    }
    return condition;
}

static inline bool succeeded(int status, const char *call) {
    if (status != 0) {
        send_text("ERROR ");
        send_text(call);
        hal_send_str(" failed");
    }
    return status == 0;
}

static inline void send_hex_line(const uint8_t *bytes, size_t length) {
    send_hex(bytes, length);
    hal_send_str("");
}

#endif
