/* A DMA controller. It serves a request at once, and takes no cycle from the core. What would be an
 * error flag on the chip, or a stream that never moves, stops the run. */
#include "dma.h"

#include <string.h>

#include "machine/polling.h"

enum {
    CR,
    NDTR,
    PAR,
    M0AR,
    M1AR,
    FCR,
    WORDS
};
#define FIRST_CLEARING 0x08 /* after two words of flags */
#define FIRST_STREAM 0x10
/* In CR, which enables the interrupt of each of these two flags by the bit below. */
#define HALF_DONE BIT(4)
#define DONE BIT(5)
#define EN BIT(0)
#define INTERRUPTS 0x1Eu
#define PFCTRL BIT(5)
#define CIRC BIT(8)
#define PINC BIT(9)
#define MINC BIT(10)
#define PINCOS BIT(15)
#define DBM BIT(18)
#define BURSTS (0xFu << 21)
/* In FCR. */
#define DMDIS BIT(2)
#define FEIE BIT(7)
#define FIFO_IS_EMPTY 4

#define FIFO_BYTES 16
#define CYCLES_A_COPY 4 /* of one item within the memory */

struct stream {
    uint32_t words[WORDS], flags;
    uint32_t items;        /* NDTR as it started */
    uint32_t memory_bytes; /* by which it has moved on from M0AR */
    uint8_t fifo[FIFO_BYTES], fill;
    uint64_t copied_to; /* the cycle of the latest copy */
};

static struct stream *stream_of(const struct device *dma, unsigned number) {
    return (struct stream *)dma->state + number;
}

static unsigned number_of(const struct device *dma, const struct stream *stream) {
    return (unsigned)(stream - stream_of(dma, 0));
}

static _Noreturn void stop(struct device *dma, struct stream *stream, const char *cause) {
    stream->words[CR] &= ~EN;
    machine_stop(dma->machine, "%s's stream %u %s", dma->placement->name, number_of(dma, stream),
                 cause);
}

static enum dma_direction direction_of(const struct stream *stream) {
    return FIELD(stream->words[CR], 6, 2);
}

static bool runs(const struct stream *stream, enum dma_direction direction) {
    return stream->words[CR] & EN && direction_of(stream) == direction;
}

static bool has_fifo(const struct stream *stream) {
    return stream->words[FCR] & DMDIS || direction_of(stream) == DMA_WITHIN_MEMORY;
}

static unsigned item_bytes(const struct stream *stream) {
    return BIT(FIELD(stream->words[CR], 11, 2));
}

static unsigned memory_item_bytes(const struct stream *stream) {
    return has_fifo(stream) ? BIT(FIELD(stream->words[CR], 13, 2)) : item_bytes(stream);
}

static void set_line(struct device *dma, const struct stream *stream) {
    const struct dma_wiring *wiring = dma->placement->parameters;
    device_set_line(dma, wiring->interrupts[number_of(dma, stream)],
                    stream->flags & stream->words[CR] << 1);
}

/* Between `data` and the memory. An aligned item never lies across two memories. */
static void transfer(struct device *dma, struct stream *stream, uint32_t address, uint8_t *data,
                     unsigned bytes, enum access access) {
    struct memory *memory = memory_at(dma->machine, address);
    if (memory == NULL || memory->kind == MEMORY_CCM ||
        (memory->kind == MEMORY_FLASH && access == ACCESS_WRITE)) {
        stream->words[CR] &= ~EN;
        machine_stop(dma->machine, "%s's stream %u %s 0x%08X, which is %s", dma->placement->name,
                     number_of(dma, stream), access == ACCESS_WRITE ? "writes to" : "reads from",
                     address,
                     memory == NULL               ? "no memory"
                     : memory->kind == MEMORY_CCM ? "in the CCM, where no DMA can reach"
                                                  : "in the flash");
    }
    const uint32_t offset = address - memory->base;
    if (access == ACCESS_READ) {
        memcpy(data, memory->data + offset, bytes);
    } else {
        memcpy(memory->data + offset, data, bytes);
        memory_changed(dma->machine, memory, offset, bytes);
    }
}

