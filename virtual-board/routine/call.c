#include "call.h"

#include <inttypes.h>
#include <string.h>

#include "cortex_m4/core.h"
#include "cortex_m4/cortex_m4.h"
#include "machine/clock.h"

#define FULL_ACCESS_TO_THE_FPU 0x00F00000u /* in CPACR */

static const struct chip bare_core = {.name = "Cortex-M4", .priority_bits = 4, .reset_hertz = 1e9};
static const uint16_t nop_and_undefined[] = {0xBF00, 0xDE00};

struct ending {
    struct observer observer;
    struct machine *machine;
    uint32_t address;
};

struct machine *call_new_machine(void) {
    struct machine *machine = cortex_m4_new(&bare_core, (struct settings){.output = stdout});
    cortex_m4_reset(machine, RESET_POWER_ON);
    machine->core->cpacr = FULL_ACCESS_TO_THE_FPU;
    machine->watched_traits &= ~(uint32_t)BLOCK_IN_RAM; /* which here stands for any code memory */
    return machine;
}

void call_time_as(struct machine *machine, const struct chip *chip, unsigned megahertz) {
    const uint8_t wait_states = (uint8_t)((megahertz - 1) / chip->flash_megahertz);
    machine->meter.far_banks = chip->far_banks;
    clock_set_flash(machine, (struct flash_setting){wait_states, true, true, true});
}

static void on_split(void *self, const struct block *block) {
    const struct ending *ending = self;
    if (block->timed.address == ending->address) {
        ending->machine->halt.detail = 0;
        machine_halt(ending->machine, HALT_EXIT, "it returned %" PRIu32,
                     ending->machine->registers[0]);
    }
}

void call_begin(struct machine *machine, uint32_t routine, uint32_t returns_to) {
    struct ending *ending = allocate(sizeof *ending);
    *ending = (struct ending){{.self = ending, .at_split = on_split}, machine, returns_to + 2};
    observer_add(machine, &ending->observer);
    blocks_split(machine, ending->address);
    memcpy(memory_data(machine, returns_to, sizeof nop_and_undefined), nop_and_undefined,
           sizeof nop_and_undefined);
    machine->registers[LR] = returns_to | 1;
    engine_set_status(machine->engine, THUMB_BIT);
    core_jump(machine, routine);
}
