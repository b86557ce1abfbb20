/* The flash interface, with two banks of 4 KiB pages as the chip is sold: access control, erasing,
 * programming and the option bytes. The times are the typical ones of the data sheet. */
#include <string.h>

#include "l4.h"
#include "machine/polling.h"
#include "stm32/flash_cells.h"

enum {
    ACR = 0x00,
    KEYR = 0x08,
    OPTKEYR = 0x0C,
    SR = 0x10,
    CR = 0x14,
    ECCR = 0x18,
};
#define PRFTEN BIT(8)
#define ICEN BIT(9)
#define DCEN BIT(10)
#define ICRST BIT(11)
#define DCRST BIT(12)
#define POWER_DOWN (BIT(13) | BIT(14))
#define EOP BIT(0)
#define OPERR BIT(1)
#define PROGERR BIT(3)
#define WRPERR BIT(4)
#define PGAERR BIT(5)
#define SIZERR BIT(6)
#define PGSERR BIT(7)
#define ERRORS (PROGERR | WRPERR | PGAERR | SIZERR | PGSERR)
#define BSY BIT(16)
#define PG BIT(0)
#define PER BIT(1)
#define MER1 BIT(2)
#define MER2 BIT(15)
#define STRT BIT(16)
#define OPTSTRT BIT(17)
#define FSTPG BIT(18)
#define EOPIE BIT(24)
#define ERRIE BIT(25)
#define OBL_LAUNCH BIT(27)
#define OPTLOCK BIT(30)
#define LOCK BIT(31)
#define CR_BITS 0x07038FFFu
#define FLASH_PAGE_BYTES 4096u
#define BANK_PAGES 256u
#define PROGRAM_SECONDS 81.69e-6
#define ERASE_SECONDS 22.02e-3 /* of a page, and much the same of a bank or the options */

enum {
    OPTR,
    FIRST_AREA, /* of write protection; each bank has two */
    OPTIONS = FIRST_AREA + 4
};
#define NO_AREA 0xFF00FFFFu /* its first page is behind its last */
#define AREA_BITS 0x00FF00FFu
#define OPTR_FREE_BITS 0x000E7700u /* for a brown-out or a low-power mode, which never come */
static const uint8_t option_offsets[OPTIONS] = {0x20, 0x2C, 0x30, 0x4C, 0x50};
static const uint32_t factory_options[OPTIONS] = {0xFFEFF8AA, NO_AREA, NO_AREA, NO_AREA, NO_AREA};

struct flash {
    uint32_t access_control, status, control;
    uint32_t options[OPTIONS], in_force[OPTIONS];
    struct flash_lock lock, option_lock;
    bool is_in_use, has_half;
    uint32_t half, half_offset; /* the first word of a double word */
    uint64_t waits_count_at;
    struct flash_change latest;
};

static void set_access_control(struct device *device, uint32_t value) {
    struct flash *flash = device->state;
    flash->access_control = value;
    flash->waits_count_at = FIELD(value, 0, 4) ? device->now + CYCLES_OF_A_SETTING : NEVER;
    clock_set_flash(device->machine, (struct flash_setting){FIELD(value, 0, 4), value & PRFTEN,
                                                            value & ICEN, value & DCEN});
    accelerator_empty(&device->machine->meter.flash, (value & (ICRST | ICEN)) == ICRST,
                      (value & (DCRST | DCEN)) == DCRST);
}

/* Only the power and OBL_LAUNCH load the option bytes. */
static void reset(struct device *device, enum reset_cause cause) {
    struct flash *flash = device->state, fresh = {.control = LOCK | OPTLOCK};
    flash_break_off(device, &flash->latest);
    if (cause == RESET_POWER_ON || cause == RESET_FOR_OPTIONS) {
        flash_get_options(device->machine, flash->in_force, factory_options, OPTIONS);
    }
    memcpy(fresh.in_force, flash->in_force, sizeof fresh.in_force);
    memcpy(fresh.options, flash->in_force, sizeof fresh.options);
    *flash = fresh;
    set_access_control(device, ICEN | DCEN);
}

static uint64_t advance(struct device *device) {
    struct machine *machine = device->machine;
    struct flash *flash = device->state;
    if (flash->status & BSY && device->now >= machine->flash_busy_until) {
        flash->status = (flash->status & ~BSY) | (flash->control & EOPIE ? EOP : 0);
        flash->control &= ~(STRT | OPTSTRT);
    }
    if (device->now >= flash->waits_count_at) { /* whose model is the STM32F407's */
        machine_remark(machine, "timing with wait states is not validated on this chip");
        flash->waits_count_at = NEVER;
    }
    device_interrupt(device, (flash->status & EOP && flash->control & EOPIE) ||
                                 (flash->status & OPERR && flash->control & ERRIE));
    return sooner(flash->status & BSY ? machine->flash_busy_until : NEVER, flash->waits_count_at);
}

static void fail(struct flash *flash, uint32_t error) {
    flash->status |= error | (flash->control & ERRIE ? OPERR : 0);
    flash->control &= ~(STRT | OPTSTRT);
}

/* Pages are counted on through both banks. */
static bool are_writable(const struct flash *flash, uint32_t first, uint32_t count) {
    for (unsigned area = 0; area < OPTIONS - FIRST_AREA; area++) {
        const uint32_t word = flash->in_force[FIRST_AREA + area], bank = area / 2 * BANK_PAGES;
        const uint32_t start = bank + FIELD(word, 0, 8), end = bank + FIELD(word, 16, 8);
        if (start <= end && start < first + count && first <= end) {
            return false;
        }
    }
    return true;
}

