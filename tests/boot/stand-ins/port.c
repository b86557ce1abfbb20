/* The flash and the counters of a device with two images. A test fills in one slot. */
#include <flash_map_backend/flash_map_backend.h>
#include <string.h>

#include <bootutil/image.h>
#include <bootutil/security_cnt.h>

#include <bootutil/boot_hooks.h>

#define IMAGE 1
#define SLOT 1
#define ID 7

enum fault {
    NONE,
    NO_ID,
    NO_AREA,
    NO_BYTES,
    NO_COUNTER
};

static struct flash_area {
    const uint8_t *bytes;
    uint32_t size, start, counter;
    enum fault fault;
} slot;
static int open_areas;
int open_calls;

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

/* 1 if MCUboot is to go on to its own check, 0 if it is to refuse, and -1 for anything else. */
int verdict(const uint8_t *bytes, uint32_t size, uint32_t start, uint32_t counter,
            enum fault fault) {
    FIH_DECLARE(result, FIH_SUCCESS);
    slot = (struct flash_area){bytes, size, start, counter, fault};
    FIH_CALL(boot_image_check_hook, result, IMAGE, SLOT);
    const bool is_regular = result == FIH_BOOT_HOOK_REGULAR;
    return open_areas || open_calls || !(is_regular || result == FIH_FAILURE) ? -1 : is_regular;
}
