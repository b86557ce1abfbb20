/* Between a DMA controller of the STM32F4's kind and the devices that ask it for service. A device
 * asks from its `advance`, which the controller calls as one of its streams starts or stops. */
#ifndef DMA_H
#define DMA_H

#include "stm32.h"

#define DMA_STREAMS 8

extern const struct device_type dma_type;

enum dma_direction {
    DMA_FROM_DEVICE,
    DMA_TO_DEVICE,
    DMA_WITHIN_MEMORY
};

/* A controller's parameters. */
struct dma_wiring {
    uint8_t interrupts[DMA_STREAMS];
    bool copies_memory;
    struct dma_request {
        uint32_t data_register; /* 0 ends the list */
        enum dma_direction direction;
        uint8_t stream, channel;
    } requests[20];
};

/* Each is false unless a stream runs for that device in that direction. */
bool dma_awaits(struct device *);
bool dma_store(struct device *, uint32_t item);
bool dma_fetch(struct device *, uint32_t *item);

#endif
