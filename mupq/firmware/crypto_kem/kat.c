#include "firmware.h"

#include "../shared/kat.h"

static bool answer(size_t length) {
    static struct main_exchange x;
    if (!expect(length == 0, "a KEM takes no message") || !receive_hex_line(NULL, 0) ||
        !run_exchange(&x)) {
        return false;
    }
    send_field("pk:", x.pk, sizeof x.pk);
    send_field("sk:", x.sk, sizeof x.sk);
    send_field("ct:", x.ct, sizeof x.ct);
    send_field("ss:", x.sent, sizeof x.sent);
    send_field("opened:", x.received, sizeof x.received);
    return true;
}
