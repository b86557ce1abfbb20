/* Runs before each instruction, unless the condition of its IT block fails. */
#include <stdio.h>
#include <string.h>

#include "machine/blocks.h"
#include "machine/engine.h"
#include "tracer.h"

#define ALL UINT32_MAX

static uint32_t value_of(const struct tracer *tracer, unsigned place) {
    return place < S0 ? tracer->machine->registers[place]
                      : engine_float(tracer->machine->engine, place - S0);
}

/* Once for each instruction and kind. */
static void report(struct tracer *tracer, const char *kind, uint32_t pc) {
    struct finding *found = tracer->findings;
    while (found < tracer->findings + MOST_FINDINGS && found->kind != NULL &&
           (found->kind != kind || found->pc != pc)) {
        found++;
    }
    if (found < tracer->findings + MOST_FINDINGS && found->kind == NULL) {
        *found = (struct finding){kind, pc};
        printf("%s %u %u\n", kind, pc, tracer->call->returns_to);
    }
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
    uint32_t is_secret = secret[flags[0]] | secret[flags[1]] | secret[flags[2]];
    while (this->next_it_state != 0) {
        this = following(tracer, this, &spare);
        if (is_secret &&
            (is_transfer(this->operation) || this->jump || this->operation == OP_DIVIDE)) {
            report(tracer, is_transfer(this->operation) ? "access" : "branch", this->address);
        }
        for (size_t i = 0; is_secret && i < this->result_count; i++) {
            secret[this->results[i]] = ALL;
        }
        for (size_t i = 0; i < this->result_count; i++) { /* a comparison within the block */
            for (size_t j = 0; this->results[i] >= FLAG_NZ && j < this->source_count; j++) {
                is_secret |= secret[this->sources[j]];
            }
        }
    }
    tracer->secret_until = is_secret ? this->address + this->size : 0;
}

static void note_written(struct tracer *tracer, uint32_t address, uint32_t pc) {
    tracer->last_writers[(address - tracer->stack->start) / 4] = pc;
    tracer->lowest_written = address < tracer->lowest_written ? address : tracer->lowest_written;
}

static void transfer(struct tracer *tracer, const struct instruction *this) {
    uint32_t *secret = tracer->secret;
    const uint32_t *registers = tracer->machine->registers, pc = this->address;
    const uint32_t base = this->base == PC ? (pc + 4) & ~3u : registers[this->base],
                   length = this->width * this->moved_count;
    const uint32_t address =
        base + (uint32_t)this->offset +
        (this->index == NOTHING ? 0 : registers[this->index] << this->index_shift);
    const uint32_t blurred = secret[this->base] | secret[this->index] ? ALL : 0;
    const struct region *region = tracer->latest_data;
    if (address - region->start > region->length - length) {
        region = tracer->latest_data = region_at(tracer, address, length);
    }
    const bool is_on_stack = region == tracer->stack;
    if (blurred && !(is_on_stack && tracer->secrets_may_index_the_stack)) {
        report(tracer, "address", pc);
    }
    if (is_on_stack && !(this->base == SP && this->writes_base) && address < registers[SP]) {
        report(tracer, "below-stack", pc);
    }
    uint8_t *shadow = region->secret + (address - region->start);
    for (uint32_t i = 0; i < this->moved_count; i++, shadow += this->width) {
        uint32_t *place = &secret[this->moved[i]], bytes = *place | blurred;
        if (is_load(this->operation)) {
            memcpy(&bytes, shadow, 4);
            bytes = (bytes & ALL >> (32 - 8 * this->width)) | blurred;
            *place = this->is_signed && bytes ? ALL : bytes;
            continue;
        }
        this->width == 4   ? memcpy(shadow, &bytes, 4)
        : this->width == 2 ? memcpy(shadow, &bytes, 2)
                           : memcpy(shadow, &bytes, 1);
        if (bytes && is_on_stack) {
            note_written(tracer, address + i * this->width, pc);
        }
    }
    if (secret[PC]) {
        secret[PC] = 0;
        report(tracer, "branch", pc);
    }
}

static void read_kept(const struct tracer *tracer, uint32_t kept[KEPT]) {
    for (unsigned i = 0; i < KEPT; i++) {
        kept[i] = value_of(tracer, i < 8 ? 4 + i : i == 8 ? SP : S0 + 16 + i - 9);
    }
}

