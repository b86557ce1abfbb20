/* Capstone's lists of registers read and written have gaps, so this goes by the operands' order.
 * Where in doubt, a register counts as a source. */
#include "decode.h"

#include <capstone/capstone.h>
#include <string.h>

#define IS_ONE_OF(id, ...) is_in(id, (const unsigned[]){__VA_ARGS__, ARM_INS_INVALID})
#define I(name) ARM_INS_##name

struct decoder {
    csh capstone;
    cs_insn *found;
};

static bool is_in(unsigned id, const unsigned *list) {
    while (*list != ARM_INS_INVALID && *list != id) {
        list++;
    }
    return *list == id;
}

void flags_of(uint8_t flags[3], unsigned code) {
    const unsigned pair = code / 2; /* EQ, CS, MI, VS, HI, GE, GT, AL */
    flags[0] = pair == 1 || pair == 3 || pair == 7 ? NOTHING : FLAG_NZ;
    flags[1] = pair == 1 || pair == 4 ? FLAG_C : NOTHING;
    flags[2] = pair == 3 || pair == 5 || pair == 6 ? FLAG_V : NOTHING;
}

static bool is_double(int reg) {
    return reg >= ARM_REG_D0 && reg <= ARM_REG_D15;
}

static int words_in(int reg) {
    return is_double(reg) ? 2 : 1;
}

/* Of a double, the lower half. */
static uint8_t place_of(int reg) {
    return reg >= ARM_REG_R0 && reg <= ARM_REG_R12   ? (uint8_t)(reg - ARM_REG_R0)
           : reg >= ARM_REG_S0 && reg <= ARM_REG_S31 ? (uint8_t)(S0 + reg - ARM_REG_S0)
           : is_double(reg)                          ? (uint8_t)(S0 + 2 * (reg - ARM_REG_D0))
           : reg == ARM_REG_SP                       ? SP
           : reg == ARM_REG_LR                       ? LR
           : reg == ARM_REG_PC                       ? PC
                                                     : NOTHING;
}

static void add(uint8_t places[6], uint8_t *count, uint8_t place) {
    if (*count < 6 && place != NOTHING) {
        places[(*count)++] = place;
    }
}

#define READS(place) add(out->sources, &out->source_count, place)
#define WRITES(place) add(out->results, &out->result_count, place)

static unsigned width_of(unsigned id) {
    return IS_ONE_OF(id, I(LDRB), I(LDRSB), I(STRB), I(LDREXB), I(STREXB), I(LDRBT), I(LDRSBT),
                     I(STRBT))
               ? 1
           : IS_ONE_OF(id, I(LDRH), I(LDRSH), I(STRH), I(LDREXH), I(STREXH), I(LDRHT), I(LDRSHT),
                       I(STRHT))
               ? 2
               : 4;
}

static void decode_transfer(struct instruction *out, unsigned id, const cs_arm *arm, bool loads) {
    const bool on_stack = IS_ONE_OF(id, I(PUSH), I(POP), I(VPUSH), I(VPOP));
    const bool has_list = on_stack || IS_ONE_OF(id, I(LDM), I(LDMDB), I(STM), I(STMDB), I(VLDMIA),
                                                I(VLDMDB), I(VSTMIA), I(VSTMDB));
    const bool has_status = IS_ONE_OF(id, I(STREX), I(STREXB), I(STREXH));
    out->is_exclusive = has_status || IS_ONE_OF(id, I(LDREX), I(LDREXB), I(LDREXH));
    out->width = (uint8_t)width_of(id);
    out->is_signed = IS_ONE_OF(id, I(LDRSB), I(LDRSH), I(LDRSBT), I(LDRSHT));
    out->base = on_stack ? SP : place_of(arm->operands[0].reg);
    out->index = NOTHING;
    out->writes_base = on_stack || arm->writeback;
    WRITES(has_status ? place_of(arm->operands[0].reg) : NOTHING);
    for (int i = has_status || (has_list && !on_stack); i < arm->op_count; i++) {
        const cs_arm_op *operand = &arm->operands[i];
        if (operand->type == ARM_OP_MEM) {
            out->base = place_of(operand->mem.base);
            out->index = place_of(operand->mem.index);
            out->index_shift = (uint8_t)operand->shift.value;
            out->offset = arm->post_index ? 0 : operand->mem.disp;
            break;
        }
        const uint8_t place = place_of(operand->reg);
        for (int half = 0; half < words_in(operand->reg) && out->moved_count < 32; half++) {
            out->moved[out->moved_count++] = (uint8_t)(place + half);
            *(loads ? &out->writes : &out->reads) |= PLACE(place + half);
        }
    }
    if (IS_ONE_OF(id, I(PUSH), I(VPUSH), I(LDMDB), I(STMDB), I(VLDMDB), I(VSTMDB))) {
        out->offset = -4 * out->moved_count;
    }
    if (has_list) {
        out->operation = loads ? OP_LOAD_MULTIPLE : OP_STORE_MULTIPLE;
    } else if (out->moved_count == 2) {
        out->operation = loads ? OP_LOAD_PAIR : OP_STORE_PAIR;
    } else {
        out->operation = loads ? OP_LOAD : OP_STORE;
    }
    out->needs_alignment = has_list || out->moved_count == 2 || out->uses_fpu || out->is_exclusive;
    out->jump = out->writes & PLACE(PC) ? JUMP_LOADED : JUMP_NONE;
    if (!loads && out->base == SP && out->writes_base && out->offset < 0) {
        out->stack_growth = (uint32_t)-out->offset;
    }
}

