# Flags and sources that are the same on the board and on the host.

COMMA := ,
define NEWLINE


endef
is_on = $(filter-out 0,$(1))
files = $(sort $(wildcard $(1)))

OPTIMISATION := $(if $(call is_on,$(DEBUG)),-O0,$(if $(call is_on,$(OPT_SIZE)),-Os,-O3))
ifneq ($(call is_on,$(LTO)),)
# Fat objects, so that an archive still has sizes to report.
OPTIMISATION += -flto -ffat-lto-objects
endif

SHARED_CFLAGS = -std=gnu11 $(OPTIMISATION) -g3 -Wall -Wextra $(EXTRA_CFLAGS) \
                $(addprefix -DSIGM4_SCRATCH=,$(call is_on,$(SCRATCH)))
# Those of the user's flags that one of ours could contradict, and that therefore come last.
OVERRIDES = $(filter -m% -fno-function-sections -fno-data-sections -std=% -fhosted,$(EXTRA_CFLAGS))
# Those of pqm4's that we lack, for its folders.
PLAIN_FLAGS := -std=gnu99 $(if $(call is_on,$(AIO)),-ffreestanding)
SHARED_INCLUDES := common common/keccak common/hal common/pqm4
SHARED_CPPFLAGS := -DMUPQ -DSIGM4_FRAMEWORK $(SHARED_INCLUDES:%=-I%)

SPONGE := common/keccak/sponge.c
PIECES := $(call files,common/pieces/*.c)
KECCAK_PORTABLE := common/keccak/keccak_portable.c
KECCAK_M4 := common/keccak/m4/keccak_permute_m4.S common/keccak/m4/keccak_lanes_m4.S \
             common/keccak/m4/keccak_partly_m4.c
KECCAK_AVX2 := $(call files,common/keccak/avx2/*.c)
AVX2_FLAGS := -mavx2 -mbmi -mbmi2
# What pqm4-style folders may call, and the kernels behind that.
PQM4_HASHING := common/keccak/fips202.c common/keccak/keccakf1600.c $(call files,common/pqm4/*.c) \
                common/sha2/sha256_constants.c common/sha2/sha512_constants.c common/aes/aes_table.c
PQM4_KERNELS_M4 := common/sha2/sha256_m4.S common/sha2/sha512_m4.S $(call files,common/aes/*_m4.S)
PQM4_KERNELS_PORTABLE := common/sha2/sha256_portable.c common/sha2/sha512_portable.c \
                         $(call files,common/aes/*_portable.c)
