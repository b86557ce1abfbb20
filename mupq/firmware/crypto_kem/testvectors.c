/* pqm4's test vectors: keys, ciphertexts and secrets from a fixed generator, as lines of hex. */
#include "firmware.h"

#include "../shared/surf.h"

#define MAIN_VECTORS 2

static bool send_vector(void) {
    static struct main_exchange x;
    if (!run_exchange(&x)) {
        return false;
    }
    send_hex_line(x.pk, sizeof x.pk);
    send_hex_line(x.sk, sizeof x.sk);
    send_hex_line(x.ct, sizeof x.ct);
    send_hex_line(x.sent, sizeof x.sent);
    send_hex_line(x.received, sizeof x.received);
    return is_same_secret(x.sent, x.received);
}

int main(void) {
    bool passed = true;
    begin_run(CLOCK_FAST);
    for (int vector = 0; passed && vector < MAIN_VECTORS; vector++) {
        passed = send_vector();
    }
    return end_run(passed);
}
