/* The STM32F407 of a Discovery, at 2.7 to 3.6 V. The times are typical ones of its data sheet. */
#include "f4.h"
#include "parts/button.h"
#include "parts/nor_flash.h"
#include "stm32/dma.h"

#define GPIO(letter, number, ...)                                                                  \
    {                                                                                              \
        "GPIO" letter, 0x40020000 + (number)*SLOT, SLOT, &gpio_type,                               \
            &(const struct port){'A' + (number), __VA_ARGS__, false, NULL}, 0, {                   \
            RCC_AHB1ENR, number                                                                    \
        }                                                                                          \
    }

static const struct usart_pins usart1 = {7, {{'A', 9}, {'B', 6}}, {{'A', 10}, {'B', 7}}};
static const struct usart_pins usart2 = {7, {{'A', 2}, {'D', 5}}, {{'A', 3}, {'D', 6}}};
static const struct usart_pins usart3 = {
    7, {{'B', 10}, {'C', 10}, {'D', 8}}, {{'B', 11}, {'C', 11}, {'D', 9}}};
static const struct usart_pins uart4 = {8, {{'A', 0}, {'C', 10}}, {{'A', 1}, {'C', 11}}};
static const struct usart_pins uart5 = {8, {{'C', 12}}, {{'D', 2}}};
static const struct usart_pins usart6 = {8, {{'C', 6}, {'G', 14}}, {{'C', 7}, {'G', 9}}};

static const struct spi_pins spi1 = {
    5, {{'A', 5}, {'B', 3}}, {{'A', 6}, {'B', 4}}, {{'A', 7}, {'B', 5}}};
static const struct spi_pins spi2 = {5,
                                     {{'B', 13}, {'B', 10}, {'I', 1}},
                                     {{'B', 14}, {'C', 2}, {'I', 2}},
                                     {{'B', 15}, {'C', 3}, {'I', 3}}};
static const struct spi_pins spi3 = {
    6, {{'C', 10}, {'B', 3}}, {{'C', 11}, {'B', 4}}, {{'C', 12}, {'B', 5}}};

/* Their data registers. */
enum {
    USART1 = 0x40011004,
    USART2 = 0x40004404,
    USART3 = 0x40004804,
    UART4 = 0x40004C04,
    UART5 = 0x40005004,
    USART6 = 0x40011404,
    SPI1 = 0x4001300C,
    SPI2 = 0x4000380C,
    SPI3 = 0x40003C0C,
};
#define RX DMA_FROM_DEVICE
#define TX DMA_TO_DEVICE

static const struct dma_wiring dma1 = {
    {11, 12, 13, 14, 15, 16, 17, 47},
    false,
    {{SPI2, RX, 3, 0},
     {SPI2, TX, 4, 0},
     {SPI3, RX, 0, 0},
     {SPI3, RX, 2, 0},
     {SPI3, TX, 5, 0},
     {SPI3, TX, 7, 0},
     {USART2, RX, 5, 4},
     {USART2, TX, 6, 4},
     {USART3, RX, 1, 4},
     {USART3, TX, 3, 4},
     {USART3, TX, 4, 7},
     {UART4, RX, 2, 4},
     {UART4, TX, 4, 4},
     {UART5, RX, 0, 4},
     {UART5, TX, 7, 4}},
};
static const struct dma_wiring dma2 = {
    {56, 57, 58, 59, 60, 68, 69, 70},
    true,
    {{SPI1, RX, 0, 3},
     {SPI1, RX, 2, 3},
     {SPI1, TX, 3, 3},
     {SPI1, TX, 5, 3},
     {USART1, RX, 2, 4},
     {USART1, RX, 5, 4},
     {USART1, TX, 7, 4},
     {USART6, RX, 1, 5},
     {USART6, RX, 2, 5},
     {USART6, TX, 6, 5},
     {USART6, TX, 7, 5}},
};

static const struct sectors sectors[] = {
    {4, 16, {400, 300, 250}},
    {1, 64, {1200, 700, 550}},
    {7, 128, {2000, 1300, 1000}},
    {0, 0, {16000, 11000, 8000}},
};

