#include "cross_code.h"

#ifdef CROSS_SUBGROUP_RANK

static void expand_group(struct cross_group *group, struct cross_reader *reader) {
    cross_sample_b(&group->b, reader);
    group->powers[0] = 1;
    for (size_t i = 1; i < CROSS_Z; i++) {
        group->powers[i] =
            (uint16_t)cross_reduce(CROSS_G * (uint32_t)group->powers[i - 1], CROSS_P);
    }
}

/* By multiplications, so that the exponent is no address. */
static ALWAYS_INLINE uint32_t power_of_g(const struct cross_group *group, uint32_t exponent) {
    uint32_t power = 1;
    for (unsigned bit = 0; bit < CROSS_EXPONENT_BITS; bit++) {
        uint32_t factor = 1 + (exponent >> bit & 1) * (group->powers[1 << bit] - 1u);
        power = cross_reduce(power * factor, CROSS_P);
    }
    return power;
}

/* out = exp(e) * beta + u or, without `beta`, exp(e) * u */
static ALWAYS_INLINE void exponentiate(uint16_t *out, const struct cross_exponents *e,
                                       const uint32_t *beta, const uint16_t *u,
                                       struct cross_group *group) {
    const struct cross_lift lift = {group->sums->entries, e->entries, group->powers};
    cross_times_b(group->sums, e, &group->b);
    if (!CROSS_SECRET_ADDRESSES && group->exponents_are_secret) {
        for (size_t j = 0; j < CROSS_LENGTH; j++) {
            uint32_t power = power_of_g(group, cross_lifted(&lift, j));
            out[j] = (uint16_t)cross_reduce(beta ? power * *beta + u[j] : power * u[j], CROSS_P);
        }
    } else if (beta) {
        cross_power_times_plus(out, &lift, u, *beta);
    } else {
        cross_power_times(out, &lift, u);
    }
}

void cross_exp_times(struct cross_values *out, const struct cross_exponents *e,
                     const struct cross_values *u, struct cross_group *group) {
    exponentiate(out->entries, e, NULL, u->entries, group);
}

void cross_exp_times_plus(struct cross_values *out, const struct cross_exponents *e, uint32_t beta,
                          const struct cross_values *u, struct cross_group *group) {
    exponentiate(out->entries, e, &beta, u->entries, group);
}

#else

static void expand_group(struct cross_group *group, struct cross_reader *reader) {
    (void)group, (void)reader;
}

void cross_exp_times(struct cross_values *out, const struct cross_exponents *e,
                     const struct cross_values *u, struct cross_group *group) {
    (void)group;
    cross_scale(out->entries, e->entries, u->entries);
}

void cross_exp_times_plus(struct cross_values *out, const struct cross_exponents *e, uint32_t beta,
                          const struct cross_values *u, struct cross_group *group) {
    (void)group;
    cross_scale_add(out->entries, e->entries, u->entries, beta);
}

#endif

void cross_begin_code(struct cross_group *group, const uint8_t seed[CROSS_DIGEST_BYTES],
                      struct cross_reader *reader) {
    cross_reader_open(reader, seed, CROSS_TAG_MATRICES, CROSS_WINDOW_B, CROSS_WINDOW_A);
    expand_group(group, reader);
    cross_reader_next_window(reader);
}

void cross_syndrome(struct cross_values *v, const struct cross_a *a, struct cross_sums *sums) {
    cross_times_a(sums, v, a);
    cross_end_syndrome(v->entries, sums->entries);
}

void cross_syndrome_plus(struct cross_values *v, const struct cross_a *a, struct cross_sums *sums,
                         uint32_t factor, const cross_value s[CROSS_REDUNDANCY]) {
    cross_times_a(sums, v, a);
    cross_end_syndrome_plus(v->entries, sums->entries, s, factor);
}
