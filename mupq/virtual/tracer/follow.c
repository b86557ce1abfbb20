/* Runs before each instruction, unless the condition of its IT block fails. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tracer.h"

#define ALL UINT32_MAX
#define MOST_FINDINGS 1000
#define DEEPEST_CALLS 256
#define KEPT (8 + 1 + 16) /* r4 to r11, SP, s16 to s31 */

uint32_t secret[PLACES];
static uint64_t instructions, secret_instructions;

static struct call {
    uint32_t returns_to, routine, kept[KEPT];
} calls[DEEPEST_CALLS], *call = calls;

static uint32_t *last_writers; /* of each word of the stack */
static uint32_t lowest_written = UINT32_MAX;
static uint32_t secret_until; /* the end of an IT block whose condition is secret */

/* Once for each instruction and kind. */
static void report(const char *kind, uint32_t pc) {
    static struct {
        const char *kind;
        uint32_t pc;
    } found[MOST_FINDINGS];
    size_t i = 0;
    while (i < MOST_FINDINGS && found[i].kind != NULL &&
           (found[i].kind != kind || found[i].pc != pc)) {
        i++;
    }
    if (i < MOST_FINDINGS && found[i].kind == NULL) {
        found[i].kind = kind;
        found[i].pc = pc;
        printf("%s %u %u\n", kind, pc, call->returns_to);
    }
}

static struct step *step_at(uint32_t address, bool in_it_block) {
    static const struct region *code;
    if (code == NULL || address - code->start >= code->length) {
        code = region_at(address, 2, address);
        if (code->steps == NULL) {
            give_up(address, "data is run as code");
        }
    }
    struct step *step = &code->steps[(address - code->start) / 2];
    if (step->action == UNDECODED) {
        step->in_it_block = in_it_block;
        if (!decode_step(step, code->bytes + (address - code->start), address)) {
            give_up(address, "the instruction is not one that can be followed");
        }
    }
    return step;
}

/* What runs under a secret condition has a secret result, whether or not it does run. */
static void enter_it_block(uint32_t pc) {
    const struct region *code = region_at(pc, 2, pc);
    const unsigned bits = code->bytes[pc - code->start];
    uint8_t flags[3];
    flags_of(flags, bits / 16);
    uint32_t is_secret = secret[flags[0]] | secret[flags[1]] | secret[flags[2]], address = pc + 2;
    for (int left = 4 - __builtin_ctz(bits); left > 0; left--) {
        const struct step *step = step_at(address, true);
        if (is_secret && step->action != COMPUTE && step->action != MOVE) {
            report(step->action == LOAD || step->action == STORE ? "access" : "branch", address);
        }
        for (size_t i = 0; is_secret && i < step->result_count; i++) {
            secret[step->results[i]] = ALL;
        }
        for (size_t i = 0; i < step->result_count; i++) { /* a comparison within the block */
            for (size_t j = 0; step->results[i] >= FLAG_NZ && j < step->source_count; j++) {
                is_secret |= secret[step->sources[j]];
            }
        }
        address += step->size;
    }
    secret_until = is_secret ? address : 0;
}

static void transfer(const struct step *step, uint32_t pc) {
    static const struct region *region;
    const uint32_t base = step->base == PC ? (pc + 4) & ~3u : value_of(step->base),
                   length = step->width * step->moved_count;
    const uint32_t address =
        base + (uint32_t)step->offset +
        (step->index == NOTHING ? 0 : value_of(step->index) << step->index_shift);
    const uint32_t blurred = secret[step->base] | secret[step->index] ? ALL : 0;
    if (region == NULL || address - region->start > region->length - length) {
        region = region_at(address, length, pc);
    }
    if (blurred && !(region == stack && secrets_may_index_the_stack)) {
        report("address", pc);
    }
    if (region == stack && !step->lowers_sp && address < (step->base == SP ? base : value_of(SP))) {
        report("below-stack", pc);
    }
    uint8_t *shadow = region->secret + (address - region->start);
    for (size_t i = 0; i < step->moved_count; i++, shadow += step->width) {
        uint32_t *place = &secret[step->moved[i]], bytes = *place | blurred;
        if (step->action == LOAD) {
            memcpy(&bytes, shadow, 4);
            bytes = (bytes & ALL >> (32 - 8 * step->width)) | blurred;
            *place = step->is_signed && bytes ? ALL : bytes;
            continue;
        }
        step->width == 4   ? memcpy(shadow, &bytes, 4)
        : step->width == 2 ? memcpy(shadow, &bytes, 2)
                           : memcpy(shadow, &bytes, 1);
        if (bytes && region == stack) {
            last_writers[(shadow - stack->secret) / 4] = pc;
            lowest_written = address < lowest_written ? address : lowest_written;
        }
    }
    if (secret[PC]) {
        secret[PC] = 0;
        report("branch", pc);
    }
}

