/* A USART. A byte takes its time on the line in both directions. The host sends one only when the
 * firmware listens and has read the one before, so none is ever lost. */
#include <string.h>

#include "machine/host.h"
#include "machine/polling.h"
#include "stm32.h"

enum {
    SR,
    DR,
    BRR,
    CR1,
    CR2,
    CR3,
    GTPR,
    WORDS
};
/* CR1 enables the interrupt of each flag by the same bit. */
#define IDLE BIT(4)
#define RXNE BIT(5)
#define TC BIT(6)
#define TXE BIT(7)
#define RE BIT(2)
#define TE BIT(3)
#define PARITY BIT(10)
#define NINE_BITS BIT(12)
#define UE BIT(13)
#define OVER8 BIT(15)
#define TWO_STOP_BITS BIT(13)

/* Firmware that reads SR this often, with nothing to send, is looking for input. */
#define POLLS_OF_A_WAIT 16
#define MILLISECONDS_TO_RETRY 1

struct usart {
    uint32_t words[WORDS];
    uint64_t empty_at, sent_at; /* when TXE and TC come, or NEVER if they have come */
    uint64_t line_free_at;
    uint64_t next_arrival; /* no byte comes sooner */
    unsigned polls_in_a_row, polls;
    bool is_amid_input, host_has_closed;
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct usart *)device->state =
        (struct usart){.words[SR] = TXE | TC, .empty_at = NEVER, .sent_at = NEVER};
}

static bool is_enabled(const struct usart *usart, uint32_t direction) {
    return (usart->words[CR1] & (UE | direction)) == (UE | direction);
}

static bool is_connected(const struct device *device) {
    const char *console = device->machine->settings.console;
    return console == NULL || strcmp(console, device->placement->name) == 0;
}

static uint64_t cycles_a_bit(struct device *device) {
    const uint32_t *words = ((struct usart *)device->state)->words, divider = words[BRR];
    return (words[CR1] & OVER8 ? (divider >> 4) * 8 + (divider & 7) : divider) *
           rcc_bus_divider(device);
}

static uint64_t cycles_a_frame(struct device *device) {
    const uint32_t *words = ((struct usart *)device->state)->words;
    return cycles_a_bit(device) *
           (10u + (words[CR1] & NINE_BITS ? 1 : 0) + (words[CR2] & TWO_STOP_BITS ? 1 : 0));
}

static void check_pins(struct device *device, uint32_t direction) {
    const struct usart_pins *pins = device->placement->facts;
    const struct pin *first = direction == TE ? pins->transmit : pins->receive;
    for (const struct pin *pin = first; pin->port != 0; pin++) {
        if (gpio_routes(device->machine, *pin, pins->function)) {
            return;
        }
    }
    machine_stop(device->machine,
                 "P%c%u is not routed to %s (mode 2, alternate function %u), and no other pin is",
                 first->port, first->number, device->placement->name, pins->function);
}

static void check_line(struct device *device, uint32_t direction) {
    struct machine *machine = device->machine;
    const struct usart *usart = device->state;
    const char *name = device->placement->name;
    if (!is_enabled(usart, direction)) {
        machine_stop(machine, "%s's %s is used while it is disabled", name,
                     direction == TE ? "transmitter" : "receiver");
    }
    check_pins(device, direction);
    if (!is_connected(device)) {
        return;
    }
    const double baud = cycles_a_bit(device) ? machine->hertz / (double)cycles_a_bit(device) : 0;
    if (baud < 0.98 * machine->settings.baud || baud > 1.02 * machine->settings.baud) {
        machine_stop(machine, "wrong baud rate: %s runs at %.0f, the host at %u", name, baud,
                     machine->settings.baud);
    }
    if (usart->words[CR1] & (PARITY | NINE_BITS)) {
        machine_stop(machine, "wrong frame: the host expects 8 data bits and no parity");
    }
}

static bool has_room(struct device *device) {
    const struct usart *usart = device->state;
    return is_enabled(usart, RE) && device->is_clocked && is_connected(device) &&
           !(usart->words[SR] & RXNE) && !usart->host_has_closed;
}

static void receive(struct device *device, int milliseconds) {
    struct usart *usart = device->state;
    const int byte = host_receive(device->machine, milliseconds);
    if (byte >= 0) {
        check_line(device, RE);
        usart->words[DR] = (uint32_t)byte;
        usart->words[SR] |= RXNE;
        usart->next_arrival = device->now + cycles_a_frame(device);
    } else {
        usart->words[SR] |= usart->is_amid_input ? IDLE : 0;
        usart->host_has_closed = byte == HOST_CLOSED;
        usart->next_arrival =
            device->now + clock_cycles_in(device->machine, MILLISECONDS_TO_RETRY * 1e-3);
    }
    usart->is_amid_input = byte >= 0;
}

