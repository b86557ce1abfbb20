/* Makes an unpatched MCUboot, of version 1.10 or later, refuse an image that none of
 * sigm4_image_keys has signed. If one has, MCUboot's own check follows, of its hash and of any
 * classical signature. Compile this file with MCUboot's include paths and configuration. */
#include <flash_map_backend/flash_map_backend.h>
#include <mcuboot_config/mcuboot_config.h>

#include <bootutil/bootutil.h>
#include <bootutil/image.h>
#include <bootutil/security_cnt.h>

#include <bootutil/boot_hooks.h> /* last, since before 2.2 it includes nothing that it needs */

#include "sigm4_image.h"

#ifndef FIH_DECLARE
#error "the hook needs MCUboot 1.10 or later"
#endif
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

/* MCUBOOT_DOWNGRADE_PREVENTION is not enough. It compares an update with the running image, and
 * neither a revert nor an image that recovery writes to the primary slot counts as an update. */
#if !defined(MCUBOOT_HW_ROLLBACK_PROT) && !defined(SIGM4_ALLOW_DOWNGRADES)
#error                                                                                             \
    "an image with a lower security counter could boot: define MCUBOOT_HW_ROLLBACK_PROT, or SIGM4_ALLOW_DOWNGRADES if you accept that"
#endif

/* With direct XIP, MCUboot checks the image that it starts in any case. */
#if !defined(MCUBOOT_VALIDATE_PRIMARY_SLOT) && !defined(MCUBOOT_DIRECT_XIP)
#ifndef SIGM4_ALLOW_UNCHECKED_PRIMARY_SLOT
#error                                                                                             \
    "an unsigned image in the primary slot would boot: define MCUBOOT_VALIDATE_PRIMARY_SLOT, or SIGM4_ALLOW_UNCHECKED_PRIMARY_SLOT if you accept that"
#endif
/* Espressif's port, and Zephyr's in 1.10, have only their own names for recovery. */
#if (defined(MCUBOOT_SERIAL) || defined(MCUBOOT_USB_DFU) || defined(CONFIG_MCUBOOT_SERIAL) ||      \
     defined(CONFIG_BOOT_USB_DFU_WAIT) || defined(CONFIG_BOOT_USB_DFU_GPIO)) &&                    \
    !defined(SIGM4_ALLOW_UNCHECKED_RECOVERY)
#error                                                                                             \
    "recovery over serial or USB could install an unsigned image: define MCUBOOT_VALIDATE_PRIMARY_SLOT, or SIGM4_ALLOW_UNCHECKED_RECOVERY if you accept that"
#endif
#endif

struct place {
    const struct flash_area *area;
    uint32_t start;
};

static int read_area(void *context, size_t offset, uint8_t *out, size_t length) {
    const struct place *place = context;
    return flash_area_read(place->area, place->start + (uint32_t)offset, out, (uint32_t)length);
}

/* MCUboot compares the counters too. But unless it has its list of the TLVs that may be
 * unprotected, which came in 2.1, anyone can add a high counter to an image that was signed with
 * none. */
static bool is_recent(const struct sigm4_image *image, int img_index) {
#ifdef MCUBOOT_HW_ROLLBACK_PROT
    fih_int stored = fih_int_encode(INT32_MAX);
    FIH_DECLARE(status, FIH_FAILURE);
    FIH_CALL(boot_nv_security_counter_get, status, (uint32_t)img_index, &stored);
    return FIH_EQ(status, FIH_SUCCESS) &&
           image->security_counter >= (uint32_t)fih_int_decode(stored);
#else
    (void)image;
    (void)img_index;
    return true;
#endif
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
    if (!is_good || !is_recent(&image, img_index)) {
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
