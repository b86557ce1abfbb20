/* What the hook for MCUboot asks you, and tells you. It has a weak default for both functions, so
 * link yours as an object file: a linker does not look for them in a static library.
 *
 * `img_index` is MCUboot's number for the image. Slot 0 is the primary one, and 1 the secondary.
 * `image->key` counts from 0, in the order in which `sigm4 image keys` was given the keys. */
#ifndef SIGM4_MCUBOOT_H
#define SIGM4_MCUBOOT_H

#include "sigm4_image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Called in each of the hook's two runs, for an image whose signature holds and whose security
 * counter is high enough. Anything but SIGM4_IMAGE_GOOD refuses it: return
 * SIGM4_IMAGE_KEY_NOT_ALLOWED or SIGM4_IMAGE_KEY_REVOKED. By default, each key may sign each image.
 */
enum sigm4_image_status sigm4_mcuboot_policy(int img_index, const struct sigm4_image *image);

/* Called with each verdict of the hook. *image is zeros unless the signature holds. A good image
 * may still fail MCUboot's own check, or be reverted, so revoke no key here. By default, this
 * writes a line to MCUboot's log. */
void sigm4_mcuboot_report(int img_index, int slot, enum sigm4_image_status status,
                          const struct sigm4_image *image);

static inline const char *sigm4_mcuboot_cause(enum sigm4_image_status status) {
    switch (status) {
    case SIGM4_IMAGE_GOOD:
        return "it is good";
    case SIGM4_IMAGE_ABSENT:
        return "there is no image";
    case SIGM4_IMAGE_UNREADABLE:
        return "it cannot be read or decrypted";
    case SIGM4_IMAGE_MALFORMED:
        return "it is malformed";
    case SIGM4_IMAGE_UNSIGNED:
        return "it has no post-quantum signature";
    case SIGM4_IMAGE_UNKNOWN_KEY:
        return "its key is unknown";
    case SIGM4_IMAGE_FORGED:
        return "its signature is wrong";
    case SIGM4_IMAGE_OTHER_DIGEST:
        return "it has another digest";
    case SIGM4_IMAGE_UNSTEADY:
        return "two checks of it disagree";
    case SIGM4_IMAGE_KEY_NOT_ALLOWED:
        return "its key may not sign it";
    case SIGM4_IMAGE_KEY_REVOKED:
        return "its key is revoked";
    case SIGM4_IMAGE_OUTDATED:
        return "its security counter is too low";
    }
    return "the policy objects";
}

#ifdef __cplusplus
}
#endif
#endif
