/* Makes the shortcuts. Calls are numbered as they begin, and each byte of RAM has the number of the
 * latest call that had begun when it was last touched. So it is new to the open calls after that.
 */
#include <stdlib.h>

#include "calls.h"
#include "shortcuts.h"

#define MOST_RECORDED_BYTES (256u << 20)
#define ARITHMETIC_FLAGS (PLACE(FLAG_NZ) | PLACE(FLAG_C) | PLACE(FLAG_V))

/* Each is a memory's number, an offset in it and that byte, from the top down. */
struct byte_list {
    uint64_t *items;
    size_t count, room;
};
#define MEMORY_SHIFT 48
#define OFFSET_SHIFT 8

struct open_call {
    uint32_t number;
    uint64_t began, next_event, flash_stamp, reads, writes;
    const struct core *core;
    struct registers before;
    struct byte_list inputs, outputs;
};

struct recorder {
    struct observer observer;
    struct machine *machine;
    struct shortcuts *shortcuts;
    uint64_t least_cycles, recorded_bytes;
    struct calls calls;
    struct open_call open[DEEPEST_CALL];
    uint32_t latest, latest_spoilt; /* numbers of calls */
    const struct core *core;        /* a copy, which is shared while it holds */
    struct touch {
        uint32_t any, write;
    } * touches[MOST_MEMORIES];
};

static void *grown(void *items, size_t bytes) {
    if ((items = realloc(items, bytes)) == NULL) {
        give_up("there is not enough memory");
    }
    return items;
}

static void append(struct byte_list *list, uint64_t item) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 256;
        list->items = grown(list->items, list->room * sizeof item);
    }
    list->items[list->count++] = item;
}

static void spoil(void *self) {
    struct recorder *recorder = self;
    recorder->latest_spoilt = recorder->latest;
}

static void on_access(void *self, uint32_t address, unsigned bytes, enum access access) {
    struct recorder *recorder = self;
    const struct memory *memory = memory_at(recorder->machine, address);
    if (memory == NULL || address - memory->base + bytes > memory->bytes ||
        (!memory->is_volatile && access == ACCESS_WRITE)) {
        spoil(recorder);
        return;
    }
    const uint64_t number = (uint64_t)(memory - recorder->machine->memories);
    for (uint32_t at = address - memory->base; memory->is_volatile && bytes-- > 0; at++) {
        struct touch *touch = &recorder->touches[number][at];
        const uint32_t known = access == ACCESS_READ ? touch->any : touch->write;
        for (unsigned depth = recorder->calls.depth;
             depth-- > 0 && recorder->open[depth].number > known;) {
            struct open_call *call = &recorder->open[depth];
            append(access == ACCESS_READ ? &call->inputs : &call->outputs,
                   number << MEMORY_SHIFT | (uint64_t)at << OFFSET_SHIFT | memory->data[at]);
        }
        touch->any = recorder->latest;
        touch->write = access == ACCESS_WRITE ? recorder->latest : touch->write;
    }
}

static bool watches_page(void *self, uint32_t page) {
    (void)self, (void)page;
    return true;
}

static const struct core *copy_of_core(struct recorder *recorder) {
    const struct core *core = recorder->machine->core;
    if (recorder->core == NULL || memcmp(recorder->core, core, CORE_SETTINGS_BYTES) != 0) {
        recorder->core = memcpy(allocate(sizeof *core), core, sizeof *core);
    }
    return recorder->core;
}

static void begin_call(struct recorder *recorder, struct open_call *call) {
    struct machine *machine = recorder->machine;
    struct function *function = shortcuts_function(recorder->shortcuts, machine->registers[PC]);
    call->number = ++recorder->latest;
    call->began = machine->meter.cycles;
    call->next_event = machine->flash_busy_until > call->began ? 0 : devices_due(machine);
    call->flash_stamp = machine->flash_stamp;
    call->reads = call->writes = PLACE(SP) | PLACE(PC);
    call->core = copy_of_core(recorder);
    call->before = registers_of(machine);
    call->inputs.count = call->outputs.count = 0;
    if (function != NULL) {
        function->address = machine->registers[PC];
        function->calls++;
    }
}