static void decode_flags(struct instruction *out, unsigned id, const cs_arm *arm,
                         const uint8_t *code) {
    const bool compares = IS_ONE_OF(id, I(CMP), I(CMN), I(TST), I(TEQ));
    /* Capstone says of ADC and SBC that they always do. The narrow forms do outside an IT block. */
    const bool sets = out->size == 2 ? arm->update_flags && !out->it_state
                                     : arm->update_flags && (code[0] & 0x10);
    const cs_arm_op *last = &arm->operands[arm->op_count - 1];
    if (IS_ONE_OF(id, I(ADC), I(SBC), I(RRX)) || last->shift.type == ARM_SFT_RRX) {
        READS(FLAG_C);
    }
    if (id == I(SEL)) {
        READS(FLAG_GE);
    }
    if (IS_ONE_OF(id, I(SADD8), I(SADD16), I(SSUB8), I(SSUB16), I(SASX), I(SSAX), I(UADD8),
                  I(UADD16), I(USUB8), I(USUB16), I(UASX), I(USAX))) {
        WRITES(FLAG_GE);
    }
    if (!compares && !sets) {
        return;
    }
    WRITES(FLAG_NZ);
    if (IS_ONE_OF(id, I(ADD), I(ADC), I(SUB), I(SBC), I(RSB), I(CMP), I(CMN))) {
        WRITES(FLAG_C);
        WRITES(FLAG_V);
    } else if (IS_ONE_OF(id, I(LSL), I(LSR), I(ASR), I(ROR), I(RRX)) ||
               last->shift.type != ARM_SFT_INVALID) {
        /* A shift by a register that is 0 leaves the carry. */
        out->adds_to_carry =
            last->type == ARM_OP_REG && last->shift.type == ARM_SFT_INVALID && id != I(RRX);
        WRITES(out->adds_to_carry ? NOTHING : FLAG_C);
    }
}

static int results_of(unsigned id, const cs_arm *arm) {
    if (IS_ONE_OF(id, I(CMP), I(CMN), I(TST), I(TEQ), I(VCMP), I(VCMPE), I(MSR), I(VMSR), I(FMSTAT),
                  I(PLD))) {
        return 0;
    }
    const bool moves_two = id == I(VMOV) && arm->op_count > 2 && !is_double(arm->operands[0].reg);
    return 1 + (moves_two || IS_ONE_OF(id, I(UMULL), I(SMULL), I(UMLAL), I(SMLAL), I(UMAAL),
                                       I(SMLALD), I(SMLALDX), I(SMLSLD), I(SMLSLDX), I(SMLALBB),
                                       I(SMLALBT), I(SMLALTB), I(SMLALTT)));
}

