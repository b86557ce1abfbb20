/* Cycles, calls and stack depth for each call path, found from the jumps alone.
 *
 * The file named in the options holds the functions' start addresses, one a line, in ascending
 * order. When the run ends it is replaced by a line for each path, callers first:
 * "CALLER'S_LINE FUNCTION'S_ADDRESS CALLS OWN_CYCLES SP_ON_ENTRY LOWEST_SP UNALIGNED_ACCESSES".
 * Line 0 is the root. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

#define MOST_FUNCTIONS (1 << 16)
#define MOST_PATHS (1 << 18)

struct path {
    struct path *caller, *first_callee, *next_sibling;
    uint32_t function, entry_sp, lowest_sp;
    uint32_t return_address; /* 0 if it was entered by a plain jump: a tail call */
    uint64_t calls, cycles, unaligned;
};

static uint32_t functions[MOST_FUNCTIONS];
static size_t function_count;
static struct path paths[MOST_PATHS], *current = paths;
static size_t path_count = 1;
static uint64_t counted_to;
static uint32_t pending_return;

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *data) {
    (void)engine, (void)type, (void)value, (void)data;
    current->unaligned += (address & 3 & (unsigned)(size - 1)) != 0;
    cpu_set(UC_ARM_REG_EPSR, BIT(24)); /* as after a TLB fill, in memory.c */
}

void profile_start(void) {
    if (options.count_unaligned) {
        uc_hook hook;
        require(
            uc_hook_add(cpu, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
    }
    FILE *file = fopen(options.profile, "r");
    if (file == NULL) {
        stop(0, "the list of functions cannot be read");
    }
    while (function_count < MOST_FUNCTIONS &&
           fscanf(file, "%" SCNu32, &functions[function_count]) == 1) {
        function_count++;
    }
    fclose(file);
}

uint32_t profile_function_at(uint32_t address) {
    uint32_t start = 0;
    for (size_t i = 0; i < function_count && functions[i] <= address; i++) {
        start = functions[i];
    }
    return start;
}

static void enter(uint32_t function, uint32_t return_address, uint32_t sp) {
    struct path *path = current->first_callee;
    while (path != NULL && path->function != function) {
        path = path->next_sibling;
    }
    if (path == NULL) {
        if (path_count == MOST_PATHS) {
            stop(function, "there are too many call paths to profile");
        }
        path = &paths[path_count++];
        *path = (struct path){current, NULL, current->first_callee, function, sp, sp, 0, 0, 0, 0};
        current->first_callee = path;
    }
    path->return_address = return_address;
    path->calls++;
    current = path;
}

/* A jump that is no call: a return, a jump back out of a tail call, or a new tail call. */
static void follow_jump(uint32_t address, uint32_t function, uint32_t sp) {
    struct path *path = current;
    while (path->function != function && path->return_address == 0 && path->caller != NULL) {
        path = path->caller;
    }
    if (path->return_address == address) {
        current = path->caller;
    } else if (path->function == function) {
        current = path;
    } else {
        enter(function, 0, sp);
    }
}

/* `call_returns_to` is set if the block ends in a call, which a failed condition may yet skip. */
void profile_block(uint32_t address, uint32_t function, uint32_t stack_growth,
                   uint32_t call_returns_to) {
    if (in_handler()) { /* its cycles go to the code that it interrupted */
        return;
    }
    uint32_t sp = cpu_get(UC_ARM_REG_SP);
    current->cycles += cycles - counted_to;
    counted_to = cycles;
    if (pending_return != 0 && pending_return != address) {
        enter(function, pending_return, sp);
    } else {
        follow_jump(address, function, sp);
    }
    pending_return = call_returns_to;
    if (sp - stack_growth < current->lowest_sp) {
        current->lowest_sp = sp - stack_growth;
    }
}

void profile_write(void) {
    FILE *file = fopen(options.profile, "w");
    for (const struct path *path = paths; file != NULL && path < paths + path_count; path++) {
        fprintf(file,
                "%td %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu32 " %" PRIu64 "\n",
                path->caller ? path->caller - paths : 0, path->function, path->calls, path->cycles,
                path->entry_sp, path->lowest_sp, path->unaligned);
    }
    if (file != NULL) {
        fclose(file);
    }
}