static int by_place(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool starts_span(const struct byte_list *list, size_t i) {
    return i == 0 || list->items[i] >> OFFSET_SHIFT != (list->items[i - 1] >> OFFSET_SHIFT) + 1;
}

static uint32_t sort_into_spans(struct byte_list *list) {
    uint32_t count = 0;
    if (list->count > 0) {
        qsort(list->items, list->count, sizeof *list->items, by_place);
    }
    for (size_t i = 0; i < list->count; i++) {
        count += starts_span(list, i);
    }
    return count;
}

/* An input has the byte that was read, and an output the one that is there now. */
static void write_spans(struct machine *machine, const struct byte_list *list, bool is_output,
                        struct span *spans, uint8_t *bytes) {
    for (size_t i = 0, count = 0; i < list->count; i++) {
        struct memory *memory = &machine->memories[list->items[i] >> MEMORY_SHIFT];
        const uint32_t offset = (uint32_t)(list->items[i] >> OFFSET_SHIFT);
        if (starts_span(list, i)) {
            spans[count++] = (struct span){memory, offset, 0};
        }
        spans[count - 1].bytes++;
        bytes[i] = is_output ? memory->data[offset] : (uint8_t)list->items[i];
    }
}

static struct shortcut *shortcut_of(struct recorder *recorder, struct open_call *call) {
    struct machine *machine = recorder->machine;
    const uint32_t inputs = sort_into_spans(&call->inputs),
                   spans = inputs + sort_into_spans(&call->outputs);
    const size_t size = sizeof(struct shortcut) + spans * sizeof(struct span) + call->inputs.count +
                        call->outputs.count;
    struct shortcut *shortcut = allocate(size);
    /* The decoder does not know of every change to a flag, so one that it has not seen written
     * counts as read and written. */
    *shortcut = (struct shortcut){.began = call->began,
                                  .cycles = machine->meter.cycles - call->began,
                                  .flash_stamp = call->flash_stamp,
                                  .core = call->core,
                                  .reads = call->reads | (ARITHMETIC_FLAGS & ~call->writes),
                                  .writes = call->writes | ARITHMETIC_FLAGS,
                                  .before = call->before,
                                  .after = registers_of(machine),
                                  .input_count = inputs,
                                  .span_count = spans};
    uint8_t *bytes = (uint8_t *)(shortcut->spans + spans);
    write_spans(machine, &call->inputs, false, shortcut->spans, bytes);
    write_spans(machine, &call->outputs, true, shortcut->spans + inputs,
                bytes + call->inputs.count);
    recorder->recorded_bytes += size;
    return shortcut;
}

static void end_call(struct recorder *recorder, struct open_call *call) {
    const uint64_t now = recorder->machine->meter.cycles;
    struct function *function = shortcuts_function(recorder->shortcuts, call->before.at[PC]);
    if (now - call->began < recorder->least_cycles || call->number <= recorder->latest_spoilt ||
        now >= call->next_event || call->core != copy_of_core(recorder) || function == NULL ||
        recorder->recorded_bytes > MOST_RECORDED_BYTES) {
        return;
    }
    if ((function->count & (function->count - 1)) == 0) {
        function->shortcuts =
            grown(function->shortcuts, (2 * function->count + 1) * sizeof *function->shortcuts);
    }
    function->shortcuts[function->count++] = shortcut_of(recorder, call);
    function->cycles += now - call->began;
}

static void note_places(struct open_call *call, uint64_t reads, uint64_t writes) {
    call->reads |= reads & ~call->writes;
    call->writes |= writes;
}

/* What may or may not be written is an input too. */
static void note_instruction(struct recorder *recorder, struct open_call *call,
                             const struct instruction *this) {
    const uint64_t writes = places_written(this);
    note_places(call,
                this->reads |
                    (is_transfer(this->operation) ? PLACE(this->base) | PLACE(this->index) : 0) |
                    (this->it_state ? writes | ARITHMETIC_FLAGS : 0),
                writes);
    if (this->operation == OP_UNKNOWN || this->is_exclusive ||
        this->operation == OP_WAIT_FOR_INTERRUPT || this->operation == OP_WAIT_FOR_EVENT) {
        spoil(recorder);
    }
}

static void on_block(void *self, const struct block *block) {
    struct recorder *recorder = self;
    struct calls *calls = &recorder->calls;
    unsigned depth = calls->depth;
    if (recorder->machine->core->exception != THREAD) {
        spoil(recorder);
        return;
    }
    calls_arrive(calls, block, recorder->machine->registers[SP]);
    if (calls->depth > depth) {
        begin_call(recorder, &recorder->open[depth]);
    }
    while (depth-- > calls->depth) {
        struct open_call *call = &recorder->open[depth];
        if (depth == calls->depth) {
            end_call(recorder, call);
        }
        if (depth > 0) {
            note_places(call - 1, call->reads, call->writes);
        }
    }
    for (uint32_t i = 0; calls->depth > 0 && i < block->timed.count; i++) {
        note_instruction(recorder, &recorder->open[calls->depth - 1],
                         &block->timed.instructions[i]);
    }
    if (block->memory->is_volatile) {
        spoil(recorder);
    }
    calls_pass(calls, block);
}

static void on_abandoned(void *self) {
    ((struct recorder *)self)->calls.pending = 0;
    spoil(self);
}

struct shortcuts *shortcuts_record(struct machine *machine, const struct limits *limits,
                                   uint64_t least_cycles) {
    struct recorder *recorder = allocate(sizeof *recorder);
    struct shortcuts *shortcuts = recorder->shortcuts = allocate(sizeof *shortcuts);
    recorder->machine = shortcuts->machine = machine;
    recorder->least_cycles = least_cycles;
    recorder->observer = (struct observer){.self = recorder,
                                           .access = on_access,
                                           .watches_page = watches_page,
                                           .block = on_block,
                                           .abandoned = on_abandoned};
    for (size_t i = 0; i < machine->memory_count; i++) {
        recorder->touches[i] = allocate(machine->memories[i].bytes * sizeof(struct touch));
    }
    observer_add(machine, &recorder->observer);
    run_within(machine, limits);
    observer_remove(machine, &recorder->observer);
    for (size_t i = 0; i < machine->memory_count; i++) {
        free(recorder->touches[i]);
    }
    for (size_t i = 0; i < DEEPEST_CALL; i++) {
        free(recorder->open[i].inputs.items);
        free(recorder->open[i].outputs.items);
    }
    free(recorder);
    return shortcuts;
}
