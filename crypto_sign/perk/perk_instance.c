#include "perk_instance.h"

#include "perk_hash.h"
#include "perk_sample.h"

static void store_row(uint8_t stored[PERK_ROW_BYTES], const union perk_vector *row) {
    const uint16_t *entry = row->entries;
    for (size_t i = 0; i < PERK_LENGTH / 3; i++, entry += 3, stored += 4) {
        store_le32(stored, entry[0] | (uint32_t)entry[1] << 10 | (uint32_t)entry[2] << 20);
    }
    if (PERK_LENGTH % 3) {
        store_le32(stored, entry[0] | (PERK_LENGTH % 3 == 2 ? (uint32_t)entry[1] << 10 : 0));
    }
}

static uint32_t stored_entry(const uint8_t stored[PERK_ROW_BYTES], size_t k) {
    return load_le32(stored + k / 3 * 4) >> k % 3 * 10 & 1023;
}

/* The x_j are not tested for independence: that fails with probability below 2^-750. */
void perk_instance_expand(struct perk_instance *instance, const uint8_t seed[PERK_SEED_BYTES]) {
    perk_open_stream(instance->stream, seed);
    for (size_t row = 0; row < PERK_ROWS; row++) {
        if (row == instance->stored_rows) {
            memcpy(instance->matrix + row * PERK_ROW_BYTES, instance->stream,
                   sizeof(struct sponge));
        }
        perk_sample_vector(instance->row, instance->stream);
        if (row < instance->stored_rows) {
            store_row(instance->matrix + row * PERK_ROW_BYTES, instance->row);
        }
    }
    sponge_skip_to_block(instance->stream);
    for (size_t j = 0; j < PERK_SYNDROMES; j++) {
        perk_sample_vector(instance->row, instance->stream);
        store_row(instance->x[j], instance->row);
    }
}

void perk_instance_vector(union perk_vector *x, size_t j, const struct perk_instance *instance) {
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        x->entries[k] = (uint16_t)stored_entry(instance->x[j], k);
    }
}

void perk_instance_combine(union perk_vector *sum, const uint16_t kappa[PERK_SYNDROMES],
                           const struct perk_instance *instance) {
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        uint32_t total = 0;
        for (size_t j = 0; j < PERK_SYNDROMES; j++) {
            total += kappa[j] * stored_entry(instance->x[j], k);
        }
        sum->entries[k] = perk_reduce(total);
    }
}

/* A row sums at most 150 * 1020^2 < 2^28, so it is reduced once. */
static uint16_t stored_row_times(const uint8_t stored[PERK_ROW_BYTES], const uint16_t *entries) {
    uint32_t total = 0;
    for (size_t i = 0; i < PERK_LENGTH / 3; i++) {
        uint32_t three = load_le32(stored + 4 * i);
        const uint16_t *entry = entries + 3 * i;
        total +=
            (three & 1023) * entry[0] + (three >> 10 & 1023) * entry[1] + (three >> 20) * entry[2];
    }
    for (size_t k = PERK_LENGTH / 3 * 3; k < PERK_LENGTH; k++) {
        total += stored_entry(stored, k) * entries[k];
    }
    return perk_reduce(total);
}

static uint16_t row_times(const uint16_t *row, const uint16_t *entries) {
    uint32_t total = 0;
    UNROLLED
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        total += (uint32_t)row[k] * entries[k];
    }
    return perk_reduce(total);
}

void perk_instance_multiply(uint16_t (*products)[PERK_ROWS], const union perk_vector *vectors,
                            size_t count, const struct perk_instance *instance) {
    for (size_t row = 0; row < instance->stored_rows; row++) {
        for (size_t i = 0; i < count; i++) {
            products[i][row] =
                stored_row_times(instance->matrix + row * PERK_ROW_BYTES, vectors[i].entries);
        }
    }
    for (size_t row = instance->stored_rows; row < PERK_ROWS; row++) {
        if (row == instance->stored_rows) {
            memcpy(instance->stream, instance->matrix + row * PERK_ROW_BYTES,
                   sizeof(struct sponge));
        }
        perk_sample_vector(instance->row, instance->stream);
        for (size_t i = 0; i < count; i++) {
            products[i][row] = row_times(instance->row->entries, vectors[i].entries);
        }
    }
}
