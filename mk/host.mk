# Programs under bin-host/. Here every profile uses its portable kernels.

HOST_CC ?= cc
HOST_AR ?= ar
HOST_CFLAGS += $(SHARED_CFLAGS)
HOST_CPPFLAGS += $(SHARED_CPPFLAGS)
HOST_LDLIBS += -lm
HOST_CFLAGS += $(if $(call is_on,$(OPENMP)),-fopenmp)
# Valgrind checks the signers as libsigm4 has them. Older releases cannot read clang's DWARF 5.
HOST_CFLAGS += $(if $(call is_on,$(VALGRIND)),-DSIGM4_VALGRIND -DSIGM4_NO_BORROWING -gdwarf-4)
ifneq ($(call is_on,$(SANITIZE)),)
HOST_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all
endif

HOST_HAL := common/hal/sendfn.c $(wildcard common/hal/host/*.c)
HOST_HASHING := $(SPONGE) $(KECCAK_PORTABLE) $(PQM4_HASHING) $(PQM4_KERNELS_PORTABLE)
