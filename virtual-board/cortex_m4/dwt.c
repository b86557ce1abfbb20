/* The DWT's cycle counter, and its comparators as a probe's watchpoints. A reset leaves both. */
#include "core_debug.h"
#include "debug.h"
#include "system.h"

enum {
    DWT_CTRL = 0x0,
    DWT_CYCCNT = 0x4,
    DWT_PCSR = 0x1C,
    FIRST_COMPARATOR = 0x20,
    DWT_LAR = 0xFB0, /* a lock on other cores, which portable code opens anyway */
};
enum { /* the words of a comparator */
    COMP,
    MASK,
    FUNCTION,
    COMPARATOR_WORDS = 4
};
#define COMPARATORS 4
#define CYCCNTENA BIT(0)
#define WIDEST_MASK 15
#define ON_READS 5 /* then on writes, and on both */
#define MATCHED BIT(24)

struct dwt {
    uint32_t control, count, comparators[COMPARATORS][COMPARATOR_WORDS];
    uint64_t counted_to;
};

static uint64_t advance(struct device *device) {
    struct dwt *dwt = device->state;
    if (dwt->control & CYCCNTENA && device->machine->core_state != CORE_HALTED &&
        core_debug_enables_trace(device->machine)) {
        dwt->count += (uint32_t)(device->now - dwt->counted_to);
    }
    dwt->counted_to = device->now;
    return NEVER;
}

/* It watches no accesses if it is off. */
static struct watchpoint watchpoint_of(const uint32_t comparator[]) {
    const uint32_t bytes = BIT(comparator[MASK]), function = FIELD(comparator[FUNCTION], 0, 4);
    return (struct watchpoint){comparator[COMP] & ~(bytes - 1), bytes,
                               function ? function - ON_READS + ACCESS_READ : 0};
}

static void watch(struct device *device, bool is_set) {
    const struct dwt *dwt = device->state;
    for (unsigned i = 0; i < COMPARATORS; i++) {
        if (watchpoint_of(dwt->comparators[i]).accesses != 0) {
            debug_watchpoint(device->machine, watchpoint_of(dwt->comparators[i]), is_set);
        }
    }
}

void dwt_note_match(struct machine *machine, const struct watchpoint *hit) {
    struct dwt *dwt = device_of_type(machine, &dwt_type)->state;
    for (unsigned i = 0; i < COMPARATORS; i++) {
        const struct watchpoint point = watchpoint_of(dwt->comparators[i]);
        if (point.address == hit->address && point.accesses == hit->accesses) {
            dwt->comparators[i][FUNCTION] |= MATCHED;
        }
    }
}

static uint32_t *comparator_word(struct device *device, uint32_t offset) {
    const uint32_t word = (offset - FIRST_COMPARATOR) / 4;
    if (word >= COMPARATORS * COMPARATOR_WORDS || word % COMPARATOR_WORDS > FUNCTION ||
        !system_is_probed(device->machine)) {
        device_refuse(device, offset);
    }
    return &((struct dwt *)device->state)
                ->comparators[word / COMPARATOR_WORDS][word % COMPARATOR_WORDS];
}

static bool is_function(uint32_t offset) {
    return offset / 4 % COMPARATOR_WORDS == FUNCTION;
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct machine *machine = device->machine;
    const struct dwt *dwt = device->state;
    if (offset <= DWT_CYCCNT) {
        return offset == DWT_CYCCNT ? dwt->count : dwt->control | COMPARATORS << 28;
    }
    if (offset == DWT_PCSR) {
        return machine->core_state == CORE_RUNS ? machine->registers[PC] : UINT32_MAX;
    }
    uint32_t *word = comparator_word(device, offset), value = *word;
    *word &= is_function(offset) ? ~MATCHED : UINT32_MAX;
    return value;
}

static void write_comparator(struct device *device, uint32_t offset, uint32_t value,
                             uint32_t lanes) {
    uint32_t *word = comparator_word(device, offset);
    value = merged(*word, value, lanes);
    if (is_function(offset)) {
        const uint32_t function = FIELD(value, 0, 9); /* with DATAVMATCH and CYCMATCH */
        device_refuse_bits(device, function != 0 && function - ON_READS > 2, 1,
                           "comparing for anything but a watchpoint on an address");
    } else if (offset / 4 % COMPARATOR_WORDS == MASK) {
        value &= WIDEST_MASK;
    }
    watch(device, false);
    *word = value;
    watch(device, true);
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct dwt *dwt = device->state;
    if (offset == DWT_CYCCNT) {
        dwt->count = merged(dwt->count, value, lanes);
    } else if (offset == DWT_CTRL) {
        device_refuse_bits(device, value, 0x007F1000,
                           "counting and tracing of anything but cycles");
        dwt->control = merged(dwt->control, value, lanes & 0xFFF);
    } else if (offset != DWT_LAR) {
        write_comparator(device, offset, value, lanes);
    }
}

const struct device_type dwt_type = {
    .state_bytes = sizeof(struct dwt), .read = read, .write = write, .advance = advance};
