/* A USART. A byte takes its time on the line in both directions. The host sends one only when the
 * firmware listens and has read the one before, so none is ever lost. A terminal does not wait. */
#include "usart.h"

#include <string.h>

#include "dma.h"
#include "machine/host.h"
#include "machine/polling.h"
#include "machine/terminal.h"

/* Firmware that reads the flags this often, with nothing to send, is looking for input. */
#define POLLS_OF_A_WAIT 16
#define MILLISECONDS_TO_RETRY 1

void usart_reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct usart *)device->state =
        (struct usart){.flags = TXE | TC, .empty_at = NEVER, .sent_at = NEVER};
}

static bool is_enabled(const struct usart *usart, uint32_t direction) {
    return usart->setting.control & direction;
}

static bool is_connected(const struct device *device) {
    const char *console = device->machine->settings.console;
    return console == NULL || strcmp(console, device->placement->name) == 0;
}

static double cycles_a_bit(struct device *device) {
    return ((struct usart *)device->state)->setting.periods_a_bit * rcc_serial_divider(device);
}

static uint64_t cycles_a_frame(struct device *device) {
    const struct usart_setting *setting = &((struct usart *)device->state)->setting;
    const int bits = 10 + (setting->control & NINE_BITS ? 1 : 0) + setting->has_two_stop_bits;
    return (uint64_t)(cycles_a_bit(device) * bits);
}

static const struct pin *pins_for(const struct device *device, uint32_t direction) {
    const struct usart_pins *pins = device->placement->parameters;
    return direction == TE ? pins->transmit : pins->receive;
}

static unsigned function_of(const struct device *device) {
    return ((const struct usart_pins *)device->placement->parameters)->function;
}

static bool is_routed(struct device *device, uint32_t direction) {
    return gpio_routed(device->machine, pins_for(device, direction), function_of(device)) != NULL;
}

/* Whether a byte gets through. Most causes for which it would not stop the run. */
static bool check_line(struct device *device, uint32_t direction) {
    struct machine *machine = device->machine;
    const struct usart *usart = device->state;
    const char *name = device->placement->name;
    if (!is_enabled(usart, direction)) {
        machine_stop(machine, "%s's %s is used while it is disabled", name,
                     direction == TE ? "transmitter" : "receiver");
    }
    gpio_require_route(device, pins_for(device, direction), function_of(device));
    if (!is_connected(device)) {
        return false;
    }
    const double baud = cycles_a_bit(device) > 0 ? machine->hertz / cycles_a_bit(device) : 0;
    if (machine->terminal == NULL &&
        (baud < 0.98 * machine->settings.baud || baud > 1.02 * machine->settings.baud)) {
        machine_stop(machine, "wrong baud rate: %s runs at %.0f, the host at %u", name, baud,
                     machine->settings.baud);
    }
    if (usart->setting.control & (PARITY | NINE_BITS)) {
        machine_stop(machine, "wrong frame: the host expects 8 data bits and no parity");
    }
    return machine->terminal == NULL || terminal_agrees(device, baud);
}

static bool has_room(struct device *device) {
    const struct usart *usart = device->state;
    return is_enabled(usart, RE) && device->is_clocked && is_connected(device) &&
           !(usart->flags & RXNE) && !usart->host_has_closed;
}

static unsigned depth(const struct usart *usart) {
    return usart->setting.control & FIFOEN ? FIFO_BYTES : 1;
}

static void transmit(struct device *device, uint8_t byte, uint64_t cycle) {
    struct usart *usart = device->state;
    const bool gets_through = check_line(device, TE);
    if (!(usart->flags & TXE)) {
        machine_stop(device->machine, "%s's DR is written before TXE is set, which loses a byte",
                     device->placement->name);
    }
    if (gets_through && device->machine->terminal != NULL) {
        terminal_send(device->machine->terminal, byte);
    } else if (gets_through) {
        host_send(device->machine, byte);
    }
    usart_clear_flags(device, TXE | TC);
    const uint64_t start = later(cycle, usart->line_free_at), frame = cycles_a_frame(device);
    usart->empty_at = start - sooner(start - cycle, (depth(usart) - 1) * frame);
    usart->sent_at = usart->line_free_at = start + frame;
    usart->polls -= usart->polls > 0; /* that one was for TXE */
}

