# make            builds build/<scheme>/flash.elf: the bootloader, and the signed application
# make update     builds build/<scheme>/application-<version>.img, to send to that application
# make measure    prints the bootloader's flash, and the time and RAM to check 300,000 bytes
#
# The key pair is made once, in that folder. `make clean` leaves it there.

SCHEME ?= ml-dsa-44
SIGM4 ?= sigm4
IMPL ?= $(if $(filter qruov-%,$(SCHEME)),m4,m4stack)
RAM_KIB_ml-dsa-44/m4stack := 8
RAM_KIB_ml-dsa-87/m4stack := 10
RAM_KIB ?= $(or $(RAM_KIB_$(SCHEME)/$(IMPL)),112)
SHA ?= auto
HARDENED ?= 1
PREPARED ?= 0
VERSION ?= 1.0.0
COUNTER ?= 1

OUT := build/$(SCHEME)
KEY ?= $(OUT)/release.key
TRUSTED ?= $(OUT)/release.pub

BOARD := ../discovery
VERIFIER := $(OUT)/crypto_sign/$(SCHEME)/$(IMPL)
KEY_FORM := $(if $(filter 0,$(PREPARED)),,--prepared)
EXPORTED := $(VERIFIER)-sha-$(SHA)$(KEY_FORM)
IMAGE := $(OUT)/application-$(VERSION).img
FLAGS := -mcpu=cortex-m4 -mthumb -Os
LINK := arm-none-eabi-gcc $(FLAGS) -g -Wall -Wextra $(EXTRA_CFLAGS) -ffunction-sections -fdata-sections \
        -nostartfiles -Wl,--gc-sections -I$(BOARD) $(BOARD)/board.c flash.c
SIGN := $(SIGM4) image sign $(KEY) --version $(VERSION) --security-counter $(COUNTER) --sha $(SHA) \
        --header-size 0x200 --pad-header --slot-size 0x60000 --overwrite-only

# $(call checker,main,image,output). The export only verifies, so there is no randombytes to supply.
checker = $(LINK) -Wl,--defsym=origin=0x08000000,--defsym=ram_kib=$(RAM_KIB) -T$(BOARD)/board.ld \
          $(if $(filter 0,$(HARDENED)),-DSIGM4_CHECK_ONCE) \
          -I$(VERIFIER) -DIMAGE='"$(2)"' -o $(3) $(1) policy.c check.c contents.S $(OUT)/keys.c $(VERIFIER)/*.[cS]

# Everything is built anew each time, since it depends on the variables.
.DELETE_ON_ERROR:
.PRECIOUS: $(OUT)/release.key
.PHONY: update measure clean FORCE

$(OUT)/flash.elf: $(IMAGE) $(OUT)/keys.c $(EXPORTED) FORCE
	$(call checker,bootloader.c,$<,$@)

update: $(IMAGE)

$(IMAGE): $(KEY) FORCE | $(OUT)
	$(LINK) -Wl,--defsym=origin=0x08020200 -T$(BOARD)/board.ld -DVERSION='"$(VERSION)"' \
	    -o $(OUT)/application.elf application.c
	arm-none-eabi-objcopy -O binary $(OUT)/application.elf $(OUT)/application.bin
	$(SIGN) $(OUT)/application.bin $@

measure: $(OUT)/flash.elf
	yes | head -c 300000 >$(OUT)/large.bin
	$(SIGN) $(OUT)/large.bin $(OUT)/large.img
	$(call checker,measure.c,$(OUT)/large.img,$(OUT)/measure.elf)
	@arm-none-eabi-objcopy -O binary -R .slot $< $(OUT)/bootloader.bin
	@echo "Bytes of flash:"; wc -c <$(OUT)/bootloader.bin
	@$(SIGM4) run $(OUT)/measure.elf </dev/null

$(OUT)/keys.c: $(TRUSTED) FORCE | $(OUT)
	$(SIGM4) image keys $(TRUSTED) $(KEY_FORM) --output $@

$(OUT)/release.pub: | $(OUT)/release.key
	test -e $@ || $(SIGM4) pubkey $(OUT)/release.key

$(OUT)/release.key: | $(OUT)
	$(SIGM4) keygen $(SCHEME) $(OUT)/release

$(EXPORTED):
	$(SIGM4) export $(OUT) $(SCHEME) --impl $(IMPL) --verify-only --image-checker --sha $(SHA) \
	    $(KEY_FORM) --cflags='$(FLAGS)' --force
	rm -f $(VERIFIER)-sha-*
	touch $@

$(OUT):
	mkdir -p $@

clean:
	rm -rf $(OUT)/crypto_sign $(OUT)/keys.c $(OUT)/application* $(OUT)/large.* $(OUT)/*.elf $(OUT)/bootloader.bin
