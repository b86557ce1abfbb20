/* A serial NOR flash like Winbond's W25Q16. Its cells are machine->spi_flash. */
#ifndef NOR_FLASH_H
#define NOR_FLASH_H

#include "machine/clock.h"

#define NOR_FLASH_BYTES (2u << 20)
#define NOR_FLASH_SILENT (-1)

extern const struct device_type nor_flash_type;

bool nor_flash_is_selected(const struct device *);

/* A command starts as the chip is selected, and takes effect as it is let go. */
void nor_flash_select(struct device *, bool is_selected, double seconds);

/* Takes a byte while it is selected, and gives the one that it has sent meanwhile, if any. */
int nor_flash_exchange(struct device *, uint8_t byte, double seconds);

#endif
