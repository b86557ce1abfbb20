# Finds the implementations. For each path P in IMPLEMENTATIONS it sets
#
#   P.folder            where its api.h is
#   P.family            empty for a plain pqm4 folder
#   P.includes
#   P.flags             for a plain folder, pqm4's; P.namespace is its prefix if it is PQClean's
#   P.sources           for the board; P.HOST_sources for the host
#   P.signing_only      those of them that a verifier does not need
#   P.HOST_flags        set if it is for the host alone
#   P.secret_addresses  what a secret may index: never, or stack
#   P.on_the_board      what a board that is short of RAM does about its keys; see mk/given.mk
#
# A folder whose config.mk names a FAMILY stands for one implementation per profile of that family.
# It does so again for each of the family's variants, as the scheme <set>-<variant>. Of a plain
# folder's subfolders, only the files in NESTED_SOURCES are compiled.

name_of = $(subst /,_,$(1))
parent_of = $(patsubst %/,%,$(dir $(1)))
scheme_of = $(notdir $(call parent_of,$(1)))
primitive_of = $(call scheme_of,$(call parent_of,$(1)))

ROOTS := $(foreach p,$(PRIMITIVES),$(p) mupq/$(p) mupq/pqclean/$(p))
WANTED := $(patsubst ./%,%,$(IMPLEMENTATION_PATH:%/=%))
folders_in = $(call folders_with,$(1:%=%/*),api.h)
without_last_word = $(patsubst %-$(lastword $(subst -, ,$(1))),%,$(1))
WANTED_SCHEME := $(call parent_of,$(WANTED))
FOLDERS := $(if $(WANTED),$(or $(call folders_in,$(WANTED_SCHEME)), \
    $(call folders_in,$(call without_last_word,$(WANTED_SCHEME)))),$(call folders_in,$(ROOTS:%=%/*)))

define add_profile # folder, implementation, profile, variant
IMPLEMENTATIONS += $(2)
$(2).folder := $(1)
$(2).family := $(FAMILY)
$(2).includes := $(1) $(wildcard $(addprefix $($(FAMILY).folder)/,$(3) variants/$(4))) \
    $($(FAMILY).folder) $($(FAMILY).includes) $($(FAMILY).$(3).includes)
$(2).HOST_flags := $($(FAMILY).$(3).host_flags)
$(2).secret_addresses := $($(FAMILY).$(3).secret_addresses)
$(2).on_the_board := $(ON_THE_BOARD)
$(2).shared := $(call files,$($(FAMILY).folder)/*.c) $($(FAMILY).sources) $($(FAMILY).$(3).sources)
$(2).sources := $$($(2).shared) $(or $($(FAMILY).$(3).kernels),$($(FAMILY).$(3).twins))
$(2).HOST_sources := $$($(2).shared) $($(FAMILY).$(3).twins)
$(2).signing_only := $$(filter %_sign.c %_keygen.c $($(FAMILY).signing_only),$$($(2).sources))
endef

define add_plain # folder
IMPLEMENTATIONS += $(1)
$(1).folder := $(1)
$(1).includes := $(1)
$(1).flags := $(PLAIN_FLAGS)
$(1).namespace = $$(shell grep -m 1 -so 'PQCLEAN_[A-Z0-9_]*_CRYPTO_BYTES' $(1)/api.h | sed s/CRYPTO_BYTES//)
$(1).secret_addresses = $$(if $$(filter SIGM4_SECRETS_INDEX_THE_STACK,$$(file <$(1)/api.h)),stack,never)
$(1).sources := $(call files,$(1)/*.c $(1)/*.s $(1)/*.S) $(filter $(1)/%,$(NESTED_SOURCES))
$(1).HOST_sources := $$(filter %.c,$$($(1).sources))
endef

define add_folder
FAMILY :=
ON_THE_BOARD :=
-include $(1)/config.mk mk/$(call name_of,$(1)).mk
FAMILY := $$(strip $$(FAMILY))
$$(if $$(filter-out $(BOARD_LIMITS),$$(ON_THE_BOARD)),$$(error $(1)/config.mk: ON_THE_BOARD is none of $(BOARD_LIMITS)))
ifeq ($$(FAMILY),)
$$(eval $$(call add_plain,$(1)))
else
$$(if $$($$(FAMILY).profiles),,$$(error $(1)/config.mk names the family "$$(FAMILY)", which has no manifest.mk))
$$(foreach v,base $$($$(FAMILY).variants),$$(foreach p,$$($$(FAMILY).profiles),$$(eval \
    $$(call add_profile,$(1),$(call parent_of,$(1))$$(filter-out -base,-$$(v))/$$(p),$$(p),$$(v)))))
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
