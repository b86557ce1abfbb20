# The products of each implementation, and pqm4's names for groups of them.

mains_folder = mupq/firmware/$(call primitive_of,$(1))
mains_of = $(basename $(notdir $(wildcard $(call mains_folder,$(1))/*.c)))
BOARD_ONLY_MAINS := hashing stack
SELF_TESTS := $(basename $(notdir $(wildcard mupq/firmware/selftest/*.c)))
SECRETS_SEED ?= 0
ROUND_TRIPS ?= 15
rounds_of = $(if $(filter test,$(1)),-DMAIN_ROUNDS=$(ROUND_TRIPS),-DMUPQ_ITERATIONS=$(MUPQ_ITERATIONS)) \
            $(if $(call is_on,$(SIGN_APART)),-DMAIN_SIGN_APART)

# The mains that give known answers link an unhedged twin of hedge_sign.c in its place.
hedge_of = $(if $(filter kat testvectors given,$(2)),$(filter %/hedge_sign.c,$($(1).sources)))
unhedged = $(if $(call hedge_of,$(1),$(2)),$(call mains_folder,$(1))/checks/unhedged.c) \
           $(filter-out $(call hedge_of,$(1),$(2)),$(3))

# These get the flags as they are now, without those of whichever folder asks for them first.
$(eval $(call archive,obj/libhal.a,,$(CPPFLAGS) $(HAL_FLAGS),$(HAL)))
$(eval $(call archive,obj/libhashing.a,,$(HASHING_FLAGS) $(CPPFLAGS),$(HASHING)))
$(eval $(call archive,obj/libhashing-timed.a,,$(HASHING_FLAGS) $(CPPFLAGS) -DPROFILE_HASHING,$(HASHING)))
$(eval $(call archive,obj/host/libsupport.a,HOST_,$(HOST_CPPFLAGS),$(HOST_HAL) $(HOST_HASHING)))
$(eval $(call archive,obj/host/libsupport-avx2.a,HOST_,$(HOST_CPPFLAGS) $(AVX2_FLAGS), \
    $(HOST_HAL) $(HOST_HASHING) $(KECCAK_AVX2)))
support_of = obj/libhal.a obj/libhashing$(if $(filter hashing,$(1)),-timed).a

.PHONY: support timed-support host-support avx2-support
support: $(call support_of,speed)
timed-support: $(call support_of,hashing)
host-support: obj/host/libsupport.a
avx2-support: obj/host/libsupport-avx2.a

scheme_flags = $($(1).includes:%=-I%) $($(1).flags) $(if $(2),$($(1).HOST_flags)) $(OVERRIDES) $$($(2)CPPFLAGS) \
               -DMUPQ_NAMESPACE=$$(or $$(MUPQ_NAMESPACE),$$($(1).namespace))

define board_program # implementation, its name, main, its sources, its flags
$(call program,elf/$(2)_$(3).elf,,$(call scheme_flags,$(1)) $(if $(filter hashing,$(3)),-DPROFILE_HASHING), \
    $(4) $(call unhedged,$(1),$(3),$(if $(call is_on,$(AIO)),$($(1).sources))), \
    $(if $(call is_on,$(AIO)),,obj/lib$(2).a) $(call support_of,$(3)),$(5))
endef

define firmware # implementation, its name, main
$(call board_program,$(1),$(2),$(3), \
    $(call mains_folder,$(1))/$(3).c $(if $(call has_given_keys,$(1)),obj/given/$(2).c), \
    $(call rounds_of,$(3)) $(LIMIT_FLAGS.$(call limit_of,$(1))) $(if $(filter speed hashing,$(3)),$(CLOCK_FLAGS)))
tests $(call scheme_of,$(1)): elf/$(2)_$(3).elf
tests-bin $(call scheme_of,$(1))-bin: bin/$(2)_$(3).bin
tests-hex $(call scheme_of,$(1))-hex: bin/$(2)_$(3).hex
endef

# implementation, its name, main, its source, its flags
host_program = $(call program,bin-host/$(2)_$(3),HOST_,$(call scheme_flags,$(1),HOST_), \
    $(4) $(call unhedged,$(1),$(3),$($(1).HOST_sources)), \
    obj/host/libsupport$(if $($(1).HOST_flags),-avx2).a,$(call rounds_of,$(3)) $(5))

# All that crypto_sign_verify needs of an export, at -Os and without the C library. It does not run.
verifier_sources = $(call mains_folder,$(1))/checks/verifier.c $(filter-out $($(1).signing_only),$($(1).sources)) \
    $(SPONGE) $(if $(filter %.S,$($(1).sources)),$(KECCAK_M4),$(KECCAK_PORTABLE))
define verifier # implementation, its name
$(call archive,obj/verifier/lib$(2).a,,$(call scheme_flags,$(1)) -Os -fno-lto,$(call verifier_sources,$(1)))
obj/verifier/$(2).elf: obj/verifier/lib$(2).a FORCE
	$(Q)$$(CC) -nostdlib -o $$@ -Wl,--gc-sections,--entry=main_verify,--unresolved-symbols=ignore-all @obj/lists/$$<
endef

define on_a_board # implementation, its name
$(if $($(1).family),$(call verifier,$(1),$(2)))
$(call archive,obj/lib$(2).a,,$(call scheme_flags,$(1)),$($(1).sources))
$(if $(call has_given_keys,$(1)),$(call given_record,$(1),$(2)))
$$(foreach main,$(filter-out $(if $(call has_given_keys,$(1)),testvectors),$(call mains_of,$(1))), \
    $$(eval $$(call firmware,$(1),$(2),$$(main))))
$(call board_program,$(1),$(2),secrets,$(call mains_folder,$(1))/checks/secrets.c,-DMAIN_SEED=$(SECRETS_SEED)u)
libs: obj/lib$(2).a
endef

define implementation # path, name
$(if $($(1).HOST_flags),,$(call on_a_board,$(1),$(2)))
$$(foreach main,$(filter-out $(BOARD_ONLY_MAINS),$(call mains_of,$(1))), \
    $$(eval $$(call host_program,$(1),$(2),$$(main),$(call mains_folder,$(1))/$$(main).c)))
$(call host_program,$(1),$(2),secrets,$(call mains_folder,$(1))/checks/secrets.c,-DMAIN_SEED=$(SECRETS_SEED)u)
$(foreach source,$($($(1).family).kernel_benchmark),$(call host_program,$(1),$(2),kernels,$(source),-Imupq/firmware))
.PHONY: $(addprefix $(call scheme_of,$(1)),-bin -hex) $(call scheme_of,$(1))
testvectors: $(if $(filter ref clean opt opt-ct,$(notdir $(1))),bin-host/$(2)_testvectors)
endef

$(foreach p,$(IMPLEMENTATIONS),$(eval $(call implementation,$(p),$(call name_of,$(p)))))
$(foreach test,$(SELF_TESTS),$(eval $(call program,elf/$(test).elf,,$(CPPFLAGS), \
    mupq/firmware/selftest/$(test).c,$(call support_of,$(test)))))

$(if $(PERM_FOLDER),$(foreach k,portable m4 m4-halfwords avx2,$(eval $(call perm_programs,$(k)))))

# `sigm4 calibrate` writes the file that CALIBRATION_LOOPS names.
$(if $(CALIBRATION_LOOPS),$(eval $(call program,elf/calibrate.elf,,$(CPPFLAGS) -Imupq/firmware, \
    mupq/firmware/calibration/calibrate.c $(CALIBRATION_LOOPS),$(call support_of,calibrate))))

.PHONY: all tests tests-bin tests-hex libs testvectors
all: tests tests-bin $(SELF_TESTS:%=elf/%.elf)
