/* The flash and the counters of a device with two images. A test fills in one slot. */
#include <flash_map_backend/flash_map_backend.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <bootutil/bootutil_log.h>
#include <bootutil/enc_key.h>
#include <bootutil/image.h>
#include <bootutil/security_cnt.h>
#include <sysflash/sysflash.h>

#include <bootutil/boot_hooks.h>

#define IMAGE 1
#define SLOT 1
#define ID 7

enum fault {
    NONE,
    NO_ID,
    NO_AREA,
    NO_BYTES,
    NO_COUNTER,
    IS_PRIMARY /* no fault, but the slot holds its image in the clear */
};

static struct flash_area {
    const uint8_t *bytes;
    uint32_t size, start, counter;
    enum fault fault;
} slot;
static int open_areas, open_keys;
int open_calls;
char logged[100];

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(logged, sizeof logged, format, arguments);
    va_end(arguments);
}

int flash_area_id_from_multi_image_slot(int image, int number) {
    return image == IMAGE && number == SLOT && slot.fault != NO_ID ? ID : ID - 256;
}

int flash_area_open(uint8_t id, const struct flash_area **area) {
    if (id != ID || slot.fault == NO_AREA) {
        return -1;
    }
    *area = &slot;
    open_areas++;
    return 0;
}

void flash_area_close(const struct flash_area *area) {
    open_areas -= area == &slot;
}

uint32_t flash_area_get_size(const struct flash_area *area) {
    return area->size;
}

/* The test's bytes may go on behind the slot, and a read that fails still gives them. */
int flash_area_read(const struct flash_area *area, uint32_t offset, void *out, uint32_t length) {
    memcpy(out, area->bytes + offset, length);
    return area->fault == NO_BYTES;
}

#ifdef MCUBOOT_HW_ROLLBACK_PROT
fih_ret boot_nv_security_counter_get(uint32_t image, fih_int *counter) {
    *counter = fih_int_encode(image == IMAGE ? slot.counter : 0);
    FIH_RET(slot.fault == NO_COUNTER ? FIH_FAILURE : FIH_SUCCESS);
}
#endif

#ifdef MCUBOOT_SWAP_USING_OFFSET
struct boot_loader_state *boot_get_loader_state(void) {
    return (struct boot_loader_state *)&slot;
}

uint32_t boot_get_state_secondary_offset(struct boot_loader_state *state,
                                         const struct flash_area *area) {
    return state == boot_get_loader_state() ? area->start : 0;
}
#endif

bool is_secondary(const struct flash_area *area, int image) {
    return image == IMAGE && area->fault != IS_PRIMARY;
}

/* Only the first unprotected TLV is found. */
int bootutil_tlv_iter_begin(struct image_tlv_iter *tlvs, const struct image_header *header,
                            const struct flash_area *area, uint16_t type, bool is_protected) {
    tlvs->at =
        tlvs->start_off + header->ih_hdr_size + header->ih_img_size + header->protected_bytes + 4;
    return is_protected || tlvs->at >= area->size || area->bytes[tlvs->at] != type;
}

int bootutil_tlv_iter_next(struct image_tlv_iter *tlvs, uint32_t *at, uint16_t *length,
                           uint16_t *type) {
    *at = tlvs->at + 4;
    *length = slot.bytes[tlvs->at + 2];
    return type != NULL;
}

/* A key is wrapped by a zero behind it. */
int boot_decrypt_key(const uint8_t *wrapped, uint8_t *key) {
    memcpy(key, wrapped, BOOT_ENC_KEY_SIZE);
    return wrapped[BOOT_ENC_KEY_SIZE];
}

int boot_enc_init(struct enc_key_data *state) {
    open_keys += state != NULL;
    return 0;
}

int boot_enc_drop(struct enc_key_data *state) {
    open_keys -= state != NULL;
    return 0;
}

int boot_enc_set_key(struct enc_key_data *state, const uint8_t *key) {
    memcpy(state->key, key, sizeof state->key);
    return 0;
}

/* A toy cipher in counter mode. Like some of MCUboot's, it always starts at the start of a block.
 */
void boot_enc_decrypt(struct enc_key_data *state, uint32_t offset, uint32_t length,
                      uint32_t in_block, uint8_t *bytes) {
    (void)in_block;
    for (uint32_t i = 0; i < length; i++) {
        bytes[i] ^= (uint8_t)(state->key[i % 16] + offset / 16 + i / 16);
    }
}

/* 1 if MCUboot is to go on to its own check, 0 if it is to refuse, and -1 for anything else. */
int verdict(const uint8_t *bytes, uint32_t size, uint32_t start, uint32_t counter,
            enum fault fault) {
    FIH_DECLARE(result, FIH_SUCCESS);
    slot = (struct flash_area){bytes, size, start, counter, fault};
    FIH_CALL(boot_image_check_hook, result, IMAGE, SLOT);
    const bool is_regular = result == FIH_BOOT_HOOK_REGULAR;
    return open_areas || open_keys || open_calls || !(is_regular || result == FIH_FAILURE)
               ? -1
               : is_regular;
}
