#ifndef SIGM4_CPU_H
#define SIGM4_CPU_H

enum sigm4_level {
    SIGM4_PORTABLE,
    SIGM4_AVX2,
    SIGM4_AVX512
};

enum sigm4_level sigm4_level(void);

#endif
