#include "system.h"

#include "machine/machine.h"

#define IS_A_MODEL 0x4C444F4D /* "MODL", which mupq/boards/flashers.py looks for */
#define IDENTITY_AT 0xFBC
#define IDENTITY(label, unit, ...)                                                                 \
    {                                                                                              \
        .name = label, .base = (unit) + IDENTITY_AT, .bytes = 0x1000 - IDENTITY_AT,                \
        .type = &identity_type, .parameters = &(const struct identity) {                           \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const struct placement placements[] = {
    PLACED("SysTick", 0xE000E010, 0x10, &systick_type),
    PLACED("SCB", 0xE000ED00, 0x90, &scb_type),
    PLACED("NVIC", 0xE000E100, 0x3F0, &nvic_type),
    PLACED("NVIC", 0xE000EF00, 0x4, &software_trigger_type),
    PLACED("SCS", 0xE000E000, 0x10, &implementation_type),
    PLACED("MPU", 0xE000ED90, 0x2C, &mpu_type),
    PLACED("FPU", 0xE000EF30, 0x20, &fpu_type),
    PLACED("CoreDebug", 0xE000EDF0, 0x10, &core_debug_type),
    PLACED("DWT", 0xE0001000, IDENTITY_AT, &dwt_type),
    PLACED("ITM", 0xE0000000, IDENTITY_AT, &itm_type),
    PLACED("FPB", 0xE0002000, IDENTITY_AT, &fpb_type),
    PLACED("TPIU", 0xE0040000, IDENTITY_AT, &tpiu_type),
    PLACED("ETM", 0xE0041000, 0x1000, NULL),
    PLACED("the ROM table", 0xE00FF000, IDENTITY_AT, &rom_table_type),
    IDENTITY("SCS", 0xE000E000, 0x0BB00C, 0xE, 0, 0),
    IDENTITY("DWT", 0xE0001000, 0x3BB002, 0xE, 0, 0),
    IDENTITY("FPB", 0xE0002000, 0x2BB003, 0xE, 0, 0),
    IDENTITY("ITM", 0xE0000000, 0x3BB001, 0xE, 0, 0),
    IDENTITY("TPIU", 0xE0040000, 0x0BB9A1, 0x9, 0x11, 0),
    IDENTITY("the ROM table", 0xE00FF000, 0x0BB4C4, 0x1, 1, IS_A_MODEL),
};

void system_place(struct machine *machine) {
    devices_place(machine, placements, COUNT(placements));
}

bool system_is_probed(const struct machine *machine) {
    return machine->settings.is_on_a_desk && machine->meter.running == NULL;
}
