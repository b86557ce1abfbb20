# Reads each family's manifest, and refuses one that is incomplete or has a name that means nothing.
# docs/adding-a-scheme.md explains the names.

# A primitive is there if it has mains. Its schemes lie in a folder of the same name.
PRIMITIVES := $(notdir $(call files,mupq/firmware/crypto_*))

FAMILY_KEYS := profiles variants offers sources includes signing_only public_key_source kernel_benchmark \
               sample structures deferred linted tls_benchmarked
PROFILE_KEYS := sources includes kernels twins host_flags secret_addresses
OFFERS := scratch threads provider
ADDRESS_RULES := never stack

refuse = $(if $(strip $(2)),$(error $($(1).folder)/manifest.mk: $(subst %,$(firstword $(2)),$(3))))
keys_of = $(addprefix $(1).,folder $(FAMILY_KEYS) $(foreach p,$($(1).profiles),$(PROFILE_KEYS:%=$(p).%)))

define add_family # name, folder
include $(2)/manifest.mk
$(1).folder := $(2)
FAMILIES += $(1)
$$(call refuse,$(1),$$(filter-out $$($(1).profiles),ref),$(1).profiles lacks %)
$$(call refuse,$(1),$$(filter-out $$(call keys_of,$(1)),$$(filter $(1).%,$$(.VARIABLES))),% means nothing)
$$(call refuse,$(1),$$(filter-out $(OFFERS),$$($(1).offers)),% is none of $(OFFERS))
$$(call refuse,$(1),$$(foreach v,$$($(1).variants),$$(if $$(wildcard $(2)/variants/$$(v)),,$$(v))), \
    there is no folder variants/%)
$$(call refuse,$(1),$$(foreach p,$$($(1).profiles), \
    $$(if $$(filter $(ADDRESS_RULES),$$($(1).$$(p).secret_addresses)),,$$(p))),$(1).%.secret_addresses must be never or stack)
endef

# A family may also come in its earlier form, with a family.mk and a profile.mk for each profile.
define adopt_profile # family, its folder, profile
FAMILY_SOURCES :=
FAMILY_INCLUDES :=
KERNELS :=
PORTABLE_KERNELS :=
HOST_ONLY_FLAGS :=
include $(2)/family.mk $(2)/$(3)/profile.mk
$(1).profiles += $(3)
$(1).$(3).sources := $$(FAMILY_SOURCES)
$(1).$(3).includes := $$(FAMILY_INCLUDES)
$(1).$(3).kernels := $$(KERNELS)
$(1).$(3).twins := $$(PORTABLE_KERNELS)
$(1).$(3).host_flags := $$(HOST_ONLY_FLAGS)
$(1).$(3).secret_addresses := $(if $(filter m4 m4stack,$(3)),stack,never)
endef

define adopt_family # name, folder
$(1).folder := $(2)
$(1).variants := $(filter-out base,$(notdir $(call files,$(2)/variants/*)))
$(1).offers := $(OFFERS)
FAMILIES += $(1)
$$(foreach p,$(call folders_with,$(2)/*,profile.mk),$$(eval $$(call adopt_profile,$(1),$(2),$$(notdir $$(p)))))
endef

folders_with = $(patsubst %/$(2),%,$(call files,$(1:%=%/$(2))))
WITH_MANIFESTS := $(call folders_with,$(PRIMITIVES:%=%/*),manifest.mk)
FAMILIES :=
$(foreach f,$(WITH_MANIFESTS),$(eval $(call add_family,$(notdir $(f)),$(f))))
$(foreach f,$(filter-out $(WITH_MANIFESTS),$(call folders_with,$(PRIMITIVES:%=%/*),family.mk)), \
    $(eval $(call adopt_family,$(notdir $(f)),$(f))))
