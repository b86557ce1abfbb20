# How archives and programs are built. A toolchain is a prefix of variables: "" or "HOST_".
#
# Time stamps are not trusted. Each product depends on a checksum of its command, its preprocessed
# sources and its archives' checksums. When that changes the product is deleted, so that a build
# which then fails leaves nothing old to run.

MAINS := $(basename $(notdir $(wildcard mupq/firmware/*.c)))
HOST_MAINS := $(filter-out hashing stack,$(MAINS))
SELF_TESTS := $(basename $(notdir $(wildcard mupq/firmware/selftest/*.c)))

.PHONY: FORCE
FORCE:

quoted = '$(subst ','\'',$(1))'

# The recipes get their text through variables, as late as possible: a folder's config.mk may add
# flags to its own targets.
define product # file, toolchain, compiler arguments, sources, rest of the command
$(1): obj/checksums/$(1)
$(1) obj/checksums/$(1): private COMPILE = $$($(2)CC) $$($(2)CFLAGS) $(3)
obj/checksums/$(1): FORCE $(addprefix obj/checksums/,$(filter %.a,$(5)))
	@mkdir -p $$(@D) $(dir $(1)); \
	sum=$$$$({ echo $$(call quoted,$$(COMPILE) $(4) $(5)); \
	    $$($(2)CC) --version; $$(COMPILE) -E $(4); cat $$(filter obj/%,$$^) $(4) ldscripts/* $(OPENCM3_LIBRARY); \
	    } 2>&1 | cksum); \
	[ "$$$$sum" = "$$$$(cat $$@ 2>/dev/null)" ] || { \
	    rm -f $(1) $(call images_of,$(1)); echo "$$$$sum" >$$@; }
endef
images_of = $(foreach format,bin hex,$(patsubst elf/%.elf,bin/%.$(format),$(filter elf/%,$(1))))

define archive # file, toolchain, compiler arguments, sources
$(call product,$(1),$(2),$(3),$(4))
$(1):
	@echo "  AR      $$@"; rm -rf $(1).parts; mkdir $(1).parts
	$(Q)$$(foreach s,$(4),$$(COMPILE) -c $$(s) -o $(1).parts/$$(notdir $$(s)).o &&) true
	$(Q)$$($(2)AR) rcs $$@ $(1).parts/*.o
endef

define program # file, toolchain, compiler arguments, sources, archives
$(call product,$(1),$(2),$(3),$(4),$(5) $$($(2)LDFLAGS) $$($(2)LDLIBS))
$(1): obj/checksums/$(1) $(5)
	@echo "  LD      $$@"
	$(Q)$$(COMPILE) $$($(2)LDFLAGS) -o $$@ $(4) -Wl,--start-group $(5) $$($(2)LDLIBS) -Wl,--end-group
endef

# These get the flags as they are now, without those of whichever folder asks for them first.
$(eval $(call archive,obj/libhal.a,,$(CPPFLAGS),$(HAL)))
$(eval $(call archive,obj/libhashing.a,,$(CPPFLAGS),$(HASHING)))
$(eval $(call archive,obj/libhashing-timed.a,,$(CPPFLAGS) -DPROFILE_HASHING,$(HASHING)))
$(eval $(call archive,obj/host/libsupport.a,HOST_,$(HOST_CPPFLAGS),$(HOST_HAL) $(HOST_HASHING)))
$(eval $(call archive,obj/host/libsupport-avx2.a,HOST_,$(HOST_CPPFLAGS) $(AVX2_FLAGS), \
    $(HOST_HAL) $(HOST_HASHING) $(KECCAK_AVX2)))
support_of = obj/libhal.a obj/libhashing$(if $(filter hashing,$(1)),-timed).a

.PHONY: support timed-support host-support avx2-support
support: $(call support_of,speed)
timed-support: $(call support_of,hashing)
host-support: obj/host/libsupport.a
avx2-support: obj/host/libsupport-avx2.a

scheme_flags = $($(1).includes:%=-I%) $($(1).flags) $(if $(2),$($(1).HOST_flags)) $$($(2)CPPFLAGS) \
               -DMUPQ_NAMESPACE=$$(or $$(MUPQ_NAMESPACE),$$($(1).namespace))
main_flags = $(call scheme_flags,$(1),$(2)) -DMUPQ_ITERATIONS=$(MUPQ_ITERATIONS) \
             $(if $(filter hashing,$(3)),-DPROFILE_HASHING)

define firmware # implementation, its name, main
$(call program,elf/$(2)_$(3).elf,,$(call main_flags,$(1),,$(3)) \
    $(LIMIT_FLAGS.$(call limit_of,$(1))),mupq/firmware/$(3).c \
    $(if $(call has_given_keys,$(1)),obj/given/$(2).c) \
    $(if $(call is_on,$(AIO)),$($(1).sources)), \
    $(if $(call is_on,$(AIO)),,obj/lib$(2).a) $(call support_of,$(3)))
tests $(call scheme_of,$(1)): elf/$(2)_$(3).elf
tests-bin $(call scheme_of,$(1))-bin: bin/$(2)_$(3).bin
tests-hex $(call scheme_of,$(1))-hex: bin/$(2)_$(3).hex
endef

host_program = $(call program,bin-host/$(2)_$(notdir $(3)),HOST_,$(call main_flags,$(1),HOST_,$(3)), \
    mupq/firmware/$(3).c $($(1).HOST_sources),obj/host/libsupport$(if $($(1).HOST_flags),-avx2).a)

define on_a_board # implementation, its name
$(call archive,obj/lib$(2).a,,$(call scheme_flags,$(1)),$($(1).sources))
$(if $(call has_given_keys,$(1)),$(call given_record,$(1),$(2)))
$$(foreach main,$(filter-out $(if $(call has_given_keys,$(1)),testvectors),$(MAINS)), \
    $$(eval $$(call firmware,$(1),$(2),$$(main))))
$(call program,elf/$(2)_secrets.elf,,$(call main_flags,$(1)),mupq/firmware/checks/secrets.c \
    $(if $(call is_on,$(AIO)),$($(1).sources)),$(if $(call is_on,$(AIO)),,obj/lib$(2).a) $(call support_of,secrets))
libs: obj/lib$(2).a
endef

define implementation # path, name
$(if $($(1).HOST_flags),,$(call on_a_board,$(1),$(2)))
$$(foreach main,$(HOST_MAINS) checks/secrets $(if $(filter cross,$($(1).family)),cross/kernels),$$(eval $$(call host_program,$(1),$(2),$$(main))))
.PHONY: $(addprefix $(call scheme_of,$(1)),-bin -hex) $(call scheme_of,$(1))
testvectors: $(if $(filter ref clean opt opt-ct,$(notdir $(1))),bin-host/$(2)_testvectors)
endef

$(foreach p,$(IMPLEMENTATIONS),$(eval $(call implementation,$(p),$(call name_of,$(p)))))
$(foreach test,$(SELF_TESTS),$(eval $(call program,elf/$(test).elf,,$(CPPFLAGS), \
    mupq/firmware/selftest/$(test).c,$(call support_of,$(test)))))

$(if $(PERM_FOLDER),$(foreach k,portable m4 m4-halfwords avx2,$(eval $(call perm_programs,$(k)))))

bin/%.bin: elf/%.elf
	@mkdir -p bin
	$(Q)$(OBJCOPY) -O binary $< $@

bin/%.hex: elf/%.elf
	@mkdir -p bin
	$(Q)$(OBJCOPY) -O ihex $< $@

.PHONY: all tests tests-bin tests-hex libs testvectors
all: tests tests-bin $(SELF_TESTS:%=elf/%.elf)

# For the host package: compiler, flags, and then what the platform's file says of the board.
.PHONY: describe-setting describe-HOST_setting
describe-setting describe-HOST_setting: describe-%setting:
	@$($*CC) --version >/dev/null && $($*CC) --version | head -n 1
	@printf '%s\n' $(call quoted,$(filter-out -W% -g%,$($*CFLAGS))) '$(RAM_KIB)' '$(RAM_NAME)' \
	    '$(FAST_MHZ)' '$(BENCHMARK_MHZ)' '$(if $*,,$(SHORT_OF_RAM))'
