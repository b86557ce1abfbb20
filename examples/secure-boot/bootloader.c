/* Installs an update if there is a good one, and starts the application only if it is signed.
 *
 * The power may fail at any point. An update stays in its slot until its copy has been checked, so
 * the next start simply installs it again. */
#include "policy.h"

#define SCB_VTOR REGISTER(0xE000ED08)
#define MPU_CTRL REGISTER(0xE000ED94)
#define MPU_RBAR REGISTER(0xE000ED9C)
#define MPU_RASR REGISTER(0xE000EDA0)
#define REGION_NUMBER(number) (1 << 4 | (number))
#define MEMORY_OF(size_bits) (3 << 24 | 1 << 17 | ((size_bits)-1) << 1 | 1)
#define NEVER_EXECUTED (1 << 28)

/* One flipped bit of a return address would lead into a slot, so nothing else may be executed.
 * Inlined, since it must not return by such an address once that has ended. */
static ALWAYS_INLINE void confine_to_the_bootloader(bool is_confined) {
    MPU_CTRL = 0;
    MPU_RBAR = REGION_NUMBER(1) | (is_confined ? RUNNING_SLOT - SECTOR_BYTES : 0);
    MPU_RASR = is_confined ? MEMORY_OF(17) : 0;
    MPU_RBAR = REGION_NUMBER(0);
    MPU_RASR = is_confined ? MEMORY_OF(30) | NEVER_EXECUTED : 0;
    if (is_confined) {
        MPU_CTRL = 1 << 2 | 1; /* the peripherals stay as they are */
    }
    __asm__ volatile("dsb; isb" : : : "memory");
}

static uint32_t check_application(struct findings *found) {
    const uint32_t verdict = verdict_on(found, RUNNING_SLOT);
    if (opaque(verdict) == TWICE_ACCEPTED) {
        retire_all_before(&found->runs[1].image);
    }
    return verdict;
}

static void install(uint32_t bytes) {
    for (uint32_t at = 0; at < bytes; at += 4) {
        if (at % SECTOR_BYTES == 0) {
            flash_erase(RUNNING_SLOT + at);
        }
        flash_program(RUNNING_SLOT + at, REGISTER(UPDATE_SLOT + at));
    }
}

/* The second test of the verdict. It goes where one run has said, if the other has said so too. */
static ALWAYS_INLINE void start(const struct finding runs[2]) {
    confine_to_the_bootloader(false);
    SCB_VTOR = runs[0].vectors;
    const uint32_t entry = across_gap(runs[0].entry);
    if (SCB_VTOR == RUNNING_SLOT + runs[1].image.header_bytes && opaque(entry) == runs[1].entry) {
        __asm__ volatile("msr msp, %0; bx %1" : : "r"(REGISTER(SCB_VTOR)), "r"(across_gap(entry)));
    }
}

int main(void) {
    struct findings running, update;
    confine_to_the_bootloader(true);
    uint32_t verdict = check_application(&running);
    if (REGISTER(UPDATE_SLOT) != ERASED && REGISTER(UPDATE_SLOT) != 0) {
        const bool is_refused = verdict_on(&update, UPDATE_SLOT) != TWICE_ACCEPTED;
        board_say(is_refused ? "The update is refused" : "Installing the update");
        if (is_refused) {
            board_say(update.objection);
        } else {
            install(update.runs[1].image.signed_bytes);
            verdict = check_application(&running);
        }
        if (is_refused || verdict == TWICE_ACCEPTED) {
            flash_program(UPDATE_SLOT, 0); /* it is dealt with */
        }
    }
    flash_protect(BOOTLOADER_SECTORS | LOG_SECTOR, true);
    if (verdict == TWICE_ACCEPTED) {
        board_say("The signature holds");
        start(running.runs);
    }
    board_say(running.objection);
    board_say("ERROR the application is not started");
    board_say("#");
    return 1;
}
