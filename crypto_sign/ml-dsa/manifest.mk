# All that the framework knows of ML-DSA. docs/adding-a-scheme.md explains each name.

ml-dsa.profiles := ref m4 m4stack
ml-dsa.sources := $(PIECES)
ml-dsa.includes := common/pieces
ml-dsa.public_key_source := crypto_sign/ml-dsa/host/mldsa_public_key.c

MLDSA_KERNELS := $(call files,crypto_sign/ml-dsa/m4/*.S)
MLDSA_TWINS := crypto_sign/ml-dsa/ref/mldsa_kernels_portable.c

ml-dsa.ref.sources := $(MLDSA_TWINS)
ml-dsa.ref.secret_addresses := never

ml-dsa.m4.kernels := $(MLDSA_KERNELS)
ml-dsa.m4.twins := $(MLDSA_TWINS)
ml-dsa.m4.secret_addresses := never

ml-dsa.m4stack.kernels := $(MLDSA_KERNELS)
ml-dsa.m4stack.twins := $(MLDSA_TWINS)
ml-dsa.m4stack.secret_addresses := never

# Between them these two have each eta, gamma1 and gamma2.
ml-dsa.sample := ml-dsa-44
ml-dsa.structures := ml-dsa-44 ml-dsa-65
ml-dsa.linted := ml-dsa-44/m4 ml-dsa-65/m4stack
