/* The sponge is in the library twice, so the copy that needs AVX2 has a prefix of its own. */
#define SIGM4_NAME(name) sigm4_avx2_##name
