#include "connection.h"

#include <ctype.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "machine/host.h"

#define MILLISECONDS_BETWEEN_CHECKS 100
#define CONTROL_C 3
#define ESCAPE '}'

static bool is_readable(int socket, int milliseconds) {
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, milliseconds) > 0;
}

static bool wait_for(struct connection *connection, int socket) {
    while (!is_readable(socket, MILLISECONDS_BETWEEN_CHECKS)) {
        if (host_wants_the_end(connection->machine)) {
            return false;
        }
    }
    return true;
}

bool connection_accept(struct connection *connection, int listener) {
    connection->socket = wait_for(connection, listener) ? accept(listener, NULL, NULL) : -1;
    connection->is_closed = connection->socket < 0;
    connection->has_no_acknowledgements = false;
    setsockopt(connection->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return !connection->is_closed;
}

static int next_byte(struct connection *connection) {
    uint8_t byte = 0;
    connection->is_closed = connection->is_closed || !wait_for(connection, connection->socket) ||
                            recv(connection->socket, &byte, 1, 0) != 1;
    return connection->is_closed ? EOF : byte;
}

static void send_all(struct connection *connection, const char *text) {
    const size_t length = strlen(text);
    connection->is_closed |=
        send(connection->socket, text, length, MSG_NOSIGNAL) != (ssize_t)length;
}

bool connection_receive(struct connection *connection, char packet[PACKET_BYTES + 1],
                        size_t *length) {
    while (!connection->is_closed) {
        if (next_byte(connection) != '$') {
            continue;
        }
        uint8_t sum = 0, claimed;
        bool is_escaped = false, fits = true;
        *length = 0;
        for (int byte; (byte = next_byte(connection)) != '#' && byte != EOF;
             is_escaped = !is_escaped && byte == ESCAPE) {
            sum = (uint8_t)(sum + byte);
            fits &= *length < PACKET_BYTES;
            if (fits && (is_escaped || byte != ESCAPE)) {
                packet[(*length)++] = (char)(is_escaped ? byte ^ 0x20 : byte);
            }
        }
        packet[*length] = 0;
        char digits[2];
        digits[0] = (char)next_byte(connection);
        digits[1] = (char)next_byte(connection);
        const bool is_whole = fits && from_hex(&claimed, digits, 1) && claimed == sum;
        if (!connection->has_no_acknowledgements) {
            send_all(connection, is_whole ? "+" : "-");
        }
        if (is_whole) {
            return true;
        }
    }
    return false;
}

void connection_send(struct connection *connection, const char *text) {
    char framed[PACKET_BYTES + 8];
    uint8_t sum = 0;
    for (const char *at = text; *at != 0; at++) {
        sum = (uint8_t)(sum + *at);
    }
    snprintf(framed, sizeof framed, "$%s#%02x", text, sum);
    fflush(stdout);
    send_all(connection, framed);
}

void connection_poll(void *self) {
    struct connection *connection = self;
    bool interrupts = false;
    while (!interrupts && !connection->is_closed && is_readable(connection->socket, 0)) {
        interrupts = next_byte(connection) == CONTROL_C;
    }
    if (interrupts || connection->is_closed) {
        machine_halt(connection->machine, HALT_INTERRUPTED, "interrupted");
    }
}

void to_hex(char *text, const void *bytes, size_t count) {
    *text = 0;
    for (size_t i = 0; i < count; i++) {
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

bool from_hex(void *bytes, const char *text, size_t count) {
    for (size_t i = 0; i < count; i++, text += 2) {
        if (!isxdigit((uint8_t)text[0]) || !isxdigit((uint8_t)text[1])) {
            return false;
        }
        const char digits[] = {text[0], text[1], 0};
        ((uint8_t *)bytes)[i] = (uint8_t)strtoul(digits, NULL, 16);
    }
    return true;
}
