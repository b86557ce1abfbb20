/* The quadratic scans, for every processor. A lane's result depends only on the list that is
 * scanned, so a tile of vectors stays in registers while that list passes by. The including
 * file defines
 *
 *     vector, WIDTH, TILE       the type, its number of lanes, and how many to hold at once
 *     OVER_LANES                whether the loop over the lanes of a vector is UNROLLED or ROLLED
 *     load, store, splat        and `ordered`, between entries and the form that compares rightly
 *     add, subtract             lane by lane
 *     count_above(n, x, y)      n + 1 where x > y, else n
 *     choose_equal(x, y, a, b)  a where x = y, else b
 *     silence(x, last)          x with its lanes up to `last` set to the largest ordered value */

enum rule {
    TO_DIGITS,   /* takes from each entry the number of earlier ones below it */
    FROM_DIGITS, /* each earlier digit, nearest first, raises a lane that is not below it */
    SWAPS        /* each earlier j_i, nearest first, turns a lane that equals it into i */
};

#define VECTORS ((PERM_LENGTH + WIDTH - 1) / WIDTH)
#define LAST_TILE ((VECTORS - 1) / TILE * TILE)

static ALWAYS_INLINE vector step(vector state, vector own, vector passing, vector place,
                                 enum rule rule) {
    return rule == SWAPS ? choose_equal(state, passing, place, state)
                         : count_above(state, rule == TO_DIGITS ? own : state, passing);
}

/* Vectors `first` to `first + count - 1`, with the first `used` lanes of the last. Lanes are raised
 * by one meanwhile, so that "not below" is "above". Entries are below the largest value. */
static ALWAYS_INLINE void sweep_tile(perm_entry *lanes, size_t first, size_t count, size_t used,
                                     enum rule rule) {
    const vector one = splat(1);
    vector own[TILE], state[TILE];
    vector place = ordered(splat((perm_entry)((first + count - 1) * WIDTH + used)));
    for (size_t v = 0; v < count; v++) {
        own[v] = load(lanes + (first + v) * WIDTH);
        state[v] = rule == TO_DIGITS ? splat(0) : rule == FROM_DIGITS ? add(own[v], one) : own[v];
    }
    for (size_t back = 1; back <= count; back++) {
        const size_t v = count - back;
        const size_t lanes_used = back == 1 ? used : WIDTH;
        OVER_LANES
        for (size_t lane = lanes_used; lane > 0; lane--) {
            vector passing = splat(lanes[(first + v) * WIDTH + lane - 1]);
            place = subtract(place, one);
            for (size_t u = 0; u < count; u++) {
                if (u >= v) {
                    state[u] = step(state[u], own[u], u == v ? silence(passing, lane - 1) : passing,
                                    place, rule);
                }
            }
        }
    }
    for (const perm_entry *earlier = lanes + first * WIDTH; earlier != lanes;) {
        vector passing = splat(*--earlier);
        place = subtract(place, one);
        for (size_t v = 0; v < count; v++) {
            state[v] = step(state[v], own[v], passing, place, rule);
        }
    }
    for (size_t v = 0; v < count; v++) {
        vector result = rule == TO_DIGITS     ? subtract(own[v], state[v])
                        : rule == FROM_DIGITS ? subtract(state[v], one)
                                              : state[v];
        store(lanes + (first + v) * WIDTH, ordered(result));
    }
}

/* From the last tile down, because each reads only what lies before it. */
static ALWAYS_INLINE void sweep(perm_entry *lanes, enum rule rule) {
    for (size_t v = 0; v < VECTORS; v++) {
        store(lanes + v * WIDTH, ordered(load(lanes + v * WIDTH)));
    }
    sweep_tile(lanes, LAST_TILE, VECTORS - LAST_TILE, PERM_LENGTH - (VECTORS - 1) * WIDTH, rule);
    ROLLED
    for (size_t end = LAST_TILE; end > 0; end -= TILE) {
        sweep_tile(lanes, end - TILE, TILE, WIDTH, rule);
    }
}

#if !defined(PERM_SORTING_ONLY) || defined(PERM_RANK_BYTES) || defined(PERM_QUASI_BITS)

#ifndef HAS_OWN_TO_DIGITS
void perm_scan_to_digits(perm_entry lanes[PERM_PADDED_ENTRIES]) {
    sweep(lanes, TO_DIGITS);
}
#endif

void perm_scan_from_digits(perm_entry lanes[PERM_PADDED_ENTRIES]) {
    sweep(lanes, FROM_DIGITS);
}

#endif
#ifndef PERM_SORTING_ONLY

void perm_scan_swaps(perm_entry lanes[PERM_PADDED_ENTRIES]) {
    sweep(lanes, SWAPS);
}

static ALWAYS_INLINE void look_up_tile(perm_entry *lanes, size_t count, const perm_entry *matches,
                                       const perm_entry *values) {
    vector wanted[TILE], found[TILE];
    for (size_t v = 0; v < count; v++) {
        found[v] = wanted[v] = load(lanes + v * WIDTH);
    }
    for (size_t i = 0; i < PERM_LENGTH; i++) {
        vector match = splat(matches[i]), value = splat(values[i]);
        for (size_t v = 0; v < count; v++) {
            found[v] = choose_equal(wanted[v], match, value, found[v]);
        }
    }
    for (size_t v = 0; v < count; v++) {
        store(lanes + v * WIDTH, found[v]);
    }
}

void perm_scan_look_up(perm_entry lanes[PERM_PADDED_ENTRIES], const perm_entry matches[PERM_LENGTH],
                       const perm_entry values[PERM_LENGTH]) {
    ROLLED
    for (size_t first = 0; first != LAST_TILE; first += TILE) {
        look_up_tile(lanes + first * WIDTH, TILE, matches, values);
    }
    look_up_tile(lanes + LAST_TILE * WIDTH, VECTORS - LAST_TILE, matches, values);
}

#endif
