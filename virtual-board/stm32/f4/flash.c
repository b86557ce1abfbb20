/* The flash interface: access control, erasing and programming.
 *
 * An operation changes the memory as it starts, since nothing can be read until it is over. If a
 * reset or a power cut comes first, programming has cleared some of its bits, and erasing has left
 * noise. */
#include <inttypes.h>
#include <string.h>

#include "cortex_m4/core.h"
#include "f4.h"
#include "machine/polling.h"

enum {
    ACR = 0x00,
    KEYR = 0x04,
    OPTKEYR = 0x08,
    SR = 0x0C,
    CR = 0x10,
    OPTCR = 0x14
};
#define PRFTEN BIT(8)
#define ICEN BIT(9)
#define DCEN BIT(10)
#define ICRST BIT(11)
#define DCRST BIT(12)
#define EOP BIT(0)
#define OPERR BIT(1)
#define WRPERR BIT(4)
#define PGAERR BIT(5)
#define PGPERR BIT(6)
#define PGSERR BIT(7)
#define BSY BIT(16)
#define PG BIT(0)
#define SER BIT(1)
#define MER BIT(2)
#define STRT BIT(16)
#define EOPIE BIT(24)
#define ERRIE BIT(25)
#define LOCK BIT(31)
#define CR_BITS 0x830103FFu
#define FACTORY_OPTIONS 0x0FFFAAEDu
#define PROGRAM_SECONDS 16e-6

static const uint32_t keys[] = {0x45670123, 0xCDEF89AB};

struct flash {
    uint32_t access_control, status, control;
    unsigned keys_given;
    bool is_locked_for_good, is_in_use;
    uint64_t setting_counts_at;
    struct change {
        uint32_t offset, bytes;
        uint8_t before[4];
    } change; /* the latest */
};

static void finish(struct flash *flash) {
    flash->status &= ~BSY;
    flash->control &= ~STRT;
}

static void break_off(struct device *device) {
    struct machine *machine = device->machine;
    struct flash *flash = device->state;
    const struct change *change = &flash->change;
    uint8_t *data = machine->flash->data + change->offset;
    for (uint32_t i = 0; i < change->bytes; i++) {
        const uint32_t chance =
            seeded_word(machine->settings.seed ^ mixed(machine->flash_operations), i);
        data[i] =
            (uint8_t)(change->bytes > 4 ? chance : merged(change->before[i], data[i], chance));
    }
    memory_changed(machine, machine->flash, change->offset, change->bytes);
    clock_occupy_flash(machine, device->now);
    finish(flash);
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    struct flash *flash = device->state;
    if (flash->status & BSY && device->now < device->machine->flash_busy_until) {
        break_off(device);
    }
    *flash = (struct flash){.control = LOCK, .setting_counts_at = NEVER};
}

/* Figures from hardware exist for both caches on, with or without prefetch, and for all off. */
static bool is_validated(struct flash_setting setting) {
    return setting.wait_states == 0 ||
           (setting.caches_instructions ? setting.caches_data
                                        : !setting.caches_data && !setting.prefetches);
}

static uint64_t advance(struct device *device) {
    struct machine *machine = device->machine;
    struct flash *flash = device->state;
    if (flash->status & BSY && device->now >= machine->flash_busy_until) {
        finish(flash);
        flash->status |= flash->control & EOPIE ? EOP : 0;
    }
    if (device->now >= flash->setting_counts_at) {
        machine_remark(machine,
                       "timing is not validated for this mix of prefetch and caches in FLASH_ACR");
        flash->setting_counts_at = NEVER;
    }
    device_interrupt(device, (flash->status & EOP && flash->control & EOPIE) ||
                                 (flash->status & OPERR && flash->control & ERRIE));
    return sooner(flash->status & BSY ? machine->flash_busy_until : NEVER,
                  flash->setting_counts_at);
}

static void fail(struct flash *flash, uint32_t error) {
    flash->status |= error | (flash->control & ERRIE ? OPERR : 0);
    flash->control &= ~STRT;
}

/* Programs `value`, or erases if the range is longer than a word. */
static void operate(struct device *device, uint32_t offset, uint32_t bytes, uint32_t value,
                    double seconds) {
    struct machine *machine = device->machine;
    struct flash *flash = device->state;
    uint8_t *data = machine->flash->data + offset;
    flash->change = (struct change){.offset = offset, .bytes = bytes};
    memcpy(flash->change.before, data, sooner(bytes, 4));
    for (uint32_t i = 0; i < bytes; i++) {
        data[i] = bytes > 4 ? 0xFF : data[i] & (uint8_t)(value >> 8 * i);
    }
    memory_changed(machine, machine->flash, offset, bytes);
    if (bytes > 4) {
        accelerator_note_erasure(&machine->meter.flash, offset / LINE_BYTES,
                                 (offset + bytes) / LINE_BYTES);
    }
    flash->status |= BSY;
    clock_occupy_flash(machine, device->now + clock_cycles_in(machine, seconds));
    if (++machine->flash_operations == machine->settings.power_cut) {
        break_off(device);
        machine_halt(machine, HALT_POWER_CUT,
                     "the power was cut during flash operation %" PRIu64
                     ", which was %s %u bytes at 0x%08X",
                     machine->flash_operations, bytes > 4 ? "erasing" : "programming", bytes,
                     machine->flash->base + offset);
    }
}

