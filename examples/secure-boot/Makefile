# make [SCHEME=name] builds build/<scheme>/flash.elf: bootloader, header and signed application.
# The key pair is made once, in that folder. `make clean` leaves it there.

SCHEME ?= cross-rsdpg-1-fast
SIGM4 ?= sigm4

OUT := build/$(SCHEME)
BOARD := ../discovery
VERIFIER := $(OUT)/crypto_sign/$(SCHEME)/m4
FLAGS := -mcpu=cortex-m4 -mthumb -O2
LINK := arm-none-eabi-gcc $(FLAGS) -g -Wall -Wextra $(EXTRA_CFLAGS) \
        -ffunction-sections -nostartfiles -Wl,--gc-sections -I$(BOARD) $(BOARD)/board.c

.DELETE_ON_ERROR:
.PRECIOUS: $(OUT)/release.key

# The export only verifies, so there is no randombytes to supply.
$(OUT)/flash.elf: bootloader.c contents.S $(OUT)/application.sig $(OUT)/public_key.c $(wildcard $(BOARD)/*)
	$(LINK) -Wl,--defsym=origin=0x08000000 -T$(BOARD)/board.ld -I$(VERIFIER) -Wa,-I$(OUT) -o $@ \
	    bootloader.c contents.S $(OUT)/public_key.c $(VERIFIER)/*.[cS]

$(OUT)/application.bin: application.c $(wildcard $(BOARD)/*) | $(VERIFIER)/api.h
	$(LINK) -Wl,--defsym=origin=0x08040000 -T$(BOARD)/board.ld -o $(@:.bin=.elf) $<
	arm-none-eabi-objcopy -O binary $(@:.bin=.elf) $@

$(OUT)/application.sig: $(OUT)/application.bin $(OUT)/release.key
	$(SIGM4) sign $(OUT)/release.key $< --raw --output $@

$(OUT)/public_key.c: $(OUT)/release.key
	$(SIGM4) convert $(OUT)/release.pub $@ --to c --force

$(OUT)/release.key: | $(VERIFIER)/api.h
	$(SIGM4) keygen $(SCHEME) $(OUT)/release

$(VERIFIER)/api.h:
	$(SIGM4) export $(OUT) $(SCHEME) --verify-only --cflags='$(FLAGS)' --force

.PHONY: clean
clean:
	rm -rf $(OUT)/crypto_sign $(OUT)/public_key.c $(OUT)/application.* $(OUT)/flash.elf
