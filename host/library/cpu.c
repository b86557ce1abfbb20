#include "cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "sigm4.h"

static const char *const names[] = {"portable", "avx2", "avx512"};

static enum sigm4_level detect(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        return __builtin_cpu_supports("avx512f") ? SIGM4_AVX512 : SIGM4_AVX2;
    }
#endif
    return SIGM4_PORTABLE;
}

/* Threads that race here find the same answer. */
enum sigm4_level sigm4_level(void) {
    static atomic_int known = -1;
    if (known < 0) {
        const char *limit = getenv("SIGM4_CPU");
        int level = SIGM4_PORTABLE;
        while (level < (int)detect() && (limit == NULL || strcmp(limit, names[level]) != 0)) {
            level++;
        }
        known = level;
    }
    return (enum sigm4_level)known;
}

const char *sigm4_cpu(void) {
    return names[sigm4_level()];
}

#ifdef __x86_64__
#include "avx2_names.h"
#include "sponge_batch.h"

__typeof__(sponge_run_jobs) sigm4_run_jobs_x4, sigm4_run_jobs_x8;

void sponge_run_jobs(const struct sponge_job *jobs, size_t count, size_t rate, size_t output_bytes,
                     struct sponge_long_hash *long_hashes) {
    (count > 4 && sigm4_level() == SIGM4_AVX512 ? sigm4_run_jobs_x8 : sigm4_run_jobs_x4)(
        jobs, count, rate, output_bytes, long_hashes);
}
#endif