static uint32_t next_in_memory(struct stream *stream) {
    const uint32_t address = stream->words[M0AR] + stream->memory_bytes;
    stream->memory_bytes += stream->words[CR] & MINC ? memory_item_bytes(stream) : 0;
    return address;
}

static void drain(struct device *dma, struct stream *stream) {
    const unsigned fill = stream->fill, bytes = memory_item_bytes(stream);
    stream->fill = 0;
    for (unsigned at = 0; at < fill; at += bytes) {
        transfer(dma, stream, next_in_memory(stream), stream->fifo + at,
                 (unsigned)sooner(bytes, fill - at), ACCESS_WRITE);
    }
}

static void count_an_item(struct device *dma, struct stream *stream) {
    const uint32_t left = --stream->words[NDTR];
    stream->flags |= (left == stream->items / 2 ? HALF_DONE : 0) | (left == 0 ? DONE : 0);
    if (left == 0 && stream->words[CR] & CIRC) {
        stream->words[NDTR] = stream->items;
        stream->memory_bytes = 0;
    } else if (left == 0) {
        stream->words[CR] &= ~EN;
    }
    set_line(dma, stream);
}

/* It stays in the FIFO until that reaches its threshold. The host is little-endian too. */
static void take_item(struct device *dma, struct stream *stream, uint32_t item) {
    memcpy(stream->fifo + stream->fill, &item, item_bytes(stream));
    stream->fill += item_bytes(stream);
    if (!has_fifo(stream) || stream->fill >= 4 * (FIELD(stream->words[FCR], 0, 2) + 1) ||
        stream->words[NDTR] == 1) {
        drain(dma, stream);
    }
    count_an_item(dma, stream);
}

static uint32_t give_item(struct device *dma, struct stream *stream) {
    uint32_t item = 0;
    for (; stream->fill < item_bytes(stream); stream->fill += memory_item_bytes(stream)) {
        transfer(dma, stream, next_in_memory(stream), stream->fifo + stream->fill,
                 memory_item_bytes(stream), ACCESS_READ);
    }
    memcpy(&item, stream->fifo, item_bytes(stream));
    stream->fill -= item_bytes(stream);
    memmove(stream->fifo, stream->fifo + item_bytes(stream), stream->fill);
    count_an_item(dma, stream);
    return item;
}

/* The controllers follow each other in a chip's description. */
static struct stream *serving(struct device *device, enum dma_direction direction,
                              struct device **dma) {
    for (*dma = device_of_type(device->machine, &dma_type); (*dma)->placement->type == &dma_type;
         ++*dma) {
        for (unsigned number = 0; (*dma)->is_clocked && number < DMA_STREAMS; number++) {
            struct stream *stream = stream_of(*dma, number);
            if (runs(stream, direction) && stream->words[PAR] - device->placement->base < SLOT) {
                return stream;
            }
        }
    }
    return NULL;
}

bool dma_awaits(struct device *device) {
    struct device *dma;
    return serving(device, DMA_FROM_DEVICE, &dma) != NULL;
}

bool dma_store(struct device *device, uint32_t item) {
    struct device *dma;
    struct stream *stream = serving(device, DMA_FROM_DEVICE, &dma);
    if (stream != NULL) {
        take_item(dma, stream, item);
    }
    return stream != NULL;
}

bool dma_fetch(struct device *device, uint32_t *item) {
    struct device *dma;
    struct stream *stream = serving(device, DMA_TO_DEVICE, &dma);
    if (stream != NULL) {
        *item = give_item(dma, stream);
    }
    return stream != NULL;
}

