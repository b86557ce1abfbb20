# Finds the implementations. For each path P in IMPLEMENTATIONS it sets
#
#   P.folder        where its api.h is
#   P.family        empty for a plain pqm4 folder
#   P.includes
#   P.flags         for a plain folder, pqm4's; P.namespace is its prefix if it is PQClean's
#   P.sources       for the board; P.HOST_sources for the host
#   P.HOST_flags    set if it is for the host alone
#   P.on_the_board  what a board that is short of RAM does about its keys; see mk/given.mk
#
# A folder whose config.mk names a FAMILY stands for one implementation per profile of that family.
# It does so again for each of the family's variants/ but `base`, as the scheme <set>-<variant>.

name_of = $(subst /,_,$(1))
scheme_of = $(notdir $(patsubst %/,%,$(dir $(1))))

ROOTS := crypto_sign mupq/crypto_sign mupq/pqclean/crypto_sign
WANTED := $(patsubst ./%,%,$(IMPLEMENTATION_PATH:%/=%))
folders_in = $(patsubst %/api.h,%,$(wildcard $(addsuffix /*/api.h,$(1))))
without_last_word = $(patsubst %-$(lastword $(subst -, ,$(1))),%,$(1))
WANTED_SCHEME := $(patsubst %/,%,$(dir $(WANTED)))
FOLDERS := $(if $(WANTED),$(or $(call folders_in,$(WANTED_SCHEME)), \
    $(call folders_in,$(call without_last_word,$(WANTED_SCHEME)))),$(call folders_in,$(ROOTS:%=%/*)))

define add_profile # folder, implementation, profile folder, variant folder
KERNELS :=
PORTABLE_KERNELS :=
HOST_ONLY_FLAGS :=
include crypto_sign/$(FAMILY)/family.mk $(3)/profile.mk
IMPLEMENTATIONS += $(2)
$(2).folder := $(1)
$(2).family := $(FAMILY)
$(2).includes := $(1) $(3) $(wildcard $(4)) crypto_sign/$(FAMILY) $$(FAMILY_INCLUDES)
$(2).HOST_flags := $$(HOST_ONLY_FLAGS)
$(2).on_the_board := $(ON_THE_BOARD)
$(2).portable := $$(sort $$(wildcard crypto_sign/$(FAMILY)/*.c)) $$(FAMILY_SOURCES)
$(2).sources := $$($(2).portable) $$(or $$(KERNELS),$$(PORTABLE_KERNELS))
$(2).HOST_sources := $$($(2).portable) $$(PORTABLE_KERNELS)
endef

variant_path = $(patsubst %/,%,$(dir $(1)))$(filter-out -base,-$(notdir $(2)))

define add_plain # folder
IMPLEMENTATIONS += $(1)
$(1).folder := $(1)
$(1).includes := $(1)
$(1).flags := -std=gnu99 $(if $(call is_on,$(AIO)),-ffreestanding)
$(1).namespace = $$(shell grep -m 1 -so 'PQCLEAN_[A-Z0-9_]*_CRYPTO_BYTES' $(1)/api.h | sed s/CRYPTO_BYTES//)
$(1).sources := $(sort $(wildcard $(1)/*.c $(1)/*.s $(1)/*.S))
$(1).HOST_sources := $(sort $(wildcard $(1)/*.c))
endef

define add_folder
FAMILY :=
ON_THE_BOARD :=
-include $(1)/config.mk mk/$(call name_of,$(1)).mk
ifeq ($$(FAMILY),)
$$(eval $$(call add_plain,$(1)))
else
PROFILES := $$(patsubst %/profile.mk,%,$$(wildcard crypto_sign/$$(FAMILY)/*/profile.mk))
$$(if $$(PROFILES),,$$(error $(1)/config.mk names the family "$$(FAMILY)", which has no profile))
VARIANTS := $$(sort crypto_sign/$$(FAMILY)/variants/base $$(wildcard crypto_sign/$$(FAMILY)/variants/*))
$$(foreach v,$$(VARIANTS),$$(foreach p,$$(PROFILES),$$(eval \
    $$(call add_profile,$(1),$$(call variant_path,$(1),$$(v))/$$(notdir $$(p)),$$(p),$$(v)))))
endif
endef

IMPLEMENTATIONS :=
$(foreach folder,$(FOLDERS),$(eval $(call add_folder,$(folder))))

ifneq ($(WANTED),)
ifeq ($(filter $(WANTED),$(IMPLEMENTATIONS)),)
$(error IMPLEMENTATION_PATH: no implementation "$(WANTED)")
endif
IMPLEMENTATIONS := $(WANTED)
endif

# For the host package: a line for each implementation, with a | after each field.
description = $(1)|$($(1).folder)|$($(1).family)|$($(1).includes) $(SHARED_INCLUDES)|$($(1).sources)| \
              $(SPONGE)|$(KECCAK_M4)|$(KECCAK_PORTABLE) $(if $($(1).HOST_flags),$(KECCAK_AVX2))| \
              $($(1).namespace)|$($(1).HOST_flags)|$($(1).on_the_board)|
.PHONY: describe
describe:
	@$(foreach p,$(sort $(IMPLEMENTATIONS)),$(info $(call description,$(p))))true
