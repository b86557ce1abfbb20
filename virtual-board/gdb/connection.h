/* The packets of gdb's remote serial protocol, on a socket. */
#ifndef CONNECTION_H
#define CONNECTION_H

#include "machine/machine.h"

#define PACKET_BYTES 0x4000

struct connection {
    struct machine *machine;
    int socket;
    bool is_closed, has_no_acknowledgements;
};

/* Both wait, and return false if the host wants the end first. So does the second if gdb is gone.
 * A packet is unescaped, and has a 0 after it. */
bool connection_accept(struct connection *, int listener);
bool connection_receive(struct connection *, char packet[PACKET_BYTES + 1], size_t *length);

/* The text needs no escapes. */
void connection_send(struct connection *, const char *text);

/* As an observer's `poll`: halts the run if gdb has sent its Ctrl-C, or is gone. */
void connection_poll(void *connection);

void to_hex(char *text, const void *bytes, size_t count); /* with a 0 after it */
bool from_hex(void *bytes, const char *text, size_t count);

#endif
