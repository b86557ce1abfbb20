#define _GNU_SOURCE
#include "loopback.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000

void require(bool condition, const char *what) {
    if (!condition) {
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        fprintf(stderr, "error: %s%s%s\n", what, reason ? ": " : "", reason ? reason : "");
        _exit(EXIT_FAILURE);
    }
}

int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

static int without_nagle(int connection) {
    require(connection >= 0 &&
                setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0,
            "no socket can be had");
    return connection;
}

int listen_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    require(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                listen(listener, 64) == 0,
            "nothing can listen on loopback");
    return listener;
}

int accept_from(int listener) {
    return without_nagle(accept(listener, NULL, NULL));
}

int connect_to(int listener) {
    struct sockaddr_in address;
    int connection = without_nagle(socket(AF_INET, SOCK_STREAM, 0));
    require(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0 &&
                connect(connection, (struct sockaddr *)&address, sizeof address) == 0,
            "the connection failed");
    return connection;
}

static struct {
    int from, to;
    int64_t delay;
} relay;

/* One that is empty closes its direction. */
struct parcel {
    struct parcel *next;
    int64_t due;
    int destination;
    ssize_t length;
    char bytes[1 << 16];
};

static void deliver(struct parcel *parcel) {
    if (parcel->length > 0) {
        (void)send(parcel->destination, parcel->bytes, (size_t)parcel->length, MSG_NOSIGNAL);
    } else {
        shutdown(parcel->destination, SHUT_WR);
    }
    free(parcel);
}

/* All parcels wait equally long, so one queue serves both directions. */
static void *carry(void *client) {
    const int ends[2] = {(int)(intptr_t)client, connect_to(relay.to)};
    struct pollfd open[2] = {{ends[0], POLLIN, 0}, {ends[1], POLLIN, 0}};
    struct parcel *first = NULL, **last = &first;
    usleep((useconds_t)(2 * relay.delay / 1000)); /* the round trip that opens a TCP connection */
    while (open[0].fd >= 0 || open[1].fd >= 0 || first != NULL) {
        const int64_t wait = first != NULL ? first->due - nanoseconds() : SECOND;
        if (wait <= 0) {
            struct parcel *due = first;
            first = due->next;
            last = first == NULL ? &first : last;
            deliver(due);
            continue;
        }
        const int ready = ppoll(open, 2, &(struct timespec){wait / SECOND, wait % SECOND}, NULL);
        for (int side = 0; side < 2 && ready > 0; side++) {
            if (open[side].revents != 0) {
                struct parcel *parcel = *last = malloc(sizeof *parcel);
                require(parcel != NULL, "the relay is out of memory");
                parcel->length = read(ends[side], parcel->bytes, sizeof parcel->bytes);
                parcel->due = nanoseconds() + relay.delay;
                parcel->destination = ends[!side];
                parcel->next = NULL;
                last = &parcel->next;
                open[side].fd = parcel->length > 0 ? ends[side] : -1;
            }
        }
    }
    close(ends[0]);
    close(ends[1]);
    return NULL;
}

void start_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, work, argument) == 0 && pthread_detach(thread) == 0,
            "no thread can be started");
}

static void *accept_all(void *unused) {
    while (true) {
        start_thread(carry, (void *)(intptr_t)accept_from(relay.from));
    }
    return unused;
}

int start_relay(int listener, int64_t delay_nanoseconds) {
    relay.from = listen_on_loopback();
    relay.to = listener;
    relay.delay = delay_nanoseconds;
    start_thread(accept_all, NULL);
    return relay.from;
}
