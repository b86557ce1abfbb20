/* usage: virtual-board NAME=VALUE...
 *        virtual-board call [chip=NAME megahertz=N] [secrets=1]
 *
 * The first runs a chip from its reset, with the serial line on stdin and stdout. It is told
 *
 *     chip=NAME  seed=N  rng-fault=NAME  baud=N  cut-power=N  [console=USART]
 *     deliver-faults=0|1  ends-at-hash=0|1  tell-time=0|1  [until=TEXT]  [max-ms=N]
 *     flash=BASE,BYTES,FILE      which has the option words next, and is changed in place
 *     sram=BASE,BYTES,TIMED      as often as there are banks; ccm= likewise
 *
 * With terminal=MASTER and probe=LISTENING_SOCKET, it is on a desk, by probe/desk.h.
 *
 * The second calls one routine by routine/plan.h, timed as on that chip. With secrets=1, the lines
 * of tracer/tracer.h follow the plan. Both take [profile=FILE] and [gdb=LISTENING_SOCKET].
 *
 * stderr has lines "remark: TEXT", and last "PC LR CYCLES CAUSE". The status is an enum halt_kind,
 * or 2 if the host is at fault. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cortex_m4/cortex_m4.h"
#include "gdb/server.h"
#include "machine/clock.h"
#include "probe/desk.h"
#include "profiler/profiler.h"
#include "routine/call.h"
#include "routine/plan.h"
#include "tracer/tracer.h"

extern const struct chip *const __start_chips[], *const __stop_chips[];

static const char *value_if(const char *word, const char *name) {
    const size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

static const char *optional(char **words, const char *name) {
    while (*words != NULL && value_if(*words, name) == NULL) {
        words++;
    }
    return *words ? value_if(*words, name) : NULL;
}

static const char *required(char **words, const char *name) {
    const char *value = optional(words, name);
    if (value == NULL) {
        give_up("the virtual board is not told its %s", name);
    }
    return value;
}

static uint64_t number(char **words, const char *name) {
    return strtoull(required(words, name), NULL, 0);
}

static const struct chip *chip_named(const char *name) {
    // cppcheck-suppress comparePointers
    for (const struct chip *const *chip = __start_chips; chip < __stop_chips; chip++) {
        if (strcmp((*chip)->name, name) == 0) {
            return *chip;
        }
    }
    give_up("the virtual board has no description of the %s", name);
}

/* The file follows every change at once, however the run ends. */
static void add_flash(struct machine *machine, const char *value) {
    char *name;
    const uint32_t base = (uint32_t)strtoul(value, &name, 0);
    const off_t bytes = (off_t)strtoul(name + 1, &name, 0);
    const int file = open(name + 1, O_RDWR);
    const off_t kept = bytes + (off_t)(OPTION_WORDS * sizeof *machine->options);
    void *data = mmap(NULL, (size_t)kept, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (data == MAP_FAILED || kept > lseek(file, 0, SEEK_END) || bytes > MOST_FLASH_BYTES ||
        bytes % PAGE_BYTES != 0) {
        give_up("%s cannot be used as the flash", name + 1);
    }
    memory_add(machine, MEMORY_FLASH, base, (uint32_t)bytes, data);
    machine->options = (uint32_t *)data + bytes / 4;
}

static void add_ram(struct machine *machine, char **words, const char *name, enum memory_kind kind,
                    const char *remark) {
    for (unsigned base, bytes, is_timed; *words != NULL; words++) {
        const char *value = value_if(*words, name);
        if (value != NULL && sscanf(value, "%u,%u,%u", &base, &bytes, &is_timed) == 3) {
            memory_add(machine, kind, base, bytes, NULL)->remark = is_timed ? NULL : remark;
        }
    }
}

static void check_console(const struct machine *machine) {
    const char *console = machine->settings.console;
    for (size_t i = 0; i < machine->device_count; i++) {
        if (console == NULL || strcmp(console, machine->devices[i].placement->name) == 0) {
            return;
        }
    }
    give_up("the %s has no %s", machine->chip->name, console);
}

static struct machine *chip_at_reset(char **words) {
    const struct settings settings = {
        .seed = number(words, "seed"),
        .rng_fault = required(words, "rng-fault"),
        .baud = (uint32_t)number(words, "baud"),
        .console = optional(words, "console"),
        .power_cut = number(words, "cut-power"),
        .ends_at_hash = number(words, "ends-at-hash"),
        .until = optional(words, "until"),
        .most_seconds = optional(words, "max-ms") ? 1e-3 * (double)number(words, "max-ms") : 0,
        .is_on_a_desk = optional(words, "probe") != NULL,
        .deliver_faults = number(words, "deliver-faults"),
    };
    struct machine *machine = cortex_m4_new(chip_named(required(words, "chip")), settings);
    check_console(machine);
    add_flash(machine, required(words, "flash"));
    add_ram(machine, words, "sram", MEMORY_SRAM,
            "data lay in SRAM2, whose timing is not validated");
    add_ram(machine, words, "ccm", MEMORY_CCM,
            "data lay in the CCM, whose timing is not validated");
    memory_add_alias(machine, machine->flash, 0);
    cortex_m4_reset(machine, RESET_POWER_ON);
    return machine;
}

static struct machine *core_at_call(char **words) {
    struct machine *machine = call_new_machine();
    const char *chip = optional(words, "chip");
    plan_read(machine);
    if (chip != NULL) {
        call_time_as(machine, chip_named(chip), (unsigned)number(words, "megahertz"));
    }
    return machine;
}

static void make_last_remarks(const struct machine *machine, bool tells_time) {
    if (tells_time) {
        fprintf(stderr,
                "remark: the run took %" PRIu64 " modelled cycles, or %.3f ms, with %" PRIu64
                " flash operations\n",
                machine->meter.cycles, 1e3 * clock_seconds_at(machine, machine->meter.cycles),
                machine->flash_operations);
    }
    if (machine->flash_operations < machine->settings.power_cut) {
        fprintf(stderr,
                "remark: the power was not cut, since the run had only %" PRIu64
                " flash operations\n",
                machine->flash_operations);
    }
}

int main(int count, char **words) {
    const bool is_call = count > 1 && strcmp(words[1], "call") == 0;
    struct machine *machine = is_call ? core_at_call(words) : chip_at_reset(words);
    const char *profile = optional(words, "profile"), *listener = optional(words, "gdb");
    const struct profiler *profiler = profile ? profiler_attach(machine, profile) : NULL;
    const struct tracer *tracer = optional(words, "secrets") ? tracer_attach(machine) : NULL;
    const struct halt *halt =
        machine->settings.is_on_a_desk
            ? desk_run(machine, (int)number(words, "terminal"), (int)number(words, "probe"))
        : listener ? gdb_serve(machine, atoi(listener))
                   : cortex_m4_run(machine);
    if (profiler != NULL) {
        profiler_write(profiler, profile);
    }
    if (tracer != NULL) {
        tracer_finish(tracer);
    }
    fflush(stdout);
    make_last_remarks(machine, !is_call && number(words, "tell-time"));
    fprintf(stderr, "%" PRIu32 " %" PRIu32 " %" PRIu64 " %s\n", halt->pc, halt->lr,
            machine->meter.cycles, halt->cause);
    return (int)halt->kind;
}