static bool reads_its_results(unsigned id, const cs_arm *arm, int results) {
    if (results == 2) {
        return !IS_ONE_OF(id, I(UMULL), I(SMULL), I(VMOV));
    }
    if (arm->op_count > 2) {
        return IS_ONE_OF(id, I(BFI), I(BFC), I(VMLA), I(VMLS), I(VNMLA), I(VNMLS), I(VFMA), I(VFMS),
                         I(VFNMA), I(VFNMS));
    }
    if (IS_ONE_OF(id, I(LSL), I(LSR), I(ASR), I(ROR)) &&
        arm->operands[1].shift.type != ARM_SFT_INVALID) {
        return false;
    }
    return !IS_ONE_OF(id, I(MOV), I(MOVS), I(MOVW), I(MVN), I(ADR), I(UXTB), I(UXTH), I(UXTB16),
                      I(SXTB), I(SXTH), I(SXTB16), I(REV), I(REV16), I(REVSH), I(RBIT), I(CLZ),
                      I(RRX), I(MRS), I(VMRS), I(VNEG), I(VABS), I(VSQRT), I(VCVT), I(VCVTR),
                      I(FCONSTS)) &&
           !(id == I(VMOV) && !is_double(arm->operands[0].reg));
}

static enum operation operation_of(const struct instruction *out, unsigned id, const cs_arm *arm) {
    if (IS_ONE_OF(id, I(UDIV), I(SDIV))) {
        return OP_DIVIDE;
    }
    if (IS_ONE_OF(id, I(VADD), I(VSUB), I(VMUL), I(VNMUL), I(VCVT), I(VCVTR), I(VCVTB), I(VCVTT))) {
        return OP_FLOAT_ARITHMETIC;
    }
    if (IS_ONE_OF(id, I(VMLA), I(VMLS), I(VNMLA), I(VNMLS), I(VFMA), I(VFMS), I(VFNMA), I(VFNMS))) {
        return OP_FLOAT_ACCUMULATE;
    }
    if (IS_ONE_OF(id, I(VDIV), I(VSQRT))) {
        return OP_FLOAT_DIVIDE;
    }
    if (id == I(VMOV) && arm->op_count > 2) {
        return OP_COPY_PAIR;
    }
    const bool copies = IS_ONE_OF(id, I(MOV), I(VMOV)) && out->source_count == 1 &&
                        out->result_count == 1 && arm->operands[1].shift.type == ARM_SFT_INVALID;
    return copies ? OP_COPY : OP_COMPUTE;
}

static void decode_computation(struct instruction *out, unsigned id, const cs_arm *arm,
                               const uint8_t *code) {
    const int results = results_of(id, arm);
    for (int i = 0; i < arm->op_count; i++) {
        const cs_arm_op *operand = &arm->operands[i];
        for (int half = 0; operand->type == ARM_OP_REG && half < words_in(operand->reg); half++) {
            if (i < results) {
                WRITES((uint8_t)(place_of(operand->reg) + half));
            }
            if (i >= results || reads_its_results(id, arm, results)) {
                READS((uint8_t)(place_of(operand->reg) + half));
            }
        }
    }
    if (arm->op_count > 0) {
        decode_flags(out, id, arm, code);
    }
    if (IS_ONE_OF(id, I(VCMP), I(VCMPE), I(VMSR))) {
        WRITES(FLAG_FPU);
    }
    if (IS_ONE_OF(id, I(VMRS), I(FMSTAT))) {
        READS(FLAG_FPU);
    }
    const bool to_flags =
        id == I(MSR) || id == I(FMSTAT) || (id == I(VMRS) && out->result_count == 0);
    for (uint8_t flag = FLAG_NZ; flag <= FLAG_GE; flag++) {
        READS(id == I(MRS) || id == I(MSR) ? flag : NOTHING);
        WRITES(to_flags && (flag != FLAG_GE || id == I(MSR)) ? flag : NOTHING);
    }
    out->operation = operation_of(out, id, arm);
    out->is_signed = id == I(SDIV);
    out->is_long_multiply = results == 2 && id != I(VMOV);
    out->jump = id == I(ISB) || (out->result_count > 0 && out->results[0] == PC) ? JUMP_REGISTER
                                                                                 : JUMP_NONE;
    if (IS_ONE_OF(id, I(SUB), I(SUBW)) && out->results[0] == SP && out->sources[0] == SP &&
        arm->operands[arm->op_count - 1].type == ARM_OP_IMM) {
        out->stack_growth = (uint32_t)arm->operands[arm->op_count - 1].imm;
    }
}

