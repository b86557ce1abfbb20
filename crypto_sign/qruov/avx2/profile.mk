HOST_ONLY_FLAGS := -mavx2
FAMILY_INCLUDES := common/keccak/avx2
PORTABLE_KERNELS := $(wildcard crypto_sign/qruov/avx2/*.c) common/keccak/avx2/keccak_x4_avx2.c
