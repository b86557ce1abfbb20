/* Reads a plan from stdin, a line for each of
 *
 *     region START LENGTH code|data|stack     zeros, in whole pages
 *     bytes ADDRESS HEX                       secret ADDRESS LENGTH
 *     mark ADDRESS KIND REGISTER REGISTER     register NUMBER VALUE IS_SECRET
 *     run ADDRESS RETURN_ADDRESS SECRETS_MAY_INDEX_THE_STACK
 *
 * and writes "KIND PC RETURN_ADDRESS" for each finding. The last line is "end R0 INSTRUCTIONS
 * THOSE_ON_SECRETS", or "error PC CAUSE". */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tracer.h"

#define MOST_REGIONS 64
#define MOST_MARKS 65535

uc_engine *cpu;
const struct region *stack;
bool secrets_may_index_the_stack;
struct mark marks[MOST_MARKS];

static struct region regions[MOST_REGIONS];
static size_t region_count, mark_count;

void give_up(uint32_t pc, const char *cause) {
    printf("error %" PRIu32 " %s\n", pc, cause);
    fflush(stdout);
    _exit(1);
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (memory == NULL) {
        give_up(0, "the host is out of memory");
    }
    return memory;
}

static int register_of(unsigned place) {
    return place >= S0   ? UC_ARM_REG_S0 + (int)place - S0
           : place == PC ? UC_ARM_REG_PC
           : place == LR ? UC_ARM_REG_LR
           : place == SP ? UC_ARM_REG_SP
                         : UC_ARM_REG_R0 + (int)place;
}

uint32_t value_of(unsigned place) {
    uint32_t value;
    uc_reg_read(cpu, register_of(place), &value);
    return value;
}

static void require(uc_err result) {
    if (result != UC_ERR_OK) {
        give_up(cpu != NULL ? value_of(PC) : 0, uc_strerror(result));
    }
}

static const struct region *find_region(uint32_t address, uint32_t length) {
    for (const struct region *region = regions; region < regions + region_count; region++) {
        if (length <= region->length && address - region->start <= region->length - length) {
            return region;
        }
    }
    return NULL;
}

const struct region *region_at(uint32_t address, uint32_t length, uint32_t pc) {
    const struct region *region = find_region(address, length);
    if (region == NULL) {
        char cause[80];
        snprintf(cause, sizeof cause, "there is no memory at 0x%08" PRIX32, address);
        give_up(pc, cause);
    }
    return region;
}

/* As in core/memory.c, this makes stores fast. */
static bool on_tlb_fill(uc_engine *engine, uint64_t page, uc_mem_type type, uc_tlb_entry *entry,
                        void *data) {
    (void)data;
    const struct region *region = find_region((uint32_t)page, 1);
    entry->paddr = page & ~UINT64_C(0x3FF);
    entry->perms =
        UC_PROT_READ | UC_PROT_WRITE | (region != NULL && region->steps != NULL ? UC_PROT_EXEC : 0);
    if (type != UC_MEM_FETCH) {
        uc_reg_write(engine, UC_ARM_REG_EPSR, &(uint32_t){1 << 24});
    }
    return true;
}

static void add_region(uint32_t start, uint32_t length, const char *kind) {
    if (region_count == MOST_REGIONS) {
        give_up(0, "the memory is in too many parts");
    }
    struct region *region = &regions[region_count++];
    const bool is_code = strcmp(kind, "code") == 0;
    *region = (struct region){start, length, allocate(length + 4ul), allocate(length + 4ul),
                              is_code ? allocate(length / 2 * sizeof(struct step)) : NULL};
    stack = strcmp(kind, "stack") == 0 ? region : stack;
    require(uc_mem_map_ptr(cpu, start, length, is_code ? UC_PROT_ALL : UC_PROT_READ | UC_PROT_WRITE,
                           region->bytes));
}

static void run(uint32_t start, uint32_t returns_to) {
    uc_hook hook;
    require(uc_reg_write(cpu, UC_ARM_REG_LR, &(uint32_t){returns_to | 1}));
    require(uc_hook_add(cpu, &hook, UC_HOOK_TLB_FILL, on_tlb_fill, NULL, 1, 0));
    require(uc_hook_add(cpu, &hook, UC_HOOK_CODE, follow, NULL, 1, 0));
    begin_following(returns_to);
    require(uc_ctl_exits_enable(cpu)); /* with none listed: `follow` ends the run */
    require(uc_emu_start(cpu, start | 1, 0, 0, 0));
    give_up(value_of(PC), "the code stopped before it returned");
}

int main(void) {
    require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &cpu));
    require(uc_ctl_set_cpu_model(cpu, UC_CPU_ARM_CORTEX_M4));
    require(uc_ctl_set_tcg_buffer_size(cpu, 128u << 20));
    require(uc_ctl_tlb_mode(cpu, UC_TLB_VIRTUAL));
    char word[16], kind[16];
    for (unsigned at, a, b, c; scanf("%15s %u", word, &at) == 2;) {
        if (strcmp(word, "region") == 0 && scanf("%u %15s", &a, kind) == 2) {
            add_region(at, a, kind);
        } else if (strcmp(word, "bytes") == 0 && getchar() == ' ') {
            for (; ungetc(getchar(), stdin) != '\n' && scanf("%2x", &a) == 1; at++) {
                const struct region *region = region_at(at, 1, 0);
                region->bytes[at - region->start] = (uint8_t)a;
            }
        } else if (strcmp(word, "secret") == 0 && scanf("%u", &a) == 1) {
            const struct region *region = region_at(at, a, 0);
            memset(region->secret + (at - region->start), 0xFF, a);
        } else if (strcmp(word, "mark") == 0 && scanf("%u %u %u", &a, &b, &c) == 3) {
            const struct region *region = find_region(at, 2);
            if (region != NULL && region->steps != NULL && mark_count < MOST_MARKS) {
                marks[mark_count++] = (struct mark){a, b, c};
                region->steps[(at - region->start) / 2].mark = (uint16_t)mark_count;
            }
        } else if (strcmp(word, "register") == 0 && scanf("%u %u", &a, &b) == 2) {
            require(uc_reg_write(cpu, register_of(at), &a));
            secret[at] = b ? UINT32_MAX : 0;
        } else if (strcmp(word, "run") == 0 && scanf("%u %u", &a, &b) == 2) {
            secrets_may_index_the_stack = b != 0;
            run(at, a);
        }
    }
    give_up(0, "the plan ends early");
}