static void decode_jump(struct instruction *out, unsigned id, const cs_arm *arm) {
    const cs_arm_op *first = &arm->operands[0];
    out->operation = OP_COMPUTE;
    out->is_call = IS_ONE_OF(id, I(BL), I(BLX));
    out->jump = JUMP_DIRECT;
    if (IS_ONE_OF(id, I(CBZ), I(CBNZ))) {
        out->is_conditional = true;
        READS(place_of(first->reg));
    } else if (first->type == ARM_OP_REG) {
        out->jump = JUMP_REGISTER;
        READS(place_of(first->reg));
    } else if (first->type == ARM_OP_MEM) {
        out->jump = JUMP_TABLE;
        READS(place_of(first->mem.base));
        READS(place_of(first->mem.index));
    } else if (arm->cc != ARM_CC_AL) {
        out->is_conditional = true;
        flags_of(out->sources, (unsigned)arm->cc - ARM_CC_EQ);
        out->source_count = 3;
    } else {
        out->jumps_to_itself = id == I(B) && !out->it_state && (uint32_t)first->imm == out->address;
    }
}

static enum operation hint_of(unsigned number) {
    return number == 2   ? OP_WAIT_FOR_EVENT
           : number == 3 ? OP_WAIT_FOR_INTERRUPT
           : number == 4 ? OP_SEND_EVENT
                         : OP_NOP;
}

static void disassemble(struct decoder *decoder, struct instruction *out, const uint8_t *code) {
    const uint8_t *cursor = code;
    size_t size = out->size;
    uint64_t address = out->address;
    if (!cs_disasm_iter(decoder->capstone, &cursor, &size, &address, decoder->found)) {
        return;
    }
    const unsigned id = decoder->found->id;
    const cs_arm *arm = &decoder->found->detail->arm;
    const char *name = decoder->found->mnemonic + (decoder->found->mnemonic[0] == 'v');
    const bool loads = strncmp(name, "ld", 2) == 0 || strncmp(name, "pop", 3) == 0;
    if (loads || strncmp(name, "st", 2) == 0 || strncmp(name, "push", 4) == 0) {
        decode_transfer(out, id, arm, loads);
    } else if (IS_ONE_OF(id, I(B), I(BL), I(BX), I(BLX), I(CBZ), I(CBNZ), I(TBB), I(TBH))) {
        decode_jump(out, id, arm);
    } else {
        decode_computation(out, id, arm, code);
    }
}

struct instruction decode(struct decoder *decoder, const uint8_t *code, uint32_t address,
                          uint8_t it_state) {
    struct instruction out = {
        .address = address,
        .size = (uint8_t)instruction_size(code),
        .it_state = it_state,
        .next_it_state = it_state_after(it_state),
        .is_conditional = it_state != 0,
        .uses_fpu = (code[1] & 0xEC) == 0xEC && (code[3] & 0x0E) == 0x0A, /* coprocessors 10, 11 */
    };
    if (code[1] == 0xBF && code[0] % 16 != 0) { /* Capstone would carry it over to its next call */
        out.operation = OP_IT;
        out.next_it_state = code[0];
    } else if (code[1] == 0xBF) {
        out.operation = hint_of(code[0] / 16);
    } else if (code[1] == 0xF3 && code[0] == 0xAF && code[3] == 0x80) {
        out.operation = hint_of(code[2]);
    } else {
        disassemble(decoder, &out, code);
    }
    for (size_t i = 0; i < out.source_count; i++) {
        out.reads |= PLACE(out.sources[i]);
    }
    for (size_t i = 0; i < out.result_count; i++) {
        out.writes |= PLACE(out.results[i]);
    }
    return out;
}

struct decoder *decoder_new(void) {
    struct decoder *decoder = allocate(sizeof *decoder);
    if (cs_open(CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS, &decoder->capstone) ||
        cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON) ||
        (decoder->found = cs_malloc(decoder->capstone)) == NULL) {
        give_up("Capstone cannot decode Thumb code");
    }
    return decoder;
}
