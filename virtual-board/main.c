/* usage: virtual-board NAME=VALUE...
 *        virtual-board call [chip=NAME megahertz=N] [secrets=1]
 *
 * The first runs a chip from its reset, with the serial line on stdin and stdout. It is told
 *
 *     chip=NAME  seed=N  rng-fault=NAME  baud=N  cut-power=N  [console=USART]
 *     deliver-faults=0|1  ends-at-hash=0|1  tell-time=0|1  [until=TEXT]  [max-ms=N]
 *     flash=BASE,BYTES,FILE      which has the option words next, and is changed in place
 *     sram=BASE,BYTES,TIMED      as often as there are banks; ccm= likewise
 *     [presses=MS,MS,...]        when the button is pressed and let go, in turn
 *     [spi-flash=FILE  spi-bus=SPI  spi-select=PIN]
 *
 * With terminal=MASTER, button=PIPE and probe=LISTENING_SOCKET, it is on a desk, by probe/desk.h.
 *
 * With campaign=faults, replay or cuts it does as glitch/campaign.h or glitch/power_cuts.h says.
 * Then no file is changed, the serial input is that of input=FILE, and [never-print=TEXT] ends a
 * run.
 *
 * The second calls one routine by routine/plan.h, timed as on that chip. With secrets=1, the lines
 * of tracer/tracer.h follow the plan. Both take [profile=FILE] and [gdb=LISTENING_SOCKET], and
 * parent=PID, whose end is theirs too.
 *
 * stderr has lines "remark: TEXT", and last "PC LR CYCLES CAUSE". The status is an enum halt_kind,
 * or 2 if the host is at fault. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/words.h"
#include "cortex_m4/cortex_m4.h"
#include "gdb/server.h"
#include "glitch/campaign.h"
#include "glitch/power_cuts.h"
#include "machine/clock.h"
#include "machine/host.h"
#include "parts/nor_flash.h"
#include "probe/desk.h"
#include "profiler/profiler.h"
#include "routine/call.h"
#include "routine/plan.h"
#include "tracer/tracer.h"

extern const struct chip *const __start_chips[], *const __stop_chips[];

static const struct chip *chip_named(const char *name) {
    // cppcheck-suppress comparePointers
    for (const struct chip *const *chip = __start_chips; chip < __stop_chips; chip++) {
        if (strcmp((*chip)->name, name) == 0) {
            return *chip;
        }
    }
    give_up("the virtual board has no description of the %s", name);
}

/* A file that is kept follows every change at once, however the run ends. */
static uint8_t *mapped(const char *name, size_t bytes, bool is_kept) {
    const int file = open(name, O_RDWR);
    void *data =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, is_kept ? MAP_SHARED : MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED || (off_t)bytes > lseek(file, 0, SEEK_END)) {
        give_up("%s cannot be mapped into memory", name);
    }
    return data;
}

static void add_input(struct settings *settings, const char *name) {
    struct stat facts;
    settings->input_bytes = stat(name, &facts) == 0 ? (size_t)facts.st_size : 1;
    settings->input =
        settings->input_bytes ? mapped(name, settings->input_bytes, false) : allocate(1);
}

static void add_flash(struct machine *machine, const char *value, bool is_kept) {
    char *name;
    const uint32_t base = (uint32_t)strtoul(value, &name, 0);
    const size_t bytes = strtoul(name + 1, &name, 0);
    if (bytes > MOST_FLASH_BYTES || bytes % PAGE_BYTES != 0) {
        give_up("a flash cannot have %zu bytes", bytes);
    }
    void *data = mapped(name + 1, bytes + OPTION_WORDS * sizeof *machine->options, is_kept);
    memory_add(machine, MEMORY_FLASH, base, (uint32_t)bytes, data);
    machine->options = (uint32_t *)data + bytes / 4;
}

static void add_ram(struct machine *machine, char **words, const char *name, enum memory_kind kind,
                    const char *remark) {
    for (unsigned base, bytes, is_timed; *words != NULL; words++) {
        const char *value = word_value(*words, name);
        if (value != NULL && sscanf(value, "%u,%u,%u", &base, &bytes, &is_timed) == 3) {
            memory_add(machine, kind, base, bytes, NULL)->remark =
                is_timed || machine->settings.makes_no_remarks ? NULL : remark;
        }
    }
}

