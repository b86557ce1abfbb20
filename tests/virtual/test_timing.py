"""Each timing rule of the virtual board, on a few instructions.

r0 and r1 point at RAM whose words hold that same address, r2 is 0, and r7 is 100.
"""

import pytest

LOAD, STORE = "ldr r3, [r0]", "str r7, [r0, #64]"
WIDE, NARROW = "add.w r4, r4, #1", "adds r4, #1"
TARGET = "adr.w r3, 1f + 1"
LANDING = ".balign 4; 1:"

CASES = {
    "one cycle each": (f"{NARROW}; mul r4, r4, r7; umlal r4, r5, r7, r7; smlad r4, r7, r7, r4", 4),
    "a single load": (LOAD, 2),
    "loads in a run": (f"{LOAD}; ldrb r4, [r0]; ldrh r5, [r1]", 4),
    "a float load": ("vldr s0, [r0]; vldr s1, [r0, #4]", 3),
    "a store": (f"{STORE}; {STORE}", 2),
    "load multiple": ("ldm r0, {r3-r6}", 5),
    "push, pop": (f"push {{r3-r5}}; {NARROW}; pop {{r3-r5}}", 9),
    "float multiples count words": ("vldm r0, {d0-d1}", 5),
    "a load after a store": (f"{STORE}; {LOAD}", 4),
    "pop after push": ("push {r3-r5}; pop {r3-r5}", 10),
    "a load after strd": (f"strd r3, r4, [r0, #64]; {LOAD}", 7),
    "loads and stores in turn": (f"{LOAD}; {STORE}; {LOAD}; {STORE}", 6),
    "a literal after a push": ("push {r3}; ldr r3, =0x12345678; add sp, #4", 6),
    "a word at a halfword's address": ("ldr.w r3, [r0, #2]", 3),
    "a word at an odd address": ("str.w r7, [r0, #65]", 3),
    "a halfword at an odd address": ("ldrh.w r3, [r0, #1]", 3),
    "a branch not taken": ("cmp r2, #0; bne 1f; 1:", 2),
    "a branch taken": ("cmp r2, #0; beq 1f; nop; 1:", 3),
    "cbz taken, cbnz not": ("cbnz r2, 1f; cbz r2, 1f; nop; 1:", 3),
    "ldrd": ("ldrd r3, r4, [r0]", 3),
    "strd": ("strd r3, r4, [r0, #64]", 3),
    "three straddling words after a stall": (f"{LOAD}; {WIDE}; {WIDE}; {WIDE}", 6),
    "two do not stall": (f"{LOAD}; {WIDE}; {WIDE}; {NARROW}", 5),
    "nor do three aligned ones": (f"ldr.w r3, [r0]; {WIDE}; {WIDE}; {WIDE}", 5),
    "nor three without a stall": (f"{NARROW}; {WIDE}; {WIDE}; {WIDE}", 4),
    "a load on a base just written back": ("ldr r3, [r0], #4; ldr r4, [r0]", 4),
    "a store on a base just written back": ("str r0, [r1], #4; str r0, [r1]", 3),
    "bx": (f"{TARGET}; bx r3; {LANDING}", 4),
    "bx lr": (f"adr.w lr, 1f + 1; {NARROW}; bx lr; {LANDING}", 4),
    "bx lr while lr is written": (f"adr.w lr, 1f + 1; bx lr; {LANDING}", 4),
    "isb": ("isb", 3),
    "blx": (f"{TARGET}; blx r3; {LANDING}", 4),
    "mov pc": (f"{TARGET}; mov pc, r3; {LANDING}", 4),
    "landing on a straddling word": (f"b.n 1f; nop; nop; 1: {WIDE}", 4),
    "landing on an aligned one": (f"b.n 1f; nop; 1: {WIDE}", 3),
    "bl": ("bl 1f; nop; 1:", 2),
    "a store with a register offset": ("str r0, [r1, r2]", 2),
    "an address from the ALU": (f"adds r0, #4; {LOAD}", 4),
    "pop pc": (f"{TARGET}; push {{r3}}; {NARROW}; pop {{pc}}; {LANDING}", 8),
    "ldr pc": (f"{TARGET}; str r3, [r0, #64]; {NARROW}; ldr.w pc, [r0, #64]; {LANDING}", 7),
    "vmov of one register": ("vmov s0, r7", 1),
    "vmov of two": ("vmov d0, r6, r7", 2),
    "a literal after a load": (f"{LOAD}; ldr r4, =0x12345678", 4),
    "a literal after a literal": ("ldr r3, =0x12345678; ldr r4, =0x12345679", 3),
    "an address from a load": (f"{LOAD}; ldr r4, [r3]", 4),
    "a store after a load": (f"{LOAD}; {STORE}", 2),
    "unless it needs that load": (f"{LOAD}; str r7, [r3, #64]", 3),
    "it after a narrow instruction": ("cmp r2, #0; it eq; addeq r4, #1", 2),
    "it after a wide one": ("cmp.w r2, #0; it eq; addeq r4, #1", 3),
    "a conditional addition that fails": ("cmp r2, #0; it ne; addne r4, #1", 2),
    "a conditional load that runs": ("cmp r2, #0; it eq; ldreq r3, [r0]", 3),
    "one that fails": ("cmp r2, #0; it ne; ldrne r3, [r0]", 2),
    "a conditional strd that runs": ("cmp r2, #0; it eq; strdeq r3, r4, [r0, #64]", 4),
    "and that fails": ("cmp r2, #0; it ne; strdne r3, r4, [r0, #64]", 2),
    "a quotient of zero": ("udiv r3, r2, r7", 2),
    "a short quotient": ("udiv r3, r7, r7", 5),
    "the longest": ("mvn r3, #0; movs r4, #1; udiv r3, r3, r4", 14),
    "a signed one goes by magnitude": ("mvn r3, #0; movs r4, #1; sdiv r3, r3, r4", 7),
    "tbb": ("tbb [pc, r2]; .byte 1, 0", 5),
    "a double is two words": ("vldr d0, [r0]", 3),
    "float additions apart": ("vadd.f32 s0, s1, s2; vadd.f32 s3, s1, s2", 2),
    "a float result that is needed at once": ("vmul.f32 s0, s1, s2; vmov r3, s0", 3),
    "float multiply-accumulate": ("vfma.f32 s0, s1, s2; vmov r3, s4", 4),
    "float division": ("vdiv.f32 s0, s1, s2; vmov r3, s0", 15),
    "the core goes on meanwhile": (f"vsqrt.f32 s0, s1; {NARROW}; b 1f; 1: vmov r3, s0", 15),
    "nop after a load": (f"{LOAD}; nop", 2),
    "a run of loads across a page": (
        f"b.w 1f; .balign 1024; .skip 1020; 1: {'; '.join([LOAD] * 4)}",
        7,
    ),
}