/* Sets TXE and TC when their time has come, and lets the DMA answer. */
static void follow_the_transmitter(struct device *device) {
    struct usart *usart = device->state;
    const bool asks = usart->setting.third & DMAT && is_enabled(usart, TE) && device->is_clocked;
    for (uint32_t item;;) {
        const uint64_t cycle = sooner(device->now, usart->empty_at);
        if (device->now >= usart->empty_at) {
            usart->flags |= TXE;
            usart->empty_at = NEVER;
        }
        if (!asks || !(usart->flags & TXE) || !dma_fetch(device, &item)) {
            break;
        }
        transmit(device, (uint8_t)item, cycle);
    }
    if (device->now >= usart->sent_at) {
        usart->flags |= TC;
        usart->sent_at = NEVER;
    }
}

static void offer_to_the_dma(struct device *device) {
    const struct usart *usart = device->state;
    if (usart->setting.third & DMAR && usart->flags & RXNE &&
        dma_store(device, usart->received[0])) {
        usart_take_byte(device);
    }
}

static void take_in(struct device *device, uint8_t byte) {
    struct usart *usart = device->state;
    if (usart->received_count >= depth(usart)) {
        usart->flags |= ORE;
        return;
    }
    usart->received[usart->received_count++] = byte;
    usart->flags |= RXNE;
    offer_to_the_dma(device);
}

/* The host starts to send once a stream is ready, so its first byte takes a frame from then. */
static bool is_heard_by_dma(struct device *device) {
    struct usart *usart = device->state;
    const bool is_heard = usart->setting.third & DMAR && dma_awaits(device);
    if (is_heard && !usart->is_heard_by_dma) {
        usart->next_arrival = device->now + cycles_a_frame(device);
    }
    return usart->is_heard_by_dma = is_heard;
}

static void receive(struct device *device, int milliseconds) {
    struct usart *usart = device->state;
    const int byte = host_receive(device->machine, milliseconds);
    if (byte >= 0) {
        check_line(device, RE);
        usart->next_arrival = device->now + cycles_a_frame(device);
        take_in(device, (uint8_t)byte);
    } else {
        usart->flags |= usart->is_amid_input ? IDLE : 0;
        usart->host_has_closed = byte == HOST_CLOSED;
        usart->next_arrival =
            device->now + clock_cycles_in(device->machine, MILLISECONDS_TO_RETRY * 1e-3);
    }
    usart->is_amid_input = byte >= 0;
}

/* Returns the cycle at which the terminal will next change a flag. */
static uint64_t hear_the_terminal(struct device *device) {
    struct machine *machine = device->machine;
    struct usart *usart = device->state;
    if (!is_enabled(usart, RE) || !device->is_clocked || !is_connected(device) ||
        (terminal_due(machine) == NEVER && !usart->is_amid_input) || !is_routed(device, RE)) {
        return NEVER;
    }
    for (uint64_t due; (due = terminal_due(machine)) <= device->now;) {
        const uint8_t byte = terminal_take(machine->terminal);
        if (check_line(device, RE)) {
            usart->next_arrival = due + cycles_a_frame(device);
            usart->is_amid_input = true;
            take_in(device, byte);
        }
    }
    const bool falls_silent = usart->is_amid_input && terminal_due(machine) == NEVER;
    if (falls_silent && device->now >= usart->next_arrival) {
        usart->flags |= IDLE;
        usart->is_amid_input = false;
        return NEVER;
    }
    return falls_silent ? usart->next_arrival : terminal_due(machine);
}

