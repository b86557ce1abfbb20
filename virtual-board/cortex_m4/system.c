#include "system.h"

static const struct placement placements[] = {
    PLACED("SysTick", 0xE000E010, 0x10, &systick_type),
    PLACED("SCB", 0xE000ED00, 0x90, &scb_type),
    PLACED("NVIC", 0xE000E100, 0x3F0, &nvic_type),
    PLACED("NVIC", 0xE000EF00, 0x4, &software_trigger_type),
    PLACED("SCS", 0xE000E000, 0x10, &implementation_type),
    PLACED("MPU", 0xE000ED90, 0x2C, &mpu_type),
    PLACED("FPU", 0xE000EF30, 0x20, &fpu_type),
    PLACED("CoreDebug", 0xE000EDF0, 0x10, &debug_control_type),
    PLACED("DWT", 0xE0001000, 0x1000, &dwt_type),
    PLACED("ITM", 0xE0000000, 0x1000, NULL),
    PLACED("FPB", 0xE0002000, 0x1000, NULL),
    PLACED("TPIU", 0xE0040000, 0x1000, NULL),
    PLACED("ETM", 0xE0041000, 0x1000, NULL),
    PLACED("the ROM table", 0xE00FF000, 0x1000, NULL),
};

void system_place(struct machine *machine) {
    devices_place(machine, placements, COUNT(placements));
}
