include crypto_sign/perk/ref/profile.mk
KERNELS := crypto_sign/perk/m4/perk_vectors_m4.S $(PERM_KERNELS.m4)