static const struct placement devices[] = {
    {"EXTI", 0x40013C00, SLOT, &exti_type, &(const uint32_t){0}, 0, {0, 0}},
    BUTTON('A', 0),
    {"USART2", 0x40004400, SLOT, &f4_usart_type, &usart2, 38, {RCC_APB1ENR, 17}},
    {"USART1", 0x40011000, SLOT, &f4_usart_type, &usart1, 37, {RCC_APB2ENR, 4}},
    {"USART3", 0x40004800, SLOT, &f4_usart_type, &usart3, 39, {RCC_APB1ENR, 18}},
    {"UART4", 0x40004C00, SLOT, &f4_usart_type, &uart4, 52, {RCC_APB1ENR, 19}},
    {"UART5", 0x40005000, SLOT, &f4_usart_type, &uart5, 53, {RCC_APB1ENR, 20}},
    {"USART6", 0x40011400, SLOT, &f4_usart_type, &usart6, 71, {RCC_APB2ENR, 5}},
    {"RNG", 0x50060800, SLOT, &rng_type, NULL, 80, {RCC_AHB2ENR, 6}},
    {"FLASH", 0x40023C00, SLOT, &f4_flash_type, sectors, 4, {0, 0}},
    {"PWR", 0x40007000, SLOT, &f4_power_type, NULL, 0, {RCC_APB1ENR, 28}},
    {"FPU", 0, 0, &fpu_interrupt_type, NULL, 81, {0, 0}},
    {"RCC", 0x40023800, SLOT, &rcc_type, &f4_clock_tree, 0, {0, 0}},
    WATCHDOG(false),
    TIMER("TIM2", 0, long_timer, 28, RCC_APB1ENR),
    TIMER("TIM3", 1, short_timer, 29, RCC_APB1ENR),
    TIMER("TIM4", 2, short_timer, 30, RCC_APB1ENR),
    TIMER("TIM5", 3, long_timer, 50, RCC_APB1ENR),
    TIMER("TIM6", 4, basic_timer, 54, RCC_APB1ENR),
    TIMER("TIM7", 5, basic_timer, 55, RCC_APB1ENR),
    TIMER("TIM12", 6, small_timer, 43, RCC_APB1ENR),
    {"TIM1", 0x40010000, SLOT, &timer_type, &advanced_timer, 25, {RCC_APB2ENR, 0}},
    GPIO("A", 0, 0xA8000000, 0x0C000000, 0x64000000),
    GPIO("B", 1, 0x280, 0xC0, 0x100),
    GPIO("C", 2, 0, 0, 0),
    GPIO("D", 3, 0, 0, 0),
    GPIO("E", 4, 0, 0, 0),
    GPIO("F", 5, 0, 0, 0),
    GPIO("G", 6, 0, 0, 0),
    GPIO("H", 7, 0, 0, 0),
    GPIO("I", 8, 0, 0, 0),
    {"SYSCFG", 0x40013800, SLOT, &syscfg_type, NULL, 0, {RCC_APB2ENR, 14}},
    {"SPI1", 0x40013000, SLOT, &spi_type, &spi1, 35, {RCC_APB2ENR, 12}},
    {"SPI2", 0x40003800, SLOT, &spi_type, &spi2, 36, {RCC_APB1ENR, 14}},
    {"SPI3", 0x40003C00, SLOT, &spi_type, &spi3, 51, {RCC_APB1ENR, 15}},
    {"DMA1", 0x40026000, SLOT, &dma_type, &dma1, 0, {RCC_AHB1ENR, 21}},
    {"DMA2", 0x40026400, SLOT, &dma_type, &dma2, 0, {RCC_AHB1ENR, 22}},
    PLACED("the SPI flash", 0, 0, &nor_flash_type),
    PLACED("the unique ID", 0x1FFF7A10, 12, &unique_id_type),
    PLACED("the size of the flash", 0x1FFF7A20, 4, &flash_size_type),
    {"DBGMCU", 0xE0042000, 0x10, &debug_unit_type, &(const uint32_t){0x10076413}, 0, {0, 0}},

    PLACED("the OTP area", 0x1FFF7800, 0x210, NULL),
    PLACED("the system memory", 0x1FFF0000, 0x7800, NULL),
    PLACED("the factory's calibration data", 0x1FFF7A24, 0x1DC, NULL),
    PLACED("the block of option bytes", 0x1FFFC000, 0x10, NULL),
    ABSENT("TIM13", 0x40001C00),
    ABSENT("TIM14", 0x40002000),
    ABSENT("RTC", 0x40002800),
    ABSENT("WWDG", 0x40002C00),
    ABSENT("I2S2ext", 0x40003400),
    ABSENT("I2S3ext", 0x40004000),
    ABSENT("I2C1", 0x40005400),
    ABSENT("I2C2", 0x40005800),
    ABSENT("I2C3", 0x40005C00),
    ABSENT("CAN1", 0x40006400),
    ABSENT("CAN2", 0x40006800),
    ABSENT("DAC", 0x40007400),
    ABSENT("TIM8", 0x40010400),
    PLACED("ADC1", 0x40012000, 0x100, NULL),
    PLACED("ADC2", 0x40012100, 0x100, NULL),
    PLACED("ADC3", 0x40012200, 0x100, NULL),
    PLACED("ADC", 0x40012300, 0x100, NULL),
    ABSENT("SDIO", 0x40012C00),
    ABSENT("TIM9", 0x40014000),
    ABSENT("TIM10", 0x40014400),
    ABSENT("TIM11", 0x40014800),
    ABSENT("CRC", 0x40023000),
    PLACED("BKPSRAM", 0x40024000, 0x1000, NULL),
    PLACED("ETH", 0x40028000, 0x1400, NULL),
    PLACED("USB_OTG_HS", 0x40040000, 0x40000, NULL),
    PLACED("USB_OTG_FS", 0x50000000, 0x40000, NULL),
    ABSENT("DCMI", 0x50050000),
    PLACED("FSMC", 0xA0000000, 0x1000, NULL),
    PLACED("FSMC's external memory", 0x60000000, 0x40000000, NULL),
};

static const struct chip stm32f407 = {
    .name = "STM32F407",
    .cpuid = 0x410FC241,
    .boundary_scan_id = 0x06413041,
    .interrupts = 82,
    .priority_bits = 4,
    .reset_hertz = 16e6,
    .flash_megahertz = 30,
    .devices = devices,
    .device_count = COUNT(devices),
};
KNOWN_CHIP(stm32f407);
