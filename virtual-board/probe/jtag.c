#include "jtag.h"

enum state {
    TEST_LOGIC_RESET,
    RUN_TEST_IDLE,
    SELECT_DR,
    CAPTURE_DR,
    SHIFT_DR,
    EXIT1_DR,
    PAUSE_DR,
    EXIT2_DR,
    UPDATE_DR,
    SELECT_IR,
    CAPTURE_IR,
    SHIFT_IR,
    EXIT1_IR,
    PAUSE_IR,
    EXIT2_IR,
    UPDATE_IR,
};
enum { /* the debug port's instructions; any other is BYPASS */
    ABORT = 0x8,
    DPACC = 0xA,
    APACC = 0xB,
    IDCODE = 0xE,
};

/* With TMS low, and high. */
static const uint8_t next_states[][2] = {
    [TEST_LOGIC_RESET] = {RUN_TEST_IDLE, TEST_LOGIC_RESET},
    [RUN_TEST_IDLE] = {RUN_TEST_IDLE, SELECT_DR},
    [SELECT_DR] = {CAPTURE_DR, SELECT_IR},
    [CAPTURE_DR] = {SHIFT_DR, EXIT1_DR},
    [SHIFT_DR] = {SHIFT_DR, EXIT1_DR},
    [EXIT1_DR] = {PAUSE_DR, UPDATE_DR},
    [PAUSE_DR] = {PAUSE_DR, EXIT2_DR},
    [EXIT2_DR] = {SHIFT_DR, UPDATE_DR},
    [UPDATE_DR] = {RUN_TEST_IDLE, SELECT_DR},
    [SELECT_IR] = {CAPTURE_IR, TEST_LOGIC_RESET},
    [CAPTURE_IR] = {SHIFT_IR, EXIT1_IR},
    [SHIFT_IR] = {SHIFT_IR, EXIT1_IR},
    [EXIT1_IR] = {PAUSE_IR, UPDATE_IR},
    [PAUSE_IR] = {PAUSE_IR, EXIT2_IR},
    [EXIT2_IR] = {SHIFT_IR, UPDATE_IR},
    [UPDATE_IR] = {RUN_TEST_IDLE, SELECT_DR},
};

struct jtag jtag_of(struct machine *machine) {
    struct jtag jtag = {
        .port.access_port.machine = machine,
        .debug = {.identity = DEBUG_PORT_ID, .instruction_bits = 4, .identifying = IDCODE},
        .boundary_scan = {
            .identity = machine->chip->boundary_scan_id, .instruction_bits = 5, .identifying = 1}};
    jtag_reset(&jtag);
    return jtag;
}

void jtag_reset(struct jtag *jtag) {
    jtag->state = TEST_LOGIC_RESET;
    jtag->debug.instruction = jtag->debug.identifying;
    jtag->boundary_scan.instruction = jtag->boundary_scan.identifying;
}

static void load(struct tap *tap, uint64_t bits, unsigned length) {
    tap->shifted = bits;
    tap->length = length;
}

/* Returns the bit that it passes on. */
static bool clock_tap(struct tap *tap, enum state state, bool tdi) {
    const bool tdo = tap->shifted & 1, identifies = tap->instruction == tap->identifying;
    if (state == SHIFT_DR || state == SHIFT_IR) {
        tap->shifted = tap->shifted >> 1 | (uint64_t)tdi << (tap->length - 1);
    } else if (state == CAPTURE_IR) {
        load(tap, 1, tap->instruction_bits);
    } else if (state == CAPTURE_DR) {
        load(tap, identifies ? tap->identity : 0, identifies ? 32 : 1);
    }
    return tdo;
}

void jtag_clock(struct jtag *jtag, bool tms, bool tdi) {
    const unsigned instruction = jtag->debug.instruction;
    const bool is_access = instruction == DPACC || instruction == APACC;
    clock_tap(&jtag->debug, jtag->state, clock_tap(&jtag->boundary_scan, jtag->state, tdi));
    if (jtag->state == CAPTURE_DR && (is_access || instruction == ABORT)) {
        load(&jtag->debug, debug_port_capture(&jtag->port), DEBUG_PORT_SCAN_BITS);
    }
    jtag->state = next_states[jtag->state][tms];
    if (jtag->state == TEST_LOGIC_RESET) {
        jtag_reset(jtag);
    } else if (jtag->state == UPDATE_IR) {
        jtag->debug.instruction = (unsigned)jtag->debug.shifted;
        jtag->boundary_scan.instruction = (unsigned)jtag->boundary_scan.shifted;
    } else if (jtag->state == UPDATE_DR && is_access) {
        debug_port_update(&jtag->port, instruction == APACC, jtag->debug.shifted);
    }
}
