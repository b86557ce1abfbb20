#pragma once
#include <stdbool.h>

struct image_header {
    uint32_t ih_magic, load_address;
    uint16_t ih_hdr_size, protected_bytes;
    uint32_t ih_img_size, flags, rest[3];
};

#define MUST_DECRYPT(area, image, header) (is_secondary(area, image) && (header)->flags & 4)

struct image_tlv_iter {
    uint32_t start_off, at;
};

int bootutil_tlv_iter_begin(struct image_tlv_iter *, const struct image_header *,
                            const struct flash_area *, uint16_t type, bool is_protected);
int bootutil_tlv_iter_next(struct image_tlv_iter *, uint32_t *at, uint16_t *length, uint16_t *type);