static void read_kept(uint32_t kept[KEPT]) {
    for (unsigned i = 0; i < KEPT; i++) {
        kept[i] = value_of(i < 8 ? 4 + i : i == 8 ? SP : S0 + 16 + i - 9);
    }
}

static void follow_calls(uint32_t pc) {
    if (call->routine == 0) {
        call->routine = pc;
    } else if (pc == call->returns_to) {
        uint32_t kept[KEPT];
        read_kept(kept);
        if (memcmp(kept, call->kept, sizeof kept) != 0) {
            report("convention", call->routine);
        }
        if (--call == calls) {
            printf("end %u %" PRIu64 " %" PRIu64 "\n", value_of(0), instructions,
                   secret_instructions);
            fflush(stdout);
            _exit(0);
        }
    }
}

void begin_following(uint32_t returns_to) {
    last_writers = allocate(stack->length + 4);
    call++;
    call->returns_to = returns_to;
    read_kept(call->kept);
}

static void expect_wiped(uint32_t pc) {
    for (uint32_t address = lowest_written, sp = value_of(SP); address < sp; address++) {
        if (stack->secret[address - stack->start]) {
            report("stack-left", last_writers[(address - stack->start) / 4]);
        }
    }
    for (size_t place = 0; place < NOTHING; place++) {
        if (secret[place]) {
            report("register-left", pc);
        }
    }
}

static void apply(const struct mark *mark, uint32_t pc) {
    if (mark->kind == PUBLIC) {
        secret[mark->first] = 0;
    } else if (mark->kind == PUBLIC_FLAGS) {
        secret[FLAG_NZ] = secret[FLAG_C] = secret[FLAG_V] = 0;
    } else {
        const uint32_t address = value_of(mark->first), length = value_of(mark->second);
        const struct region *region = region_at(address, length, pc);
        uint8_t *shadow = region->secret + (address - region->start);
        if (mark->kind != WIPED) {
            memset(shadow, mark->kind == SECRET_BYTES ? 0xFF : 0, length);
        } else {
            expect_wiped(pc);
            if (memchr(shadow, 0xFF, length) != NULL) {
                report("output-left", pc);
            }
        }
        for (uint32_t at = 0; mark->kind == SECRET_BYTES && region == stack && at < length; at++) {
            last_writers[(address + at - stack->start) / 4] = pc;
            lowest_written = address < lowest_written ? address : lowest_written;
        }
    }
}

void follow(uc_engine *engine, uint64_t address, uint32_t size, void *data) {
    (void)engine, (void)size, (void)data;
    const uint32_t pc = (uint32_t)address;
    const struct step *step = step_at(pc, false);
    instructions++;
    follow_calls(pc);
    if (step->mark != 0) {
        apply(&marks[step->mark - 1], pc);
    }
    if (step->action == LOAD || step->action == STORE) {
        transfer(step, pc);
        return;
    }
    uint32_t any = 0;
    for (size_t i = 0; i < step->source_count; i++) {
        any |= secret[step->sources[i]];
    }
    secret_instructions += any != 0;
    if (step->action > MOVE) {
        if (any) {
            report(step->action == DIVIDE ? "division" : "branch", pc);
        }
        if (step->action == IF_THEN) {
            enter_it_block(pc);
        } else if (step->action == CALL) {
            if (++call == calls + DEEPEST_CALLS) {
                give_up(pc, "calls are nested too deeply");
            }
            call->routine = secret[LR] = 0;
            call->returns_to = pc + step->size;
            read_kept(call->kept);
        }
    }
    if ((any && step->action != MOVE) || (step->in_it_block && pc < secret_until)) {
        any = ALL;
    }
    for (size_t i = 0; i < step->result_count; i++) {
        secret[step->results[i]] = any;
    }
    secret[FLAG_C] |= step->adds_to_carry ? any : 0;
    secret[PC] = 0;
}
