# What every profile of CROSS is made of, besides the C files in this folder. avx2 has its own loops.
FAMILY_SOURCES := $(sort $(wildcard crypto_sign/cross/streaming/*.c))
FAMILY_INCLUDES := crypto_sign/cross/streaming
