/* The STM32L4R5ZI, as on ST's Nucleo board. */
#include "l4.h"
#include "parts/button.h"

#define GPIO(letter, number, modes, speeds, pulls, check_supply)                                   \
    {                                                                                              \
        "GPIO" letter, 0x48000000 + (number)*SLOT, SLOT, &gpio_type,                               \
            &(const struct port){'A' + (number), modes, speeds, pulls, true, check_supply}, 0, {   \
            RCC_AHB2ENR, number                                                                    \
        }                                                                                          \
    }
#define ANALOG UINT32_MAX

static const struct usart_pins lpuart1 = {
    8, {{'G', 7}, {'A', 2}, {'B', 11}, {'C', 1}}, {{'G', 8}, {'A', 3}, {'B', 10}, {'C', 0}}};
static const struct usart_pins usart1 = {
    7, {{'A', 9}, {'B', 6}, {'G', 9}}, {{'A', 10}, {'B', 7}, {'G', 10}}};
static const struct usart_pins usart2 = {7, {{'A', 2}, {'D', 5}}, {{'A', 3}, {'D', 6}}};
static const struct usart_pins usart3 = {
    7, {{'B', 10}, {'C', 4}, {'C', 10}, {'D', 8}}, {{'B', 11}, {'C', 5}, {'C', 11}, {'D', 9}}};
static const struct usart_pins uart4 = {8, {{'A', 0}, {'C', 10}}, {{'A', 1}, {'C', 11}}};
static const struct usart_pins uart5 = {8, {{'C', 12}}, {{'D', 2}}};

