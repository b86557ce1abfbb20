#include "l4.h"
#include "stm32/usart.h"

enum {
    CR1,
    CR2,
    CR3,
    BRR,
    GTPR,
    RTOR,
    RQR,
    ISR,
    ICR,
    RDR,
    TDR,
    PRESC
};
#define UE BIT(0)
#define INTERRUPTS (IDLE | RXNE | TC | TXE | BIT(8))
#define DROP_RECEIVED BIT(3)
#define ACKNOWLEDGED(control) (((control)&TE ? BIT(21) : 0) | ((control)&RE ? BIT(22) : 0))
#define LEAST_LOW_POWER_DIVIDER 0x300 /* in 256ths of a period */

/* TXFE, which here comes a frame late, RXFF, and the flags for thresholds of one byte. */
static uint32_t fifo_flags(const struct usart *usart) {
    return (usart->flags & TC ? BIT(23) : 0) | (usart->received_count == FIFO_BYTES ? BIT(24) : 0) |
           (usart->flags & RXNE ? BIT(26) : 0) | (usart->flags & TXE ? BIT(27) : 0);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct usart *usart = device->state;
    const uint32_t word = offset / 4;
    if (word > PRESC || word == TDR) {
        device_refuse(device, offset);
    }
    if (word == ISR) {
        const uint32_t flags = usart_read_flags(device), control = usart->setting.control;
        return flags | ACKNOWLEDGED(control) | (control & FIFOEN ? fifo_flags(usart) : 0);
    }
    return word == RDR ? usart_take_byte(device) : word <= RTOR ? usart->words[word] : 0;
}

static double periods_a_bit(struct device *device, const uint32_t words[]) {
    if (device->placement->gate.enable_register != RCC_APB1ENR2) {
        return usart_periods_a_bit(words[CR1], words[BRR] & 0xFFFF);
    }
    const uint32_t divider = FIELD(words[BRR], 0, 20);
    return divider < LEAST_LOW_POWER_DIVIDER ? 0 : divider / 256.0;
}

static void configure(struct device *device, uint32_t word, uint32_t value) {
    uint32_t *words = ((struct usart *)device->state)->words;
    const uint32_t changeable = word == CR1 ? UE | RE | TE | INTERRUPTS : word == CR3;
    if (words[CR1] & UE && (value ^ words[word]) & ~changeable) {
        machine_stop(device->machine, "%s is configured while it is enabled, which it ignores",
                     device->placement->name);
    }
    words[word] = value;
    device_refuse_bits(device, words[CR1], 0x1C006002, "7-bit frame, mute or wake-up mode");
    device_refuse_bits(device, words[CR1], 0xC0000000, "interrupt for a full or empty FIFO");
    device_refuse_bits(device, words[CR1] & FIFOEN ? words[CR3] : 0, 0xEE000000, "FIFO threshold");
    device_refuse_bits(device, words[CR2], 0x009F8001, "slave mode, inversion, swap or time-out");
    device_refuse_bits(device, words[CR3], 0x11C04000, "driver enable or threshold interrupt");
    device_refuse_bits(device, words[CR3], DMAR | DMAT, "DMA");
    usart_check_modes(device, words[CR2], words[CR3]);
    usart_configure(device,
                    (struct usart_setting){words[CR1] & UE ? words[CR1] : words[CR1] & ~(RE | TE),
                                           periods_a_bit(device, words), words[CR2] & TWO_STOP_BITS,
                                           words[CR3]});
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    const uint32_t word = offset / 4;
    if (word <= RTOR) {
        configure(device, word, merged(((struct usart *)device->state)->words[word], value, lanes));
    } else if (word == TDR) {
        usart_transmit(device, (uint8_t)value);
    } else if (word == ICR) {
        usart_clear_flags(device, value & (IDLE | TC | ORE));
    } else if (word == RQR) {
        device_refuse_bits(device, value, ~DROP_RECEIVED, "request for anything but a flush");
        usart_clear_flags(device, value ? RXNE : 0);
    } else if (word == PRESC) {
        device_refuse_bits(device, value, 0xF, "prescaler");
    } else {
        device_refuse(device, offset);
    }
}

const struct device_type l4_usart_type = {.state_bytes = sizeof(struct usart),
                                          .reset = usart_reset,
                                          .read = read,
                                          .write = write,
                                          .advance = usart_advance};