static void begin_call(struct tracer *tracer, uint32_t returns_to) {
    if (++tracer->call == tracer->calls + DEEPEST_CALLS) {
        tracer_fail(tracer, "calls are nested too deeply");
    }
    tracer->call->routine = tracer->secret[LR] = 0;
    tracer->call->returns_to = returns_to;
    read_kept(tracer, tracer->call->kept);
}

static void follow_calls(struct tracer *tracer, uint32_t pc) {
    if (tracer->call->routine == 0) {
        tracer->call->routine = pc;
    } else if (pc == tracer->call->returns_to) {
        uint32_t kept[KEPT];
        read_kept(tracer, kept);
        if (memcmp(kept, tracer->call->kept, sizeof kept) != 0) {
            report(tracer, "convention", tracer->call->routine);
        }
        if (--tracer->call == tracer->calls) {
            machine_halt(tracer->machine, HALT_EXIT, "it returned");
        }
    }
}

static void expect_wiped(struct tracer *tracer, uint32_t pc) {
    const struct region *stack = tracer->stack;
    for (uint32_t address = tracer->lowest_written, sp = value_of(tracer, SP); address < sp;
         address++) {
        if (stack->secret[address - stack->start]) {
            report(tracer, "stack-left", tracer->last_writers[(address - stack->start) / 4]);
        }
    }
    for (size_t place = 0; place < NOTHING; place++) {
        if (tracer->secret[place]) {
            report(tracer, "register-left", pc);
        }
    }
}

static void apply(struct tracer *tracer, const struct mark *mark, uint32_t pc) {
    if (mark->kind == PUBLIC) {
        tracer->secret[mark->first] = 0;
    } else if (mark->kind == PUBLIC_FLAGS) {
        tracer->secret[FLAG_NZ] = tracer->secret[FLAG_C] = tracer->secret[FLAG_V] = 0;
    } else {
        const uint32_t address = value_of(tracer, mark->first),
                       length = value_of(tracer, mark->second);
        const struct region *region = region_at(tracer, address, length);
        uint8_t *shadow = region->secret + (address - region->start);
        if (mark->kind != WIPED) {
            memset(shadow, mark->kind == SECRET_BYTES ? 0xFF : 0, length);
        } else {
            expect_wiped(tracer, pc);
            if (memchr(shadow, 0xFF, length) != NULL) {
                report(tracer, "output-left", pc);
            }
        }
        for (uint32_t at = 0; mark->kind == SECRET_BYTES && region == tracer->stack && at < length;
             at++) {
            note_written(tracer, address + at, pc);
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
        report(tracer, this->jump ? "branch" : "division", this->address);
    }
    if (this->operation == OP_IT) {
        enter_it_block(tracer, this);
    } else if (this->is_call) {
        begin_call(tracer, this->address + this->size);
    }
    if ((any && this->operation != OP_COPY) ||
        (this->it_state && this->address < tracer->secret_until)) {
        any = ALL;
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
    if (pc - code->start >= code->length) {
        code = tracer->latest_code = region_at(tracer, pc, 2);
    }
    tracer->instructions++;
    follow_calls(tracer, pc);
    if (this->operation == OP_UNKNOWN || (this->is_exclusive && is_store(this->operation))) {
        tracer_fail(tracer, "the instruction is not one that can be followed");
    }
    if (code->mark_at[(pc - code->start) / 2] != 0) {
        apply(tracer, &tracer->marks[code->mark_at[(pc - code->start) / 2] - 1], pc);
    }
    if (is_transfer(this->operation)) {
        transfer(tracer, this);
    } else {
        compute(tracer, this);
    }
}

void begin_following(struct tracer *tracer, uint32_t returns_to) {
    tracer->last_writers = allocate(tracer->stack->length + 4);
    tracer->lowest_written = UINT32_MAX;
    tracer->latest_data = tracer->stack;
    tracer->latest_code = region_at(tracer, returns_to, 2);
    tracer->decoder = decoder_new();
    tracer->call = tracer->calls;
    begin_call(tracer, returns_to);
    tracer->machine->observer = (struct observer){.self = tracer, .instruction = follow};
}
