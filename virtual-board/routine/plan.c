#include "plan.h"

#include <stdio.h>
#include <string.h>

#include "call.h"
#include "machine/engine.h"

static void add_memory(struct machine *machine, uint32_t start, uint32_t length, const char *name) {
    const enum memory_kind kind = strcmp(name, "flash") == 0  ? MEMORY_FLASH
                                  : strcmp(name, "code") == 0 ? MEMORY_SRAM
                                                              : MEMORY_CCM;
    if (length == 0) {
        return;
    }
    if (memory_at(machine, start) != NULL || memory_at(machine, start + length - 1) != NULL) {
        give_up("the program lies where the stack or the arguments are to go");
    }
    if (kind == MEMORY_FLASH && length > MOST_FLASH_BYTES) {
        give_up("the code is larger than any flash that is modelled");
    }
    memory_add(machine, kind, start, length, allocate(length));
}

static void read_bytes(struct machine *machine, uint32_t address) {
    for (unsigned byte; ungetc(getchar(), stdin) != '\n' && scanf("%2x", &byte) == 1; address++) {
        *memory_data(machine, address, 1) = (uint8_t)byte;
    }
}

static void set_register(struct machine *machine, unsigned place, uint32_t value) {
    if (place < S0) {
        machine->registers[place] = value;
    } else {
        engine_set_float(machine->engine, place - S0, value);
    }
}

void plan_read(struct machine *machine) {
    char word[16], kind[16];
    for (unsigned first, second; scanf("%15s %u", word, &first) == 2;) {
        if (strcmp(word, "memory") == 0 && scanf("%u %15s", &second, kind) == 2) {
            add_memory(machine, first, second, kind);
        } else if (strcmp(word, "bytes") == 0 && getchar() == ' ') {
            read_bytes(machine, first);
        } else if (strcmp(word, "register") == 0 && scanf("%u", &second) == 1) {
            set_register(machine, first, second);
        } else if (strcmp(word, "call") == 0 && scanf("%u", &second) == 1) {
            call_begin(machine, first, second);
            return;
        } else {
            break;
        }
    }
    give_up("the plan cannot be read");
}
