/* Says its version, and stores whatever comes over the serial line as an update. It need not check
 * that, because the bootloader does. */
#include "slots.h"

#define SCB_AIRCR REGISTER(0xE000ED0C)

static void clear_update_slot(void) {
    for (uint32_t at = UPDATE_SLOT; at < UPDATE_SLOT + SLOT_BYTES; at += 4) {
        if (REGISTER(at) != ERASED) {
            flash_erase(at - at % SECTOR_BYTES);
        }
    }
}

/* Until the line falls silent. A word is programmed well within the time of the next byte. */
static uint32_t receive_update(void) {
    uint32_t length = 0, word = ERASED;
    for (int byte; (byte = board_receive()) >= 0 && length < SLOT_BYTES;) {
        word ^= (uint32_t)(byte ^ 0xFF) << length % 4 * 8;
        if (++length % 4 == 0) {
            flash_program(UPDATE_SLOT + length - 4, word);
            word = ERASED;
        }
    }
    if (length % 4 != 0) {
        flash_program(UPDATE_SLOT + length - length % 4, word);
    }
    return length;
}

int main(void) {
    board_say("Hello from the signed application, version " VERSION);
    clear_update_slot();
    board_say("Ready for an update");
    if (receive_update() > 0) {
        board_say("Restarting");
        SCB_AIRCR = 0x05FA0004;
    } else {
        board_say("#");
    }
    return 0;
}
