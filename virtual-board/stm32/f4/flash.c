/* The flash interface: access control, erasing, programming and the option bytes. */
#include "f4.h"
#include "machine/polling.h"
#include "stm32/flash_cells.h"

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
#define OPTLOCK BIT(0)
#define OPTSTRT BIT(1)
#define WDG_SW BIT(5)
#define READ_PROTECTION 0xFF00u
#define FIRST_NWRP 16 /* a sector is protected while its bit is 0 */
#define EVERY_SECTOR 0xFFFu
#define OPTION_BITS 0x0FFFFFECu
#define PROGRAM_SECONDS 16e-6
#define OPTION_SECONDS 0.25 /* the data sheet has none, so this is a small sector's erasure */

static const uint32_t factory_options = 0x0FFFAAEC;

struct flash {
    uint32_t access_control, status, control, option_control;
    struct flash_lock lock, option_lock;
    bool is_in_use;
    uint64_t setting_counts_at;
    struct flash_change latest;
};

/* New ones are in force as soon as they are programmed. */
static uint32_t options(const struct device *device) {
    uint32_t word;
    flash_get_options(device->machine, &word, &factory_options, 1);
    return word & OPTION_BITS;
}

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    struct flash *flash = device->state;
    flash_break_off(device, &flash->latest);
    *flash = (struct flash){
        .control = LOCK, .option_control = options(device) | OPTLOCK, .setting_counts_at = NEVER};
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
        flash->status &= ~BSY;
        flash->control &= ~STRT;
        flash->option_control &= ~OPTSTRT;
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

struct sector {
    unsigned number;
    uint32_t offset;
    const struct sectors *group; /* beyond the last sector, that of the mass erase */
};

/* The first that has this number or holds this offset. */
static struct sector find_sector(const struct device *device, unsigned number, uint32_t offset) {
    struct sector found = {.group = device->placement->parameters};
    for (unsigned in_group = 0; found.group->count != 0 && found.number != number &&
                                offset - found.offset >= 1024u * found.group->kib;
         found.number++) {
        found.offset += 1024u * found.group->kib;
        if (++in_group == found.group->count) {
            found.group++;
            in_group = 0;
        }
    }
    return found;
}

static bool are_writable(const struct device *device, uint32_t sectors) {
    return (options(device) >> FIRST_NWRP & sectors) == sectors;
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
    const uint32_t kind = flash->control & (SER | MER), all = device->machine->flash->bytes;
    const struct sector sector =
        find_sector(device, kind == MER ? UINT32_MAX : FIELD(flash->control, 3, 5), UINT32_MAX);
    const uint32_t bytes = 1024u * sector.group->kib;
    const double seconds = 1e-3 * sector.group->erase_milliseconds[parallelism(device)];
    if (kind == 0) {
        machine_stop(device->machine, "an erasure is started with neither SER nor MER");
    }
    if (kind == MER && are_writable(device, EVERY_SECTOR)) {
        flash->status |= BSY;
        flash_erase(device, &flash->latest, 0, all, seconds);
    } else if (kind == SER && bytes != 0 && sector.offset + bytes <= all &&
               are_writable(device, BIT(sector.number))) {
        flash->status |= BSY;
        flash_erase(device, &flash->latest, sector.offset, bytes, seconds);
    } else {
        fail(flash, WRPERR);
    }
}

static void program(struct device *device, uint32_t offset, uint32_t value, unsigned bytes) {
    struct flash *flash = device->state;
    flash_check_intent(device, flash->is_in_use, offset);
    flash_wait(device);
    if (!(flash->control & PG)) {
        fail(flash, PGSERR);
    } else if (!are_writable(device, BIT(find_sector(device, UINT32_MAX, offset).number))) {
        fail(flash, WRPERR);
    } else if (offset % LINE_BYTES + bytes > LINE_BYTES) {
        fail(flash, PGAERR);
    } else if (bytes != BIT(parallelism(device)) || offset % bytes != 0) {
        fail(flash, PGPERR);
    } else {
        flash->status |= BSY;
        flash_program(device, &flash->latest, offset, value, bytes, PROGRAM_SECONDS);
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
        return flash->option_control;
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

static void write_options(struct device *device, uint32_t value) {
    struct flash *flash = device->state;
    if (value & OPTSTRT) {
        device_refuse_bits(device, value ^ factory_options, READ_PROTECTION, "read protection");
        device_refuse_bits(device, ~value, WDG_SW, "option of a watchdog that starts by itself");
    }
    flash->option_control = value & (OPTION_BITS | OPTLOCK | OPTSTRT);
    if (value & OPTSTRT) {
        flash->status |= BSY;
        flash_set_options(device, &flash->latest, &(uint32_t){value & OPTION_BITS},
                          &factory_options, 1, OPTION_SECONDS);
    }
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct flash *flash = device->state;
    flash->is_in_use |= offset != ACR;
    if (offset == ACR) {
        write_access_control(device, merged(flash->access_control, value, lanes));
    } else if (offset == KEYR) {
        flash_take_key(device, &flash->lock, offset, value, flash_keys, &flash->control, LOCK);
    } else if (offset == OPTKEYR) {
        flash_take_key(device, &flash->option_lock, offset, value, flash_option_keys,
                       &flash->option_control, OPTLOCK);
    } else if (offset == SR) {
        flash->status &= ~value | BSY;
    } else if (offset == CR && !(flash->control & LOCK)) {
        flash_wait(device);
        flash->control = merged(flash->control, value, lanes & CR_BITS);
        if (flash->control & STRT) {
            erase(device);
        }
    } else if (offset == OPTCR && !(flash->option_control & OPTLOCK)) {
        flash_wait(device);
        write_options(device, merged(flash->option_control, value, lanes));
    } else if (offset > OPTCR) {
        device_refuse(device, offset);
    }
}

const struct device_type f4_flash_type = {.state_bytes = sizeof(struct flash),
                                          .reset = reset,
                                          .read = read,
                                          .write = write,
                                          .advance = advance,
                                          .program = program};
