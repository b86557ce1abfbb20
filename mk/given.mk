# Sets whose public key does not fit beside their stack. Their config.mk says ON_THE_BOARD :=
#
#   key-in-ccm     the firmware keeps the public key in CCM
#   no-keypair     it signs and verifies with the key pair of known-answer record 0, in flash
#   verify-only    it verifies that record's signature, which is in flash too
#
# With AMPLE_RAM_KIB they are like any other.

BOARD_LIMITS := key-in-ccm no-keypair verify-only
AMPLE_RAM_KIB := 256
SHORT_OF_RAM := $(shell [ $(RAM_KIB) -lt $(AMPLE_RAM_KIB) ] && echo 1)
limit_of = $(if $(SHORT_OF_RAM),$(strip $($(1).on_the_board)))
has_given_keys = $(filter no-keypair verify-only,$(call limit_of,$(1)))

LIMIT_FLAGS.key-in-ccm := -DMAIN_KEY_IN_CCM
LIMIT_FLAGS.no-keypair := -DMAIN_PRECOMPUTED_KEYS
LIMIT_FLAGS.verify-only := -DMAIN_PRECOMPUTED_KEYS -DMAIN_PRECOMPUTED_SIGNATURE

define given_record # implementation, its name
$(call program,obj/given/$(2),HOST_,$(call scheme_flags,$(1),HOST_), \
    $(call mains_folder,$(1))/precomputed/write_record.c $(call unhedged,$(1),given,$($(1).HOST_sources)), \
    obj/host/libsupport.a)
obj/given/$(2).c: obj/given/$(2)
	$(Q)$$< >$$@
$(foreach main,$(call mains_of,$(1)),elf/$(2)_$(main).elf obj/checksums/elf/$(2)_$(main).elf): obj/given/$(2).c
endef
