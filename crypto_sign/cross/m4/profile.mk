KERNELS := $(addprefix crypto_sign/cross/m4/,cross_bytes_m4.S cross_matrix_m4.S cross_sieve_m4.S)
PORTABLE_KERNELS := crypto_sign/cross/ref/cross_kernels_portable.c
