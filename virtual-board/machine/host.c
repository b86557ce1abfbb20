#include "host.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MILLISECONDS_BETWEEN_CHECKS 100

static volatile sig_atomic_t asked_to_stop;

static void on_signal(int number) {
    (void)number;
    asked_to_stop = 1;
}

struct host *host_new(void) {
    struct host *host = allocate(sizeof *host);
    /* No SA_RESTART: the signal must end a wait for input. */
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    setvbuf(stdout, NULL, _IOLBF, 1 << 16);
    return host;
}

static bool has_just_got(const struct host *host, const char *mark) {
    const size_t length = mark ? strnlen(mark, LONGEST_MARK) : 0;
    return length > 0 && memcmp(host->latest + LONGEST_MARK - length, mark, length) == 0;
}

void host_send(struct machine *machine, uint8_t byte) {
    struct host *host = machine->host;
    if (machine->settings.output != NULL) {
        putc(byte, machine->settings.output);
    }
    memmove(host->latest, host->latest + 1, LONGEST_MARK - 1);
    host->latest[LONGEST_MARK - 1] = (char)byte;
    if (has_just_got(host, machine->settings.never)) {
        machine_halt(machine, HALT_FORBIDDEN, "it printed the text of --never-print");
    }
    if (has_just_got(host, machine->settings.until)) {
        machine_halt(machine, HALT_PASSED, "it printed the text of --until");
    }
    host->has_seen_hash |= byte == '\n' && host->line == LINE_IS_HASH;
    if (host->has_seen_hash && machine->settings.ends_at_hash) {
        machine_halt(machine, HALT_EXIT, "it closed its output");
    }
    if (byte == '\n') {
        host->line = LINE_IS_BLANK;
    } else if (!isspace(byte)) {
        host->line = host->line == LINE_IS_BLANK && byte == '#' ? LINE_IS_HASH : LINE_IS_OTHER;
    }
}

bool host_has_seen_hash(const struct machine *machine) {
    return machine->host->has_seen_hash;
}

bool host_wants_the_end(const struct machine *machine) {
    FILE *output = machine->settings.output;
    return (output && fflush(output) != 0) || asked_to_stop || getppid() != machine->host->parent;
}

void host_check(struct machine *machine) {
    if (host_wants_the_end(machine)) {
        machine_halt(machine, HALT_BY_THE_HOST, "stopped");
    }
    TELL_OBSERVERS(machine, poll);
}

static void read_input(struct host *host, int milliseconds) {
    fflush(stdout);
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0) {
        const ssize_t count = read(STDIN_FILENO, host->input, sizeof host->input);
        host->has_closed = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
        host->length = count > 0 ? (size_t)count : 0;
        host->position = 0;
    }
}

int host_receive(struct machine *machine, int milliseconds) {
    struct host *host = machine->host;
    const struct settings *settings = &machine->settings;
    if (settings->input != NULL) {
        return host->position < settings->input_bytes ? settings->input[host->position++]
                                                      : HOST_CLOSED;
    }
    while (host->position == host->length && !host->has_closed) {
        if (milliseconds != HOST_FOR_EVER) {
            read_input(host, milliseconds);
            break;
        }
        host_check(machine);
        read_input(host, MILLISECONDS_BETWEEN_CHECKS);
    }
    return host->position < host->length ? host->input[host->position++]
           : host->has_closed            ? HOST_CLOSED
                                         : HOST_SILENT;
}
