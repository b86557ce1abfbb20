/* Permutations of one length n, fixed at compile time: sampling, algebra and compression.
 *
 * The methods are those of "SoK: Methods for Sampling Random Permutations in Post-Quantum
 * Cryptography" and "Quasi-Optimal Permutation Ranking and Applications to PERK".
 *
 * You supply perm_config.h, which `sigm4 perm-config N` writes:
 *
 *     PERM_LENGTH          n, from 2 to 4096
 *     PERM_NAME(name)      each function's linker name, so that lengths can be linked together
 *     PERM_ENTRY_BYTES     1 or 2; if not given, 1 up to n = 255
 *     PERM_SORTING_ONLY    if defined, the draws, the shuffles and PERM_BY_SCAN are left out
 *     PERM_SHUFFLING_ONLY  if defined, sampling by sorting is left out
 *     PERM_PAIR_..., PERM_RANK_..., PERM_QUASI_...
 *                          the numbers of each compression code; without them it is left out
 *
 * Compile the C files of this folder. Those named *_portable.c each have faster twins, to take
 * their place: in m4/ for the Cortex-M4 (its .S files need n <= 255 and entries of one byte), and
 * in avx2/ for x86-64 with -mavx2. There is no heap, and no large frame: calls work in your
 * scratch.
 *
 * A permutation p is the list p(0), ..., p(n - 1). An output overlaps no input unless that is said.
 *
 * TIMING. No entry, key, draw or code decides a branch or is divided, except where a call says
 * PUBLIC. Each says under ADDRESSES whether they are used as addresses, which is safe only where
 * memory has no cache. Whether something was rejected may leak; it is then thrown away. */
#ifndef SIGM4_PERM_H
#define SIGM4_PERM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "perm_names.h"

_Static_assert(PERM_LENGTH >= 2 && PERM_LENGTH <= (PERM_ENTRY_BYTES == 1 ? 255 : 4096),
               "a length that the entries can hold");

#if PERM_ENTRY_BYTES == 1
typedef uint8_t perm_entry;
#else
typedef uint16_t perm_entry;
#endif

/* All give the same results. */
enum perm_method {
    PERM_DIRECT,     /* n steps. ADDRESSES: yes, in the arguments and the scratch */
    PERM_BY_SORTING, /* n log^2 n. ADDRESSES: no */
#ifndef PERM_SORTING_ONLY
    PERM_BY_SCAN /* n^2, many at a time. ADDRESSES: no */
#endif
};

/* Kernels work on whole vectors of 32 bytes. */
#define PERM_PADDED_WORDS ((PERM_LENGTH + 7) / 8 * 8)
#define PERM_PADDED_ENTRIES ((PERM_LENGTH + 31) / 32 * 32)

/* Holds what the last call worked on, so wipe it after secrets. */
union perm_scratch {
    struct {
        uint32_t words[PERM_PADDED_WORDS];
        perm_entry inverse[PERM_LENGTH];
    } network;
    struct {
        perm_entry lanes[PERM_PADDED_ENTRIES];
        perm_entry matches[PERM_PADDED_ENTRIES];
        union {
            perm_entry values[PERM_LENGTH];
            uint16_t limbs[PERM_LENGTH];
        };
    } scan;
#if PERM_ENTRY_BYTES == 1
    struct {
        uint8_t low[256], high[256];
        uint8_t by_low[PERM_LENGTH];
    } counting;
#elif PERM_LENGTH > 1024
    uint64_t wide_words[PERM_LENGTH];
#endif
};

/* Sampling by sorting */

/* Keys are random bytes, low byte first. Two of them are equal in 4.6 % of lists at n = 79, 39 % at
 * 255, 12 % at 1024 and 0.2 % at 4096. Up to 1024, a 4-byte key gives up its low 10 bits. */
#define PERM_KEY_BYTES (2 * PERM_ENTRY_BYTES)

#ifndef PERM_SHUFFLING_ONLY

/* Sets p(k) to the position of the k-th smallest key. Returns false if two are equal: then draw all
 * again. Keys should be aligned to 4. ADDRESSES: only by PERM_DIRECT with 2-byte keys, which
 * counts where all else runs the network. */
bool perm_from_keys(perm_entry p[PERM_LENGTH], const uint8_t keys[PERM_KEY_BYTES * PERM_LENGTH],
                    enum perm_method method, union perm_scratch *scratch);

#if PERM_KEY_BYTES == 2
/* out[k] = in[p(k)] for that same p, in one sort and without making p. `out` may be `in`.
 * ADDRESSES: no */
bool perm_gather_by_keys(uint16_t out[PERM_LENGTH], const uint8_t keys[2 * PERM_LENGTH],
                         const uint16_t in[PERM_LENGTH], union perm_scratch *scratch);
#endif

#endif

/* Sorts the first n words in ascending order by a network, and may overwrite the rest.
 * ADDRESSES: no */
void perm_sort(uint32_t words[PERM_PADDED_WORDS]);

#ifndef PERM_SORTING_ONLY

/* Integers below a bound: one draw for each place k. ADDRESSES: no */

enum perm_bounds {
    PERM_FALLING, /* below n - k */
    PERM_RISING   /* below k + 1 */
};

/* Lemire's method. `done` draws are there, and `random` has two bytes for each of the others.
 * Returns how many are there now; call it again until that is n. */
