#include "policy.h"

#include <string.h>

#define VECTORS_ALIGNMENT 512

/* A log is never erased. An entry is a number and its complement, so one that was cut short does
 * not count. The highest number is the floor, below which nothing may run. */
struct floor {
    uint32_t number, free_entry; /* which is 0 if the log is full */
};

static struct floor read_floor(uint32_t log) {
    struct floor floor = {0, 0};
    for (uint32_t entry = log; entry < log + LOG_BYTES; entry += 8) {
        const uint32_t number = REGISTER(entry), check = REGISTER(entry + 4);
        if ((number & check) == ERASED) {
            floor.free_entry = entry;
            break;
        }
        if (number == ~check && number > floor.number) {
            floor.number = number;
        }
    }
    return floor;
}

static void raise_floor(uint32_t log, uint32_t number) {
    const struct floor floor = read_floor(log);
    if (number > floor.number && floor.free_entry != 0) {
        flash_protect(LOG_SECTOR, false);
        flash_program(floor.free_entry, number);
        flash_program(floor.free_entry + 4, ~number);
    }
}

static const char *objection_by(uint32_t log, uint32_t number, uint32_t slot, const char *if_low) {
    const struct floor floor = read_floor(log);
    if (number > floor.number && floor.free_entry == 0 && slot == UPDATE_SLOT) {
        return "A log is full";
    }
    return number < floor.number ? if_low : NULL;
}

/* Why the image in that slot may not run, or NULL. */
static const char *objection_to(struct sigm4_image *image, uint32_t slot) {
    const enum sigm4_image_status status = check_slot(image, slot);
    if (status != SIGM4_IMAGE_GOOD) {
        return status == SIGM4_IMAGE_FORGED         ? "Its signature is wrong"
               : status == SIGM4_IMAGE_UNKNOWN_KEY  ? "Its key is unknown"
               : status == SIGM4_IMAGE_OTHER_DIGEST ? "It has another digest"
                                                    : "It is no signed image";
    }
    if (image->flags != 0 || image->header_bytes % VECTORS_ALIGNMENT != 0 ||
        image->body_bytes < 8) {
        return "It is not made for this bootloader";
    }
    const char *objection = objection_by(KEY_LOG, image->key, slot, "Its key is revoked");
    return objection ? objection
                     : objection_by(COUNTER_LOG, image->security_counter, slot,
                                    "Its security counter is too low");
}

/* Only for an image that may run does it say where to start. */
static NOINLINE int examine(struct findings *found, unsigned run, uint32_t slot) {
    struct finding *own = &found->runs[run];
#ifdef SIGM4_CHECK_ONCE
    if (run == 1) {
        *own = found->runs[0];
        return 0;
    }
#endif
    if ((found->objection = objection_to(&own->image, slot)) != NULL) {
        return -1;
    }
    own->vectors = slot + own->image.header_bytes;
    own->entry = REGISTER(own->vectors + 4);
    found->objection = "Two checks of it disagree";
    return memcmp(own, found->runs, sizeof *own) == 0 ? 0 : -1;
}

NOINLINE uint32_t verdict_on(struct findings *found, uint32_t slot) {
    KEEP(found, slot);
    memset(found, 0, sizeof *found);
    JUDGE_TWICE(verdict, examine(OWN(found), run, OWN(slot)));
    return verdict;
}

void retire_all_before(const struct sigm4_image *image) {
    raise_floor(COUNTER_LOG, image->security_counter);
    raise_floor(KEY_LOG, image->key);
}
