#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "blocks.h"
#include "engine.h"
#include "host.h"
#include "polling.h"

struct machine *machine_new(const struct chip *chip, const struct core_type *core_type,
                            struct settings settings) {
    struct machine *machine = allocate(sizeof *machine);
    machine->chip = chip;
    machine->core_type = core_type;
    machine->settings = settings;
    machine->hertz = chip->reset_hertz;
    machine->meter.far_banks = chip->far_banks;
    machine->watched_traits = BLOCK_ENDLESS | BLOCK_IN_RAM | BLOCK_SINGLE;
    machine->pause_at = NEVER;
    machine->host = host_new();
    machine->polling = allocate(sizeof *machine->polling);
    machine->blocks = blocks_new();
    machine->engine = engine_new(machine);
    return machine;
}

void machine_unwind(struct machine *machine) {
    if (engine_is_running(machine->engine)) {
        engine_leave(machine->engine);
    }
    longjmp(machine->unwind_to, 1);
}

void machine_note_halt(struct machine *machine, enum halt_kind kind, const char *cause) {
    machine->is_halted = true;
    machine->halt.kind = kind;
    machine->halt.pc = machine->core_type->halted_at(machine);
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
    if (machine->settings.makes_no_remarks) {
        return;
    }
    for (size_t i = 0; i < MOST_REMARKS && machine->remarks[i] != text; i++) {
        if (machine->remarks[i] == NULL) {
            machine->remarks[i] = text;
            fprintf(stderr, "remark: %s\n", text);
            return;
        }
    }
}

void machine_tell(struct machine *machine, const char *format, ...) {
    char text[sizeof machine->told];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (strcmp(text, machine->told) != 0) {
        fprintf(stderr, "remark: %s\n", strcpy(machine->told, text));
    }
}
