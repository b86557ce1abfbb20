/* The PC at the other end of the serial line, which is stdin and stdout. On a desk the line is
 * terminal.h's, and stdout has only what the ITM sends. */
#ifndef HOST_H
#define HOST_H

#include <sys/types.h>

#include "machine.h"

enum {
    HOST_SILENT = -1, /* no byte has come yet */
    HOST_CLOSED = -2
};
#define HOST_FOR_EVER (-1)
#define LONGEST_MARK 256

struct host {
    pid_t parent; /* is told, since it may be gone before we can ask */
    uint8_t input[4096];
    size_t length, position;
    bool has_closed, has_seen_hash;
    char latest[LONGEST_MARK]; /* bytes of the output */
    enum {
        LINE_IS_BLANK,
        LINE_IS_HASH,
        LINE_IS_OTHER
    } line; /* that is being sent */
};

struct host *host_new(void);
void host_send(struct machine *, uint8_t byte);
bool host_has_seen_hash(const struct machine *); /* as a line of its own */

/* Waits that many real milliseconds for a byte. It may halt, but only if it is to wait for ever. */
int host_receive(struct machine *, int milliseconds);

/* Halts if the host asks for that or is gone, and lets the observers do likewise. */
void host_check(struct machine *);
bool host_wants_the_end(const struct machine *);

#endif
