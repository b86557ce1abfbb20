#ifndef CHECK_H
#define CHECK_H

#include "sigm4_image.h"
#include "slots.h"

/* One run of the checker. It runs at 168 MHz meanwhile, and leaves the clock and the flash's caches
 * as after a reset. */
enum sigm4_image_status check_slot(struct sigm4_image *image, uint32_t slot);

#endif
