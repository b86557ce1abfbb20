# libsigm4 and what is built on it, laid out under bin-host/sigm4/ as it is to be installed.
# SETS narrows it to some schemes. OPENSSL_PREFIX names an OpenSSL other than the system's.

SETS ?= $(sort $(foreach p,$(IMPLEMENTATIONS),$(if $($(p).family),$(call scheme_of,$(p)))))
$(foreach set,$(SETS),$(if $(crypto_sign/$(set)/ref.family),,$(error SETS: no scheme "$(set)")))

STAGE := bin-host/sigm4
IS_X86 := $(filter x86_64-%,$(shell $(HOST_CC) -dumpmachine))
# A frame of megabytes could otherwise jump the guard page of a stack that is too small.
LIBRARY_FLAGS := -g0 -fPIC -fvisibility=hidden -fstack-clash-protection -Ihost -Ihost/library \
                 -DPQCLEAN_randombytes=sigm4_randombytes -DSIGM4_LIBRARY -DSIGM4_NO_BORROWING
LIBRARY_FLAGS.avx2 := -include host/library/avx2_names.h $(AVX2_FLAGS) -Icommon/keccak/avx2

define library_part # name, compiler arguments, sources
$(call archive,obj/library/$(1).a,HOST_,$(LIBRARY_FLAGS) $(2),$(3))
LIBRARY_PARTS += obj/library/$(1).a
endef
public_key_source = $(or $($($(1).family).public_key_source),host/library/public_key.c)
set_part = $(call library_part,$(call name_of,$(1)),$(call scheme_flags,$(1),HOST_) \
    $(LIBRARY_FLAGS.$(notdir $(1))) -DSIGM4_SET=$(call scheme_of,$(1)), \
    host/library/calls.c $(call public_key_source,$(1)) $($(1).HOST_sources))
jobs_part = $(call library_part,jobs-$(1),$(HOST_CPPFLAGS) $(LIBRARY_FLAGS.avx2) $(2) \
    -Dsponge_run_jobs=sigm4_run_jobs_$(1),$(filter %/sponge_jobs_avx2.c,$(KECCAK_AVX2)))

fastest_of = $(if $(and $(IS_X86),$(crypto_sign/$(1)/avx2.family)),avx2,ref)
set_entry = $(if $(filter avx2,$(call fastest_of,$(1))),AVX2_SET,PORTABLE_SET)($(subst -,_,$(1)))

$(foreach set,$(SETS),$(foreach name,$(sort ref $(call fastest_of,$(set))), \
    $(eval $(call set_part,crypto_sign/$(set)/$(name)))))
$(eval $(call library_part,sets,$(HOST_CPPFLAGS) '-DSIGM4_SETS=$(foreach set,$(SETS),$(call set_entry,$(set)))', \
    host/library/sigm4.c))
$(eval $(call library_part,common,$(HOST_CPPFLAGS) -Icommon/keccak/avx2, \
    $(addprefix host/library/,cpu.c randomness.c states.c stacks.c stack_switch.c) $(SPONGE) $(KECCAK_PORTABLE)))
ifneq ($(IS_X86),)
$(eval $(call library_part,avx2,$(HOST_CPPFLAGS) $(LIBRARY_FLAGS.avx2), \
    $(SPONGE) $(KECCAK_PORTABLE) $(filter-out %/sponge_jobs_avx2.c,$(KECCAK_AVX2))))
$(eval $(call jobs_part,x4))
$(eval $(call jobs_part,x8,-mavx512f))
endif

.PHONY: library provider handshakes
library: $(LIBRARY_PARTS)
	@echo "  LD      $(STAGE)/lib/libsigm4.so"; rm -rf $(STAGE); mkdir -p $(STAGE)/include $(STAGE)/lib/pkgconfig
	$(Q)$(HOST_AR) qcs $(STAGE)/lib/libsigm4.a $(^:%=@obj/lists/%)
	$(Q)$(HOST_CC) $(HOST_CFLAGS) -shared -pthread -Wl,-soname,libsigm4.so.0 -o $(STAGE)/lib/libsigm4.so.0 $(^:%=@obj/lists/%)
	$(Q)ln -s libsigm4.so.0 $(STAGE)/lib/libsigm4.so
	$(Q)cp host/sigm4.h $(STAGE)/include && cp host/library/sigm4.pc $(STAGE)/lib/pkgconfig

OPENSSL_CPPFLAGS := $(if $(OPENSSL_PREFIX),-isystem '$(OPENSSL_PREFIX)/include')
OPENSSL_LDFLAGS := $(if $(OPENSSL_PREFIX),-L'$(OPENSSL_PREFIX)/lib' -L'$(OPENSSL_PREFIX)/lib64')
$(eval $(call archive,obj/library/provider.a,HOST_,$(LIBRARY_FLAGS) $$(OPENSSL_CPPFLAGS),$(call files,host/provider/*.c)))
$(eval $(call archive,obj/library/handshakes.a,HOST_,-pthread $$(OPENSSL_CPPFLAGS),$(call files,host/tls/*.c)))

provider: obj/library/provider.a library
	@echo "  LD      $(STAGE)/lib/ossl-modules/sigm4.so"; mkdir -p $(STAGE)/lib/ossl-modules
	$(Q)$(HOST_CC) $(HOST_CFLAGS) $(OPENSSL_LDFLAGS) -shared -pthread -Wl,--exclude-libs,ALL \
	    -o $(STAGE)/lib/ossl-modules/sigm4.so @obj/lists/$< $(STAGE)/lib/libsigm4.a -lcrypto

handshakes: obj/library/handshakes.a
	@echo "  LD      bin-host/$@"; mkdir -p bin-host
	$(Q)$(HOST_CC) $(HOST_CFLAGS) $(OPENSSL_LDFLAGS) -pthread -o bin-host/$@ @obj/lists/$< -lssl -lcrypto
