#include "terminal.h"

#include <asm/termbits.h> /* since <termios.h> has no rate as a number */
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clock.h"

#define BITS_A_FRAME 10
#define ROOM 4096

struct terminal {
    int master;
    bool is_open;
    unsigned baud;
    uint8_t output[ROOM], input[ROOM];
    size_t output_bytes, input_bytes, taken;
    double arrival; /* of input[taken], in seconds */
};

static double seconds_a_frame(const struct terminal *terminal) {
    return (double)BITS_A_FRAME / terminal->baud;
}

static void look_at_the_port(struct terminal *terminal) {
    struct pollfd port = {.fd = terminal->master};
    struct termios2 modes;
    if (poll(&port, 1, 0) >= 0 && ioctl(terminal->master, TCGETS2, &modes) == 0) {
        terminal->is_open = !(port.revents & POLLHUP);
        terminal->baud = modes.c_ospeed ? modes.c_ospeed : 1;
    }
}

struct terminal *terminal_new(int master) {
    struct terminal *terminal = allocate(sizeof *terminal);
    terminal->master = master;
    fcntl(master, F_SETFL, O_NONBLOCK);
    look_at_the_port(terminal);
    return terminal;
}

static void take_in(struct terminal *terminal, double now) {
    while (terminal->taken < terminal->input_bytes && terminal->arrival < now) { /* unheard */
        terminal_take(terminal);
    }
    terminal->input_bytes -= terminal->taken;
    memmove(terminal->input, terminal->input + terminal->taken, terminal->input_bytes);
    terminal->taken = 0;
    if (terminal->input_bytes == 0 && terminal->arrival < now + seconds_a_frame(terminal)) {
        terminal->arrival = now + seconds_a_frame(terminal);
    }
    const ssize_t count = read(terminal->master, terminal->input + terminal->input_bytes,
                               ROOM - terminal->input_bytes);
    terminal->input_bytes += count > 0 ? (size_t)count : 0;
}

void terminal_exchange(struct machine *machine) {
    struct terminal *terminal = machine->terminal;
    take_in(terminal, clock_seconds_at(machine, machine->meter.cycles));
    look_at_the_port(terminal); /* only now, or those bytes could be newer than the rate */
    if (terminal->is_open && terminal->output_bytes > 0 &&
        write(terminal->master, terminal->output, terminal->output_bytes) !=
            (ssize_t)terminal->output_bytes) {
        machine_tell(machine, "output is lost, since the serial port is open but is not read");
    }
    terminal->output_bytes = 0;
}

bool terminal_agrees(struct device *device, double baud) {
    const struct terminal *terminal = device->machine->terminal;
    const bool agrees = baud >= 0.98 * terminal->baud && baud <= 1.02 * terminal->baud;
    if (!agrees && (terminal->is_open || terminal->input_bytes > 0)) {
        machine_tell(device->machine, "bytes are lost: %s runs at %.0f baud, and the port at %u",
                     device->placement->name, baud, terminal->baud);
    }
    return agrees;
}

void terminal_send(struct terminal *terminal, uint8_t byte) {
    if (terminal->output_bytes < ROOM) {
        terminal->output[terminal->output_bytes++] = byte;
    }
}

uint64_t terminal_due(const struct machine *machine) {
    const struct terminal *terminal = machine->terminal;
    const double after = terminal->arrival - machine->seconds_before;
    return terminal->taken == terminal->input_bytes
               ? NEVER
               : machine->hertz_since + (uint64_t)(after > 0 ? after * machine->hertz : 0);
}

uint8_t terminal_take(struct terminal *terminal) {
    terminal->arrival += seconds_a_frame(terminal);
    return terminal->input[terminal->taken++];
}
