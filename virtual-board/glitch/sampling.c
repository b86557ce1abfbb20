#include "sampling.h"

#include "base/words.h"
#include "registers.h"

#define RARELY 5 /* executions, up to which an instruction has all its bits flipped */

enum purpose {
    FOR_THE_SAMPLE,
    FOR_THE_SHARE,
    FOR_THE_BIT /* and the place */
};

struct sampling sampling_from(char **words) {
    return (struct sampling){.seed = number(words, "seed"),
                             .models = number(words, "models"),
                             .samples = number(words, "samples"),
                             .share = number(words, "share"),
                             .has_all_bits = number(words, "all-bits"),
                             .only = ranges_named(words, "only"),
                             .spared = ranges_named(words, "spared")};
}

static uint32_t draw(const struct sampling *sampling, unsigned purpose, uint32_t address,
                     uint64_t number) {
    return seeded_word(mixed(sampling->seed) + purpose, (uint64_t)address << 32 | number);
}

/* Those between the first and the last are cut into equal parts, and one is drawn from each. */
static uint32_t next_sample(const struct sampling *sampling, uint32_t total, uint32_t address,
                            uint32_t after) {
    const uint64_t between = total - 2ul, parts = sampling->samples;
    if (after >= total) {
        return 0;
    }
    if (after == 0 || total <= parts + 2) {
        return after + 1;
    }
    for (uint64_t part = (after - 1ul) * parts / between; part < parts; part++) {
        const uint64_t start = part * between / parts, end = (part + 1) * between / parts;
        const uint64_t drawn =
            2 + start + draw(sampling, FOR_THE_SAMPLE, address, part) % (end - start);
        if (drawn > after) {
            return (uint32_t)drawn;
        }
    }
    return total;
}

uint32_t sampling_next(const struct sampling *sampling, const struct site *site, uint32_t address,
                       uint32_t after) {
    do {
        after = next_sample(sampling, site->total, address, after);
    } while (after != 0 && draw(sampling, FOR_THE_SHARE, address, after) >= sampling->share);
    return after;
}

static uint64_t faults_an_execution(const struct sampling *sampling, const struct site *site) {
    uint64_t count = 0;
    for (unsigned model = 0; model < MODELS; model++) {
        count += FIELD(sampling->models, model, 1) *
                 (model < FLIP ? 1 : site->registers * (model == FLIP ? 32 : 1));
    }
    return count;
}

static void begin_site(const struct sampling *sampling, struct site *site, uint32_t address,
                       struct census *census) {
    const uint64_t faults = faults_an_execution(sampling, site);
    site->total = site->executions;
    if (ranges_hold(sampling->spared, address) || faults == 0) {
        return;
    }
    census->executions += site->total;
    census->faults += site->total * faults;
    if (sampling->only.count == 0 || ranges_hold(sampling->only, address)) {
        site->wanted = sampling_next(sampling, site, address, 0);
    }
    for (uint32_t next = site->wanted; next; next = sampling_next(sampling, site, address, next)) {
        census->taken++;
    }
}

struct census sampling_begin(const struct sampling *sampling, struct walk *walk) {
    struct census census = {0};
    for (size_t i = 0; i < walk->machine->memory_count; i++) {
        const struct memory *memory = &walk->machine->memories[i];
        for (uint32_t at = 0; at < memory->bytes / 2; at++) {
            if (walk->sites[i][at].executions != 0) {
                begin_site(sampling, &walk->sites[i][at], memory->base + 2 * at, &census);
            }
        }
    }
    return census;
}

static uint32_t bits_to_flip(const struct sampling *sampling, const struct site *site,
                             const struct glitch *fault) {
    const uint32_t drawn =
        draw(sampling, FOR_THE_BIT + fault->place, fault->address, fault->execution);
    return sampling->has_all_bits || site->total <= RARELY ? UINT32_MAX : 1 | BIT(1 + drawn % 31);
}

size_t sampling_faults(const struct sampling *sampling, const struct site *site,
                       const struct instruction *this, struct glitch faults[MOST_FAULTS_AT_ONCE]) {
    size_t count = 0;
    for (uint64_t models = sampling->models; models != 0;) {
        struct glitch fault = {next_place(&models), this->address, site->wanted, 0, 0};
        for (uint64_t places = fault.model < FLIP ? 1 : fault_places(this); places != 0;) {
            fault.place = (uint8_t)next_place(&places);
            for (uint64_t bits = fault.model == FLIP ? bits_to_flip(sampling, site, &fault) : 1;
                 bits != 0;) {
                fault.bit = (uint8_t)next_place(&bits);
                faults[count++] = fault;
            }
        }
    }
    return count;
}
