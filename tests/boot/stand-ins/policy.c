/* A user's: the first key signs only image 0, and a fuse revokes the second. */
#include "sigm4_mcuboot.h"

int fuse, reported[5];

enum sigm4_image_status sigm4_mcuboot_policy(int img_index, const struct sigm4_image *image) {
    if (image->key == 0) {
        return img_index == 0 ? SIGM4_IMAGE_GOOD : SIGM4_IMAGE_KEY_NOT_ALLOWED;
    }
    return fuse ? SIGM4_IMAGE_KEY_REVOKED : SIGM4_IMAGE_GOOD;
}

void sigm4_mcuboot_report(int img_index, int slot, enum sigm4_image_status status,
                          const struct sigm4_image *image) {
    reported[0] = img_index;
    reported[1] = slot;
    reported[2] = (int)status;
    reported[3] = (int)image->key;
    reported[4] = (int)image->security_counter;
}
