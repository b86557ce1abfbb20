/* Runs before each instruction, unless the condition of its IT block fails. */
#include <string.h>

#include "machine/blocks.h"
#include "machine/engine.h"
#include "state.h"

static uint32_t value_of(const struct tracer *tracer, unsigned place) {
    return place < S0 ? tracer->machine->registers[place]
                      : engine_float(tracer->machine->engine, place - S0);
}

static void report(struct tracer *tracer, enum finding kind, uint32_t pc, uint32_t shadow) {
    report_at(tracer, kind, (struct location){pc, tracer->call->path}, shadow);
}

/* The instruction after that one, which the next block may hold. */
static const struct instruction *following(struct tracer *tracer, const struct instruction *this,
                                           struct instruction *spare) {
    const struct block *block = running_block(tracer->machine);
    const uint32_t address = this->address + this->size;
    if (address < block->end) {
        return this + 1;
    }
    const struct region *code = region_at(tracer, address, 4);
    *spare = decode(tracer->decoder, code->bytes + (address - code->start), address,
                    this->next_it_state);
    return spare;
}

/* What runs under a secret condition has a secret result, whether or not it does run. */
static void enter_it_block(struct tracer *tracer, const struct instruction *this) {
    uint32_t *secret = tracer->secret;
    struct instruction spare;
    uint8_t flags[3];
    flags_of(flags, this->next_it_state / 16);
    uint32_t condition = secret[flags[0]] | secret[flags[1]] | secret[flags[2]];
    while (this->next_it_state != 0) {
        this = following(tracer, this, &spare);
        if (condition &&
            (is_transfer(this->operation) || this->jump || this->operation == OP_DIVIDE)) {
            report(tracer, is_transfer(this->operation) ? ACCESS : BRANCH, this->address,
                   condition);
        }
        for (size_t i = 0; condition && i < this->result_count; i++) {
            secret[this->results[i]] |= blurred(condition);
        }
        for (size_t i = 0; i < this->result_count; i++) { /* a comparison within the block */
            for (size_t j = 0; this->results[i] >= FLAG_NZ && j < this->source_count; j++) {
                condition |= secret[this->sources[j]];
            }
        }
    }
    tracer->secret_until = condition ? this->address + this->size : 0;
    tracer->condition = condition;
}

static void transfer(struct tracer *tracer, const struct instruction *this) {
    uint32_t *secret = tracer->secret;
    const uint32_t *registers = tracer->machine->registers, pc = this->address;
    const uint32_t address = address_of(this, registers), length = this->width * this->moved_count;
    const uint32_t by_address = blurred(secret[this->base] | secret[this->index]);
    const struct region *region = tracer->latest_data;
    if (address - region->start > region->length - length) {
        region = tracer->latest_data = region_at(tracer, address, length);
    }
    const bool is_on_stack = region == tracer->stack;
    if (by_address && !(is_on_stack && tracer->secrets_may_index_the_stack)) {
        report(tracer, ADDRESS, pc, by_address);
    }
    if (is_on_stack && !(this->base == SP && this->writes_base) && address < registers[SP]) {
        report(tracer, BELOW_STACK, pc, 0);
    }
    uint8_t *shadow = region->secret + (address - region->start);
    for (uint32_t i = 0; i < this->moved_count; i++, shadow += this->width) {
        uint32_t *place = &secret[this->moved[i]], bytes = *place | by_address;
        if (is_load(this->operation)) {
            memcpy(&bytes, shadow, 4);
            bytes = (bytes & UINT32_MAX >> (32 - 8 * this->width)) | by_address;
            *place = this->is_signed ? blurred(bytes) : bytes;
            tracer->in_registers |= bytes;
            continue;
        }
        const uint32_t to = address + i * this->width;
        for (uint32_t k = 0; !is_on_stack && k < this->width; k++) {
            if (to + k - tracer->output < tracer->output_length) {
                note_output(tracer, region, to + k,
                            (uint8_t)(value_of(tracer, this->moved[i]) >> 8 * k), pc);
            }
        }
        this->width == 4   ? memcpy(shadow, &bytes, 4)
        : this->width == 2 ? memcpy(shadow, &bytes, 2)
                           : memcpy(shadow, &bytes, 1);
        if (is_on_stack) {
            tracer->exposures[(to - region->start) / 4].shadow &=
                ~(UINT32_MAX >> (32 - 8 * this->width) << to % 4 * 8);
        }
        if (bytes && is_on_stack) {
            note_secret_on_stack(tracer, to, pc);
        }
    }
    if (secret[PC]) {
        report(tracer, BRANCH, pc, secret[PC]);
        secret[PC] = 0;
    }
}

static void read_kept(const struct tracer *tracer, uint32_t kept[KEPT]) {
    for (unsigned i = 0; i < KEPT; i++) {
        kept[i] = value_of(tracer, i < KEPT_SP ? 4 + i : i == KEPT_SP ? SP : S0 + 16 + i - 9);
    }
}

/* On a Cortex-M0, a far jump is a BL too, and a switch is a call that returns elsewhere. Such a
 * call is dropped when it is made again from the same frame, or when one further out returns. */
static void begin_call(struct tracer *tracer, uint32_t returns_to) {
    for (struct call *call = tracer->call;
         call > tracer->calls && call->kept[KEPT_SP] == value_of(tracer, SP); call--) {
        tracer->call = call->path->returns_to == returns_to ? call - 1 : tracer->call;
    }
    if (tracer->call + 1 == tracer->calls + DEEPEST_CALLS) {
        machine_stop(tracer->machine, "calls are nested too deeply");
    }
    tracer->call++;
    tracer->call->routine = tracer->secret[LR] = 0;
    tracer->call->path = path_to(tracer->call[-1].path, returns_to);
    read_kept(tracer, tracer->call->kept);
}

