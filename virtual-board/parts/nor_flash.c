/* What the real part would ignore without a sign stops the run. A change reaches the cells as it
 * starts, since nothing can be read until it is over. The part has its own supply, so it goes on
 * through a reset of the microcontroller. */
#include "nor_flash.h"

#include <inttypes.h>
#include <string.h>

#define PAGE 256u
#define ADDRESS_BYTES 3
#define MAKER 0xEF
#define DEVICE 0x14
#define BUSY BIT(0)
#define WRITE_ENABLED BIT(1)

enum action {
    READ,
    READ_STATUS,
    READ_OTHER_STATUS,
    READ_JEDEC_ID,
    READ_DEVICE_ID,
    READ_UNIQUE_ID,
    WAKE,
    /* These take no more bytes than their header. */
    ENABLE_WRITING,
    DISABLE_WRITING,
    POWER_DOWN,
    ENABLE_RESET,
    RESET,
    /* These need writing to be enabled. */
    ERASE,
    PROGRAM,
    WRITE_STATUS,
};

static const struct command {
    uint8_t code;
    enum action action;
    uint8_t header_bytes; /* after the code: an address, and then dummies */
    uint32_t erased_bytes;
    double seconds; /* typical */
} commands[] = {
    {0x03, READ, 3, 0, 0},
    {0x0B, READ, 4, 0, 0},
    {0x05, READ_STATUS, 0, 0, 0},
    {0x35, READ_OTHER_STATUS, 0, 0, 0},
    {0x15, READ_OTHER_STATUS, 0, 0, 0},
    {0x9F, READ_JEDEC_ID, 0, 0, 0},
    {0x90, READ_DEVICE_ID, 3, 0, 0},
    {0x4B, READ_UNIQUE_ID, 4, 0, 0},
    {0xAB, WAKE, 3, 0, 0},
    {0x06, ENABLE_WRITING, 0, 0, 0},
    {0x04, DISABLE_WRITING, 0, 0, 0},
    {0xB9, POWER_DOWN, 0, 0, 0},
    {0x66, ENABLE_RESET, 0, 0, 0},
    {0x99, RESET, 0, 0, 0},
    {0x20, ERASE, 3, 4u << 10, 0.03},
    {0x52, ERASE, 3, 32u << 10, 0.12},
    {0xD8, ERASE, 3, 64u << 10, 0.15},
    {0xC7, ERASE, 0, NOR_FLASH_BYTES, 3},
    {0x60, ERASE, 0, NOR_FLASH_BYTES, 3},
    {0x02, PROGRAM, 3, 0, 0.7e-3},
    {0x01, WRITE_STATUS, 0, 0, 0.01},
};

struct nor_flash {
    bool is_selected, may_write, may_reset, is_asleep;
    bool has_command; /* which it has accepted */
    uint8_t command;  /* in the table */
    uint32_t bytes;   /* since it was selected */
    uint32_t address;
    uint8_t page[PAGE];
    double busy_until; /* in seconds */
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    struct nor_flash *chip = device->state;
    chip->is_selected = chip->has_command = false;
}

bool nor_flash_is_selected(const struct device *device) {
    return ((const struct nor_flash *)device->state)->is_selected;
}

static _Noreturn void refuse(struct device *device, uint8_t code, const char *cause) {
    ((struct nor_flash *)device->state)->has_command = false;
    machine_stop(device->machine, "the SPI flash's command 0x%02X %s", code, cause);
}

static void begin(struct device *device, uint8_t code, double seconds) {
    struct nor_flash *chip = device->state;
    const struct command *command = commands;
    while (command->code != code) {
        if (++command == commands + COUNT(commands)) {
            refuse(device, code, "is not modelled");
        }
    }
    const enum action action = command->action;
    if (seconds < chip->busy_until && action != READ_STATUS && action != READ_OTHER_STATUS) {
        refuse(device, code, "comes while it is busy, so it would be ignored");
    }
    if (chip->is_asleep && action != WAKE) {
        refuse(device, code, "comes while it is powered down, so it would be ignored");
    }
    if (action >= ERASE && !chip->may_write) {
        refuse(device, code, "comes without a write enable, so it would be ignored");
    }
    if (action == RESET && !chip->may_reset) {
        refuse(device, code, "does not follow 0x66, so it would be ignored");
    }
    if (action == PROGRAM) {
        memset(chip->page, 0xFF, PAGE);
    }
    chip->may_reset = false;
    chip->has_command = true;
    chip->command = (uint8_t)(command - commands);
    chip->address = 0;
}

