/* A line for each mechanism of ARMv7-M's exceptions. Priorities use only the upper four bits. */
#include "bare.h"

#define ALL_FAULTS (7 << 16)
#define READ_ONLY (6 << 24)
#define READ_WRITE (3 << 24)
#define PRIVILEGED_ONLY (1 << 24)
#define EXECUTE_NEVER BIT(28)
#define FLOATS(code) ".fpu fpv4-sp-d16;" code

static uint64_t process_stack[128];
static volatile uint32_t area[512] __attribute__((aligned(2048)));
static volatile uint32_t resume_at;

static void pend(unsigned line) {
    ISPR(line) = BIT(line);
    SYNC();
}

static void call(uint32_t address) {
    ASM("adr.w r0, 1f; str r0, [%1]; blx %0; 1:"
        :
        : "r"(address), "r"(&resume_at)
        : "r0", "lr", "memory");
}

/* It goes on after the instruction, or after call(). An address is given from `area` if it is
 * there. */
HANDLER(on_fault) {
    const uint32_t status = CFSR, address = status & BIT(7) ? MMFAR : BFAR;
    note(GET(ipsr));
    note(status);
    if (status & (BIT(7) | BIT(15))) {
        note(address - (uint32_t)area < sizeof area ? address - (uint32_t)area : address);
    }
    if (GET(ipsr) == HARD_FAULT) {
        note(HFSR);
    }
    CFSR = status;
    HFSR = HFSR;
    frame->pc = resume_at ? resume_at : frame->pc + (*(uint16_t *)frame->pc >= 0xE800 ? 4 : 2);
    frame->xpsr |= BIT(24);
    resume_at = 0;
}

HANDLER(note_number) {
    note(GET(ipsr));
}

HANDLER(note_code) {
    note(*code);
}

HANDLER(regain_privilege) {
    SET(control, GET(control) & ~1u);
}

static void set_lines(uint8_t first, uint8_t second, uint8_t third, handler *function) {
    const uint8_t priorities[] = {first, second, third};
    for (unsigned line = 0; line < 3; line++) {
        PRIORITY(line) = priorities[line];
        enable_line(line, line ? note_number : function);
    }
}

static void order(void) {
    set_lines(0x80, 0x40, 0x80, note_number);
    SET(primask, 1);
    ISPR(0) = 7;
    SYNC();
    note(ICSR & 0x5FF000);
    SET(primask, 0);
}

HANDLER(pend_the_others) {
    pend(2);
    pend(1);
    note(IABR(0));
    note(ISPR(0));
}

static void nesting(void) {
    set_lines(0x80, 0x40, 0x80, pend_the_others);
    pend(0);
}

HANDLER(note_nesting) {
    note(*code);
    note(frame->xpsr & 0x1FF);
    note(ICSR & 0x9FF);
}

static void nested_frames(void) {
    set_lines(0x80, 0x40, 0x80, pend_the_others);
    handlers[IRQ + 1] = handlers[IRQ + 2] = note_nesting;
    pend(0);
}

static void subpriorities(void) {
    AIRCR = 0x05FA0600; /* one bit of group */
    set_lines(0xE0, 0xC0, 0x80, pend_the_others);
    pend(0);
    note(AIRCR);
    AIRCR = 0x05FA0000;
}

static void enabling_and_clearing(void) {
    set_lines(0, 0, 0, note_number);
    ICER(0) = 3;
    pend(0);
    pend(1);
    note(ISPR(0));
    ICPR(0) = 1;
    ISER(0) = 3;
    SYNC();
    STIR = 2;
    SYNC();
    enable_line(81, note_number);
    STIR = 81;
    SYNC();
}

HANDLER(add_and_note_number) {
    note(((uint8_t *)frame->pc)[-2]);
    note(SHCSR & 0xFFF);
    frame->r0 += frame->r1;
}

static void svc(void) {
    handlers[SVCALL] = add_and_note_number;
    uint32_t sum;
    ASM("movs r0, #3; movs r1, #4; svc 0x5A; mov %0, r0"
        : "=r"(sum)
        :
        : "r0", "r1", "cc", "memory");
    note(sum);
}

HANDLER(note_escalation) {
    note(HFSR);
    HFSR = HFSR;
}

static void masked_svc(void) {
    handlers[HARD_FAULT] = note_escalation;
    ASM("cpsid i; svc 0; cpsie i" : : : "memory");
}

