/* The times of fetches are those at which an instruction in the fetched word could start. */
#include "meter.h"

#include "stream.h"

#define QUEUE_WORDS 3
/* A load's word crosses the bus a cycle after its start, and a fetched one two cycles before. */
#define LOAD_TO_FETCH_TIME 3

static const struct pipeline after_jump;

static ALWAYS_INLINE void wait_for_flash(struct meter *meter, uint64_t wanted, uint64_t ready) {
    const uint64_t wait = ready > wanted ? ready - wanted : 0;
    meter->cycles += wait;
    meter->flash_cycles += wait;
}

/* The core fetches ahead without knowing whether it will get there. */
static ALWAYS_INLINE void fetch_ahead(struct meter *meter, uint64_t before) {
    struct fetch *fetch = &meter->fetch;
    if (fetch->next_asked < before && fetch->next_ready == 0) {
        fetch->next_ready =
            accelerator_fetch(&meter->flash, fetch->line + 1, fetch->next_asked, false);
    }
}

static ALWAYS_INLINE void need_line(struct meter *meter, uint32_t line, uint64_t cycle) {
    struct fetch *fetch = &meter->fetch;
    if (line != fetch->line) { /* else an abandoned instruction is running again */
        const uint64_t ready =
            fetch->next_ready
                ? fetch->next_ready
                : accelerator_fetch(&meter->flash, line, sooner(fetch->next_asked, cycle), false);
        *fetch = (struct fetch){line, false, ready + WORDS_A_LINE, NEVER, 0};
        wait_for_flash(meter, cycle, ready);
    }
}

static ALWAYS_INLINE void land(struct meter *meter, uint32_t offset) {
    struct fetch *fetch = &meter->fetch;
    const uint32_t line = offset / LINE_BYTES, words = WORDS_A_LINE - offset % LINE_BYTES / 4;
    /* The bus cannot drop a fetch ahead that is under way. */
    uint64_t ready = later(meter->cycles, fetch->next_ready + 1);
    if (offset == NOT_IN_FLASH) {
        *fetch = (struct fetch){NO_LINE, false, 0, NEVER, 0};
    } else {
        ready = accelerator_fetch(&meter->flash, line, ready, fetch->jump_was_conditional);
        *fetch = (struct fetch){line, false, ready + words,
                                words < QUEUE_WORDS ? ready + words : NEVER, 0};
    }
    wait_for_flash(meter, meter->cycles, ready);
}

/* Passes the milestones of all instructions below `end`. */
static ALWAYS_INLINE void catch_up(struct meter *meter, unsigned end) {
    const bool has_waits = meter->flash.setting.wait_states != 0;
    if (meter->owes_landing) {
        meter->owes_landing = false;
        meter->milestone = meter->running->milestones;
        meter->began = meter->cycles;
        land(meter, meter->running->block->flash_offset);
    }
    const struct milestone *next = meter->milestone;
    const int short_cuts_end =
        has_waits ? (int)sooner(end, meter->running->block->count) - INSTRUCTIONS_FOR_A_SHORT_CUT
                  : 0;
    for (; next->instruction < end; next++) {
        if (next->kind == NEEDS_LINE && next->instruction < short_cuts_end) {
            next = stream_begins(meter, next->value) ? stream_pass(meter, next, end)
                                                     : stream_pass_cached(meter, next, end);
            if (next->instruction >= end) {
                break;
            }
        }
        const uint64_t cycle = meter->cycles + next->cycle;
        if (next->kind == MAKES_ROOM) {
            meter->fetch.next_asked = later(meter->fetch.drained, cycle + ROOM_TO_START);
        } else if (next->kind == NEEDS_LINE) {
            if (has_waits) {
                need_line(meter, next->value, cycle);
            }
        } else if (next->kind == NEEDS_FPU) {
            meter->cycles += later(meter->fpu_free_at, cycle) - cycle;
            meter->spent[RULE_BUSY_FPU] += later(meter->fpu_free_at, cycle) - cycle;
        } else {
            meter->fpu_free_at = cycle + next->value;
        }
    }
    meter->milestone = next;
}

static void catch_up_if_needed(struct meter *meter, unsigned end) {
    if (meter->is_in_detail) {
        catch_up(meter, end);
    }
}

