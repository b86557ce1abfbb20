# The permutation library: what every build of it has, and the kernels for each processor.

PERM_SOURCES := $(addprefix common/perm/perm_,algebra.c draw.c pairs.c quasi.c rank.c sample.c shuffle.c)
PERM_KERNELS.portable := $(addprefix common/perm/perm_,count_portable.c scan_portable.c sort_portable.c)
PERM_KERNELS.m4 := $(addprefix common/perm/m4/perm_,count_m4.S scan_m4.c sort_m4.S)
PERM_KERNELS.m4-halfwords := $(subst perm_scan_portable,m4/perm_scan_m4,$(PERM_KERNELS.portable))
PERM_KERNELS.avx2 := common/perm/perm_count_portable.c $(wildcard common/perm/avx2/*.c)

# Programs on the library alone: PERM_PROGRAM is their main, and PERM_FOLDER has perm_config.h.
define perm_programs # kernels
$(call program,$(PERM_FOLDER)/$(1).elf,,$(CPPFLAGS) -Icommon/perm -I$(PERM_FOLDER), \
    $(PERM_PROGRAM) $(PERM_SOURCES) $(PERM_KERNELS.$(1)),$(call support_of,perm))
$(call program,$(PERM_FOLDER)/$(1),HOST_,$(HOST_CPPFLAGS) -Icommon/perm -I$(PERM_FOLDER) \
    $(if $(filter avx2,$(1)),$(AVX2_FLAGS)),$(PERM_PROGRAM) $(PERM_SOURCES) $(PERM_KERNELS.$(1)), \
    obj/host/libsupport$(filter -avx2,-$(1)).a)
endef
