STREAMING := $(wildcard crypto_sign/qruov/streaming/*.c)
PORTABLE_KERNELS := $(STREAMING) crypto_sign/qruov/ref/qruov_kernels_portable.c
