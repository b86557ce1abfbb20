# The board of pqm4's table. It runs the very same ELF files as the Nucleo.
SAME_AS := nucleo-l4r5zi
RUNS_ON := model
VIRTUAL_CHIP := STM32L4R5
OPENOCD_TARGET := target/stm32l4x.cfg
