/* The stack of each operation. Its arguments and static data are not counted. */
/* Inlined at any optimisation level, so that the meter starts from the scheme's caller. */
static inline __attribute__((always_inline)) void start_meter(void) {
    hal_spraystack();
}

static inline __attribute__((always_inline)) void stop_meter(const char *operation) {
    send_figure(operation, " stack usage:", hal_checkstack());
}

int main(void) {
    begin_run(CLOCK_FAST);
    bool passed = measure_round_trip();
    if (passed) {
        hal_send_str(MAIN_SUCCESS);
    }
    return end_measurement(passed);
}
