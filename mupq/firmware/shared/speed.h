/* The cycles of each operation. */
static uint64_t started;

static void start_meter(void) {
    started = hal_get_time();
}

static void stop_meter(const char *operation) {
    send_figure(operation, " cycles:", hal_get_time() - started);
}

int main(void) {
    return measure_rounds();
}
