/* avx2: for x86-64 hosts, with -mavx2 -mbmi -mbmi2. No secret is an address. Nothing is derived
 * twice, which takes up to 800 KiB of stack. */
#define CROSS_PREFIXED(set, name) set##_avx2_##name
#define CROSS_AVX2
