/* Makes an unpatched MCUboot, of version 1.10 or later, refuse an image that none of
 * sigm4_image_keys has signed, or that your policy in sigm4_mcuboot.h objects to. Any other goes on
 * to MCUboot's own check, of its hash and of any classical signature. Compile this file with
 * MCUboot's include paths and configuration.
 *
 * Against glitches, it does all that twice, unless SIGM4_CHECK_ONCE is defined. */
#include <flash_map_backend/flash_map_backend.h>
#include <mcuboot_config/mcuboot_config.h>

#include <bootutil/bootutil.h>
#include <bootutil/bootutil_log.h>
#include <bootutil/image.h>
#include <bootutil/security_cnt.h>
#ifdef MCUBOOT_ENC_IMAGES
#include <bootutil/enc_key.h>
#include <sysflash/sysflash.h>
#endif

#include <bootutil/boot_hooks.h> /* last, since before 2.2 it includes nothing that it needs */

#include "bytes.h"
#include "sigm4_mcuboot.h"
#include "twice.h"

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
#if defined(MCUBOOT_RAM_LOAD) || defined(MCUBOOT_DECOMPRESS_IMAGES)
#error "the hook checks an image as it lies in its slot, so not one that is loaded or compressed"
#endif
#if defined(MCUBOOT_ENC_IMAGES) && !defined(BOOT_ENC_TLV)
#error "for encrypted images, the hook needs MCUboot 2.3 or later"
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

BOOT_LOG_MODULE_DECLARE(mcuboot);

struct place {
    const struct flash_area *area;
    uint32_t start;
#ifdef MCUBOOT_ENC_IMAGES
    uint32_t body_at, encrypted_bytes;
    struct enc_key_data key;
#endif
};

#ifdef MCUBOOT_ENC_IMAGES
#define AES_BLOCK 16

/* Takes the key from the TLV that MCUboot will take it from. It goes into a state of our own, since
 * MCUboot would not save it for the swap if it found it in its own already. */
static bool load_key(struct place *place, int img_index) {
    struct image_header header;
    (void)img_index; /* which a port with one image ignores */
    if (flash_area_read(place->area, place->start, &header, sizeof header) != 0) {
        return false;
    }
    if (header.ih_magic != SIGM4_IMAGE_MAGIC || !MUST_DECRYPT(place->area, img_index, &header)) {
        return true;
    }
    struct image_tlv_iter tlvs;
    uint8_t wrapped[BOOT_ENC_TLV_SIZE], key[BOOT_ENC_KEY_SIZE];
    uint32_t at;
    uint16_t length;
#ifdef MCUBOOT_SWAP_USING_OFFSET
    tlvs.start_off = place->start;
#endif
    const bool is_loaded =
        bootutil_tlv_iter_begin(&tlvs, &header, place->area, BOOT_ENC_TLV, false) == 0 &&
        bootutil_tlv_iter_next(&tlvs, &at, &length, NULL) == 0 && length == sizeof wrapped &&
        flash_area_read(place->area, at, wrapped, sizeof wrapped) == 0 &&
        boot_decrypt_key(wrapped, key) == 0 && boot_enc_set_key(&place->key, key) == 0;
    wipe(key, sizeof key);
    place->body_at = header.ih_hdr_size;
    place->encrypted_bytes = header.ih_img_size;
    return is_loaded;
}

/* The part of what was read that lies in the body. MCUboot's back ends do not all take a piece that
 * starts within a block, so such a block is filled up. */
static void decrypt(struct place *place, uint32_t offset, uint8_t *bytes, uint32_t length) {
    const uint32_t before = offset < place->body_at ? place->body_at - offset : 0;
    uint32_t at = offset + before - place->body_at;
    if (before >= length || at >= place->encrypted_bytes) {
        return;
    }
    bytes += before;
    length -= before;
    length = length < place->encrypted_bytes - at ? length : place->encrypted_bytes - at;
    if (at % AES_BLOCK != 0) {
        uint8_t block[AES_BLOCK] = {0};
        const uint32_t skipped = at % AES_BLOCK, room = AES_BLOCK - skipped,
                       count = length < room ? length : room;
        memcpy(block + skipped, bytes, count);
        boot_enc_decrypt(&place->key, at - skipped, AES_BLOCK, 0, block);
        memcpy(bytes, block + skipped, count);
        at += count;
        bytes += count;
        length -= count;
    }
    boot_enc_decrypt(&place->key, at, length, 0, bytes);
}
#endif

static int read_area(void *context, size_t offset, uint8_t *out, size_t length) {
    struct place *place = context;
    const int status =
        flash_area_read(place->area, place->start + (uint32_t)offset, out, (uint32_t)length);
#ifdef MCUBOOT_ENC_IMAGES
    decrypt(place, (uint32_t)offset, out, (uint32_t)length);
#endif
    return status;
}