TIMED = """
    .balign 4
    .thumb_func
case_{number}:
    push.w {{r4-r11, lr}}
    mov r1, r0; movs r2, #0; movs r7, #100; nop
    movw r10, #0x1004; movt r10, #0xE000
    mov r11, r11; mov r11, r11
    ldr.w r8, [r10]
    mov r11, r11; mov r11, r11
    {code}
    mov r11, r11
    ldr.w r9, [r10]
    sub r0, r9, r8
    pop {{r4-r11, pc}}
    .ltorg
"""

START_COUNTER = "REGISTER(0xE000EDFC) = BIT(24); REGISTER(0xE0001000) = 1;"


@pytest.fixture(scope="module")
def measured(workshop):
    codes = ["", *(code for code, _ in CASES.values())]
    text = "".join(TIMED.format(number=n, code=code) for n, code in enumerate(codes))
    before = "".join(f"unsigned case_{n}(void *);" for n in range(len(codes)))
    before += '__asm__(".syntax unified; .text;' + text.replace("\n", "\\n") + '");'
    calls = "".join(
        f'for (int i = 0; i < 32; i++) ram[i] = ram; send_unsigned("", case_{n}(ram));'
        for n in range(len(codes))
    )
    lines = workshop.lines(
        workshop.firmware(f"static void *ram[32]; {START_COUNTER} {calls}", before)
    )
    empty, *cycles = map(int, lines[1::2])
    return {name: count - empty for name, count in zip(CASES, cycles, strict=True)}


@pytest.mark.parametrize("rule", CASES)
def test_rule(measured, rule):
    assert measured[rule] == CASES[rule][1]


def test_an_unaligned_store_that_the_board_begins_again_is_paid_for_once(workshop):
    """As it does the first time that an instruction reaches a device, here the flash."""
    timed = """static __attribute__((noipa)) unsigned timed(uint32_t address) {
            uint32_t start = REGISTER(0xE0001004);
            __asm__ volatile("nop; str %0, [%0]; nop" : : "r"(address) : "memory");
            return REGISTER(0xE0001004) - start;
        }"""
    calls = "".join(f'send_unsigned("", timed(0x0808000{x}));' for x in (1, 1, 0))
    unlock = "REGISTER(0x40023C04) = 0x45670123; REGISTER(0x40023C04) = 0xCDEF89AB;"
    lines = workshop.lines(workshop.firmware(START_COUNTER + unlock + calls, timed))
    first, again, aligned = map(int, lines[1::2])
    assert first == again == aligned + 2


def test_an_interrupt_costs_its_entry_its_handler_and_its_return(workshop):
    handler = """__asm__(".syntax unified; .text; .balign 4; .thumb_func; handler: bx lr");
        void handler(void);
        __attribute__((aligned(512))) void (*const vectors[16])(void) = {[15] = handler};
        static __attribute__((noinline)) unsigned timed(uint32_t pend) {
            uint32_t start = REGISTER(0xE0001004);
            SCB_ICSR = pend;
            __asm__ volatile("b 1f; nop; 1: b 2f; nop; 2:");
            return REGISTER(0xE0001004) - start;
        }"""
    body = f"""{START_COUNTER} REGISTER(0xE000ED08) = (uint32_t)vectors;
        send_unsigned("", timed(0)); send_unsigned("", timed(BIT(26)));"""
    without, with_interrupt = map(int, workshop.lines(workshop.firmware(body, handler))[1::2])
    assert with_interrupt - without == 12 + 1 + 10


def test_floats_in_a_handler_cost_their_saving_and_restoring(workshop):
    before = """static volatile int floats;
        HANDLER(tick) { if (floats) ASM(".fpu fpv4-sp-d16; vmov s0, r0"); else ASM("nop"); }"""
    body = """start_counter(); handlers[SYSTICK] = tick; ASM(".fpu fpv4-sp-d16; vmov s0, r0");
        for (; floats < 2; floats++) { CYCCNT = 0; ICSR = BIT(26); note(CYCCNT); }"""
    without, with_floats = workshop.notes(workshop.bare_main(body, before))
    assert abs(with_floats - without - 20 - 19) <= 2  # the two ways through the handler differ