static void follow_calls(struct tracer *tracer, uint32_t pc) {
    struct call *call = tracer->call;
    if (call->routine == 0) {
        call->routine = pc;
        return;
    }
    if (!tracer->may_have_returned) {
        return;
    }
    while (call > tracer->calls + 1 && pc != call->path->returns_to &&
           call->kept[KEPT_SP] < value_of(tracer, SP)) {
        call--;
    }
    if (pc == call->path->returns_to) {
        uint32_t kept[KEPT];
        read_kept(tracer, kept);
        tracer->call = call;
        if (memcmp(kept, call->kept, sizeof kept) != 0) {
            report(tracer, CONVENTION, call->routine, 0);
        }
        tracer->call--;
    }
}

static void apply(struct tracer *tracer, const struct mark *mark, uint32_t pc) {
    if (mark->kind == PUBLIC) {
        tracer->secret[mark->first] = 0;
    } else if (mark->kind == PUBLIC_FLAGS) {
        tracer->secret[FLAG_NZ] = tracer->secret[FLAG_C] = tracer->secret[FLAG_V] = 0;
    } else if (mark->kind == OUTPUT) {
        watch_output(tracer, value_of(tracer, mark->first), value_of(tracer, mark->second));
    } else {
        const uint32_t address = value_of(tracer, mark->first),
                       length = value_of(tracer, mark->second);
        const struct region *region = region_at(tracer, address, length);
        uint8_t *shadow = region->secret + (address - region->start);
        if (mark->kind != WIPED) {
            memset(shadow,
                   mark->kind == SECRET_BYTES
                       ? origin_at(tracer, (struct location){pc, tracer->call->path})
                       : 0,
                   length);
        } else {
            expect_wiped(tracer, pc);
            for (uint32_t at = 0; at < length; at++) {
                if (shadow[at]) {
                    report(tracer, OUTPUT_LEFT, pc, shadow[at]);
                }
            }
        }
        for (uint32_t at = 0; mark->kind == SECRET_BYTES && region == tracer->stack && at < length;
             at++) {
            note_secret_on_stack(tracer, address + at, pc);
        }
    }
}

static void compute(struct tracer *tracer, const struct instruction *this) {
    uint32_t *secret = tracer->secret, any = 0;
    for (size_t i = 0; i < this->source_count; i++) {
        any |= secret[this->sources[i]];
    }
    tracer->secret_instructions += any != 0;
    if (any && (this->jump || this->operation == OP_DIVIDE)) {
        report(tracer, this->jump ? BRANCH : DIVISION, this->address, any);
    }
    if (any && this->is_long_multiply && tracer->long_multiplies_vary) {
        report(tracer, MULTIPLICATION, this->address, any);
    }
    if (this->operation == OP_IT) {
        enter_it_block(tracer, this);
    } else if (this->is_call) {
        begin_call(tracer, this->address + this->size);
    }
    if (this->it_state && this->address < tracer->secret_until) {
        any = blurred(any | tracer->condition);
    } else if (this->operation != OP_COPY) {
        any = blurred(any);
    }
    for (size_t i = 0; i < this->result_count; i++) {
        secret[this->results[i]] = any;
    }
    secret[FLAG_C] |= this->adds_to_carry ? any : 0;
    secret[PC] = 0;
}

static void follow(void *self, const struct instruction *this) {
    struct tracer *tracer = self;
    const uint32_t pc = this->address;
    const struct region *code = tracer->latest_code;
    const bool begins_again = pc == tracer->undone;
    tracer->undone = NO_ADDRESS;
    if (begins_again || has_returned(tracer)) {
        return;
    }
    if (pc - code->start >= code->length) {
        code = tracer->latest_code = region_at(tracer, pc, 2);
    }
    tracer->instructions++;
    follow_calls(tracer, pc);
    if (has_returned(tracer)) {
        return;
    }
    tracer->may_have_returned = this->jump == JUMP_REGISTER || this->jump == JUMP_LOADED;
    if (this->operation == OP_UNKNOWN || (this->is_exclusive && is_store(this->operation))) {
        machine_stop(tracer->machine, "the instruction is not one that can be followed");
    }
    if (code->mark_at[(pc - code->start) / 2] != 0) {
        apply(tracer, &tracer->marks[code->mark_at[(pc - code->start) / 2] - 1], pc);
    }
    if (tracer->machine->registers[SP] != tracer->steady_sp) {
        note_sp(tracer, pc);
    }
    if (this->stack_growth) { /* since what it pushes is newer */
        note_sp(tracer, pc);
    }
    if (is_transfer(this->operation)) {
        transfer(tracer, this);
    } else {
        compute(tracer, this);
    }
}

/* As by a watchpoint. The shadow has changed already, and must not change twice. */
static void on_abandoned(void *self) {
    struct tracer *tracer = self;
    tracer->undone = tracer->machine->registers[PC];
}

void begin_following(struct tracer *tracer) {
    const uint32_t returns_to = tracer->machine->registers[LR] & ~1u;
    begin_leftovers(tracer);
    tracer->latest_data = tracer->stack;
    tracer->latest_code = region_at(tracer, returns_to, 2);
    tracer->decoder = decoder_new();
    tracer->call = tracer->calls;
    tracer->call->path = &tracer->root;
    begin_call(tracer, returns_to);
    tracer->undone = NO_ADDRESS;
    tracer->observer =
        (struct observer){.self = tracer, .instruction = follow, .abandoned = on_abandoned};
    observer_add(tracer->machine, &tracer->observer);
}
