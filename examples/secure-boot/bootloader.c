/* Installs an update if there is a good one, and starts the application only if it is signed.
 *
 * The power may fail at any point. An update stays in its slot until its copy has been checked, so
 * the next start simply installs it again. */
#include "check.h"

#define SCB_VTOR REGISTER(0xE000ED08)
#define VECTORS_ALIGNMENT 512
#define LOG_END (COUNTER_LOG + SECTOR_BYTES)

/* The log of security counters is never erased. An entry is a counter and its complement, so one
 * that was cut short does not count. */
struct floor {
    uint32_t counter, free_entry;
};

static struct floor read_floor(void) {
    struct floor floor = {0, COUNTER_LOG};
    for (; floor.free_entry < LOG_END; floor.free_entry += 8) {
        const uint32_t counter = REGISTER(floor.free_entry), check = REGISTER(floor.free_entry + 4);
        if ((counter & check) == ERASED) {
            break;
        }
        if (counter == ~check && counter > floor.counter) {
            floor.counter = counter;
        }
    }
    return floor;
}

static void raise_floor(uint32_t counter) {
    const struct floor floor = read_floor();
    if (counter > floor.counter && floor.free_entry < LOG_END) {
        flash_program(floor.free_entry, counter);
        flash_program(floor.free_entry + 4, ~counter);
    }
}

/* Why the image in that slot may not run, or NULL. */
static const char *objection_to(struct sigm4_image *image, uint32_t slot) {
    const enum sigm4_image_status status = check_slot(image, slot);
    if (status != SIGM4_IMAGE_GOOD) {
        return status == SIGM4_IMAGE_FORGED        ? "Its signature is wrong"
               : status == SIGM4_IMAGE_UNKNOWN_KEY ? "Its key is unknown"
                                                   : "It is no signed image";
    }
    if (image->flags != 0 || image->header_bytes % VECTORS_ALIGNMENT != 0 ||
        image->body_bytes < 8) {
        return "It is not made for this bootloader";
    }
    const struct floor floor = read_floor();
    if (image->security_counter < floor.counter) {
        return "Its security counter is too low";
    }
    return image->security_counter > floor.counter && floor.free_entry == LOG_END &&
                   slot == UPDATE_SLOT
               ? "The log of security counters is full"
               : NULL;
}

static const char *check_application(struct sigm4_image *image) {
    const char *objection = objection_to(image, RUNNING_SLOT);
    if (objection == NULL) {
        raise_floor(image->security_counter);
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