/* Returns the cycle of its next flag. */
static uint64_t copy(struct device *dma, struct stream *stream) {
    if (!dma->is_clocked) {
        stream->copied_to = dma->now;
        return NEVER;
    }
    while (stream->words[CR] & EN && stream->copied_to + CYCLES_A_COPY <= dma->now) {
        const uint32_t done = stream->words[CR] & PINC ? stream->items - stream->words[NDTR] : 0;
        uint32_t item = 0;
        transfer(dma, stream, stream->words[PAR] + done * item_bytes(stream), (uint8_t *)&item,
                 item_bytes(stream), ACCESS_READ);
        take_item(dma, stream, item);
        stream->copied_to += CYCLES_A_COPY;
    }
    const uint32_t left = stream->words[NDTR], half = stream->items / 2;
    return left == 0 ? NEVER
                     : stream->copied_to + CYCLES_A_COPY * (left > half ? left - half : left);
}

static uint64_t advance(struct device *dma) {
    uint64_t due = NEVER;
    for (unsigned number = 0; number < DMA_STREAMS; number++) {
        if (runs(stream_of(dma, number), DMA_WITHIN_MEMORY)) {
            due = sooner(due, copy(dma, stream_of(dma, number)));
        }
    }
    return due;
}

static void reset(struct device *dma, enum reset_cause cause) {
    (void)cause;
    for (unsigned number = 0; number < DMA_STREAMS; number++) {
        *stream_of(dma, number) = (struct stream){.words[FCR] = 1};
        set_line(dma, stream_of(dma, number));
    }
}

static void check_request(struct device *dma, struct stream *stream) {
    const struct dma_wiring *wiring = dma->placement->parameters;
    const unsigned channel = FIELD(stream->words[CR], 25, 3), number = number_of(dma, stream);
    for (const struct dma_request *each = wiring->requests; each->data_register != 0; each++) {
        if (each->data_register == stream->words[PAR] && each->direction == direction_of(stream) &&
            each->stream == number && each->channel == channel) {
            return;
        }
    }
    stream->words[CR] &= ~EN;
    machine_stop(dma->machine,
                 "%s's stream %u has no request on channel %u to %s 0x%08X, from any device that "
                 "is modelled",
                 dma->placement->name, number, channel,
                 direction_of(stream) == DMA_TO_DEVICE ? "write to" : "read from",
                 stream->words[PAR]);
}

static void start(struct device *dma, struct stream *stream) {
    const struct dma_wiring *wiring = dma->placement->parameters;
    const uint32_t control = stream->words[CR];
    const bool copies = direction_of(stream) == DMA_WITHIN_MEMORY;
    stream->items = stream->words[NDTR] = stream->words[NDTR] ? stream->words[NDTR] : stream->items;
    stream->memory_bytes = stream->fill = 0;
    stream->copied_to = dma->now;
    if (control & (DBM | PFCTRL | (has_fifo(stream) ? BURSTS | PINCOS : 0) | (copies ? 0 : PINC))) {
        stop(dma, stream,
             "has bursts, two buffers, a device's flow control or a moving address in a device, "
             "which are not modelled");
    }
    if (direction_of(stream) > DMA_WITHIN_MEMORY || item_bytes(stream) > 4 ||
        memory_item_bytes(stream) > 4) {
        stop(dma, stream, "has a reserved direction or size");
    }
    if (copies && (!wiring->copies_memory || control & CIRC)) {
        stop(dma, stream, "cannot copy memory: only DMA2 can, and not in circular mode");
    }
    if (stream->items == 0 || stream->items * item_bytes(stream) % memory_item_bytes(stream) != 0) {
        stop(dma, stream, "has a count that is 0, or that fills no whole items of the memory");
    }
    if (stream->words[PAR] % item_bytes(stream) ||
        stream->words[M0AR] % memory_item_bytes(stream)) {
        stop(dma, stream, "has an address that is not aligned to its items");
    }
    if (stream->flags & DONE) {
        stop(dma, stream, "is enabled before its flag of the last transfer is cleared");
    }
    if (!copies) {
        check_request(dma, stream);
    }
    machine_remark(dma->machine, "DMA ran, whose timing is not validated");
}

