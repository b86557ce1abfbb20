PORTABLE_KERNELS := crypto_sign/perk/ref/perk_kernels_portable.c $(PERM_KERNELS.portable)