HANDLER(pend_sv) {
    ICSR = PENDSVSET;
    SYNC();
    note(ICSR & PENDSVSET);
}

static void pendsv(void) {
    SYSTEM_PRIORITY(PENDSV) = 0xF0;
    handlers[PENDSV] = note_number;
    set_lines(0, 0, 0, pend_sv);
    pend(0);
    SET(primask, 1);
    ICSR = PENDSVSET;
    ICSR = BIT(27);
    SET(primask, 0);
}

static void nmi(void) {
    handlers[NMI] = note_number;
    ASM("cpsid if");
    ICSR = BIT(31);
    SYNC();
    note(GET(faultmask));
    ASM("cpsie if");
}

static void basepri(void) {
    set_lines(0x80, 0x40, 0x60, note_number);
    SET(basepri, 0x60);
    ISPR(0) = 7;
    SYNC();
    SET(basepri_max, 0x80);
    note(GET(basepri));
    SET(basepri, 0x80);
    SET(basepri_max, 0x20);
    note(GET(basepri));
    SET(basepri, 0);
}

HANDLER(set_faultmask) {
    SET(faultmask, 1);
    pend(1);
    note(GET(faultmask));
}

static void faultmask(void) {
    set_lines(0x80, 0, 0, set_faultmask);
    pend(0);
    note(GET(faultmask));
}

HANDLER(note_stacks) {
    note(*code);
    note((uint32_t)(process_stack + 128) - (uint32_t)frame);
    note(frame->xpsr & BIT(9));
    note(GET(control));
}

static void svc_on_process_stack(uint32_t sp) {
    ASM("msr psp, %0; movs r0, #2; msr control, r0; isb; svc 0; movs r0, #0; msr control, r0; isb"
        :
        : "r"(sp)
        : "r0", "cc", "memory");
}

static void both_stacks(void) {
    handlers[SVCALL] = note_stacks;
    svc_on_process_stack((uint32_t)(process_stack + 128));
    svc_on_process_stack((uint32_t)(process_stack + 128) - 4);
    note((uint32_t)(process_stack + 128) - GET(psp));
}

static void unprivileged(void) {
    handlers[SVCALL] = regain_privilege;
    SET(control, 1);
    SET(basepri, 0x40);
    SET(control, 0);
    ASM("cpsid i");
    note(GET(control));
    note(GET(msp));
    (void)VTOR;
    ASM("svc 0" : : : "memory");
    note(GET(control) | GET(primask) | GET(basepri));
}

static void use_floats_and_svc(void) {
    uint32_t kept;
    ASM(FLOATS("vmov s1, %1; svc 0; vmov %0, s1") : "=r"(kept) : "r"(0x1234) : "memory");
    note(kept);
    note(FPCCR & 1);
    note(GET(control));
}

HANDLER(change_floats) {
    note(*code);
    note(FPCCR & 0xB);
    note(FPCCR & 1 ? FPCAR - (uint32_t)frame : frame->floats[1]);
    note(GET(control));
    ASM(FLOATS("vmov s1, %0") : : "r"(7) : "memory");
    note(FPCCR & 1);
    note(frame->floats[1]);
    note(GET(control));
}

static void lazy_floats(void) {
    handlers[SVCALL] = change_floats;
    use_floats_and_svc();
}

static void floats_left_alone(void) {
    handlers[SVCALL] = note_code;
    use_floats_and_svc();
}

static void eager_floats(void) {
    FPCCR = BIT(31);
    lazy_floats();
    FPCCR = BIT(31) | BIT(30);
}

static void fpu_off(void) {
    CPACR = 0;
    SYNC();
    ASM(FLOATS("vmov s0, r0"));
    CPACR = 0xF << 20;
    SYNC();
}

static void moved_handler(void) {
    note(0x99);
}

static void vtor(void) {
    area[SVCALL] = (uint32_t)moved_handler;
    VTOR = (uint32_t)area;
    ASM("dsb; svc 0" : : : "memory");
    VTOR = (uint32_t)vectors;
}

static void region(unsigned number, uint32_t base, unsigned size, uint32_t attributes) {
    MPU_RBAR = base | BIT(4) | number;
    MPU_RASR = attributes | (size - 1) << 1 | 1;
    MPU_CTRL = 5;
    SYNC();
}

