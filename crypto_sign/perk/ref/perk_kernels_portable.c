#include "declassify.h"
#include "perk_field.h"

void perk_add(union perk_vector *sum, const union perk_vector *a, const union perk_vector *b) {
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        sum->entries[k] = perk_reduce_once(a->entries[k] + b->entries[k]);
    }
}

size_t perk_accept(union perk_vector *words) {
    size_t done = 0;
    for (; done + 8 <= PERK_LENGTH; done += 8) {
        uint16_t candidates[8], carries = 0;
        for (size_t i = 0; i < 8; i++) {
            candidates[i] = load_le16((const uint8_t *)&words->entries[done + i]) & 1023;
            carries |= candidates[i] + 1024 - PERK_Q;
        }
        if (!is_accepted(carries & 1024, 1)) {
            break;
        }
        memcpy(words->entries + done, candidates, sizeof candidates);
    }
    return done;
}
