/* NIST's known answers. The host holds the requests and runs the DRBG, and speaks only when asked,
 * so the USART's one byte of buffer is enough. docs/protocol.md shows the exchange. */
#define MAIN_NO_MORE_RECORDS 0xFFFF

/* It is to receive a line with that many bytes, and to send the record's fields. */
static bool answer(size_t length);

static bool receive_hex(uint8_t *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < 2 * length; i++) {
        const char *digit = memchr(digits, hal_receive_byte(), 16);
        if (digit == NULL) {
            return expect(false, "the host sent something other than lower-case hex");
        }
        bytes[i / 2] = (uint8_t)((i % 2 ? bytes[i / 2] << 4 : 0) | (digit - digits));
    }
    return true;
}

static bool receive_hex_line(uint8_t *bytes, size_t length) {
    return receive_hex(bytes, length) &&
           expect(hal_receive_byte() == '\n', "the host sent too long a line");
}

int randombytes(uint8_t *output, size_t length) {
    send_unsigned("randombytes?", (unsigned)length);
    return receive_hex_line(output, length) ? 0 : -1;
}

static void send_field(const char *label, const uint8_t *bytes, size_t length) {
    hal_send_str(label);
    send_hex_line(bytes, length);
}

int main(void) {
    begin_run(CLOCK_FAST);
#ifdef CRYPTO_ALGNAME
    hal_send_str("algorithm:");
    hal_send_str(CRYPTO_ALGNAME);
#endif
    for (;;) {
        uint8_t header[2];
        hal_send_str("message?");
        if (!receive_hex(header, sizeof header)) {
            return end_run(false);
        }
        size_t length = (size_t)header[0] << 8 | header[1];
        if (length == MAIN_NO_MORE_RECORDS) {
            return end_run(true);
        }
        if (!answer(length)) {
            return end_run(false);
        }
        end_round();
    }
}
