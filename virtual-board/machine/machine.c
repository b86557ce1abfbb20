#include <stdarg.h>
#include <stdio.h>

#include "blocks.h"
#include "clock.h"
#include "cortex_m4/core.h"
#include "cortex_m4/system.h"
#include "debug.h"
#include "engine.h"
#include "host.h"
#include "polling.h"

struct machine *machine_new(const struct chip *chip, struct settings settings) {
    struct machine *machine = allocate(sizeof *machine);
    machine->chip = chip;
    machine->settings = settings;
    machine->hertz = chip->reset_hertz;
    machine->meter.far_blocks = chip->far_blocks;
    machine->attention = HAZARD_ENDLESS | HAZARD_IN_RAM;
    machine->core = allocate(sizeof *machine->core);
    machine->host = host_new();
    machine->polling = polling_new();
    machine->blocks = blocks_new();
    machine->engine = engine_new(machine);
    system_place(machine);
    devices_place(machine, chip->devices, chip->device_count);
    return machine;
}

void machine_reset(struct machine *machine, enum reset_cause cause) {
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

void machine_unwind(struct machine *machine) {
    if (engine_is_running(machine->engine)) {
        engine_leave(machine->engine);
    }
    longjmp(machine->unwind_to, 1);
}

void machine_note_halt(struct machine *machine, enum halt_kind kind, const char *cause) {
    const bool is_after_sleep =
        machine->core->sleep == SLEEP_FOR_INTERRUPT || machine->core->sleep == SLEEP_FOR_EVENT;
    machine->is_halted = true;
    machine->halt.kind = kind;
    machine->halt.pc = machine->registers[PC] - (is_after_sleep ? 2 : 0);
    machine->halt.lr = machine->registers[LR];
    snprintf(machine->halt.cause, sizeof machine->halt.cause, "%s", cause);
}

void machine_halt(struct machine *machine, enum halt_kind kind, const char *format, ...) {
    char cause[sizeof machine->halt.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    machine_note_halt(machine, kind, cause);
    machine_unwind(machine);
}

void machine_request_reset(struct machine *machine, enum reset_cause cause) {
    machine->is_to_reset = true;
    machine->reset_cause = cause;
    machine_unwind(machine);
}

void machine_remark(struct machine *machine, const char *text) {
    for (size_t i = 0; i < MOST_REMARKS && machine->remarks[i] != text; i++) {
        if (machine->remarks[i] == NULL) {
            machine->remarks[i] = text;
            fprintf(stderr, "remark: %s\n", text);
            return;
        }
    }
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

const struct halt *machine_run(struct machine *machine) {
    machine->is_halted = false;
    setjmp(machine->unwind_to);
    while (!machine->is_halted) {
        if (machine->is_to_reset) {
            machine_reset(machine, machine->reset_cause);
        }
        blocks_tidy(machine);
        clock_attend(machine);
        if (core_take_exception(machine)) {
            continue;
        }
        if (core_stays_asleep(machine)) {
            clock_idle(machine, "the firmware sleeps with no interrupt to wake it");
        } else {
            run_the_engine(machine);
        }
    }
    return &machine->halt;
}
