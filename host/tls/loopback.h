/* Sockets on 127.0.0.1, and a relay between two of them that holds everything back for a while. */
#ifndef SIGM4_LOOPBACK_H
#define SIGM4_LOOPBACK_H

#include <stdbool.h>
#include <stdint.h>

/* Ends the program with a line about `what`, unless the condition holds. */
void require(bool condition, const char *what);

int64_t nanoseconds(void);
void start_thread(void *(*work)(void *), void *argument);

/* The port is the system's choice. */
int listen_on_loopback(void);
int accept_from(int listener);
int connect_to(int listener);

/* Returns a listener that leads to the one given, with that delay in each direction. */
int start_relay(int listener, int64_t delay_nanoseconds);

#endif