void meter_enter(struct meter *meter, struct timed_block *block) {
    struct schedule *from = meter->fell_from,
                    **known = from ? &from->successor : &block->after_jump;
    const bool has_waits = meter->flash.setting.wait_states != 0;
    if (*known == NULL || (*known)->block != block) {
        *known = schedule_for(block, from ? &from->after : &after_jump);
    }
    meter->running = *known;
    meter->owes_landing = meter->running == meter->quiet_loop;
    if (meter->owes_landing) {
        return;
    }
    meter->milestone = meter->running->milestones;
    meter->began = meter->cycles;
    meter->quiet_loop = NULL;
    meter->is_in_detail =
        has_waits || meter->running->occupies_fpu || meter->fpu_free_at > meter->cycles;
    if (has_waits && (from == NULL || meter->fetch.line == NO_LINE)) {
        land(meter, block->flash_offset);
    }
}

static bool has_been_quiet(const struct meter *meter) {
    return later(later(meter->flash.prefetch_ends, meter->flash.read_ends), meter->fpu_free_at) <
           meter->began;
}

void meter_settle(struct meter *meter, uint32_t next) {
    struct schedule *schedule = meter->running;
    if (schedule == NULL) {
        return;
    }
    const bool falls = next == schedule->fall_through;
    if (meter->is_in_detail) {
        catch_up(meter, UINT16_MAX);
    }
    meter->refill = falls ? 0 : schedule->jump_cycles;
    meter->cycles += schedule->cycles + meter->refill;
    if (!falls && meter->fetch.line != NO_LINE) {
        fetch_ahead(meter, meter->cycles);
        meter->fetch.jump_was_conditional = schedule->fall_through != 1;
        if (next == schedule->block->address && schedule == schedule->block->after_jump &&
            has_been_quiet(meter)) {
            meter->quiet_loop = schedule;
        }
    }
    meter->fell_from = falls ? schedule : NULL;
    meter->running = NULL;
    meter->charged = NULL;
}

static void break_off(struct meter *meter, struct pipeline pipeline) {
    meter->broken_off = (struct schedule){.after = pipeline};
    meter->fell_from = pipeline.size ? &meter->broken_off : NULL;
}

/* A division cannot be left undone once it is charged, so this is a load or a store. */
static void refund(struct meter *meter) {
    meter->cycles -= (uint64_t)(meter->charge + meter->unaligned_charge);
    meter->spent[RULE_UNALIGNED] -= (uint64_t)meter->unaligned_charge;
    meter->spent[RULE_CONDITIONAL_ACCESS] -= (uint64_t)(meter->charge - meter->bank_charge);
    meter->spent[RULE_MEMORY_BLOCK] -= (uint64_t)meter->bank_charge;
}

void meter_abandon(struct meter *meter, unsigned instruction) {
    const struct schedule *schedule = meter->running;
    struct pipeline pipeline = schedule->before;
    catch_up_if_needed(meter, instruction);
    for (unsigned i = 0; i < instruction; i++) {
        rules_step(&pipeline, &schedule->block->instructions[i]);
    }
    if (meter->charged == &schedule->block->instructions[instruction]) {
        refund(meter);
    }
    meter->cycles += schedule->slots[instruction].reached;
    meter->quiet_loop = NULL;
    meter->running = NULL;
    meter->charged = NULL;
    break_off(meter, pipeline);
}

uint64_t meter_now(const struct meter *meter) {
    return meter->cycles - (uint64_t)(meter->charged ? meter->charge : 0);
}

/* Two accesses in a row by one base register are taken to be to one bank of memory. */
static bool stays_in_bank(const struct instruction *this, const struct instruction *previous) {
    return previous != NULL && is_transfer(previous->operation) && !previous->it_state &&
           previous->base == this->base && !(previous->writes & PLACE(this->base)) &&
           previous->index == NOTHING && this->index == NOTHING;
}

bool meter_watches(const struct meter *meter, const struct instruction *this,
                   const struct instruction *previous) {
    if (!is_transfer(this->operation)) {
        return this->operation == OP_DIVIDE;
    }
    return this->it_state || (meter->far_banks.starts[0] != 0 && !stays_in_bank(this, previous));
}

static void begin_charging(struct meter *meter, const struct instruction *this) {
    meter->charged = this;
    meter->charge = meter->bank_charge = meter->unaligned_charge = 0;
}

