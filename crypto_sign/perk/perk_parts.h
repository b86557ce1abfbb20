/* The parts of a signature, as the verifier takes them: where they lie, or else from a reader into
 * rooms, so that none is read twice. */
#ifndef PERK_PARTS_H
#define PERK_PARTS_H

#include "perk_budget.h"
#include "pieces.h"

#define PERK_COPATH_BYTES (PERK_TREE_DEPTH * PERK_SEED_BYTES)
#define PERK_VECTOR_BITS (PERK_LENGTH * PERK_ELEMENT_BITS)

/* A batch's first round is done with before its second begins. */
#define PERK_ROOMS (PERK_VERIFIER_BATCH > 1 ? PERK_VERIFIER_BATCH - 1 : 1)

/* How far a packed list has been read. A round may share up to three bytes with the one before, and
 * no byte is read twice, so the last three are kept. */
struct perk_list_cursor {
    uint16_t bytes_read;
    uint8_t last[3];
};

struct perk_rooms {
    uint8_t h1[PERK_DIGEST_BYTES], h2[PERK_DIGEST_BYTES];
    struct perk_room {
        uint8_t copath[PERK_COPATH_BYTES], code[PERK_CODE_BITS(LIST_BITS)(1) / 8 + 2];
    } rounds[PERK_ROOMS];
    struct perk_list_cursor vectors, codes;
};

static inline struct perk_room *perk_room_of(struct perk_rooms *rooms, size_t round) {
    const size_t in_batch = round % PERK_VERIFIER_BATCH;
    return &rooms->rounds[in_batch - (in_batch > 0)];
}

/* Reads the bytes that hold those bits of a list, whose rounds must come in order. */
static inline void perk_read_bits(uint8_t *room, struct pieces *pieces, size_t list,
                                  struct perk_list_cursor *cursor, size_t first_bit,
                                  size_t end_bit) {
    const size_t first = first_bit / 8, end = BYTES_FOR_BITS(end_bit),
                 known = cursor->bytes_read - first;
    memcpy(room, cursor->last + sizeof cursor->last - known, known);
    pieces_read(pieces, &pieces->signature, list + cursor->bytes_read, room + known,
                end - cursor->bytes_read);
    memcpy(cursor->last, room + (end - first) - sizeof cursor->last, sizeof cursor->last);
    cursor->bytes_read = (uint16_t)end;
}

static inline size_t perk_opening_place(size_t round) {
    return PERK_AT_OPENINGS + round * PERK_OPENING_BYTES;
}

/* With `rooms` NULL, the signature is in memory. This comes before the next two, for each round. */
static inline void perk_fetch_round(struct pieces *pieces, struct perk_rooms *rooms, size_t round) {
    if (rooms != NULL) {
        struct perk_room *room = perk_room_of(rooms, round);
        pieces_read(pieces, &pieces->signature, perk_opening_place(round) + PERK_DIGEST_BYTES,
                    room->copath, PERK_COPATH_BYTES);
        perk_read_bits(room->code, pieces, PERK_AT_PERMUTATIONS, &rooms->codes,
                       PERK_CODE_BITS(FIRST_BIT)(round), PERK_CODE_BITS(LIST_BITS)(round + 1));
    }
}

static inline const uint8_t *perk_copath(const struct pieces *pieces, struct perk_rooms *rooms,
                                         size_t round) {
    return rooms ? perk_room_of(rooms, round)->copath
                 : pieces->signature.bytes + perk_opening_place(round) + PERK_DIGEST_BYTES;
}

/* From the byte in which it starts. */
static inline const uint8_t *perk_code(const struct pieces *pieces, struct perk_rooms *rooms,
                                       size_t round) {
    return rooms ? perk_room_of(rooms, round)->code
                 : pieces->signature.bytes + PERK_AT_PERMUTATIONS +
                       PERK_CODE_BITS(FIRST_BIT)(round) / 8;
}

/* From the byte in which it starts. Once for each round. */
static inline const uint8_t *perk_take_vector(struct pieces *pieces, struct perk_rooms *rooms,
                                              size_t round,
                                              uint8_t room[PERK_VECTOR_BITS / 8 + 2]) {
    if (rooms == NULL) {
        return pieces->signature.bytes + PERK_AT_VECTORS + round * PERK_VECTOR_BITS / 8;
    }
    perk_read_bits(room, pieces, PERK_AT_VECTORS, &rooms->vectors, round * PERK_VECTOR_BITS,
                   (round + 1) * PERK_VECTOR_BITS);
    return room;
}

#endif
