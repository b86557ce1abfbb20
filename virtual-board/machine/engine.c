/* The only file that knows Unicorn, and it depends on the internals of version 2.1.4.
 *
 * Unicorn's own hooks are too slow and too coarse for a board. But the library calls its own
 * functions through the dynamic linker, so a function that is defined here takes the place of one
 * with the same name there. Each is marked INTERPOSED, and tests/virtual/test_engine.py checks that
 * Unicorn still calls it. */
#define _GNU_SOURCE
#include "engine.h"

#include <dlfcn.h>
#include <string.h>
#include <unicorn/unicorn.h>

#include "blocks.h"

#define INTERPOSED __attribute__((used, visibility("default")))
#define UNICORNS(name)                                                                             \
    static __typeof__(name) *unicorns;                                                             \
    unicorns = unicorns ? unicorns : internal(#name)

#define KNOWN_TARGETS 512
#define KNOWN_SITES 16384      /* of slow accesses, which for an observer may be all of Keccak's */
#define OPERATIONS_OF_A_HOOK 5 /* one sets the PC, and four the arguments */
#define MODE_WITHIN_BYTES 1024 /* of the start of the state */
#define CODE_BUFFER_BYTES (128u << 20)
enum { /* Unicorn's numbers */
    BLOCK_HOOK = 3,
    EXCEPTION_SVC = 2,
    EXCEPTION_BKPT = 7,
    ALIGNED_TO_ITS_SIZE = 0x70,
    ALIGNED_TO_A_WORD = 0x20,
    PRIVILEGED_ACCESS = 1,
};

/* Its functions that no header declares. A value of the translator is an offset in its context. */
_Noreturn void cpu_loop_exit_noexc_arm(void *cpu);
bool cpu_restore_state_arm(void *cpu, uintptr_t caller, bool will_exit);
void tcg_op_remove_arm(void *context, void *operation);
void helper_check_exit_request_arm(void *unicorn, uint32_t in_delay_slot);
uintptr_t tcg_const_i64_arm(void *context, int64_t value);
void tcg_temp_free_internal_arm(void *context, void *value);

struct engine {
    uc_engine *unicorn;
    void *cpu;
    char *state;                /* the processor's, which begins with r0 to r15 */
    intptr_t exclusive_address; /* its offset in that */
    struct mode {
        uint32_t is_thumb, it_state;
    } * mode; /* in that too */
    /* Answers of Unicorn's that hold until its code changes, which begins a new era. */
    struct target {
        uint64_t address; /* with the mode */
        void *code;
    } targets[KNOWN_TARGETS];
    struct site {
        uintptr_t caller;
        uint32_t pc, era;
    } * sites;
    uint32_t era;
    void *operations[OPERATIONS_OF_A_HOOK]; /* the latest that the translator has made */
    size_t operation_count;
    struct block *translating;
    uint64_t page_view;
    bool is_running;
    enum engine_exit exit;
};

/* The interposed functions are given nothing of ours. */
static struct machine *machine;
static struct engine the_engine;

static void *internal(const char *name) {
    void *function = dlsym(RTLD_NEXT, name);
    if (function == NULL) {
        give_up("this Unicorn has no %s: the virtual board needs version 2.1.4", name);
    }
    return function;
}

static void require(uc_err result) {
    if (result != UC_ERR_OK) {
        give_up("Unicorn failed: %s", uc_strerror(result));
    }
}

static uint32_t get(struct engine *engine, int name) {
    uint32_t value = 0;
    require(uc_reg_read(engine->unicorn, name, &value));
    return value;
}

static void set(struct engine *engine, int name, uint32_t value) {
    require(uc_reg_write(engine->unicorn, name, &value));
}

static void forget_answers(struct engine *engine) {
    memset(engine->targets, 0, sizeof engine->targets);
    engine->era++;
}

static _Noreturn void leave(struct engine *engine, enum engine_exit exit) {
    engine->exit = exit;
    uc_emu_stop(engine->unicorn);
    cpu_loop_exit_noexc_arm(engine->cpu);
}

/* Translation. Unicorn puts a call of helper_uc_tracecode() before each block and each instruction,
 * and stores the PC for it. The calls that are wanted get our own pointer as their third argument,
 * and the others are dropped. So are the calls that ask, after each access, whether to stop. */

INTERPOSED void gen_intermediate_code_arm(void *cpu, const uint32_t *translation, int most) {
    UNICORNS(gen_intermediate_code_arm);
    struct engine *engine = &the_engine;
    const uint32_t address = translation[0];
    engine->cpu = cpu;
    forget_answers(engine); /* Unicorn may have dropped its code */
    if (!engine->mode->is_thumb) {
        leave(engine, ENGINE_NOT_THUMB);
    }
    engine->translating = block_begin(machine, address, engine_it_state(engine), &most);
    unicorns(cpu, translation, most);
    block_finish(machine, engine->translating);
}

/* Unicorn tells translations apart by a segment's base too, for which Arm has no use. */
INTERPOSED void cpu_get_tb_cpu_state_arm(void *state, uint32_t *pc, uint32_t *base,
                                         uint32_t *flags) {
    UNICORNS(cpu_get_tb_cpu_state_arm);
    unicorns(state, pc, base, flags);
    *base = machine->runs_singly;
}

INTERPOSED void helper_uc_tracecode(int32_t size, int32_t kind, void *ours, int64_t address) {
    (void)size, (void)address;
    if (kind == BLOCK_HOOK) {
        block_enter(machine, ours);
    } else {
        block_execute(machine, (unsigned)(uintptr_t)ours);
    }
}

INTERPOSED void *tcg_emit_op_arm(void *context, int opcode) {
    UNICORNS(tcg_emit_op_arm);
    return the_engine.operations[the_engine.operation_count++ % OPERATIONS_OF_A_HOOK] =
               unicorns(context, opcode);
}

INTERPOSED void tcg_gen_callN_arm(void *context, void *function, void *result, int count,
                                  void **arguments) {
    UNICORNS(tcg_gen_callN_arm);
    struct engine *engine = &the_engine;
    struct block *block = engine->translating;
    if (function != (void *)helper_uc_tracecode) {
        if (function != (void *)helper_check_exit_request_arm) {
            unicorns(context, function, result, count, arguments);
        }
        return;
    }
    const int64_t ours =
        block->is_hooked ? (intptr_t)block_add_instruction(machine, block) : (intptr_t)block;
    if (ours == 0) {
        for (size_t i = 0; i < OPERATIONS_OF_A_HOOK; i++) {
            tcg_op_remove_arm(context, engine->operations[i]);
        }
        return;
    }
    block->is_hooked = true;
    arguments[2] = (char *)context + tcg_const_i64_arm(context, ours);
    unicorns(context, function, result, count, arguments);
    tcg_temp_free_internal_arm(context, arguments[2]);
}

/* Unicorn searches for the code at the target of each return, and of each jump to another page. */
INTERPOSED void *helper_lookup_tb_ptr_arm(uint32_t *state) {
    struct engine *engine = &the_engine;
    const uint64_t address = state[PC] | engine->mode->is_thumb |
                             (uint64_t)engine->mode->it_state << 32 |
                             (uint64_t)machine->runs_singly << 40;
    struct target *target = &engine->targets[state[PC] / 2 % KNOWN_TARGETS];
    if (target->address != address || target->code == NULL) {
        UNICORNS(helper_lookup_tb_ptr_arm);
        *target = (struct target){address, unicorns(state)}; /* perhaps its way to a translation */
    }
    return target->code;
}

/* An access that is marked as aligned takes the slow path below if it is not. */
#define DEMAND_ALIGNMENT(name, alignment)                                                          \
    INTERPOSED void name(void *context, void *value, void *address, uintptr_t space, int kind) {   \
        UNICORNS(name);                                                                            \
        unicorns(context, value, address, space, (kind & ~ALIGNED_TO_ITS_SIZE) | (alignment));     \
    }

DEMAND_ALIGNMENT(tcg_gen_qemu_ld_i32_arm, ALIGNED_TO_ITS_SIZE)
DEMAND_ALIGNMENT(tcg_gen_qemu_st_i32_arm, ALIGNED_TO_ITS_SIZE)
DEMAND_ALIGNMENT(tcg_gen_qemu_ld_i64_arm, ALIGNED_TO_A_WORD)
DEMAND_ALIGNMENT(tcg_gen_qemu_st_i64_arm, ALIGNED_TO_A_WORD)

INTERPOSED void *tcg_global_mem_new_internal_arm(void *context, int type, void *base,
                                                 intptr_t offset, const char *name) {
    UNICORNS(tcg_global_mem_new_internal_arm);
    if (strcmp(name, "exclusive_addr") == 0) {
        the_engine.exclusive_address = offset;
    }
    return unicorns(context, type, base, offset, name);
}

/* Memory. The slow path is for a page that is not in Unicorn's table. Only a plain page is let in
 * there, so every other access comes by here. */

static bool is_plain(uint32_t address, unsigned bytes, uint32_t kind, enum access access) {
    return address % bytes == 0 && kind & PRIVILEGED_ACCESS &&
           machine->core_type->is_plain(machine, address, access);
}

/* Whether a load needs nothing but meter_read_flash(), as most that are not plain do. */
static ALWAYS_INLINE bool only_waits(uint32_t address, unsigned bytes) {
    const struct accelerator *flash = &machine->meter.flash;
    return flash->setting.wait_states != 0 &&
           address - machine->flash->base < machine->flash->bytes && address % bytes == 0 &&
           bytes <= 4 && !(machine->watched_traits & (BLOCK_IN_FLASH | BLOCK_PROTECTED)) &&
           !machine->are_accesses_observed && flash->stale_count == 0;
}

/* Sets the PC to the instruction whose code has called the slow path. */
static ALWAYS_INLINE void find_instruction(uintptr_t caller) {
    struct engine *engine = &the_engine;
    struct site *site = &engine->sites[caller / 16 % KNOWN_SITES];
    if (site->caller != caller || site->era != engine->era) {
        cpu_restore_state_arm(engine->cpu, caller, false);
        engine->mode->it_state = 0; /* as it is while a block runs */
        *site = (struct site){caller, machine->registers[PC], engine->era};
    }
    machine->registers[PC] = site->pc;
}

#define SLOW_PATH(loader, storer, type)                                                            \
    INTERPOSED uint64_t loader(void *state, uint32_t address, uint32_t kind, uintptr_t caller) {   \
        if (only_waits(address, sizeof(type))) {                                                   \
            const uint32_t offset = address - machine->flash->base;                                \
            find_instruction(caller);                                                              \
            meter_read_flash(&machine->meter, running_instruction(machine), offset);               \
            return *(const type *)(machine->flash->data + offset);                                 \
        }                                                                                          \
        if (is_plain(address, sizeof(type), kind, ACCESS_READ)) {                                  \
            UNICORNS(loader);                                                                      \
            return unicorns(state, address, kind, caller);                                         \
        }                                                                                          \
        find_instruction(caller);                                                                  \
        return machine->core_type->load(machine, address, sizeof(type),                            \
                                        !(kind & PRIVILEGED_ACCESS));                              \
    }                                                                                              \
    INTERPOSED void storer(void *state, uint32_t address, type value, uint32_t kind,               \
                           uintptr_t caller) {                                                     \
        if (is_plain(address, sizeof(type), kind, ACCESS_WRITE)) {                                 \
            UNICORNS(storer);                                                                      \
            unicorns(state, address, value, kind, caller);                                         \
        } else {                                                                                   \
            find_instruction(caller);                                                              \
            machine->core_type->store(machine, address, sizeof(type), value,                       \
                                      !(kind & PRIVILEGED_ACCESS));                                \
        }                                                                                          \
    }

SLOW_PATH(helper_ret_ldub_mmu_arm, helper_ret_stb_mmu_arm, uint8_t)
SLOW_PATH(helper_le_lduw_mmu_arm, helper_le_stw_mmu_arm, uint16_t)
SLOW_PATH(helper_le_ldul_mmu_arm, helper_le_stl_mmu_arm, uint32_t)
SLOW_PATH(helper_le_ldq_mmu_arm, helper_le_stq_mmu_arm, uint64_t)

static bool on_page_fault(uc_engine *unicorn, uint64_t wide_page, uc_mem_type type,
                          uc_tlb_entry *entry, void *data) {
    (void)unicorn;
    struct engine *engine = data;
    const uint32_t page = (uint32_t)wide_page;
    struct memory *memory = memory_at(machine, page);
    if (type != UC_MEM_FETCH) {
        /* Unicorn has just worked out this instruction's IT bits, and would leave them behind. */
        engine->mode->it_state = 0;
    } else if (memory == NULL || memory->kind == MEMORY_CCM) {
        engine->exit = ENGINE_NO_CODE;
        return false;
    } else {
        memory->holds_code[(page - memory->base) / PAGE_BYTES] = true;
    }
    entry->paddr = memory->home + (page - memory->base);
    entry->perms = (machine->core_type->is_plain(machine, page, ACCESS_READ) ? UC_PROT_READ : 0) |
                   (machine->core_type->is_plain(machine, page, ACCESS_WRITE) ? UC_PROT_WRITE : 0) |
                   (memory->holds_code[(page - memory->base) / PAGE_BYTES] ? UC_PROT_EXEC : 0);
    return true;
}

/* MRS, MSR and CPS. Only the flags are left to Unicorn. */

INTERPOSED uint32_t helper_v7m_mrs_arm(void *state, uint32_t name) {
    UNICORNS(helper_v7m_mrs_arm);
    the_engine.state = state;
    if (!the_engine.is_running) {
        return unicorns(state, name);
    }
    return (name < SPECIAL_MSP ? unicorns(state, name) : 0) |
           machine->core_type->read_special(machine, name);
}

INTERPOSED void helper_v7m_msr_arm(void *state, uint32_t mask_and_name, uint32_t value) {
    UNICORNS(helper_v7m_msr_arm);
    if (mask_and_name % 256 < SPECIAL_MSP || !the_engine.is_running) {
        unicorns(state, mask_and_name, value);
    } else {
        machine->core_type->write_special(machine, mask_and_name % 256, value);
    }
}

static void on_exception(uc_engine *unicorn, uint32_t number, void *data) {
    struct engine *engine = data;
    engine->exit = number == EXCEPTION_SVC    ? ENGINE_SVC
                   : number == EXCEPTION_BKPT ? ENGINE_BKPT
                                              : ENGINE_NO_COPROCESSOR;
    uc_emu_stop(unicorn);
}

static void never_called(void) {
    give_up("this Unicorn calls its hooks itself: the virtual board needs version 2.1.4");
}

static void add_hook(struct engine *engine, int kind, void *function) {
    uc_hook hook;
    require(uc_hook_add(engine->unicorn, &hook, kind, function, engine, 1, 0));
}

/* By setting it to a pattern, and looking for that. */
static struct mode *find_mode(struct engine *engine) {
    const struct mode pattern = {true, 0xA8};
    set(engine, UC_ARM_REG_EPSR, THUMB_BIT | 0xA800);
    return engine->state ? memmem(engine->state, MODE_WITHIN_BYTES, &pattern, sizeof pattern)
                         : NULL;
}

struct engine *engine_new(struct machine *owner) {
    struct engine *engine = &the_engine;
    machine = owner;
    engine->sites = allocate(KNOWN_SITES * sizeof *engine->sites);
    require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine->unicorn)); /* MCLASS would be an M33 */
    require(uc_ctl_set_cpu_model(engine->unicorn, UC_CPU_ARM_CORTEX_M4));
    require(uc_ctl_set_tcg_buffer_size(engine->unicorn, CODE_BUFFER_BYTES));
    require(uc_ctl_tlb_mode(engine->unicorn, UC_TLB_VIRTUAL));
    require(uc_ctl_exits_enable(engine->unicorn)); /* with none listed, so no address ends a run */
    add_hook(engine, UC_HOOK_TLB_FILL, on_page_fault);
    add_hook(engine, UC_HOOK_INTR, on_exception);
    for (int twice = 0; twice < 2; twice++) { /* a single hook would be called directly */
        add_hook(engine, UC_HOOK_BLOCK, never_called);
        add_hook(engine, UC_HOOK_CODE, never_called);
    }
    set(engine, UC_ARM_REG_CONTROL, CONTROL_FPCA); /* or its first float would clear FPSCR */
    get(engine, UC_ARM_REG_CONTROL);               /* which shows where its state lies */
    engine->mode = find_mode(engine);
    if (engine->mode == NULL || engine->exclusive_address == 0) {
        give_up(
            "this Unicorn keeps its functions to itself: the virtual board needs version 2.1.4");
    }
    machine->registers = (uint32_t *)engine->state;
    return engine;
}

