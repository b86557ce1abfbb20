/* avx2: for x86-64 hosts, with -mavx2 -mbmi -mbmi2 and, for threads, -fopenmp. No secret is an
 * address. Each thread expands four equations at a time, which takes up to 800 KiB of its stack. */
#define QRUOV_PREFIXED(set, name) set##_avx2_##name
#define QRUOV_AVX2
