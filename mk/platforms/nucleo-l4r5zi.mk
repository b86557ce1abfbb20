# Its serial port is the one in its ST-LINK.
CHIP := STM32L4R5ZI
RUNS_ON := probe

FLASH_ORIGIN := 0x08000000
FLASH_KIB := 2048
RAM_ORIGIN := 0x20000000
RAM_KIB ?= 640
RAM_NAME := SRAM1 to SRAM3, filled from the top
LINKER_SCRIPT := ldscripts/flash-and-ram.ld

FAST_MHZ := 80
BENCHMARK_MHZ := 20

HAL_FOLDER := common/hal/stm32l4r5
OPENCM3_FAMILY := stm32l4
DEFINES := STM32L4 STM32L4R5ZI

OPENOCD_BOARD := board/st_nucleo_l4.cfg
# Reset through the core, and not by the SRST line, which pqm4 found unreliable on this board.
OPENOCD_COMMANDS := reset_config none
BAUD := 38400