void engine_map(struct engine *engine, const struct memory *memory) {
    require(
        uc_mem_map_ptr(engine->unicorn, memory->base, memory->bytes, UC_PROT_ALL, memory->data));
}

enum engine_exit engine_run(struct engine *engine) {
    const uint32_t start = machine->registers[PC] | engine->mode->is_thumb;
    engine->exit = ENGINE_REFUSED;
    engine->is_running = true;
    uc_emu_start(engine->unicorn, start, 0, 0, 0);
    engine->is_running = false;
    return engine->exit;
}

bool engine_is_running(const struct engine *engine) {
    return engine->is_running;
}

void engine_leave(struct engine *engine) {
    leave(engine, ENGINE_LEFT);
}

void engine_go_on(struct engine *engine) {
    cpu_loop_exit_noexc_arm(engine->cpu);
}

struct engine_state *engine_state_new(struct engine *engine) {
    uc_context *context;
    require(uc_context_alloc(engine->unicorn, &context));
    return (struct engine_state *)context;
}

void engine_save(struct engine *engine, struct engine_state *state) {
    require(uc_context_save(engine->unicorn, (uc_context *)state));
}

void engine_restore(struct engine *engine, struct engine_state *state) {
    require(uc_context_restore(engine->unicorn, (uc_context *)state));
}

