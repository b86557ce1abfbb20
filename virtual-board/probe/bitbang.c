#define _GNU_SOURCE
#include "bitbang.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cortex_m4/core_debug.h"

#define PIECE_BYTES 16384
#define SECONDS_FOR_A_DEAF_PROBE 1

static void unplug(struct bitbang *adapter) {
    close(adapter->socket);
    adapter->socket = -1;
    core_debug_drive_reset(adapter->machine, false);
}

/* The chip has one port, so a second probe is turned away. */
static void plug_in(struct bitbang *adapter) {
    const int socket = accept(adapter->listener, NULL, NULL);
    if (socket >= 0 && adapter->socket >= 0) {
        machine_tell(adapter->machine, "a second probe is turned away, while one is connected");
        close(socket);
    } else if (socket >= 0) {
        const struct timeval patience = {.tv_sec = SECONDS_FOR_A_DEAF_PROBE};
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
        adapter->socket = socket;
        adapter->machine->told[0] = 0; /* since the same trouble is news after this */
    }
}

/* False if the probe is done. `answer` is moved on by the letters that it gets. */
static bool obey(struct bitbang *adapter, char letter, char **answer) {
    if (letter >= '0' && letter <= '7') { /* TCK, TMS and TDI, from the highest bit down */
        if (letter & 4 && !adapter->tck) {
            jtag_clock(&adapter->jtag, letter & 2, letter & 1);
        }
        adapter->tck = letter & 4;
    } else if (letter == 'R') {
        *(*answer)++ = jtag_tdo(&adapter->jtag) ? '1' : '0';
    } else if (letter >= 'r' && letter <= 'u') { /* TRST and SRST, likewise */
        if ((letter - 'r') & 2) {
            jtag_reset(&adapter->jtag);
        }
        core_debug_drive_reset(adapter->machine, (letter - 'r') & 1);
    } else if (letter != 'B' && letter != 'b') { /* which light a lamp */
        if (letter != 'Q') {
            machine_tell(adapter->machine,
                         "what has connected sends 0x%02X, which is not remote_bitbang's JTAG",
                         (uint8_t)letter);
        }
        return false;
    }
    return true;
}

static void take_a_piece(struct bitbang *adapter) {
    char letters[PIECE_BYTES], answers[PIECE_BYTES], *answer = answers;
    const ssize_t count = recv(adapter->socket, letters, sizeof letters, 0);
    ssize_t done = 0;
    /* Or OpenOCD's next piece would wait for the acknowledgement of one that needs no answer. */
    setsockopt(adapter->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    while (done < count && obey(adapter, letters[done], &answer)) {
        done++;
    }
    if (count <= 0 || done < count ||
        send(adapter->socket, answers, (size_t)(answer - answers), MSG_NOSIGNAL) !=
            answer - answers) {
        unplug(adapter);
    }
}

void bitbang_serve(struct bitbang *adapter, double seconds) {
    struct pollfd sockets[] = {{.fd = adapter->socket, .events = POLLIN},
                               {.fd = adapter->listener, .events = POLLIN}};
    const struct timespec wait = {.tv_nsec = (long)(1e9 * (seconds < 0.1 ? seconds : 0.1))};
    if (ppoll(sockets, COUNT(sockets), &wait, NULL) <= 0) {
        return;
    }
    if (sockets[0].revents != 0) { /* first, since it may be leaving */
        take_a_piece(adapter);
    } else {
        plug_in(adapter);
    }
}