size_t perm_draw_lemire(perm_entry draws[PERM_LENGTH], size_t done, enum perm_bounds bounds,
                        const uint8_t *random);

/* Bounded rejection, which takes one time whatever is rejected. Call it a fixed number R of times,
 * for round = 0, 1, ..., with new randomness. The last call returns false with probability below
 * n / 2^R, if a draw was never in range. */
bool perm_draw_bounded(perm_entry draws[PERM_LENGTH], size_t round, enum perm_bounds bounds,
                       const perm_entry random[PERM_LENGTH]);

/* Shuffles. Each maps the lists of draws one to one onto the permutations. */

/* From falling draws: swaps place k with place k + draws[k], for k = 0, 1, ... ADDRESSES: yes */
void perm_fisher_yates(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH]);

/* The same permutation, by Sendrier's scan. p may be `draws`. ADDRESSES: no */
void perm_sendrier(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                   union perm_scratch *scratch);

/* From falling draws: p(k) is number draws[k] of the entries not yet used, in their natural order.
 * p may be `draws`. ADDRESSES: no */
void perm_natural(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                  union perm_scratch *scratch);

/* From rising draws: k goes to place draws[k], and what was there to place k. p may be `draws`.
 * ADDRESSES: by PERM_DIRECT. The other methods both scan, and then invert in their own way. */
void perm_inside_out(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                     enum perm_method method, union perm_scratch *scratch);

#endif

/* Algebra. ADDRESSES: by PERM_DIRECT. By sorting, `out` may be `in`. */

/* out[p(k)] = in[k] */
void perm_apply(uint16_t out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                const uint16_t in[PERM_LENGTH], enum perm_method method,
                union perm_scratch *scratch);

/* out[k] = in[p(k)] */
void perm_apply_inverse(uint16_t out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                        const uint16_t in[PERM_LENGTH], enum perm_method method,
                        union perm_scratch *scratch);

/* out(p(k)) = k */
void perm_invert(perm_entry out[PERM_LENGTH], const perm_entry p[PERM_LENGTH],
                 enum perm_method method, union perm_scratch *scratch);

/* out(k) = outer(inner(k)) */
void perm_compose(perm_entry out[PERM_LENGTH], const perm_entry outer[PERM_LENGTH],
                  const perm_entry inner[PERM_LENGTH], enum perm_method method,
                  union perm_scratch *scratch);

/* The product of `count` permutations that stand one after the other, the outermost first. By
 * sorting it takes count + 1 sorts, where each perm_compose takes two. */
void perm_compose_chain(perm_entry out[PERM_LENGTH], const perm_entry *links, size_t count,
                        enum perm_method method, union perm_scratch *scratch);

static inline void perm_identity(perm_entry p[PERM_LENGTH]) {
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        p[k] = (perm_entry)k;
    }
}

/* Whether any n entries are a permutation. PUBLIC */
bool perm_is_valid(const perm_entry p[PERM_LENGTH], union perm_scratch *scratch);

/* Compression. A list holds the codes of `count` permutations, lowest bit first, and must start as
 * zeros. `put` writes number `index` and changes no other. `get` returns false unless that code is
 * one which `put` writes; for the last one, it checks the list's padding too. `decode` does the
 * same with just the bytes of one code, which runs from FIRST_BIT(index) to LIST_BITS(index + 1).
 * ADDRESSES: no */

#ifdef PERM_PAIR_BITS
/* The entries of the whole list, two to a field: the first plus PERM_PAIR_RADIX times the second.
 */
#define PERM_PAIRS_LIST_BITS(count) ((PERM_LENGTH * (count) + 1) / 2 * PERM_PAIR_BITS)
#define PERM_PAIRS_FIRST_BIT(index) ((index)*PERM_LENGTH / 2 * PERM_PAIR_BITS)
void perm_put_pairs(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                    union perm_scratch *scratch);

/* PUBLIC. For a secret that you wrote yourself, unpack it without the checks. */
bool perm_decode_pairs(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                       union perm_scratch *scratch);
bool perm_get_pairs(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                    union perm_scratch *scratch);
void perm_unpack_pairs(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index,
                       union perm_scratch *scratch);
#endif

#ifdef PERM_RANK_BYTES
/* Optimal ranking: the place in lexicographic order, in the bytes that n! - 1 needs. */
#define PERM_RANK_LIST_BITS(count) (8 * PERM_RANK_BYTES * (count))
#define PERM_RANK_FIRST_BIT(index) PERM_RANK_LIST_BITS(index)
void perm_put_rank(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                   union perm_scratch *scratch);
bool perm_decode_rank(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                      union perm_scratch *scratch);
bool perm_get_rank(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                   union perm_scratch *scratch);
#endif

#ifdef PERM_QUASI_BITS
/* Quasi-optimal ranking: the rank's digits, cut into runs that each fit a word. */
#define PERM_QUASI_LIST_BITS(count) (PERM_QUASI_BITS * (count))
#define PERM_QUASI_FIRST_BIT(index) PERM_QUASI_LIST_BITS(index)
void perm_put_quasi(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                    union perm_scratch *scratch);
bool perm_decode_quasi(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                       union perm_scratch *scratch);
bool perm_get_quasi(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                    union perm_scratch *scratch);
#endif

#endif