static uint64_t advance(struct device *device) {
    struct usart *usart = device->state;
    const uint32_t interrupts = usart->words[CR1] & (IDLE | RXNE | TC | TXE);
    if (device->now >= usart->empty_at) {
        usart->words[SR] |= TXE;
        usart->empty_at = NEVER;
    }
    if (device->now >= usart->sent_at) {
        usart->words[SR] |= TC;
        usart->sent_at = NEVER;
    }
    if (interrupts & RXNE && device->now >= usart->next_arrival && has_room(device)) {
        /* An idle board goes no faster than a real one, so that a person can answer it. */
        receive(device, device->machine->is_idle ? MILLISECONDS_TO_RETRY : 0);
    }
    device_interrupt(device, usart->words[SR] & interrupts);
    return sooner(sooner(interrupts & TXE ? usart->empty_at : NEVER,
                         interrupts & TC ? usart->sent_at : NEVER),
                  interrupts & RXNE && has_room(device) ? usart->next_arrival : NEVER);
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

/* The soonest that SR can change while it is read over and over. */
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
    if (!is_sending && !(usart->words[SR] & RXNE)) {
        usart->polls += usart->polls < 2 * POLLS_OF_A_WAIT;
        usart->polls_in_a_row += usart->polls_in_a_row < POLLS_OF_A_WAIT;
    }
    const bool waits = usart->polls_in_a_row == POLLS_OF_A_WAIT;
    if (usart->polls >= POLLS_OF_A_WAIT && device->now >= usart->next_arrival && has_room(device)) {
        receive(device, waits ? patience(device) : 0);
    }
    if (polling_skip(device, usart->words[SR], next_news(device)) && waits) {
        check_line(device, RE);
    }
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct usart *usart = device->state;
    const uint32_t word = offset / 4;
    if (word >= WORDS) {
        device_refuse(device, offset);
    }
    if (word == SR && device->machine->meter.running != NULL && !(usart->words[CR1] & RXNE)) {
        poll(device);
    } else if (word == DR) {
        usart->words[SR] &= ~(RXNE | IDLE);
        usart->polls = usart->polls_in_a_row = 0;
    }
    return usart->words[word];
}

static void transmit(struct device *device, uint8_t byte) {
    struct usart *usart = device->state;
    check_line(device, TE);
    if (!(usart->words[SR] & TXE)) {
        machine_stop(device->machine, "%s's DR is written before TXE is set, which loses a byte",
                     device->placement->name);
    }
    if (is_connected(device)) {
        host_send(device->machine, byte);
    }
    usart->words[SR] &= ~(TXE | TC);
    usart->empty_at = later(device->now, usart->line_free_at);
    usart->sent_at = usart->line_free_at = usart->empty_at + cycles_a_frame(device);
    usart->polls -= usart->polls > 0; /* that one was for TXE */
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct usart *usart = device->state;
    const uint32_t word = offset / 4;
    if (word >= WORDS) {
        device_refuse(device, offset);
    }
    value = merged(usart->words[word], value, lanes & 0xFFFF);
    device_refuse_bits(device, word == CR1 ? value : 0, 0x0003, "break or mute mode");
    device_refuse_bits(device, word == CR2 ? value : 0, 0x4800, "LIN or synchronous mode");
    device_refuse_bits(device, word == CR3 ? value : 0, 0x002A,
                       "IrDA, half-duplex or smartcard mode");
    device_refuse_bits(device, word == CR3 ? value : 0, 0x00C0, "DMA");
    device_refuse_bits(device, word == CR3 ? value : 0, 0x0300, "flow control");
    usart->polls_in_a_row = 0;
    if (word == DR) {
        transmit(device, (uint8_t)value);
    } else if (word == SR) {
        usart->words[SR] &= value | ~(RXNE | TC);
    } else {
        if (word == CR1 && value & ~usart->words[CR1] & (RE | UE)) {
            usart->next_arrival = device->now + cycles_a_frame(device);
        }
        usart->words[word] = value;
    }
}

const struct device_type usart_type = {.state_bytes = sizeof(struct usart),
                                       .reset = reset,
                                       .read = read,
                                       .write = write,
                                       .advance = advance};
