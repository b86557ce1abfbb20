HOST_ONLY_FLAGS := $(AVX2_FLAGS)
FAMILY_INCLUDES := common/keccak/avx2
FAMILY_SOURCES := $(sort $(wildcard crypto_sign/cross/avx2/*.c))