static enum sigm4_image_status check_slot(struct sigm4_image *image, int img_index, int slot) {
    struct place place = {.area = NULL};
    enum sigm4_image_status status = SIGM4_IMAGE_UNREADABLE;
    const int id = flash_area_id_from_multi_image_slot(img_index, slot);
    if (id < 0 || flash_area_open((uint8_t)id, &place.area) != 0) {
        return status;
    }
#ifdef MCUBOOT_SWAP_USING_OFFSET
    place.start = boot_get_state_secondary_offset(boot_get_loader_state(), place.area);
#endif
    const uint32_t size = flash_area_get_size(place.area);
    bool is_readable = place.start < size;
#ifdef MCUBOOT_ENC_IMAGES
    boot_enc_init(&place.key);
    is_readable = is_readable && load_key(&place, img_index);
#endif
    if (is_readable) {
        status = sigm4_image_check_once(image, read_area, &place, size - place.start,
                                        sigm4_image_keys, sigm4_image_key_count);
    }
#ifdef MCUBOOT_ENC_IMAGES
    boot_enc_drop(&place.key);
    wipe(&place.key, sizeof place.key);
#endif
    flash_area_close(place.area);
    return status;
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

struct arguments {
    int img_index, slot;
};

struct findings {
    struct sigm4_image images[2];   /* of each run */
    enum sigm4_image_status status; /* of the latest */
};

static NOINLINE int examine(struct findings *found, unsigned run, int img_index, int slot) {
#ifdef SIGM4_CHECK_ONCE
    if (run == 1) {
        return 0;
    }
#endif
    struct sigm4_image *image = &found->images[run];
    enum sigm4_image_status status = check_slot(image, img_index, slot);
    if (status == SIGM4_IMAGE_GOOD) {
        status = run == 1 && memcmp(image, found->images, sizeof *image) != 0 ? SIGM4_IMAGE_UNSTEADY
                 : is_recent(image, img_index) ? sigm4_mcuboot_policy(img_index, image)
                                               : SIGM4_IMAGE_OUTDATED;
    }
    found->status = status;
    return status == SIGM4_IMAGE_GOOD ? 0 : -1;
}

fih_ret boot_image_check_hook(int img_index, int slot) {
    KEEP_AS(struct arguments, img_index, slot);
    FIH_DECLARE(outcome, FIH_FAILURE);
    struct findings found = {.status = SIGM4_IMAGE_UNSTEADY};
    JUDGE_TWICE(verdict, examine(&found, run, OWN(img_index), OWN(slot)));
    sigm4_mcuboot_report(OWN(img_index), OWN(slot), found.status, &found.images[0]);
    /* A glitch can leave an earlier call's outcome there, or load the constant next to the meant
     * one. */
    if (FIH_EQ(outcome, FIH_SUCCESS) || FIH_EQ(outcome, FIH_BOOT_HOOK_REGULAR)) {
        FIH_SET(outcome, (int)TWICE_REFUSED);
    }
    const uint32_t same = opaque(verdict);
    if (FIH_EQ(verdict, TWICE_ACCEPTED)) {
        const int refusal = result_of_verdict(across_gap(same)); /* 0, unless a glitch led here */
        FIH_SET(outcome, (FIH_BOOT_HOOK_REGULAR ^ refusal));
    }
    FIH_RET(outcome);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DEFAULT __attribute__((weak)) /* which gives way to a function of yours */

DEFAULT enum sigm4_image_status sigm4_mcuboot_policy(int img_index,
                                                     const struct sigm4_image *image) {
    return SIGM4_IMAGE_GOOD;
}

DEFAULT void sigm4_mcuboot_report(int img_index, int slot, enum sigm4_image_status status,
                                  const struct sigm4_image *image) {
    if (status == SIGM4_IMAGE_GOOD) {
        BOOT_LOG_INF("sigm4: image %d in slot %d is signed by key %u", img_index, slot,
                     (unsigned)image->key);
    } else {
        BOOT_LOG_ERR("sigm4: image %d in slot %d is refused: %s", img_index, slot,
                     sigm4_mcuboot_cause(status));
    }
}

/* MCUboot wants all its hooks once it calls one. These change nothing. */
DEFAULT int boot_read_image_header_hook(int img_index, int slot, struct image_header *img_head) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT int boot_read_swap_state_primary_slot_hook(int image_index, struct boot_swap_state *state) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT int boot_perform_update_hook(int img_index, struct image_header *img_head,
                                     const struct flash_area *area) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT int boot_img_install_stat_hook(int image_index, int slot, int *img_install_stat) {
    return BOOT_HOOK_REGULAR;
}

DEFAULT int boot_copy_region_post_hook(int img_index, const struct flash_area *area, size_t size) {
    return 0;
}

DEFAULT int boot_serial_uploaded_hook(int img_index, const struct flash_area *area, size_t size) {
    return 0;
}

DEFAULT int boot_reset_request_hook(bool force) {
    return 0;
}
