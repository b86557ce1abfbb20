/* The flash, as the bootloader and the application share it.
 *
 *     sectors 0 to 4    the bootloader, of which the default takes only the first
 *     sectors 5 to 7    the image that runs
 *     sectors 8 to 10   an update
 *     sector 11         the logs of the security counters and of the keys that have run */
#ifndef SLOTS_H
#define SLOTS_H

#include <stdbool.h>

#include "board.h"

#define SECTOR_BYTES 0x20000
#define SLOT_BYTES (3 * SECTOR_BYTES)
#define RUNNING_SLOT 0x08020000
#define UPDATE_SLOT (RUNNING_SLOT + SLOT_BYTES)
#define COUNTER_LOG (UPDATE_SLOT + SLOT_BYTES)
#define LOG_BYTES (SECTOR_BYTES / 2)
#define KEY_LOG (COUNTER_LOG + LOG_BYTES)
#define BOOTLOADER_SECTORS 0x01F /* a bit for each */
#define LOG_SECTOR 0x800
#define ERASED 0xFFFFFFFF

/* Neither reports an error. What was written is checked by its signature instead. */
void flash_erase(uint32_t sector_address);
void flash_program(uint32_t address, uint32_t word);

/* Against erasing and programming, by the option bytes. They are changed only if they differ. */
void flash_protect(uint32_t sectors, bool is_protected);

#endif
