/* Capstone's lists of registers read and written have gaps, so this goes by the operands' order.
 * Where in doubt, a register counts as a source. */
#include "step.h"

#include <capstone/capstone.h>
#include <string.h>

#define IS_ONE_OF(id, ...) is_in(id, (const unsigned[]){__VA_ARGS__, ARM_INS_INVALID})
#define I(name) ARM_INS_##name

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

#define READS(place) add(step->sources, &step->source_count, place)
#define WRITES(place) add(step->results, &step->result_count, place)

static unsigned width_of(unsigned id) {
    return IS_ONE_OF(id, I(LDRB), I(LDRSB), I(STRB), I(LDREXB))   ? 1
           : IS_ONE_OF(id, I(LDRH), I(LDRSH), I(STRH), I(LDREXH)) ? 2
                                                                  : 4;
}

static void decode_transfer(struct step *step, unsigned id, const cs_arm *arm) {
    const bool on_stack = IS_ONE_OF(id, I(PUSH), I(POP), I(VPUSH), I(VPOP));
    const bool has_list = on_stack || IS_ONE_OF(id, I(LDM), I(LDMDB), I(STM), I(STMDB), I(VLDMIA),
                                                I(VLDMDB), I(VSTMIA), I(VSTMDB));
    step->width = (uint8_t)width_of(id);
    step->is_signed = IS_ONE_OF(id, I(LDRSB), I(LDRSH));
    step->base = on_stack ? SP : place_of(arm->operands[0].reg);
    step->index = NOTHING;
    for (int i = has_list && !on_stack; i < arm->op_count; i++) {
        const cs_arm_op *operand = &arm->operands[i];
        if (operand->type == ARM_OP_MEM) {
            step->base = place_of(operand->mem.base);
            step->index = place_of(operand->mem.index);
            step->index_shift = (uint8_t)operand->shift.value;
            step->offset = arm->post_index ? 0 : operand->mem.disp;
            break;
        }
        const uint8_t place = place_of(operand->reg);
        for (int half = 0; half < words_in(operand->reg); half++) {
            step->moved[step->moved_count++] = (uint8_t)(place + half);
        }
    }
    if (IS_ONE_OF(id, I(PUSH), I(VPUSH), I(LDMDB), I(STMDB), I(VLDMDB), I(VSTMDB))) {
        step->offset = -4 * step->moved_count;
    }
    step->lowers_sp = step->base == SP && (on_stack || arm->writeback);
}

static void decode_flags(struct step *step, unsigned id, const cs_arm *arm, const uint8_t *code) {
    const bool compares = IS_ONE_OF(id, I(CMP), I(CMN), I(TST), I(TEQ));
    /* Capstone says of ADC and SBC that they always do. The narrow forms do outside an IT block. */
    const bool sets = step->size == 2 ? arm->update_flags && !step->in_it_block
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
        step->adds_to_carry =
            last->type == ARM_OP_REG && last->shift.type == ARM_SFT_INVALID && id != I(RRX);
        WRITES(step->adds_to_carry ? NOTHING : FLAG_C);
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

static void decode_computation(struct step *step, const cs_insn *instruction, const uint8_t *code) {
    const cs_arm *arm = &instruction->detail->arm;
    const unsigned id = instruction->id;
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
        decode_flags(step, id, arm, code);
    }
    if (IS_ONE_OF(id, I(VCMP), I(VCMPE), I(VMSR))) {
        WRITES(FLAG_FPU);
    }
    if (IS_ONE_OF(id, I(VMRS), I(FMSTAT))) {
        READS(FLAG_FPU);
    }
    const bool to_flags =
        id == I(MSR) || id == I(FMSTAT) || (id == I(VMRS) && step->result_count == 0);
    for (uint8_t flag = FLAG_NZ; flag <= FLAG_GE; flag++) {
        READS(id == I(MRS) || id == I(MSR) ? flag : NOTHING);
        WRITES(to_flags && (flag != FLAG_GE || id == I(MSR)) ? flag : NOTHING);
    }
    const bool copies = IS_ONE_OF(id, I(MOV), I(VMOV)) && step->source_count == 1 &&
                        step->result_count == 1 && arm->operands[1].shift.type == ARM_SFT_INVALID;
    step->action = step->result_count > 0 && step->results[0] == PC ? JUMP
                   : IS_ONE_OF(id, I(UDIV), I(SDIV))                ? DIVIDE
                   : copies                                         ? MOVE
                                                                    : COMPUTE;
}

static void decode_jump(struct step *step, unsigned id, const cs_arm *arm) {
    step->action = IS_ONE_OF(id, I(BL), I(BLX)) ? CALL : JUMP;
    if (arm->operands[0].type == ARM_OP_REG) {
        READS(place_of(arm->operands[0].reg));
    } else if (arm->operands[0].type == ARM_OP_MEM) {
        READS(place_of(arm->operands[0].mem.base));
        READS(place_of(arm->operands[0].mem.index));
    } else if (arm->cc != ARM_CC_AL) {
        flags_of(step->sources, (unsigned)arm->cc - ARM_CC_EQ);
        step->source_count = 3;
    }
}

bool decode_step(struct step *step, const uint8_t *code, uint32_t address) {
    static csh capstone;
    cs_insn *instruction;
    step->size = code[1] >= 0xE8 ? 4 : 2;
    if (code[1] == 0xBF) { /* Capstone would carry an IT over to whatever it decodes next */
        step->action = code[0] % 16 != 0 ? IF_THEN : COMPUTE;
        return true;
    }
    if ((!capstone && (cs_open(CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS, &capstone) ||
                       cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON))) ||
        cs_disasm(capstone, code, 4, address, 1, &instruction) != 1) {
        return false;
    }
    const unsigned id = instruction->id;
    const char *name = instruction->mnemonic + (instruction->mnemonic[0] == 'v');
    const bool loads = strncmp(name, "ld", 2) == 0 || strncmp(name, "pop", 3) == 0;
    if (loads || strncmp(name, "st", 2) == 0 || strncmp(name, "push", 4) == 0) {
        step->action = loads ? LOAD : STORE;
        decode_transfer(step, id, &instruction->detail->arm);
    } else if (IS_ONE_OF(id, I(B), I(BL), I(BX), I(BLX), I(CBZ), I(CBNZ), I(TBB), I(TBH))) {
        decode_jump(step, id, &instruction->detail->arm);
    } else {
        decode_computation(step, instruction, code);
    }
    cs_free(instruction, 1);
    return !IS_ONE_OF(id, I(STREX), I(STREXB), I(STREXH));
}