static unsigned parallelism(struct device *device) {
    const unsigned size = FIELD(((struct flash *)device->state)->control, 8, 2);
    if (size == 3) {
        machine_stop(
            device->machine,
            "the flash is to change 64 bits at once (PSIZE), which needs a programming voltage");
    }
    return size;
}

static void erase(struct device *device) {
    struct flash *flash = device->state;
    const struct sectors *group = device->placement->parameters;
    const uint32_t kind = flash->control & (SER | MER);
    uint32_t number = kind == MER ? UINT32_MAX : FIELD(flash->control, 3, 5), offset = 0;
    for (; group->count != 0 && number >= group->count; group++) {
        number -= group->count;
        offset += 1024u * group->count * group->kib;
    }
    const uint32_t sector_bytes = 1024u * group->kib;
    const double seconds = 1e-3 * group->erase_milliseconds[parallelism(device)];
    if (kind == MER) {
        operate(device, 0, device->machine->flash->bytes, 0, seconds);
    } else if (kind == SER && group->count != 0 &&
               offset + (number + 1) * sector_bytes <= device->machine->flash->bytes) {
        operate(device, offset + number * sector_bytes, sector_bytes, 0, seconds);
    } else if (kind == 0) {
        machine_stop(device->machine, "an erasure is started with neither SER nor MER");
    } else {
        fail(flash, WRPERR);
    }
}

static void wait_until_ready(struct device *device) {
    clock_wait_for_flash(device->machine);
    device_advance(device);
}

static void program(struct device *device, uint32_t offset, uint32_t value, unsigned bytes) {
    struct flash *flash = device->state;
    if (!flash->is_in_use && !device->machine->settings.deliver_faults) {
        machine_stop(device->machine,
                     "write to flash at 0x%08X, by firmware that has never unlocked it",
                     device->machine->flash->base + offset);
    }
    wait_until_ready(device);
    if (!(flash->control & PG)) {
        fail(flash, PGSERR);
    } else if (offset % LINE_BYTES + bytes > LINE_BYTES) {
        fail(flash, PGAERR);
    } else if (bytes != BIT(parallelism(device)) || offset % bytes != 0) {
        fail(flash, PGPERR);
    } else {
        operate(device, offset, bytes, value, PROGRAM_SECONDS);
    }
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct flash *flash = device->state;
    flash->is_in_use |= offset != ACR;
    switch (offset) {
    case ACR:
        return flash->access_control;
    case KEYR:
    case OPTKEYR:
        return 0; /* they are for writing */
    case SR:
        polling_skip(device, flash->status, device->due);
        return flash->status;
    case CR:
        return flash->control;
    case OPTCR:
        return FACTORY_OPTIONS;
    default:
        device_refuse(device, offset);
    }
}

static void write_access_control(struct device *device, uint32_t value) {
    struct machine *machine = device->machine;
    struct flash *flash = device->state;
    const struct flash_setting setting = {value & 7, value & PRFTEN, value & ICEN, value & DCEN};
    flash->access_control = value & 0x1F07;
    flash->setting_counts_at = is_validated(setting) ? NEVER : device->now + CYCLES_OF_A_SETTING;
    clock_set_flash(machine, setting);
    /* A cache can be reset only while it is off. */
    accelerator_empty(&machine->meter.flash, (value & (ICRST | ICEN)) == ICRST,
                      (value & (DCRST | DCEN)) == DCRST);
    rcc_check(machine);
}

static void write_key(struct device *device, uint32_t value) {
    struct flash *flash = device->state;
    if (flash->is_locked_for_good || !(flash->control & LOCK) || value != keys[flash->keys_given]) {
        flash->is_locked_for_good = true;
        flash->control |= LOCK;
        device->machine->core->fault_address = device->placement->base + KEYR;
        core_fault(device->machine, FAULT_DATA,
                   "wrong sequence of keys in FLASH_KEYR, which locks the flash until a reset");
    }
    flash->keys_given = (flash->keys_given + 1) % COUNT(keys);
    flash->control &= flash->keys_given == 0 ? ~LOCK : UINT32_MAX;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct flash *flash = device->state;
    flash->is_in_use |= offset != ACR;
    if (offset == ACR) {
        write_access_control(device, merged(flash->access_control, value, lanes));
    } else if (offset == KEYR) {
        write_key(device, value);
    } else if (offset == SR) {
        flash->status &= ~value | BSY;
    } else if (offset != CR) {
        device_refuse_bits(device, offset <= OPTCR, 1, "changing of the option bytes");
        device_refuse(device, offset);
    } else if (!(flash->control & LOCK)) {
        wait_until_ready(device);
        flash->control = merged(flash->control, value, lanes & CR_BITS);
        if (flash->control & STRT) {
            erase(device);
        }
    }
}

const struct device_type f4_flash_type = {.state_bytes = sizeof(struct flash),
                                          .reset = reset,
                                          .read = read,
                                          .write = write,
                                          .advance = advance,
                                          .program = program};
