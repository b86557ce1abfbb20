# All that the framework knows of PERK. docs/adding-a-scheme.md explains each name.

perk.profiles := ref m4 m4ct m4stack avx2
perk.variants := fy qo
perk.offers := scratch provider
perk.sources := $(PIECES) $(PERM_SOURCES)
perk.includes := common/pieces common/perm
perk.public_key_source := crypto_sign/perk/host/perk_public_key.c

PERK_PORTABLE := crypto_sign/perk/ref/perk_kernels_portable.c
PERK_TWINS := $(PERK_PORTABLE) $(PERM_KERNELS.portable)
PERK_KERNELS := crypto_sign/perk/m4/perk_vectors_m4.S $(PERM_KERNELS.m4)

perk.ref.sources := $(PERK_TWINS)
perk.ref.secret_addresses := never

perk.m4.kernels := $(PERK_KERNELS)
perk.m4.twins := $(PERK_TWINS)
perk.m4.secret_addresses := stack

perk.m4ct.kernels := $(PERK_KERNELS)
perk.m4ct.twins := $(PERK_TWINS)
perk.m4ct.secret_addresses := never

perk.m4stack.kernels := $(PERK_KERNELS)
perk.m4stack.twins := $(PERK_TWINS)
perk.m4stack.secret_addresses := stack

perk.avx2.sources := $(call files,crypto_sign/perk/avx2/*.c) $(PERK_PORTABLE) $(PERM_KERNELS.avx2)
perk.avx2.includes := common/keccak/avx2
perk.avx2.host_flags := $(AVX2_FLAGS)
perk.avx2.secret_addresses := never

# A structure for each of the three codes of a permutation.
perk.sample := perk-128-fast-3
perk.structures := perk-128-fast-3 perk-128-short-5 perk-128-fast-3-qo
perk.deferred := perk-128-short-5 perk-128-fast-3-qo
perk.linted := perk-128-fast-3/m4 perk-256-short-5-fy/m4stack perk-192-fast-3-qo/ref \
               perk-128-short-3/avx2
perk.tls_benchmarked := perk-128-*-[35]
