#include "f4.h"
#include "stm32/usart.h"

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
#define UE BIT(13)

static uint32_t read(struct device *device, uint32_t offset) {
    if (offset / 4 >= WORDS) {
        device_refuse(device, offset);
    }
    if (offset / 4 == DR) {
        usart_clear_flags(device, IDLE | ORE);
        return usart_take_byte(device);
    }
    return offset / 4 == SR ? usart_read_flags(device)
                            : ((struct usart *)device->state)->words[offset / 4];
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    uint32_t *words = ((struct usart *)device->state)->words;
    const uint32_t word = offset / 4;
    if (word >= WORDS) {
        device_refuse(device, offset);
    }
    if (word == DR) {
        usart_transmit(device, (uint8_t)value);
    } else if (word == SR) {
        usart_clear_flags(device, ~value & lanes & (RXNE | TC));
    } else {
        words[word] = merged(words[word], value, lanes & 0xFFFF);
        device_refuse_bits(device, words[CR1], 0x0003, "break or mute mode");
        usart_check_modes(device, words[CR2], words[CR3]);
        usart_configure(
            device, (struct usart_setting){words[CR1] & UE ? words[CR1] : words[CR1] & ~(RE | TE),
                                           usart_periods_a_bit(words[CR1], words[BRR]),
                                           words[CR2] & TWO_STOP_BITS, words[CR3]});
    }
}

const struct device_type f4_usart_type = {.state_bytes = sizeof(struct usart),
                                          .reset = usart_reset,
                                          .read = read,
                                          .write = write,
                                          .advance = usart_advance};
