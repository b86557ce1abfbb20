/* The cycles of each operation, and how many of them the sponge took. */
unsigned long long hash_cycles;
static uint64_t started;

static void start_meter(void) {
    hash_cycles = 0;
    started = hal_get_time();
}

static void stop_meter(const char *operation) {
    send_figure(operation, " cycles:", hal_get_time() - started);
    send_figure(operation, " hash cycles:", hash_cycles);
}

int main(void) {
    return measure_rounds();
}
