/* Installs an update if there is a good one, and starts the application only if it is signed.
 *
 * The power may fail at any point. An update stays in its slot until its copy has been checked, so
 * the next start simply installs it again. */
#include "check.h"

#define SCB_VTOR REGISTER(0xE000ED08)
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

/* An application that is about to run retires the counters below its own, and the keys before. */
static const char *check_application(struct sigm4_image *image) {
    const char *objection = objection_to(image, RUNNING_SLOT);
    if (objection == NULL) {
        raise_floor(COUNTER_LOG, image->security_counter);
        raise_floor(KEY_LOG, image->key);
    }
    return objection;
}

static void install(uint32_t bytes) {
    for (uint32_t at = 0; at < bytes; at += 4) {
        if (at % SECTOR_BYTES == 0) {
            flash_erase(RUNNING_SLOT + at);
        }
        flash_program(RUNNING_SLOT + at, REGISTER(UPDATE_SLOT + at));
    }
}

int main(void) {
    struct sigm4_image image, update;
    const char *objection = check_application(&image);
    if (REGISTER(UPDATE_SLOT) != ERASED && REGISTER(UPDATE_SLOT) != 0) {
        const char *refusal = objection_to(&update, UPDATE_SLOT);
        board_say(refusal ? "The update is refused" : "Installing the update");
        if (refusal != NULL) {
            board_say(refusal);
        } else {
            install(update.signed_bytes);
            objection = check_application(&image);
        }
        if (refusal != NULL || objection == NULL) {
            flash_program(UPDATE_SLOT, 0); /* it is dealt with */
        }
    }
    flash_protect(BOOTLOADER_SECTORS | LOG_SECTOR, true);
    if (objection != NULL) {
        board_say(objection);
        board_say("ERROR the application is not started");
        board_say("#");
        return 1;
    }
    board_say("The signature holds");
    const uint32_t vectors = RUNNING_SLOT + image.header_bytes;
    SCB_VTOR = vectors;
    __asm__ volatile("msr msp, %0; bx %1" : : "r"(REGISTER(vectors)), "r"(REGISTER(vectors + 4)));
    __builtin_unreachable();
}
