HOST_ONLY_FLAGS := $(AVX2_FLAGS)
FAMILY_INCLUDES += common/keccak/avx2
PORTABLE_KERNELS := crypto_sign/perk/avx2/perk_batch_avx2.c \
                    crypto_sign/perk/ref/perk_kernels_portable.c $(PERM_KERNELS.avx2)
