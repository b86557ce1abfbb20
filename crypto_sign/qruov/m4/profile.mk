include crypto_sign/qruov/ref/profile.mk
KERNELS := $(STREAMING) $(wildcard crypto_sign/qruov/m4/*.S)
