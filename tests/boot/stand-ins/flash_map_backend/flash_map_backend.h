#pragma once
#include <stdint.h>

struct flash_area; /* each port has its own */

int flash_area_id_from_multi_image_slot(int image, int slot);
int flash_area_open(uint8_t id, const struct flash_area **area);
void flash_area_close(const struct flash_area *area);
uint32_t flash_area_get_size(const struct flash_area *area);
int flash_area_read(const struct flash_area *area, uint32_t offset, void *out, uint32_t length);
