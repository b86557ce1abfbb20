# All that the framework knows of CROSS. docs/adding-a-scheme.md explains each name.

cross.profiles := ref m4 m4stack avx2
cross.offers := scratch provider
cross.sources := $(PIECES)
cross.includes := common/pieces
cross.kernel_benchmark := crypto_sign/cross/host/cross_kernel_times.c

CROSS_STREAMING := crypto_sign/cross/streaming
CROSS_LOOPS := $(call files,$(CROSS_STREAMING)/*.c)
CROSS_TWINS := $(call files,crypto_sign/cross/ref/*.c)
CROSS_KERNELS := $(call files,crypto_sign/cross/m4/*.S)

cross.ref.sources := $(CROSS_LOOPS) $(CROSS_TWINS)
cross.ref.includes := $(CROSS_STREAMING)
cross.ref.secret_addresses := never

cross.m4.sources := $(CROSS_LOOPS)
cross.m4.includes := $(CROSS_STREAMING)
cross.m4.kernels := $(CROSS_KERNELS)
cross.m4.twins := $(CROSS_TWINS)
cross.m4.secret_addresses := stack

cross.m4stack.sources := $(CROSS_LOOPS)
cross.m4stack.includes := $(CROSS_STREAMING)
cross.m4stack.kernels := $(CROSS_KERNELS)
cross.m4stack.twins := $(CROSS_TWINS)
cross.m4stack.secret_addresses := stack

cross.avx2.sources := $(call files,crypto_sign/cross/avx2/*.c)
cross.avx2.includes := common/keccak/avx2
cross.avx2.host_flags := $(AVX2_FLAGS)
cross.avx2.secret_addresses := never

# A structure for each of the two trees over each of the two fields.
cross.sample := cross-rsdpg-1-small
cross.structures := cross-rsdp-1-fast cross-rsdp-1-balanced cross-rsdpg-1-fast \
                    cross-rsdpg-1-balanced
cross.deferred := cross-rsdp-1-balanced cross-rsdpg-1-fast # the other two have both of each
cross.linted := cross-rsdp-1-fast/m4 cross-rsdpg-5-small/m4stack cross-rsdp-5-fast/avx2 \
                cross-rsdpg-1-small/avx2
cross.tls_benchmarked := cross-*-1-*
