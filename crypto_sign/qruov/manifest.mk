# All that the framework knows of QR-UOV. docs/adding-a-scheme.md explains each name.

qruov.profiles := ref m4 avx2
qruov.offers := threads provider
qruov.sources := $(PIECES)
qruov.includes := common/pieces
qruov.signing_only := crypto_sign/qruov/qruov_system.c

QRUOV_STREAMING := crypto_sign/qruov/streaming
QRUOV_LOOPS := $(call files,$(QRUOV_STREAMING)/*.c)
QRUOV_TWINS := crypto_sign/qruov/ref/qruov_kernels_portable.c

qruov.ref.sources := $(QRUOV_LOOPS) $(QRUOV_TWINS)
qruov.ref.includes := $(QRUOV_STREAMING)
qruov.ref.secret_addresses := never

qruov.m4.sources := $(QRUOV_LOOPS)
qruov.m4.includes := $(QRUOV_STREAMING)
qruov.m4.kernels := $(call files,crypto_sign/qruov/m4/*.S)
qruov.m4.twins := $(QRUOV_TWINS)
qruov.m4.secret_addresses := never

qruov.avx2.sources := $(call files,crypto_sign/qruov/avx2/*.c)
qruov.avx2.includes := common/keccak/avx2
qruov.avx2.host_flags := $(AVX2_FLAGS)
qruov.avx2.secret_addresses := never

# A structure for each of the three fields.
qruov.sample := qruov-1-q127-l3
qruov.structures := qruov-1-q127-l3 qruov-1-q31-l10 qruov-1-q7-l10
qruov.deferred := qruov-1-q7-l10
qruov.linted := qruov-1-q127-l3/m4 qruov-1-q7-l10/avx2
qruov.tls_benchmarked := qruov-1-*
