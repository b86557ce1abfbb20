#include "cortex_m4.h"

#include "access.h"
#include "core.h"
#include "machine/clock.h"
#include "machine/polling.h"
#include "system.h"

static uint32_t halted_at(const struct machine *machine) {
    const bool is_after_sleep =
        machine->core->sleep == SLEEP_FOR_INTERRUPT || machine->core->sleep == SLEEP_FOR_EVENT;
    return machine->registers[PC] - (is_after_sleep ? 2 : 0);
}

static const struct core_type cortex_m4_type = {
    .is_plain = access_is_plain,
    .load = access_load,
    .store = access_store,
    .read_special = core_read_special,
    .write_special = core_write_special,
    .check_block = mpu_check_block,
    .before_instruction = core_before_instruction,
    .set_line = core_set_line,
    .halted_at = halted_at,
};

struct machine *cortex_m4_new(const struct chip *chip, struct settings settings) {
    struct machine *machine = machine_new(chip, &cortex_m4_type, settings);
    machine->core = allocate(sizeof *machine->core);
    system_place(machine);
    devices_place(machine, chip->devices, chip->device_count);
    return machine;
}

void cortex_m4_reset(struct machine *machine, enum reset_cause cause) {
    machine->is_to_reset = false;
    if (cause == RESET_POWER_ON) {
        memory_power_on(machine);
    }
    meter_reset(&machine->meter);
    polling_disturb(machine);
    for (size_t i = 0; i < machine->device_count; i++) {
        device_reset(&machine->devices[i], cause);
    }
    core_reset(machine);
    engine_forget_pages(machine->engine);
    machine->next_event = 0;
}

static void run_the_engine(struct machine *machine) {
    const enum engine_exit exit = engine_run(machine->engine);
    const struct block *block = machine->meter.running ? running_block(machine) : NULL;
    const uint32_t pc = machine->registers[PC];
    if (exit == ENGINE_REFUSED && block != NULL && pc == block->end) {
        meter_settle(&machine->meter, pc);
        core_after_hint(machine, block->timed.instructions[block->timed.count - 1].operation);
        return;
    }
    if (exit == ENGINE_NO_CODE || exit == ENGINE_NOT_THUMB || exit == ENGINE_SVC) {
        meter_settle(&machine->meter, pc);
    }
    blocks_abandon(machine);
    if (exit != ENGINE_LEFT) {
        core_after_exit(machine, exit);
    }
}

const struct halt *cortex_m4_run(struct machine *machine) {
    machine->is_halted = false;
    setjmp(machine->unwind_to);
    while (!machine->is_halted) {
        if (machine->is_to_reset) {
            cortex_m4_reset(machine, machine->reset_cause);
        }
        blocks_update(machine);
        clock_update(machine);
        if (machine->core_state == CORE_RUNS && core_take_exception(machine)) {
            continue;
        }
        if (machine->core_state != CORE_RUNS || core_stays_asleep(machine)) {
            clock_idle(machine, "the firmware sleeps with no interrupt to wake it");
        } else {
            run_the_engine(machine);
        }
    }
    return &machine->halt;
}