static void charge(struct meter *meter, enum rule rule, int cycles) {
    meter->charge += cycles;
    meter->cycles += (uint64_t)cycles;
    meter->spent[rule] += (uint64_t)cycles;
}

void meter_execute(struct meter *meter, unsigned instruction, const uint32_t registers[]) {
    const struct instruction *this = &meter->running->block->instructions[instruction];
    const struct slot *slot = &meter->running->slots[instruction];
    catch_up_if_needed(meter, instruction + 1);
    begin_charging(meter, this);
    if (this->operation == OP_DIVIDE) {
        charge(meter, RULE_DIVISION,
               rules_divide(registers[this->sources[0]], registers[this->sources[1]],
                            this->is_signed));
        return;
    }
    charge(meter, RULE_CONDITIONAL_ACCESS, slot->if_executed);
    if (meter->far_banks.starts[0] != 0) {
        const unsigned previous = slot->follows_transfer ? meter->latest_bank : NO_BANK;
        meter->latest_bank = rules_bank_of(&meter->far_banks, address_of(this, registers));
        if (is_load(this->operation)) {
            meter->bank_charge =
                rules_change_of_bank(previous, meter->latest_bank, slot->is_pipelined);
            charge(meter, RULE_MEMORY_BLOCK, meter->bank_charge);
        }
    }
}

void meter_read_flash(struct meter *meter, unsigned instruction, uint32_t flash_offset) {
    catch_up(meter, instruction + 1);
    const uint64_t cycle =
        meter->cycles + meter->running->slots[instruction].starts + LOAD_TO_FETCH_TIME;
    if (meter->fetch.line != NO_LINE) {
        fetch_ahead(meter, cycle);
    }
    wait_for_flash(meter, cycle, accelerator_read(&meter->flash, flash_offset / LINE_BYTES, cycle));
}

void meter_unaligned(struct meter *meter, unsigned instruction, uint32_t address, unsigned bytes) {
    const struct instruction *this = &meter->running->block->instructions[instruction];
    const int cycles = rules_unaligned(address, bytes);
    catch_up_if_needed(meter, instruction + 1);
    if (meter->charged != this) {
        begin_charging(meter, this);
    }
    meter->unaligned_charge += cycles;
    meter->cycles += (uint64_t)cycles;
    meter->spent[RULE_UNALIGNED] += (uint64_t)cycles;
}

void meter_set_flash(struct meter *meter, struct flash_setting setting) {
    static const struct milestone none = {.instruction = UINT16_MAX};
    if (meter->running != NULL) {
        catch_up_if_needed(meter, UINT16_MAX);
    }
    meter->milestone = &none;
    meter->quiet_loop = NULL;
    meter->is_in_detail = true;
    meter->flash.setting = setting;
    meter->fetch = (struct fetch){NO_LINE, false, 0, NEVER, 0};
}

void meter_transition(struct meter *meter, enum transition transition, uint32_t vector) {
    static const struct {
        uint8_t cycles, spare; /* the vector is read meanwhile, and may be this late */
    } costs[] = {
        [EXCEPTION_ENTRY] = {12, 6}, [EXCEPTION_TAIL_CHAIN] = {6, 0}, [EXCEPTION_RETURN] = {10, 0}};
    if (vector != NOT_IN_FLASH && meter->flash.setting.wait_states != 0) {
        wait_for_flash(meter, meter->cycles + costs[transition].spare,
                       accelerator_read(&meter->flash, vector / LINE_BYTES, meter->cycles));
    }
    /* These two begin with a jump, whose refill is part of their cost. */
    const bool follows_jump = transition == EXCEPTION_RETURN || transition == EXCEPTION_TAIL_CHAIN;
    meter->cycles += costs[transition].cycles - (follows_jump ? meter->refill : 0);
    meter->fell_from = NULL;
    meter->fetch.jump_was_conditional = false;
}

void meter_reset(struct meter *meter) {
    accelerator_reset(&meter->flash);
    meter_set_flash(meter, meter->flash.setting);
    meter_transition(meter, PLAIN_JUMP, NOT_IN_FLASH);
}

void meter_forget(struct meter *meter) {
    meter->quiet_loop = NULL;
    break_off(meter, meter->fell_from ? meter->fell_from->after : after_jump);
}