uint64_t usart_advance(struct device *device) {
    struct usart *usart = device->state;
    const uint32_t interrupts = usart->setting.control & (IDLE | RXNE | TC | TXE);
    const uint32_t third = usart->setting.third;
    follow_the_transmitter(device);
    offer_to_the_dma(device);
    const bool has_terminal = device->machine->terminal != NULL;
    uint64_t arrival = has_terminal ? hear_the_terminal(device) : NEVER;
    if (!has_terminal && (is_heard_by_dma(device) || interrupts & RXNE) && has_room(device)) {
        if (device->now >= usart->next_arrival) {
            /* An idle board goes no faster than a real one, so that a person can answer it. */
            receive(device, device->machine->is_idle ? MILLISECONDS_TO_RETRY : 0);
        }
        arrival = has_room(device) ? usart->next_arrival : NEVER;
    }
    const bool tells_overruns = interrupts & RXNE || (third & EIE && third & DMAR);
    device_interrupt(device, usart->flags & (interrupts | (tells_overruns ? ORE : 0)));
    return sooner(sooner(interrupts & TXE || third & DMAT ? usart->empty_at : NEVER,
                         interrupts & TC ? usart->sent_at : NEVER),
                  arrival);
}

/* While firmware waits for input, time stands still, so that no run depends on the host's speed.
 * That cannot be if it has a tick, by which it may time out or switch to another task. */
static int patience(struct device *device) {
    if (clock_is_ticking(device->machine)) {
        return MILLISECONDS_TO_RETRY;
    }
    check_line(device, RE);
    return HOST_FOR_EVER;
}

/* The soonest that the flags can change while they are read over and over. */
static uint64_t next_news(struct device *device) {
    const struct usart *usart = device->state;
    const bool is_sending = usart->sent_at != NEVER, listens = usart->polls >= POLLS_OF_A_WAIT;
    if (!is_sending && usart->polls_in_a_row < POLLS_OF_A_WAIT) {
        return device->now;
    }
    return sooner(sooner(usart->empty_at, usart->sent_at),
                  listens && has_room(device) ? usart->next_arrival : NEVER);
}

static void poll(struct device *device) {
    struct usart *usart = device->state;
    const bool is_sending = usart->sent_at != NEVER;
    if (!is_sending && !(usart->flags & RXNE)) {
        usart->polls += usart->polls < 2 * POLLS_OF_A_WAIT;
        usart->polls_in_a_row += usart->polls_in_a_row < POLLS_OF_A_WAIT;
    }
    const bool waits = usart->polls_in_a_row == POLLS_OF_A_WAIT;
    if (usart->polls >= POLLS_OF_A_WAIT && device->now >= usart->next_arrival && has_room(device)) {
        receive(device, waits ? patience(device) : 0);
    }
    if (polling_skip(device, usart->flags, next_news(device)) && waits) {
        check_line(device, RE);
    }
}

uint32_t usart_read_flags(struct device *device) {
    const struct usart *usart = device->state;
    if (device->machine->terminal != NULL) {
        polling_skip(device, usart->flags, sooner(usart->empty_at, usart->sent_at));
    } else if (device->machine->meter.running != NULL && !(usart->setting.control & RXNE) &&
               !usart->is_heard_by_dma) {
        poll(device);
    }
    return usart->flags;
}

void usart_clear_flags(struct device *device, uint32_t flags) {
    struct usart *usart = device->state;
    usart->flags &= ~flags;
    usart->received_count = flags & RXNE ? 0 : usart->received_count;
    usart->polls_in_a_row = 0;
}

uint32_t usart_take_byte(struct device *device) {
    struct usart *usart = device->state;
    const uint8_t byte = usart->received[0];
    if (usart->received_count > 1) {
        memmove(usart->received, usart->received + 1, --usart->received_count);
    } else {
        usart_clear_flags(device, RXNE);
    }
    usart->polls = 0;
    return byte;
}

void usart_transmit(struct device *device, uint8_t byte) {
    transmit(device, byte, device->now);
}

void usart_configure(struct device *device, struct usart_setting setting) {
    struct usart *usart = device->state;
    const bool starts_to_listen = setting.control & ~usart->setting.control & RE;
    usart->setting = setting;
    usart->polls_in_a_row = 0;
    if (starts_to_listen) {
        usart->next_arrival = device->now + cycles_a_frame(device);
    }
}

void usart_check_modes(struct device *device, uint32_t second, uint32_t third) {
    device_refuse_bits(device, second, 0x4800, "LIN or synchronous mode");
    device_refuse_bits(device, third, 0x002A, "IrDA, half-duplex or smartcard mode");
    device_refuse_bits(device, third, 0x0300, "flow control");
}
