/* Makes an unpatched MCUboot refuse an image that none of sigm4_image_keys has signed. If one has,
 * MCUboot's own check follows, of its hash and of any classical signature. Compile this file with
 * MCUboot's include paths and configuration. */
#include <bootutil/boot_hooks.h>
#include <bootutil/bootutil_public.h>
#include <flash_map_backend/flash_map_backend.h>
#include <mcuboot_config/mcuboot_config.h>

#include "sigm4_image.h"

#ifndef MCUBOOT_IMAGE_ACCESS_HOOKS
#error "MCUboot would not call the hook: define MCUBOOT_IMAGE_ACCESS_HOOKS"
#endif
#if defined(MCUBOOT_SINGLE_APPLICATION_SLOT) || defined(MCUBOOT_FIRMWARE_LOADER) ||                \
    defined(MCUBOOT_SINGLE_APPLICATION_SLOT_RAM_LOAD)
#error "in this mode, MCUboot boots an image without calling the hook"
#endif
#if defined(MCUBOOT_RAM_LOAD) || defined(MCUBOOT_ENC_IMAGES) || defined(MCUBOOT_DECOMPRESS_IMAGES)
#error                                                                                             \
    "the hook checks an image as it lies in its slot, so not one that is loaded, encrypted or compressed"
#endif

struct place {
    const struct flash_area *area;
    uint32_t start;
};

static int read_area(void *context, size_t offset, uint8_t *out, size_t length) {
    const struct place *place = context;
    return flash_area_read(place->area, place->start + (uint32_t)offset, out, (uint32_t)length);
}

fih_ret boot_image_check_hook(int img_index, int slot) {
    struct place place = {NULL, 0};
    struct sigm4_image image;
    const int id = flash_area_id_from_multi_image_slot(img_index, slot);
    if (id < 0 || flash_area_open((uint8_t)id, &place.area) != 0) {
        FIH_RET(FIH_FAILURE);
    }
#ifdef MCUBOOT_SWAP_USING_OFFSET
    place.start = boot_get_state_secondary_offset(boot_get_loader_state(), place.area);
#endif
    const uint32_t size = flash_area_get_size(place.area);
    const bool is_good =
        place.start < size &&
        sigm4_image_check(&image, read_area, &place, size - place.start, sigm4_image_keys,
                          sigm4_image_key_count) == SIGM4_IMAGE_GOOD;
    flash_area_close(place.area);
    if (!is_good) {
        FIH_RET(FIH_FAILURE);
    }
    FIH_RET(FIH_BOOT_HOOK_REGULAR);
}

/* MCUboot wants all its hooks once it calls one. These change nothing, and give way to yours. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DEFAULT __attribute__((weak)) int

DEFAULT boot_read_image_header_hook(int img_index, int slot, struct image_header *img_head) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT boot_read_swap_state_primary_slot_hook(int image_index, struct boot_swap_state *state) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT boot_perform_update_hook(int img_index, struct image_header *img_head,
                                 const struct flash_area *area) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT boot_img_install_stat_hook(int image_index, int slot, int *img_install_stat) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT boot_copy_region_post_hook(int img_index, const struct flash_area *area, size_t size) {
    return 0;
}

DEFAULT boot_serial_uploaded_hook(int img_index, const struct flash_area *area, size_t size) {
    return 0;
}

DEFAULT boot_reset_request_hook(bool force) {
    return 0;
}
