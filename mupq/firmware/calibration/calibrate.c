/* Times each loop that `sigm4 calibrate` has written, under each setting of the flash. The clock
 * stays at 24 MHz, since wait states cost the same cycles at any. */
#include "main_frame.h"
#include "stm32f407/stm32f407.h"

#define DEMCR REGISTER(0xE000EDFC)
#define DWT_CTRL REGISTER(0xE0001000)
#define TRCENA BIT(24)
#define CYCCNTENA BIT(0)
#define WAIT_STATES 7u
#define PREFETCH BIT(8)
#define CACHES (BIT(9) | BIT(10))
#define RESET_CACHES (BIT(11) | BIT(12))

/* The list ends with NULL. A loop returns its cycles. */
extern uint32_t (*const calibration_loops[])(uint32_t *in_sram, const uint32_t *in_flash);

/* In the order of the table's columns. */
static const uint32_t settings[] = {0, 5 | PREFETCH | CACHES, 5 | CACHES, 5};

static void set_flash(uint32_t setting) {
    FLASH_ACR = setting & WAIT_STATES;
    FLASH_ACR = (setting & WAIT_STATES) | RESET_CACHES;
    FLASH_ACR = setting;
    (void)FLASH_ACR;
}

int main(void) {
    static uint32_t in_sram[16];
    static const uint32_t in_flash[16] __attribute__((aligned(16))) = {1};
    uint32_t sum = 0;
    begin_run(CLOCK_BENCHMARK);
    mask_interrupts();
    DEMCR |= TRCENA;
    DWT_CTRL |= CYCCNTENA;
    for (size_t loop = 0; calibration_loops[loop] != NULL; loop++) {
        for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
            set_flash(settings[i]);
            calibration_loops[loop](in_sram, in_flash); /* which warms the caches */
            const uint32_t cycles = calibration_loops[loop](in_sram, in_flash);
            send_unsigned("cycles:", cycles);
            sum += cycles;
        }
    }
    send_unsigned("sum:", sum);
    return end_run(true);
}
