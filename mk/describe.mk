# What the Python package needs to know, as one JSON object a line, in the file DESCRIPTION
# or else on stdout.

emit = $(if $(DESCRIPTION),$(file >$(DESCRIPTION),$(1)),$(info $(1)))

text = "$(subst ",\",$(subst \,\\,$(strip $(1))))"
members = $(foreach key,$(2),"$(key)": $(call text,$($(1).$(key))),)
record = {$(2) "record": "$(1)"}$(NEWLINE)

describe_family = $(call record,family,"name": "$(1)"$(COMMA) $(call members,$(1),folder $(FAMILY_KEYS)))
describe_implementation = $(call record,implementation,"path": "$(1)"$(COMMA) $(call members,$(1), \
    folder family namespace includes sources signing_only HOST_sources HOST_flags secret_addresses on_the_board))

shared.includes = $(SHARED_INCLUDES)
shared.hashing_m4 = $(SPONGE) $(KECCAK_M4)
shared.hashing_portable = $(SPONGE) $(KECCAK_PORTABLE)
shared.hashing_avx2 = $(KECCAK_AVX2)
shared.ample_ram_kib = $(AMPLE_RAM_KIB)
SHARED_KEYS := includes hashing_m4 hashing_portable hashing_avx2 ample_ram_kib

.PHONY: describe describe-setting describe-HOST_setting
describe:
	@:$(call emit,$(call record,shared,$(call members,shared,$(SHARED_KEYS))) \
	    $(foreach f,$(FAMILIES),$(call describe_family,$(f))) \
	    $(foreach p,$(sort $(IMPLEMENTATIONS)),$(call describe_implementation,$(p))))

# The flags that can change the code.
describe-setting describe-HOST_setting: describe-%setting:
	@:$(call emit,$(call record,setting,"flags": $(call text,$(filter-out -W% -g%,$($*CFLAGS)))$(COMMA)))
