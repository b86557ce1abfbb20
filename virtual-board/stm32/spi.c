/* An SPI of the STM32F4's kind, as a master on two data lines. The only part that can be on its
 * wires is the NOR flash, which has a frame once that is over. */
#include <string.h>

#include "dma.h"
#include "machine/polling.h"
#include "parts/nor_flash.h"

enum {
    CR1,
    CR2,
    SR,
    DR,
    CRCPR,
    I2SCFGR = 7
};
/* In CR1. */
#define CPHA BIT(0)
#define CPOL BIT(1)
#define MSTR BIT(2)
#define SPE BIT(6)
#define LSBFIRST BIT(7)
#define SSI BIT(8)
#define SSM BIT(9)
#define SIXTEEN_BITS BIT(11)
/* In CR2. */
#define RXDMAEN BIT(0)
#define TXDMAEN BIT(1)
#define SSOE BIT(2)
#define ERRIE BIT(5)
#define RXNEIE BIT(6)
#define TXEIE BIT(7)
/* In SR. */
#define RXNE BIT(0)
#define TXE BIT(1)
#define OVR BIT(6)
#define BSY BIT(7)

struct spi {
    uint32_t words[CRCPR + 1]; /* DR is what has been received */
    uint32_t waiting, sending;
    uint64_t sent_at;   /* while it is busy */
    bool was_data_read; /* since the overrun, which reading SR then clears */
};

static void reset(struct device *device, enum reset_cause cause) {
    (void)cause;
    *(struct spi *)device->state = (struct spi){.words = {[SR] = TXE, [CRCPR] = 7}};
}

static unsigned frame_bits(const struct spi *spi) {
    return spi->words[CR1] & SIXTEEN_BITS ? 16 : 8;
}

static struct pin select_pin(const struct machine *machine) {
    return (struct pin){machine->settings.spi_select_port, machine->settings.spi_select_pin};
}

/* The flash, if it is on these wires and selected. */
static struct device *listener(struct device *device) {
    struct machine *machine = device->machine;
    if (machine->spi_flash == NULL || strcmp(machine->settings.spi_bus, device->placement->name)) {
        return NULL;
    }
    const struct spi_pins *pins = device->placement->parameters;
    struct device *flash = device_of_type(machine, &nor_flash_type);
    if (!nor_flash_is_selected(flash) &&
        gpio_routes(machine, select_pin(machine), pins->function)) {
        machine_stop(machine, "%s's own NSS is not modelled: select the SPI flash by an output",
                     device->placement->name);
    }
    return nor_flash_is_selected(flash) ? flash : NULL;
}

/* The frame that comes in. Where nothing drives its line, that is 1 only if it is pulled up. */
static uint32_t exchange(struct device *device) {
    struct machine *machine = device->machine;
    const struct spi *spi = device->state;
    const struct spi_pins *pins = device->placement->parameters;
    const struct pin *input = gpio_routed(machine, pins->input, pins->function);
    const uint32_t undriven = input != NULL && gpio_is_high(machine, *input) ? 0xFF : 0;
    struct device *flash = listener(device);
    if (flash == NULL) {
        machine_remark(machine, "an SPI sent while no part on its wires was selected");
        return undriven * 0x101 >> (16 - frame_bits(spi));
    }
    const uint32_t mode = spi->words[CR1] & (LSBFIRST | CPOL | CPHA);
    if (mode != 0 && mode != (CPOL | CPHA)) {
        machine_stop(machine, "the SPI flash needs mode 0 or 3, with the highest bit first");
    }
    gpio_require_route(device, pins->clock, pins->function);
    gpio_require_route(device, pins->output, pins->function);
    uint32_t frame = 0;
    for (unsigned left = frame_bits(spi); left > 0; left -= 8) {
        const int byte = nor_flash_exchange(flash, (uint8_t)(spi->sending >> (left - 8)),
                                            clock_seconds_at(machine, spi->sent_at));
        if (byte != NOR_FLASH_SILENT && input == NULL) {
            gpio_require_route(device, pins->input, pins->function);
        }
        frame = frame << 8 | (byte == NOR_FLASH_SILENT ? undriven : (uint32_t)byte);
    }
    return frame;
}

static void finish_frame(struct device *device) {
    struct spi *spi = device->state;
    spi->words[SR] &= ~BSY;
    const uint32_t frame = exchange(device);
    if (spi->words[SR] & (RXNE | OVR)) {
        spi->was_data_read &= (spi->words[SR] & OVR) != 0;
        spi->words[SR] |= OVR;
    } else {
        spi->words[DR] = frame;
        spi->words[SR] |= RXNE;
    }
}