static void advance_its_device(struct device *dma, const struct stream *stream) {
    struct device *device = device_at(dma->machine, stream->words[PAR]);
    if (device != NULL) {
        device_advance(device);
    }
}

static void write_stream(struct device *dma, struct stream *stream, unsigned word, uint32_t value) {
    static const uint32_t bits[WORDS] = {0x0FEFFFFF, 0xFFFF, ~0u, ~0u, ~0u, 0x87};
    static const uint32_t unprotected[WORDS] = {[CR] = EN | INTERRUPTS, [FCR] = FEIE};
    advance_its_device(dma, stream);
    const bool was_enabled = stream->words[CR] & EN;
    const bool enables = !was_enabled && word == CR && value & EN;
    const bool disables = was_enabled && word == CR && !(value & EN);
    if (was_enabled && !disables &&
        (value ^ stream->words[word]) & bits[word] & ~unprotected[word]) {
        stop(dma, stream, "is configured while it is enabled, which it ignores");
    }
    stream->words[word] =
        merged(stream->words[word], value, was_enabled ? unprotected[word] : bits[word]);
    if (disables) {
        stream->fill = direction_of(stream) == DMA_TO_DEVICE ? 0 : stream->fill;
        stream->flags |= DONE;
        drain(dma, stream);
    } else if (enables && stream->flags & DONE && stream->words[NDTR] == 0) {
        /* No mistake: ST's HAL changes bits of CR while a stream runs, and it may end meanwhile. */
        stream->words[CR] &= ~EN;
        machine_remark(dma->machine,
                       "a stream of DMA was enabled again with its flag of completion "
                       "still set, and so did not start");
    } else if (enables) {
        start(dma, stream);
    }
    set_line(dma, stream);
    advance_its_device(dma, stream);
}

/* Of a stream's flags, in the word that has those of four. */
static unsigned place_of_flags(unsigned number) {
    return 16 * (number / 2 % 2) + 6 * (number % 2);
}

static struct stream *stream_at(struct device *dma, uint32_t offset, unsigned *word) {
    const unsigned place = (offset - FIRST_STREAM) / 4;
    if (place >= DMA_STREAMS * WORDS) {
        device_refuse(dma, offset);
    }
    *word = place % WORDS;
    return stream_of(dma, place / WORDS);
}

static uint32_t read(struct device *dma, uint32_t offset) {
    uint32_t value = 0;
    if (offset >= FIRST_STREAM) {
        unsigned word;
        const struct stream *stream = stream_at(dma, offset, &word);
        const uint32_t fill = stream->fill ? stream->fill / 4u : FIFO_IS_EMPTY;
        value = stream->words[word] | (word == FCR ? fill << 3 : 0);
        if (word != CR) { /* which a copy changes between events */
            return value;
        }
    }
    for (unsigned number = offset; offset < FIRST_CLEARING && number < offset + 4; number++) {
        value |= stream_of(dma, number)->flags << place_of_flags(number);
    }
    polling_skip(dma, value, NEVER);
    return value;
}

static void write(struct device *dma, uint32_t offset, uint32_t value, uint32_t lanes) {
    if (offset >= FIRST_STREAM) {
        unsigned word;
        struct stream *stream = stream_at(dma, offset, &word);
        write_stream(dma, stream, word, merged(stream->words[word], value, lanes));
    } else if (offset >= FIRST_CLEARING) {
        const unsigned first = offset - FIRST_CLEARING;
        for (unsigned number = first; number < first + 4; number++) {
            stream_of(dma, number)->flags &= ~(value >> place_of_flags(number));
            set_line(dma, stream_of(dma, number));
        }
    }
}

const struct device_type dma_type = {.state_bytes = DMA_STREAMS * sizeof(struct stream),
                                     .reset = reset,
                                     .read = read,
                                     .write = write,
                                     .advance = advance};