static void require_device(struct machine *machine, const char *name) {
    const struct device *device = device_named(machine, name);
    if (device == NULL) {
        give_up("the %s has no %s", machine->chip->name, name);
    }
    if (device->placement->type == NULL) {
        give_up("the %s's %s is not modelled", machine->chip->name, name);
    }
}

static void add_spi_flash(struct machine *machine, char **words, bool is_kept) {
    struct settings *settings = &machine->settings;
    const char *pin = required(words, "spi-select");
    settings->spi_bus = required(words, "spi-bus");
    settings->spi_select_port = pin[1];
    settings->spi_select_pin = (uint8_t)atoi(pin + 2);
    require_device(machine, settings->spi_bus);
    machine->spi_flash = mapped(required(words, "spi-flash"), NOR_FLASH_BYTES, is_kept);
    machine->spi_flash_bytes = NOR_FLASH_BYTES;
}

static void add_presses(struct settings *settings, const char *list) {
    double *changes = allocate(strlen(list) * sizeof *changes);
    settings->button_changes = changes;
    for (char *end; *list != '\0'; list = end + (*end != '\0')) {
        changes[settings->button_change_count++] = 1e-3 * strtod(list, &end);
    }
}

static struct machine *chip_at_reset(char **words) {
    const bool is_campaign = optional(words, "campaign") != NULL;
    const struct settings settings = {
        .seed = number(words, "seed"),
        .rng_fault = required(words, "rng-fault"),
        .baud = (uint32_t)number(words, "baud"),
        .console = optional(words, "console"),
        .power_cut = number(words, "cut-power"),
        .ends_at_hash = number(words, "ends-at-hash"),
        .until = optional(words, "until"),
        .never = optional(words, "never-print"),
        .most_seconds = optional(words, "max-ms") ? 1e-3 * (double)number(words, "max-ms") : 0,
        .is_on_a_desk = optional(words, "probe") != NULL,
        .deliver_faults = number(words, "deliver-faults"),
        .makes_no_remarks = is_campaign || optional(words, "probe") != NULL,
        .output = is_campaign ? NULL : stdout,
        .button_pipe = optional(words, "button") ? (int)number(words, "button") : -1,
    };
    struct machine *machine = cortex_m4_new(chip_named(required(words, "chip")), settings);
    if (settings.console != NULL) {
        require_device(machine, settings.console);
    }
    if (optional(words, "presses") != NULL) {
        add_presses(&machine->settings, required(words, "presses"));
    }
    if (optional(words, "spi-flash") != NULL) {
        add_spi_flash(machine, words, !is_campaign);
    }
    if (is_campaign) {
        add_input(&machine->settings, required(words, "input"));
    }
    add_flash(machine, required(words, "flash"), !is_campaign);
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

static const struct halt *debugged(struct machine *machine, char **words) {
    return gdb_serve(machine, (int)number(words, "gdb"));
}

static const struct halt *run(struct machine *machine, char **words) {
    const char *campaign = optional(words, "campaign");
    const bool has_gdb = optional(words, "gdb") != NULL;
    if (machine->settings.is_on_a_desk) {
        return desk_run(machine, (int)number(words, "terminal"), (int)number(words, "probe"));
    }
    if (campaign == NULL) {
        return has_gdb ? debugged(machine, words) : cortex_m4_run(machine);
    }
    if (strcmp(campaign, "replay") == 0) {
        machine->settings.output = stdout;
        return campaign_replay(machine, words, has_gdb ? debugged : NULL);
    }
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return (strcmp(campaign, "cuts") == 0 ? power_cuts_serve : campaign_serve)(machine, words);
}

int main(int count, char **words) {
    const bool is_call = count > 1 && strcmp(words[1], "call") == 0;
    struct machine *machine = is_call ? core_at_call(words) : chip_at_reset(words);
    machine->host->parent = (pid_t)number(words, "parent");
    const char *profile = optional(words, "profile");
    const struct profiler *profiler = profile ? profiler_attach(machine, profile) : NULL;
    const struct tracer *tracer = optional(words, "secrets") ? tracer_attach(machine) : NULL;
    const struct halt *halt = run(machine, words);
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