uint32_t engine_status(struct engine *engine) {
    return get(engine, UC_ARM_REG_XPSR);
}

void engine_set_status(struct engine *engine, uint32_t xpsr) {
    set(engine, UC_ARM_REG_XPSR_NZCVQG, xpsr & ~EXCEPTION_BITS); /* the plain name drops GE */
}

uint8_t engine_it_state(struct engine *engine) {
    return (uint8_t)engine->mode->it_state;
}

void engine_set_it_state(struct engine *engine, uint8_t state) {
    engine->mode->it_state = state;
}

uint32_t engine_float(struct engine *engine, unsigned number) {
    return get(engine, number == FPSCR ? UC_ARM_REG_FPSCR : UC_ARM_REG_S0 + (int)number);
}

void engine_set_float(struct engine *engine, unsigned number, uint32_t value) {
    set(engine, number == FPSCR ? UC_ARM_REG_FPSCR : UC_ARM_REG_S0 + (int)number, value);
}

void engine_clear_exclusive(struct engine *engine) {
    memset(engine->state + engine->exclusive_address, 0xFF, sizeof(uint64_t));
}

void engine_forget_pages(struct engine *engine) {
    engine->page_view++;
    require(uc_ctl_flush_tlb(engine->unicorn));
}

uint64_t engine_page_view(const struct engine *engine) {
    return engine->page_view;
}

void engine_forget_code(struct engine *engine, uint32_t address) {
    forget_answers(engine);
    require(uc_ctl_remove_cache(engine->unicorn, (uint64_t)address, (uint64_t)address + 2));
}

void engine_forget_all_code(struct engine *engine) {
    forget_answers(engine);
    require(uc_ctl_flush_tb(engine->unicorn));
}