static void mpu_read_only(void) {
    area[8] = 1;
    region(0, (uint32_t)&area[8], 5, READ_ONLY);
    area[7] = area[16] = 2;
    area[8] = 2;
    note(area[7] + area[8] + area[16]);
}

static void mpu_subregions_and_overlap(void) {
    region(0, (uint32_t)area, 11, BIT(8 + 1));
    region(1, (uint32_t)&area[256], 10, READ_WRITE);
    (void)area[0];
    (void)area[128];
    (void)area[256];
    (void)area[64]; /* last, because QEMU then lets its whole page pass */
}

static void mpu_execute_never(void) {
    area[0] = 0x47704770; /* BX LR */
    SYNC();
    call((uint32_t)area + 1);
    resume_at = 0;
    note(1);
    region(0, (uint32_t)area, 11, READ_WRITE | EXECUTE_NEVER);
    call((uint32_t)area + 1);
}

static void mpu_privilege(void) {
    handlers[SVCALL] = regain_privilege;
    region(0, 0, 32, READ_WRITE);
    region(1, (uint32_t)area, 11, PRIVILEGED_ONLY);
    area[1] = 5;
    ASM("ldrt r0, [%0, #8]" : : "r"(area) : "r0", "memory");
    SET(control, 1);
    area[1] = 6;
    ASM("svc 0" : : : "memory");
    note(area[1]);
}

static void mpu_without_background(void) {
    region(0, 0x08000000, 20, READ_ONLY);
    region(1, 0x20000000, 17, READ_WRITE);
    MPU_CTRL = 1;
    SYNC();
    (void)R(0x100);
}

HANDLER(lift_the_guard) {
    note(GET(ipsr));
    note(CFSR);
    CFSR = CFSR;
    MPU_CTRL = 0;
    frame->pc = resume_at;
    frame->xpsr = BIT(24);
    resume_at = 0;
}

