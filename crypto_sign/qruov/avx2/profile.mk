HOST_ONLY_FLAGS := $(AVX2_FLAGS)
FAMILY_INCLUDES := common/keccak/avx2
PORTABLE_KERNELS := $(sort $(wildcard crypto_sign/qruov/avx2/*.c))
