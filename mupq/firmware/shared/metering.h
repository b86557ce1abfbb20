/* What the mains that measure share. A primitive's round_trip.h defines measure_round_trip(), which
 * runs each operation between a start_meter() and a stop_meter(). The main defines those two. */
#ifndef MAIN_METERING_H
#define MAIN_METERING_H

#include "rounds.h"

static bool measure_round_trip(void);
static void start_meter(void);
static void stop_meter(const char *operation);

static uint64_t sum_of_figures;

/* The sum lets the host notice a digit garbled on the wire. It comes after the closing marker,
 * where pqm4's scripts do not look. */
static inline int end_measurement(bool passed) {
    int status = end_run(passed);
    send_unsignedll("sum:", sum_of_figures);
    return status;
}

/* 0 stands for an operation that was not run. */
static inline void send_figure(const char *operation, const char *what, uint64_t value) {
    value = is_precomputed(operation) ? 0 : value;
    sum_of_figures += value;
    send_text(operation);
    send_unsignedll(what, value);
}

static inline int measure_rounds(void) {
    begin_run(MAIN_TIMED_CLOCK);
    for (int round = 0; round < main_rounds(); round++) {
        if (!measure_round_trip()) {
            return end_measurement(false);
        }
        end_round();
    }
    return end_measurement(true);
}

#endif
