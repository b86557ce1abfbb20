/* An input is a slot. The checker reads no byte twice and none outside, and accepts it only if it
 * starts with the signed part of the one good image. */
#include <stdlib.h>
#include <string.h>

#include "../programs/watched_reader.h"
#include "sigm4_image.h"

static const uint8_t good[] = {
#include "good_image.inc"
};

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    struct watched watched = {input, calloc(size + 1, 1), size, 0, SIZE_MAX, 0};
    struct sigm4_image image;
    const enum sigm4_image_status status = sigm4_image_check_once(
        &image, watched_reader, &watched, size, sigm4_image_keys, sigm4_image_key_count);
    const bool is_good = size >= sizeof good && memcmp(input, good, sizeof good) == 0;
    if (watched.faults > 0 || memchr(watched.times_read, 2, size) != NULL ||
        (status == SIGM4_IMAGE_GOOD) != is_good ||
        image.signed_bytes != (is_good ? sizeof good : 0)) {
        abort();
    }
    free(watched.times_read);
    return 0;
}