static void mpu_stacking(void) {
    handlers[MEM_MANAGE] = lift_the_guard;
    handlers[SVCALL] = note_number;
    SYSTEM_PRIORITY(SVCALL) = 0x80;
    region(0, (uint32_t)area, 11, 0);
    ASM("adr.w r0, 1f; str r0, [%1]; msr psp, %0; movs r0, #2; msr control, r0; isb; svc 0;"
        "1: movs r0, #0; msr control, r0; isb"
        :
        : "r"(&area[64]), "r"(&resume_at)
        : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory");
    SYSTEM_PRIORITY(SVCALL) = 0;
}

static uint32_t divided(uint32_t dividend) {
    ASM("udiv %0, %0, %1" : "+r"(dividend) : "r"(0) : "memory");
    return dividend;
}

static void divide_trap(void) {
    note(divided(5));
    CCR |= BIT(4);
    SYNC();
    divided(5);
}

static void unaligned_trap(void) {
    ASM("ldr r0, [%0, #1]" : : "r"(area) : "r0");
    note(1);
    CCR |= BIT(3);
    SYNC();
    ASM("ldr r0, [%0, #2]; strh r0, [%0, #1]; ldrh r0, [%0, #2]" : : "r"(area) : "r0", "memory");
}

static void unaligned_multiple(void) {
    ASM("ldm %0, {r0, r1}; strd r0, r1, [%0]; ldrex r0, [%0]"
        :
        : "r"((uint32_t)area + 2)
        : "r0", "r1", "memory");
}

static void undefined_instruction(void) {
    ASM("udf 1; mcr p5, 0, r0, c0, c0" : : : "memory");
}

static void arm_state(void) {
    call((uint32_t)moved_handler - 1);
}

static void bus_errors(void) {
    (void)R(0x30000124);
    call(0x30000001);
    call(0xE0000001);
}

static void escalation(void) {
    SHCSR = 0;
    ASM("udf 1" : : : "memory");
    SHCSR = ALL_FAULTS;
    ASM("cpsid i; udf 1; cpsie i" : : : "memory");
}

HANDLER(spoil_code) {
    *code = 0xFFFFFFF5;
}

HANDLER(mend_code) {
    note(CFSR);
    CFSR = CFSR;
    note(*code);
    *code = 0xFFFFFFF9;
}

static void bad_return(void) {
    handlers[SVCALL] = spoil_code;
    handlers[USAGE_FAULT] = mend_code;
    ASM("svc 0" : : : "memory");
}

HANDLER(lift_the_mpu) {
    note(frame->xpsr & 0x0600FC00);
    CFSR = CFSR;
    MPU_CTRL = 0;
}

static void within_an_it_block(void) {
    uint32_t sum = 0;
    handlers[MEM_MANAGE] = lift_the_mpu;
    area[0] = 0x100;
    region(0, (uint32_t)area, 11, 0);
    ASM("cmp r0, r0; ittet eq; addeq %0, #1; ldreq r0, [%1]; addne %0, #2; addeq %0, r0; add %0, #4"
        : "+r"(sum)
        : "r"(area)
        : "r0", "cc", "memory");
    note(sum);
}

static void exclusive_monitor(void) {
    uint32_t first, second;
    handlers[SVCALL] = note_number;
    ASM("ldrex r0, [%2]; strex %0, r0, [%2]; ldrex r0, [%2]; svc 0; strex %1, r0, [%2]"
        : "=&r"(first), "=&r"(second)
        : "r"(area)
        : "r0", "memory");
    note(first);
    note(second);
}

static void systick_wakes(void) {
    handlers[SYSTICK] = note_number;
    SET(primask, 1);
    SYST_RVR = 9999;
    SYST_CVR = 0;
    SYST_CSR = 7;
    while (!(ICSR & BIT(26))) {
        ASM("wfi");
    }
    SYST_CSR = 4;
    note(SYST_CSR);
    note(SYST_CSR);
    SET(primask, 0);
}

static void flash_at_zero(void) {
    note(R(4) == R(0x08000004));
    call((uint32_t)moved_handler - 0x08000000);
    resume_at = 0;
}

static void bit_band(void) {
    volatile uint32_t *bits = (uint32_t *)(0x22000000 + 32 * ((uint32_t)area - 0x20000000));
    area[0] = 0xF0;
    bits[4] = 0;
    bits[25] = 0xFF;
    note(area[0]);
    note(bits[5] + 2 * bits[4]);
}

static void code_in_sram(void) {
    for (uint32_t value = 1; value <= 3; value++) {
        area[0] = 0x47702000 | value; /* MOVS R0, #value; BX LR */
        SYNC();
        note(((uint32_t(*)(void))((uint32_t)area + 1))());
    }
}

#define CASE(name)                                                                                 \
    { #name, name }
static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    CASE(order),
    CASE(nesting),
    CASE(nested_frames),
    CASE(subpriorities),
    CASE(enabling_and_clearing),
    CASE(svc),
    CASE(masked_svc),
    CASE(pendsv),
    CASE(nmi),
    CASE(basepri),
    CASE(faultmask),
    CASE(both_stacks),
    CASE(unprivileged),
    CASE(lazy_floats),
    CASE(floats_left_alone),
    CASE(eager_floats),
    CASE(fpu_off),
    CASE(vtor),
    CASE(mpu_read_only),
    CASE(mpu_subregions_and_overlap),
    CASE(mpu_execute_never),
    CASE(mpu_privilege),
    CASE(mpu_without_background),
    CASE(mpu_stacking),
    CASE(divide_trap),
    CASE(unaligned_trap),
    CASE(unaligned_multiple),
    CASE(undefined_instruction),
    CASE(arm_state),
    CASE(bus_errors),
    CASE(escalation),
    CASE(bad_return),
    CASE(within_an_it_block),
    CASE(exclusive_monitor),
    CASE(systick_wakes),
    CASE(flash_at_zero),
    CASE(bit_band),
    CASE(code_in_sram),
};

static void tidy(void) {
    MPU_CTRL = 0;
    for (unsigned number = 0; number < 8; number++) {
        MPU_RBAR = BIT(4) | number;
        MPU_RASR = 0;
    }
    for (unsigned fault = HARD_FAULT; fault <= USAGE_FAULT; fault++) {
        handlers[fault] = on_fault;
    }
    SHCSR = ALL_FAULTS;
    CCR = BIT(9);
    SET(control, 0);
}

int main(void) {
    static NOINIT uint32_t mark;
    if (mark == 0x5EC0DD) {
        note(SHCSR | ISER(0) | GET(primask));
        end_line("system_reset");
        return 0;
    }
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tidy();
        cases[i].run();
        MPU_CTRL = 0;
        end_line(cases[i].name);
    }
    *(volatile uint32_t *)&mark = 0x5EC0DD;
    SET(primask, 1);
    RESET_NOW();
    for (;;) {
    }
}
