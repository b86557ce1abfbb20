# The virtual board runs the very same ELF files as the Discovery.
SAME_AS := stm32f4discovery
RUNS_ON := model
OPENOCD_TARGET := target/stm32f4x.cfg