static const struct placement devices[] = {
    {"EXTI", 0x40010400, SLOT, &exti_type, &(const uint32_t){0xFF820000}, 0, {0, 0}},
    BUTTON('C', 13),
    {"LPUART1", 0x40008000, SLOT, &l4_usart_type, &lpuart1, 70, {RCC_APB1ENR2, 0}},
    {"USART1", 0x40013800, SLOT, &l4_usart_type, &usart1, 37, {RCC_APB2ENR, 14}},
    {"USART2", 0x40004400, SLOT, &l4_usart_type, &usart2, 38, {RCC_APB1ENR1, 17}},
    {"USART3", 0x40004800, SLOT, &l4_usart_type, &usart3, 39, {RCC_APB1ENR1, 18}},
    {"UART4", 0x40004C00, SLOT, &l4_usart_type, &uart4, 52, {RCC_APB1ENR1, 19}},
    {"UART5", 0x40005000, SLOT, &l4_usart_type, &uart5, 53, {RCC_APB1ENR1, 20}},
    {"RNG", 0x50060800, SLOT, &rng_type, NULL, 80, {RCC_AHB2ENR, 18}},
    {"PWR", 0x40007000, SLOT, &l4_power_type, NULL, 0, {RCC_APB1ENR1, 28}},
    {"FPU", 0, 0, &fpu_interrupt_type, NULL, 81, {0, 0}},
    {"RCC", 0x40021000, SLOT, &rcc_type, &l4_clock_tree, 0, {0, 0}},
    {"FLASH", 0x40022000, SLOT, &l4_flash_type, NULL, 4, {0, 0}},
    WATCHDOG(true),
    TIMER("TIM2", 0, long_timer, 28, RCC_APB1ENR1),
    TIMER("TIM3", 1, short_timer, 29, RCC_APB1ENR1),
    TIMER("TIM4", 2, short_timer, 30, RCC_APB1ENR1),
    TIMER("TIM5", 3, long_timer, 50, RCC_APB1ENR1),
    TIMER("TIM6", 4, basic_timer, 54, RCC_APB1ENR1),
    TIMER("TIM7", 5, basic_timer, 55, RCC_APB1ENR1),
    {"TIM1", 0x40012C00, SLOT, &timer_type, &advanced_timer, 25, {RCC_APB2ENR, 11}},
    {"TIM15", 0x40014000, SLOT, &timer_type, &small_timer, 24, {RCC_APB2ENR, 16}},
    GPIO("A", 0, 0xABFFFFFF, 0x0C000000, 0x64000000, NULL),
    GPIO("B", 1, 0xFFFFFEBF, 0, 0x100, NULL),
    GPIO("C", 2, ANALOG, 0, 0, NULL),
    GPIO("D", 3, ANALOG, 0, 0, NULL),
    GPIO("E", 4, ANALOG, 0, 0, NULL),
    GPIO("F", 5, ANALOG, 0, 0, NULL),
    GPIO("G", 6, ANALOG, 0, 0, power_check_port_g),
    GPIO("H", 7, 0xF, 0, 0, NULL),
    GPIO("I", 8, ANALOG, 0, 0, NULL),
    {"SYSCFG", 0x40010000, 0x30, &syscfg_type, NULL, 0, {RCC_APB2ENR, 0}},
    PLACED("the unique ID", 0x1FFF7590, 12, &unique_id_type),
    PLACED("the size of the flash", 0x1FFF75E0, 4, &flash_size_type),
    {"DBGMCU", 0xE0042000, 0x14, &debug_unit_type, &(const uint32_t){0x100F6470}, 0, {0, 0}},

    PLACED("SRAM2's second address", 0x10000000, 0x10000, NULL),
    PLACED("the system memory, with the OTP area and calibration data,", 0x1FFF0000, 0x7590, NULL),
    PLACED("the block of option bytes", 0x1FF00000, 0x2000, NULL),
    ABSENT("RTC", 0x40002800),
    ABSENT("WWDG", 0x40002C00),
    ABSENT("SPI2", 0x40003800),
    ABSENT("SPI3", 0x40003C00),
    ABSENT("I2C1", 0x40005400),
    ABSENT("I2C2", 0x40005800),
    ABSENT("I2C3", 0x40005C00),
    ABSENT("CRS", 0x40006000),
    ABSENT("CAN1", 0x40006400),
    ABSENT("DAC", 0x40007400),
    ABSENT("OPAMP", 0x40007800),
    ABSENT("LPTIM1", 0x40007C00),
    ABSENT("I2C4", 0x40008400),
    ABSENT("LPTIM2", 0x40009400),
    PLACED("VREFBUF", 0x40010030, 0x1D0, NULL),
    PLACED("COMP", 0x40010200, 0x200, NULL),
    ABSENT("FIREWALL", 0x40011C00),
    ABSENT("SPI1", 0x40013000),
    ABSENT("TIM8", 0x40013400),
    ABSENT("TIM16", 0x40014400),
    ABSENT("TIM17", 0x40014800),
    ABSENT("SAI1", 0x40015400),
    ABSENT("SAI2", 0x40015800),
    ABSENT("DFSDM1", 0x40016000),
    ABSENT("DMA1", 0x40020000),
    ABSENT("DMA2", 0x40020400),
    ABSENT("DMAMUX1", 0x40020800),
    ABSENT("CRC", 0x40023000),
    ABSENT("TSC", 0x40024000),
    ABSENT("ADC", 0x50040000),
    ABSENT("DCMI", 0x50050000),
    ABSENT("OCTOSPIM", 0x50061C00),
    ABSENT("SDMMC1", 0x50062400),
    ABSENT("OCTOSPI1", 0xA0001000),
    ABSENT("OCTOSPI2", 0xA0001400),
    PLACED("DMA2D", 0x4002B000, 0xC00, NULL),
    PLACED("USB_OTG_FS", 0x50000000, 0x40000, NULL),
    PLACED("FMC", 0xA0000000, 0x1000, NULL),
    PLACED("the external memory", 0x60000000, 0x40000000, NULL),
};

static const struct chip stm32l4r5 = {
    .name = "STM32L4R5",
    .cpuid = 0x410FC241,
    .boundary_scan_id = 0x06470041,
    .interrupts = 95,
    .priority_bits = 4,
    .reset_hertz = 4e6,
    .flash_megahertz = 20,
    .far_banks = {{0x20030000, 0x20040000}}, /* SRAM2 and SRAM3 */
    .devices = devices,
    .device_count = COUNT(devices),
};
KNOWN_CHIP(stm32l4r5);
