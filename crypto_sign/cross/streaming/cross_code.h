/* The public code and the restricted group: matrices A and B, and the algebra on them.
 * cross_transcript.h defines exp, lift and syn. */
#ifndef CROSS_CODE_H
#define CROSS_CODE_H

#include "cross_matrix.h"

#define cross_begin_code CROSS_NAME(begin_code)
#define cross_exp_times CROSS_NAME(exp_times)
#define cross_exp_times_plus CROSS_NAME(exp_times_plus)
#define cross_syndrome CROSS_NAME(syndrome)
#define cross_syndrome_plus CROSS_NAME(syndrome_plus)

/* Must start as zeros. */
struct cross_group {
    struct cross_sums *sums; /* scratch, used only during a call */
    bool exponents_are_secret;
#ifdef CROSS_SUBGROUP_RANK
    struct cross_b b;
    uint16_t powers[CROSS_Z]; /* here and not in flash, whose cache would see a secret index */
#endif
};

/* Sets up the group, and leaves the reader at the first row of A. */
void cross_begin_code(struct cross_group *group, const uint8_t seed[CROSS_DIGEST_BYTES],
                      struct cross_reader *reader);

/* out = exp(e) * u, and out = exp(e) * beta + u. `out` may be `u`. */
void cross_exp_times(struct cross_values *out, const struct cross_exponents *e,
                     const struct cross_values *u, struct cross_group *group);
void cross_exp_times_plus(struct cross_values *out, const struct cross_exponents *e, uint32_t beta,
                          const struct cross_values *u, struct cross_group *group);

/* Replaces the start of v by syn(v), or by syn(v) + factor * s. */
void cross_syndrome(struct cross_values *v, const struct cross_a *a, struct cross_sums *sums);
void cross_syndrome_plus(struct cross_values *v, const struct cross_a *a, struct cross_sums *sums,
                         uint32_t factor, const cross_value s[CROSS_REDUNDANCY]);

#endif
