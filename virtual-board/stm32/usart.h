/* Between usart.c, which has what a USART does, and a family's registers for it. */
#ifndef USART_H
#define USART_H

#include "stm32.h"

/* Both families have these flags here, and CR1 enables the interrupt of each by the same bit. */
#define IDLE BIT(4)
#define RXNE BIT(5)
#define TC BIT(6)
#define TXE BIT(7)
#define ORE BIT(3) /* an overrun, whose interrupt is that of RXNE */
/* In CR1. */
#define RE BIT(2)
#define TE BIT(3)
#define PARITY BIT(10)
#define NINE_BITS BIT(12)
#define OVER8 BIT(15)
#define FIFOEN BIT(29)
#define TWO_STOP_BITS BIT(13) /* in CR2 */
#define FIFO_BYTES 8          /* each way, on the STM32L4+ */
/* In CR3. */
#define EIE BIT(0)
#define DMAR BIT(6)
#define DMAT BIT(7)

struct usart {
    uint32_t words[7]; /* the family's */
    struct usart_setting {
        uint32_t control;     /* CR1, without RE and TE unless the USART is enabled */
        double periods_a_bit; /* of its clock */
        bool has_two_stop_bits;
        uint32_t third; /* CR3 */
    } setting;
    uint32_t flags;
    uint8_t received[FIFO_BYTES], received_count; /* oldest first; that stays once it is read */
    uint64_t empty_at, sent_at; /* when TXE and TC come, or NEVER if they have come */
    uint64_t line_free_at;
    uint64_t next_arrival; /* no byte comes sooner */
    unsigned polls_in_a_row, polls;
    bool is_amid_input, host_has_closed, is_heard_by_dma;
};

void usart_reset(struct device *, enum reset_cause);
uint64_t usart_advance(struct device *);

/* What the firmware does through the registers. */
void usart_configure(struct device *, struct usart_setting);
uint32_t usart_read_flags(struct device *);
void usart_clear_flags(struct device *, uint32_t flags);
uint32_t usart_take_byte(struct device *);
void usart_transmit(struct device *, uint8_t byte);

/* Stops the run if CR2 and CR3 ask for a mode that is not modelled. */
void usart_check_modes(struct device *, uint32_t second, uint32_t third);

static inline double usart_periods_a_bit(uint32_t control, uint32_t divider) {
    return control & OVER8 ? (divider >> 4) * 8 + (divider & 7) : divider;
}

#endif