static void start_frame(struct device *device, uint64_t cycle) {
    struct spi *spi = device->state;
    const uint32_t control = spi->words[CR1];
    spi->words[SR] |= TXE;
    device_refuse_bits(device, ~control, MSTR, "slave mode");
    if (!(spi->words[CR2] & SSOE) && (control & (SSM | SSI)) != (SSM | SSI)) {
        machine_stop(device->machine,
                     "%s has a mode fault: a master needs SSM and SSI, or else SSOE",
                     device->placement->name);
    }
    spi->words[SR] |= BSY;
    spi->sending = spi->waiting;
    spi->sent_at =
        cycle + (frame_bits(spi) * rcc_bus_divider(device) << (FIELD(control, 3, 3) + 1));
}

static void serve_by_dma(struct device *device) {
    struct spi *spi = device->state;
    uint32_t *words = spi->words;
    if (words[CR2] & RXDMAEN && words[SR] & RXNE && dma_store(device, words[DR])) {
        words[SR] &= ~RXNE;
    }
    if (words[CR2] & TXDMAEN && words[SR] & TXE && dma_fetch(device, &spi->waiting)) {
        words[SR] &= ~TXE;
    }
}

static uint64_t advance(struct device *device) {
    const struct spi *spi = device->state;
    const uint32_t *words = spi->words;
    if (!device->is_clocked && words[SR] & BSY) {
        reset(device, RESET_OF_THE_DEVICE);
        machine_stop(device->machine, "%s loses its clock during a frame", device->placement->name);
    }
    for (uint64_t cycle = device->now; device->is_clocked;) {
        serve_by_dma(device);
        if (words[SR] & BSY && spi->sent_at <= device->now) {
            cycle = spi->sent_at;
            finish_frame(device);
        } else if (!(words[SR] & (BSY | TXE)) && words[CR1] & SPE) {
            start_frame(device, cycle);
        } else {
            break;
        }
    }
    device_interrupt(device, (words[CR2] & TXEIE && words[SR] & TXE) ||
                                 (words[CR2] & RXNEIE && words[SR] & RXNE) ||
                                 (words[CR2] & ERRIE && words[SR] & OVR));
    return words[SR] & BSY && words[CR2] & ~SSOE ? spi->sent_at : NEVER;
}

void spi_follow_pins(struct machine *machine) {
    struct device *flash = device_of_type(machine, &nor_flash_type);
    const bool is_selected = gpio_drives_low(machine, select_pin(machine));
    if (is_selected == nor_flash_is_selected(flash)) {
        return;
    }
    struct device *device = device_named(machine, machine->settings.spi_bus);
    device_advance(device);
    if (((struct spi *)device->state)->words[SR] & BSY) {
        machine_stop(machine, "the SPI flash's select pin changes while %s is still sending",
                     device->placement->name);
    }
    nor_flash_select(flash, is_selected, clock_seconds_at(machine, device->now));
}

static uint32_t read(struct device *device, uint32_t offset) {
    struct spi *spi = device->state;
    const uint32_t word = offset / 4;
    if (word > CRCPR && word != I2SCFGR) {
        device_refuse(device, offset);
    }
    const uint32_t value = word == I2SCFGR ? 0 : spi->words[word];
    if (word == DR) {
        spi->words[SR] &= ~RXNE;
        spi->was_data_read = true;
    } else if (word == SR) {
        spi->words[SR] &= spi->was_data_read ? ~OVR : UINT32_MAX;
        polling_skip(device, value, value & BSY ? spi->sent_at : NEVER);
    }
    return value;
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct spi *spi = device->state;
    const uint32_t word = offset / 4;
    const char *name = device->placement->name;
    if (word == DR) {
        if (!(spi->words[SR] & TXE)) {
            machine_stop(device->machine,
                         "%s's DR is written before TXE is set, which loses a frame", name);
        }
        spi->waiting = value;
        spi->words[SR] &= ~TXE;
    } else if (word == I2SCFGR) {
        device_refuse_bits(device, value, UINT32_MAX, "I2S mode");
    } else if (word != SR) {
        value = merged(read(device, offset), value, lanes & 0xFFFF);
        device_refuse_bits(device, word == CR1 ? value : 0, 0xB400,
                           "CRC, or use of one data line,");
        device_refuse_bits(device, word == CR2 ? value : 0, BIT(4), "TI mode");
        if (word == CR1 && spi->words[SR] & BSY && value != spi->words[CR1]) {
            machine_stop(device->machine, "%s is configured or disabled during a frame", name);
        }
        spi->words[word] = value;
    }
}

const struct device_type spi_type = {.state_bytes = sizeof(struct spi),
                                     .reset = reset,
                                     .read = read,
                                     .write = write,
                                     .advance = advance};
