/* Which faults a campaign tries. The choice depends on nothing but the seed and these words:
 *
 *     models=MASK      a bit for each enum model
 *     samples=N        of an instruction's executions, beside the first and the last
 *     share=N          of all that are then left, in units of 2^-32
 *     all-bits=0|1     or else only bit 0 and one other, unless every execution would be sampled
 *     [only=START,END,...]  [spared=START,END,...]     the second count for nothing at all */
#ifndef GLITCH_SAMPLING_H
#define GLITCH_SAMPLING_H

#include "faults.h"
#include "judge.h"
#include "walk.h"

#define MOST_FAULTS_AT_ONCE (4 + 34 * FLAG_NZ)

struct sampling {
    uint64_t seed, models, samples, share;
    bool has_all_bits;
    struct ranges only, spared;
};

struct census {
    uint64_t executions, faults; /* that there are */
    uint64_t taken;              /* executions */
};

struct sampling sampling_from(char **words);

/* For a walk that has counted a whole run: has it want the first execution that is taken of each
 * instruction. */
struct census sampling_begin(const struct sampling *, struct walk *);

/* The next execution that is taken after that one, or 0. */
uint32_t sampling_next(const struct sampling *, const struct site *, uint32_t address,
                       uint32_t after);

/* Those for the execution that is wanted. Returns how many. */
size_t sampling_faults(const struct sampling *, const struct site *, const struct instruction *,
                       struct glitch faults[MOST_FAULTS_AT_ONCE]);

#endif
