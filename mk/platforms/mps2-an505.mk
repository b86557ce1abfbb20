# Arm's MPS2 with the AN505 image, which has a Cortex-M33, as QEMU emulates it: without timing.
# The core starts in its secure state, and stays there.
CHIP := AN505
CPU := cortex-m33
RUNS_ON := qemu
QEMU_MACHINE := mps2-an505

# Code lies in its first block of RAM.
FLASH_ORIGIN := 0x10000000
FLASH_KIB := 4096
RAM_ORIGIN := 0x38000000
RAM_KIB ?= 4096
RAM_NAME := the RAM of QEMU
LINKER_SCRIPT := ldscripts/flash-and-ram.ld

FAST_MHZ := 20

HAL_FOLDER := common/hal/mps2
DEFINES := MPS2_AN505 HALT_BY_RESET

BAUD := 38400