/* For byte number `place` after the header. */
static int answer(struct device *device, uint32_t place, uint8_t byte, double seconds) {
    struct machine *machine = device->machine;
    struct nor_flash *chip = device->state;
    const struct command *command = &commands[chip->command];
    switch (command->action) {
    case READ:
        return machine->spi_flash[(chip->address + place) % NOR_FLASH_BYTES];
    case READ_STATUS:
        return seconds < chip->busy_until ? BUSY | WRITE_ENABLED
               : chip->may_write          ? WRITE_ENABLED
                                          : 0;
    case READ_OTHER_STATUS:
        return 0;
    case READ_JEDEC_ID:
        return place < 3 ? (const uint8_t[]){MAKER, 0x40, 0x15}[place] : NOR_FLASH_SILENT;
    case READ_DEVICE_ID:
        return (chip->address + place) % 2 ? DEVICE : MAKER;
    case READ_UNIQUE_ID:
        return place < 8 ? (uint8_t)seeded_word(machine->settings.seed ^ MAKER, place)
                         : NOR_FLASH_SILENT;
    case WAKE:
        return DEVICE;
    case PROGRAM:
        if (chip->address % PAGE + place == PAGE) {
            machine_remark(machine, "programming the SPI flash went past the end of a page, and "
                                    "so on at the start of that page");
        }
        chip->page[(chip->address + place) % PAGE] = byte;
        return NOR_FLASH_SILENT;
    case WRITE_STATUS:
        if (byte & ~(place == 0 ? BUSY | WRITE_ENABLED : 0)) {
            refuse(device, command->code, "sets protection or quad mode, which is not modelled");
        }
        return NOR_FLASH_SILENT;
    default:
        refuse(device, command->code, "has too many bytes, so it would be ignored");
    }
}

int nor_flash_exchange(struct device *device, uint8_t byte, double seconds) {
    struct nor_flash *chip = device->state;
    const uint32_t place = chip->bytes++;
    if (place == 0) {
        begin(device, byte, seconds);
    }
    const struct command *command = &commands[chip->command];
    if (!chip->has_command || place == 0) {
        return NOR_FLASH_SILENT;
    }
    if (place > command->header_bytes) {
        return answer(device, place - 1 - command->header_bytes, byte, seconds);
    }
    const bool has_address = command->action == READ || command->action >= ERASE;
    chip->address = place <= ADDRESS_BYTES ? chip->address << 8 | byte : chip->address;
    if (has_address && chip->address >= NOR_FLASH_BYTES) {
        refuse(device, command->code, "has an address beyond its 2 MiB");
    }
    return NOR_FLASH_SILENT;
}

/* A power cut leaves what it does in the microcontroller's flash: noise, or some bits cleared. */
static void change_cells(struct device *device, const struct command *command) {
    struct machine *machine = device->machine;
    const struct nor_flash *chip = device->state;
    const bool erases = command->action == ERASE;
    const bool is_cut = memory_count_operation(machine, !erases);
    const uint32_t bytes = erases ? command->erased_bytes : PAGE;
    const uint32_t start = chip->address & ~(bytes - 1);
    uint8_t *cells = machine->spi_flash + start;
    for (uint32_t i = 0; i < bytes; i++) {
        const uint32_t chance =
            is_cut ? seeded_word(machine->settings.seed ^ mixed(machine->flash_operations), i) : 0;
        cells[i] = (uint8_t)(erases ? ~chance : cells[i] & (chip->page[i] | chance));
    }
    machine->flash_stamp = digest_of(~machine->flash_stamp ^ start, cells, bytes);
    if (is_cut) {
        machine_halt(machine, HALT_POWER_CUT,
                     "the power was cut during flash operation %" PRIu64
                     ", which was %s %u bytes at 0x%06X of the SPI flash",
                     machine->flash_operations, erases ? "erasing" : "programming", bytes, start);
    }
}

static void finish(struct device *device, double seconds) {
    struct nor_flash *chip = device->state;
    const struct command *command = &commands[chip->command];
    const enum action action = command->action;
    if (action >= ERASE && chip->bytes < 1u + command->header_bytes + (action != ERASE)) {
        refuse(device, command->code, "has too few bytes, so it would be ignored");
    }
    chip->has_command = false;
    chip->is_asleep = action == POWER_DOWN;
    chip->may_reset = action == ENABLE_RESET;
    if (action == ENABLE_WRITING || action == DISABLE_WRITING || action >= RESET) {
        chip->may_write = action == ENABLE_WRITING;
    }
    if (action >= ERASE) {
        chip->busy_until = seconds + command->seconds;
    }
    if (action == ERASE || action == PROGRAM) {
        change_cells(device, command);
    }
}

void nor_flash_select(struct device *device, bool is_selected, double seconds) {
    struct nor_flash *chip = device->state;
    chip->is_selected = is_selected;
    if (is_selected) {
        chip->bytes = 0;
    } else if (chip->has_command) {
        finish(device, seconds);
    }
}

const struct device_type nor_flash_type = {.state_bytes = sizeof(struct nor_flash), .reset = reset};
