#include "campaign.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/words.h"
#include "cortex_m4/saved_state.h"
#include "sampling.h"
#include "shortcuts.h"

#define LONGEST_WORK UINT64_C(100000000000) /* cycles, without a fault */
#define LONGEST_WAIT 60.0                   /* seconds, likewise */
#define SECONDS_OF_GRACE 10.0
#define EXECUTIONS_WORTH_RECORDING 100
#define SHORTEST_SHORTCUT 400 /* cycles */
#define MOST_SHORTCUTS_IN_A_ROW 200000

struct campaign {
    struct machine *machine;
    struct judge judge;
    struct limits first_limits, limits; /* without a fault, and with one */
    struct sampling sampling;
    struct walk *walk;
    struct shortcuts *shortcuts;
    struct saved_state *state;
    uint64_t passed, first; /* numbers of taken executions */
};

static struct limits limits_from(char **words, struct limits limits) {
    if (optional(words, "max-cycles") != NULL) {
        limits.worked_cycles = number(words, "max-cycles");
    }
    if (optional(words, "max-wait") != NULL) {
        limits.waited_seconds = 1e-3 * (double)number(words, "max-wait");
    }
    return limits;
}

static void set_limits(struct campaign *campaign, char **words, uint64_t cycles, uint64_t wait_ms) {
    const uint64_t most = later(number(words, "patience") * cycles, number(words, "least-cycles"));
    campaign->limits = limits_from(
        words, (struct limits){most, 2e-3 * (double)wait_ms + SECONDS_OF_GRACE, cycles});
}

static bool begin(struct campaign *campaign, struct machine *machine, char **words) {
    campaign->machine = machine;
    campaign->first_limits = limits_from(words, (struct limits){LONGEST_WORK, LONGEST_WAIT, NEVER});
    campaign->walk =
        walk_new(machine, optional(words, "routine") ? (uint32_t)number(words, "routine") : 0);
    campaign->walk->owner = campaign;
    return judge_begin(&campaign->judge, machine, words, &campaign->first_limits);
}

/* True if it has paused. */
static bool walk_on(struct campaign *campaign) {
    observer_add(campaign->machine, &campaign->walk->observer);
    const struct halt *halt = run_within(campaign->machine, &campaign->first_limits);
    observer_remove(campaign->machine, &campaign->walk->observer);
    return halt->kind == HALT_PAUSE;
}

static enum outcome try_fault(struct campaign *campaign, struct glitch fault) {
    struct machine *machine = campaign->machine;
    struct striker striker;
    if (campaign->shortcuts != NULL) {
        campaign->shortcuts->delay = 0;
        observer_add(machine, &campaign->shortcuts->observer);
    }
    striker_attach(&striker, machine, fault);
    run_within(machine, &campaign->limits);
    striker_detach(&striker);
    if (campaign->shortcuts != NULL) {
        observer_remove(machine, &campaign->shortcuts->observer);
    }
    return judge_outcome(&campaign->judge);
}

static void pass(struct campaign *campaign, struct site *site, uint32_t address) {
    site->wanted = sampling_next(&campaign->sampling, site, address, site->wanted);
    campaign->passed++;
}

static bool pauses_in_range(void *owner, struct site *site, uint32_t address) {
    struct campaign *campaign = owner;
    if (campaign->passed < campaign->first) {
        pass(campaign, site, address);
        return false;
    }
    return true;
}

static void try_execution(struct campaign *campaign, const struct site *site,
                          const struct instruction *this, uint64_t time) {
    const struct calls *calls = &campaign->walk->calls;
    struct glitch faults[MOST_FAULTS_AT_ONCE];
    printf("at %" PRIu64 " %" PRIu32 " %" PRIu32, time, this->address, site->wanted);
    for (unsigned i = 0; i < calls->depth; i++) {
        printf(" %" PRIu32, calls->open[i].returns_to);
    }
    putchar('\n');
    const size_t count = sampling_faults(&campaign->sampling, site, this, faults);
    for (const struct glitch *fault = faults; fault < faults + count; fault++) {
        printf("%d %d %d %d\n", fault->model, fault->place, fault->bit,
               try_fault(campaign, *fault));
        state_restore(campaign->state);
    }
}

/* The block is copied, since a fault may have all blocks released. */
static void try_block(struct campaign *campaign, uint64_t end) {
    static struct instruction instructions[PAGE_BYTES / 2];
    struct walk *walk = campaign->walk;
    const uint32_t count = walk->block->timed.count;
    memcpy(instructions, walk->block->timed.instructions, count * sizeof *instructions);
    state_save(campaign->state);
    for (uint32_t i = 0; i < count && campaign->passed < end; i++) {
        struct site *site = walk_site(walk, instructions[i].address);
        if (is_wanted(site)) {
            try_execution(campaign, site, &instructions[i], walk->time + i);
            pass(campaign, site, instructions[i].address);
        }
    }
}