static void erase(struct device *device) {
    struct flash *flash = device->state;
    const uint32_t kind = flash->control & (PG | PER | MER1 | MER2);
    const uint32_t first = kind == PER ? FIELD(flash->control, 3, 9) : kind & MER1 ? 0 : BANK_PAGES;
    const uint32_t count = kind == PER ? 1 : kind == (MER1 | MER2) ? 2 * BANK_PAGES : BANK_PAGES;
    if (kind == 0) {
        machine_stop(device->machine, "an erasure is started with none of PER, MER1 and MER2");
    }
    if (flash->status & ERRORS || (kind != PER && kind & (PG | PER))) {
        fail(flash, PGSERR);
    } else if (!are_writable(flash, first, count)) {
        fail(flash, WRPERR);
    } else {
        flash->status |= BSY;
        flash_erase(device, &flash->latest, first * FLASH_PAGE_BYTES, count * FLASH_PAGE_BYTES,
                    ERASE_SECONDS);
    }
}

/* A double word has check bits, so it can be programmed once, and after that only to 0. */
static void program(struct device *device, uint32_t offset, uint32_t value, unsigned bytes) {
    struct flash *flash = device->state;
    const bool had_half = flash->has_half;
    const uint64_t both = (uint64_t)value << 32 | flash->half;
    uint64_t old;
    flash_check_intent(device, flash->is_in_use, offset);
    flash_wait(device);
    flash->has_half = false;
    memcpy(&old, device->machine->flash->data + (offset & ~7u), sizeof old);
    if (flash->status & ERRORS || (flash->control & (PG | PER | MER1 | MER2)) != PG) {
        fail(flash, PGSERR);
    } else if (bytes != 4) {
        fail(flash, SIZERR);
    } else if (had_half ? offset != flash->half_offset + 4 : offset % 8 != 0) {
        fail(flash, PGAERR);
    } else if (!had_half) {
        flash->has_half = true;
        flash->half = value;
        flash->half_offset = offset;
    } else if (!are_writable(flash, offset / FLASH_PAGE_BYTES, 1)) {
        fail(flash, WRPERR);
    } else if (old != UINT64_MAX && both != 0) {
        fail(flash, PROGERR);
    } else {
        flash->status |= BSY;
        flash_program(device, &flash->latest, offset - 4, both, sizeof both, PROGRAM_SECONDS);
    }
}

static uint32_t *option_at(struct device *device, uint32_t offset) {
    const uint8_t *found =
        offset <= UINT8_MAX ? memchr(option_offsets, (int)offset, OPTIONS) : NULL;
    if (found == NULL) {
        device_refuse(device, offset);
    }
    return &((struct flash *)device->state)->options[found - option_offsets];
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct flash *flash = device->state;
    flash->is_in_use |= offset != ACR;
    switch (offset) {
    case ACR:
        return flash->access_control;
    case KEYR:
    case OPTKEYR:
    case ECCR: /* no cell ever fails its check */
        return 0;
    case SR:
        polling_skip(device, flash->status, device->due);
        return flash->status;
    case CR:
        return flash->control;
    default:
        return *option_at(device, offset);
    }
}

static void write_control(struct device *device, uint32_t value) {
    struct flash *flash = device->state;
    const bool may_set_options = !(flash->control & OPTLOCK);
    device_refuse_bits(device, value, FSTPG, "fast programming");
    if (value & OBL_LAUNCH && may_set_options) {
        machine_request_reset(device->machine, RESET_FOR_OPTIONS);
    }
    if (value & OPTSTRT && may_set_options) {
        device_refuse_bits(device, flash->options[OPTR] ^ factory_options[OPTR], ~OPTR_FREE_BITS,
                           "read protection, or choice of banks, boot mode, watchdog or SRAM2,");
    }
    flash->control = (value & CR_BITS & (may_set_options ? UINT32_MAX : ~OPTSTRT)) |
                     ((value | flash->control) & OPTLOCK) | (value & LOCK ? LOCK | OPTLOCK : 0);
    if (flash->control & OPTSTRT) {
        flash->status |= BSY;
        flash_set_options(device, &flash->latest, flash->options, factory_options, OPTIONS,
                          ERASE_SECONDS);
    } else if (flash->control & STRT) {
        erase(device);
    }
}

static void write(struct device *device, uint32_t offset, uint32_t written, uint32_t lanes) {
    struct flash *flash = device->state;
    if (offset == CR && !(flash->control & LOCK)) {
        flash_wait(device);
    }
    const uint32_t value = merged(offset == SR ? 0 : read(device, offset), written, lanes);
    if (offset == ACR) {
        device_refuse_bits(device, value, POWER_DOWN, "power-down mode");
        set_access_control(device, value & 0x1F0F);
        rcc_check(device->machine);
    } else if (offset == KEYR) {
        flash_take_key(device, &flash->lock, offset, value, flash_keys, &flash->control, LOCK);
    } else if (offset == OPTKEYR) {
        flash->option_lock.is_for_good |= (flash->control & LOCK) != 0;
        flash_take_key(device, &flash->option_lock, offset, value, flash_option_keys,
                       &flash->control, OPTLOCK);
    } else if (offset == SR) {
        flash->status &= ~value | BSY;
    } else if (offset == CR && !(flash->control & LOCK)) {
        write_control(device, value);
    } else if (offset > ECCR && !(flash->control & OPTLOCK)) {
        uint32_t *option = option_at(device, offset);
        *option = merged(*option, value, option == flash->options ? UINT32_MAX : AREA_BITS);
    }
}

const struct device_type l4_flash_type = {.state_bytes = sizeof(struct flash),
                                          .reset = reset,
                                          .read = read,
                                          .write = write,
                                          .advance = advance,
                                          .program = program};