static bool survey(struct campaign *campaign, char **words) {
    struct machine *machine = campaign->machine;
    const uint64_t began = machine->meter.cycles;
    campaign->state = state_new(machine);
    walk_on(campaign);
    judge_note_as_usual(&campaign->judge);
    if (judge_outcome(&campaign->judge) != HARMLESS) {
        printf("unfit %d\n", judge_outcome(&campaign->judge));
        return false;
    }
    const uint64_t cycles = worked_cycles(machine),
                   wait = (uint64_t)(1e3 * machine->waited_seconds);
    const struct ending *usual = &campaign->judge.usual;
    set_limits(campaign, words, cycles, wait);
    campaign->sampling = sampling_from(words);
    const struct census census = sampling_begin(&campaign->sampling, campaign->walk);
    printf("ready %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " ", census.executions,
           census.faults, census.taken, campaign->walk->time);
    printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", usual->kind,
           usual->pc, usual->output_bytes, usual->output_digest, cycles, wait);
    fflush(stdout);
    if (number(words, "shortcuts") && census.taken >= EXECUTIONS_WORTH_RECORDING) {
        const uint64_t least = (cycles - sooner(began, cycles)) / MOST_SHORTCUTS_IN_A_ROW;
        state_restore(campaign->state);
        campaign->shortcuts =
            shortcuts_record(machine, &campaign->first_limits, later(least, SHORTEST_SHORTCUT));
        shortcuts_open(campaign->shortcuts);
    }
    state_restore(campaign->state);
    walk_rewind(campaign->walk);
    return true;
}

const struct halt *campaign_serve(struct machine *machine, char **words) {
    struct campaign *campaign = allocate(sizeof *campaign);
    if (!begin(campaign, machine, words)) {
        printf("unfit %d\n", machine->halt.kind == HALT_IDLE ? REFUSED : CRASH);
    } else if (survey(campaign, words)) {
        bool goes_on = true;
        campaign->walk->pauses = pauses_in_range;
        for (uint64_t end; scanf("%" SCNu64 " %" SCNu64, &campaign->first, &end) == 2;) {
            while (campaign->passed < end && goes_on && (goes_on = walk_on(campaign))) {
                try_block(campaign, end);
            }
            puts("done");
            fflush(stdout);
        }
    }
    return &machine->halt;
}

static bool always_pauses(void *owner, struct site *site, uint32_t address) {
    (void)owner, (void)site, (void)address;
    return true;
}

static bool reach(struct campaign *campaign, const struct glitch *fault) {
    struct site *site = walk_site(campaign->walk, fault->address);
    if (site == NULL) {
        return false;
    }
    site->wanted = fault->execution;
    campaign->walk->pauses = always_pauses;
    if (!walk_on(campaign)) {
        return false;
    }
    const struct instruction *this = campaign->walk->block->timed.instructions;
    while (this->address != fault->address) {
        this ++;
    }
    return fault->model < FLIP || fault_places(this) & PLACE(fault->place);
}

const struct halt *campaign_replay(struct machine *machine, char **words,
                                   const struct halt *(*debugger)(struct machine *, char **)) {
    struct campaign *campaign = allocate(sizeof *campaign);
    uint64_t *named, *usual;
    if (numbers(words, "replay", &named) != 5 || numbers(words, "usual", &usual) != 6) {
        give_up("the virtual board is not told what to replay");
    }
    const struct glitch fault = {(enum model)named[0], (uint32_t)named[1], (uint32_t)named[2],
                                 (uint8_t)named[3], (uint8_t)named[4]};
    if (!begin(campaign, machine, words) || !reach(campaign, &fault)) {
        return &machine->halt;
    }
    campaign->judge.usual = (struct ending){usual[0], usual[1], usual[2], usual[3]};
    set_limits(campaign, words, usual[4], usual[5]);
    struct striker striker;
    striker_attach(&striker, machine, fault);
    striker.pauses = debugger != NULL;
    run_within(machine, &campaign->limits);
    striker_detach(&striker);
    if (debugger != NULL && machine->halt.kind == HALT_PAUSE) {
        debugger(machine, words);
    }
    fprintf(stderr, "outcome: %d\n", judge_outcome(&campaign->judge));
    return &machine->halt;
}
