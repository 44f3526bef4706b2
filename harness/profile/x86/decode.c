/* Turns x86-64 machine code into instructions, with Zydis. */
#include "profile/x86/decode.h"

#include <string.h>

/* The arithmetic of a mnemonic. Zydis gives a scalar instruction a whole vector's elements, so
 * the name is what tells scalar from packed. */
struct rule {
    bool known, packed, is_fma, is_slow, missing;
    uint8_t flops_per_lane, element_bits;
    enum number_format format;
};

static bool matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, 0, 0);
}

static struct rule make_rule(const char *name)
{
    const size_t length = strlen(name);
    const char last = name[length - 1];
    struct rule rule = { .known = true,
                         .is_slow = strstr(name, "div") ||
                                    (strstr(name, "sqrt") && !strstr(name, "rsqrt")) };

    if (length > 2 && strchr("sp", name[length - 2]) && strchr("sdh", last)) {
        rule.packed = name[length - 2] == 'p';
        rule.element_bits = last == 'd' ? 64 : last == 's' ? 32 : 16;
        rule.format = last == 'd' ? FORMAT_FP64 : last == 's' ? FORMAT_FP32 : FORMAT_FP16;
        rule.is_fma = matches("^vfn?m(add|sub|addsub|subadd)(\\d{3})?..$", name);
        if (strcmp(name, "vdpbf16ps") == 0)
            return (struct rule){ .known = true,
                                  .packed = true,
                                  .is_fma = true,
                                  .flops_per_lane = 2,
                                  .element_bits = 16,
                                  .format = FORMAT_BF16 };
        if (rule.is_fma || matches("^v?dpp[sd]$", name))
            rule.flops_per_lane = 2;
        else if (matches("^v?(h?add|h?sub|addsub|mul|div|sqrt|min|max|(rcp|rsqrt)(14|28)?|scalef|"
                         "exp2)..$",
                         name))
            rule.flops_per_lane = 1;
        else
            rule.missing = matches("^(v4fn?madd|vfc?m(add|ul)c|tdp)", name);
    } else if (name[0] == 'f' && matches("^f(i?(add|sub|mul|div)r?p?|sqrt|sin|cos|sincos|pa?tan|"
                                         "2xm1|yl2x(p1)?|prem1?|scale)$",
                                         name)) {
        rule.flops_per_lane = 1;
        rule.element_bits = 64;
        rule.format = FORMAT_X87;
    } else {
        rule.missing = g_str_has_prefix(name, "pf"); /* 3DNow! */
    }
    return rule;
}

static void read_arithmetic(const struct decoded *decoded, struct instruction *out)
{
    static struct rule rules[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    struct rule *rule = &rules[decoded->head.mnemonic];

    if (!rule->known)
        *rule = make_rule(ZydisMnemonicGetString(decoded->head.mnemonic));
    out->has_no_rule = rule->missing;
    if (!rule->flops_per_lane)
        return;
    out->vector_bits = rule->packed
                           ? (uint16_t)ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64,
                                                             decoded->operands[0].reg.value)
                           : rule->element_bits;
    out->flops = (uint16_t)(rule->flops_per_lane * out->vector_bits / rule->element_bits);
    out->format = rule->format;
    out->is_fma = rule->is_fma;
    out->is_slow = rule->is_slow;
    out->is_masked = decoded->head.avx.mask.reg > ZYDIS_REGISTER_K0;
}

int8_t decode_register(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return (int8_t)(whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15
                        ? (int)(whole - ZYDIS_REGISTER_RAX)
                        : NO_REGISTER);
}

int decode_elements(const struct decoded *decoded, const ZydisDecodedOperand *memory)
{
    const char *name = ZydisMnemonicGetString(decoded->head.mnemonic), *kind = strstr(name, "er");

    if (memory->mem.type != ZYDIS_MEMOP_TYPE_VSIB)
        return 1;
    if (!kind || kind[2] == 'p' || !memory->size) /* a prefetch */
        return 0;
    const ZydisDecodedOperand *data =
        &decoded
             ->operands[memory == decoded->operands ? decoded->head.operand_count_visible - 1 : 0];
    return MIN(ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, data->reg.value) / memory->size,
               ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, memory->mem.index) /
                   (kind[2] == 'q' ? 64 : 32));
}

static void read_memory(const struct decoded *decoded, const ZydisDecodedOperand *operand,
                        struct instruction *out)
{
    const ZydisInstructionCategory category = decoded->head.meta.category;
    const bool moves_data = operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN &&
                            category != ZYDIS_CATEGORY_WIDENOP && category != ZYDIS_CATEGORY_NOP &&
                            category != ZYDIS_CATEGORY_PREFETCH;
    const bool first = out->loaded + out->stored == 0;

    out->uses_counter_base |= operand->mem.segment == ZYDIS_REGISTER_GS && moves_data;
    if (operand->mem.base == ZYDIS_REGISTER_RIP) {
        out->relative_offset = decoded->head.raw.disp.offset;
        out->constant = out->address + out->length + (uint64_t)operand->mem.disp.value;
    } else if (operand->mem.disp.value > 0xffff) {
        out->constant = (uint64_t)operand->mem.disp.value;
    }
    out->cannot_move |= operand->mem.base == ZYDIS_REGISTER_EIP;
    out->computes |= operand->mem.index != ZYDIS_REGISTER_NONE;
    out->reads |= state_of(decode_register(operand->mem.base)) |
                  state_of(decode_register(operand->mem.index));
    if (!moves_data)
        return;
    const int bytes = operand->size / 8 * decode_elements(decoded, operand);
    out->loaded += operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? bytes : 0;
    out->stored += operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? bytes : 0;
    if (first) {
        out->base = decode_register(operand->mem.base);
        out->index = decode_register(operand->mem.index);
        out->scale = operand->mem.scale;
        out->is_local = operand->mem.index == ZYDIS_REGISTER_NONE &&
                        (out->base == NO_REGISTER || out->base == RSP);
        out->displacement = out->relative_offset ? (int64_t)out->constant : operand->mem.disp.value;
    }
}

static void read_halves(ZydisMnemonic name, struct instruction *out)
{
    const int bytes = out->loaded + out->stored;
    out->moves_low_half =
        bytes == 8 && (name == ZYDIS_MNEMONIC_MOVQ || name == ZYDIS_MNEMONIC_VMOVQ ||
                       name == ZYDIS_MNEMONIC_MOVLPS || name == ZYDIS_MNEMONIC_VMOVLPS);
    out->moves_high_half =
        bytes >= 16 || name == ZYDIS_MNEMONIC_MOVHPS || name == ZYDIS_MNEMONIC_VMOVHPS;
}

static void read_register(const ZydisDecodedOperand *operand, struct instruction *out)
{
    const uint32_t state = state_of(decode_register(operand->reg.value));
    /* Writing 32 bits clears the upper half, but a narrower write keeps the rest. */
    const bool replaces = operand->actions & ZYDIS_OPERAND_ACTION_WRITE && operand->size >= 32;

    out->written |= (uint16_t)(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? state : 0);
    out->reads |= operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ || !replaces ? state : 0;
    out->kills |= replaces ? state : 0;
}

/* Some instructions do not depend on their registers as their operands suggest. */
static void correct_dependencies(const struct decoded *decoded, struct instruction *out)
{
    const ZydisMnemonic name = decoded->head.mnemonic;
    const ZydisDecodedOperand *first = &decoded->operands[0], *second = &decoded->operands[1];

    if (name == ZYDIS_MNEMONIC_XOR && first->type == ZYDIS_OPERAND_TYPE_REGISTER &&
        second->type == ZYDIS_OPERAND_TYPE_REGISTER && first->reg.value == second->reg.value)
        out->reads &= ~out->kills;
    if (name == ZYDIS_MNEMONIC_BSF || name == ZYDIS_MNEMONIC_BSR) /* Zero leaves the old value. */
        out->reads |= out->kills;
    if (out->is_padding)
        out->reads = 0;
}

static void read_step(const struct decoded *decoded, struct instruction *out)
{
    const ZydisMnemonic name = decoded->head.mnemonic;
    const ZydisDecodedOperand *to = &decoded->operands[0], *by = &decoded->operands[1];
    const int sign = name == ZYDIS_MNEMONIC_DEC || name == ZYDIS_MNEMONIC_SUB ? -1 : 1;

    if (to->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return;
    if (name == ZYDIS_MNEMONIC_INC || name == ZYDIS_MNEMONIC_DEC)
        out->step = sign;
    else if (name == ZYDIS_MNEMONIC_ADD || name == ZYDIS_MNEMONIC_SUB)
        out->step = by->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && by->imm.value.s != INT32_MIN
                        ? sign * (int32_t)by->imm.value.s
                        : 0;
    else if (name == ZYDIS_MNEMONIC_LEA &&
             decode_register(by->mem.base) == decode_register(to->reg.value))
        out->step = by->mem.index == ZYDIS_REGISTER_NONE ? (int32_t)by->mem.disp.value : 0;
    else
        return;
    out->stepped = decode_register(to->reg.value);
    out->step_bits = (uint8_t)MIN(to->size, decoded->head.address_width);
    out->computes = true;
}

static void read_flow(const struct decoded *decoded, struct instruction *out)
{
    const ZydisDecodedInstruction *head = &decoded->head;
    const bool direct = head->raw.imm[0].is_relative;

    if (direct)
        out->target = out->address + out->length + (uint64_t)head->raw.imm[0].value.s;
    else if (head->raw.imm[0].size >= 32 && head->raw.imm[0].value.s > 0xffff && !out->constant)
        out->constant = head->raw.imm[0].value.u;
    switch (head->meta.category) {
    case ZYDIS_CATEGORY_COND_BR: out->flow = FLOW_BRANCH; break;
    case ZYDIS_CATEGORY_UNCOND_BR: out->flow = direct ? FLOW_JUMP : FLOW_INDIRECT; break;
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_INTERRUPT:
        out->flow = head->mnemonic == ZYDIS_MNEMONIC_INT3 ? FLOW_STOP : FLOW_CALL;
        break;
    case ZYDIS_CATEGORY_RET: out->flow = FLOW_STOP; break;
    default:
        out->flow = head->mnemonic == ZYDIS_MNEMONIC_UD2 || head->mnemonic == ZYDIS_MNEMONIC_HLT
                        ? FLOW_STOP
                        : FLOW_NEXT;
    }
    out->cannot_move |= head->meta.isa_ext == ZYDIS_ISA_EXT_RTM;
}

static void read_flags(const ZydisDecodedInstruction *head, struct instruction *out)
{
    const ZydisAccessedFlagsMask arithmetic = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_OF |
                                              ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_ZF |
                                              ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_PF;
    const ZydisAccessedFlags *flags = head->cpu_flags;
    const ZydisInstructionCategory category = head->meta.category;
    /* A shift or a repeat by a count of zero leaves the flags alone. */
    const bool surely = category != ZYDIS_CATEGORY_SHIFT && category != ZYDIS_CATEGORY_ROTATE &&
                        category != ZYDIS_CATEGORY_STRINGOP && category != ZYDIS_CATEGORY_SYSCALL;

    /* Bits that stand for no arithmetic flag are never needed. */
    out->kills |= STATE_FLAGS & ~(arithmetic << 16);
    if (flags)
        out->reads |= (flags->tested & arithmetic) << 16;
    if (flags && surely)
        out->kills |= (flags->modified | flags->set_0 | flags->set_1 | flags->undefined) << 16;
    if (category == ZYDIS_CATEGORY_CALL || category == ZYDIS_CATEGORY_RET)
        out->kills |= STATE_FLAGS;
}

bool decode_operands(const unsigned char *bytes, size_t available, struct decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder, bytes, available, &decoded->head, decoded->operands));
}

bool isa_decode(const unsigned char *bytes, size_t available, uint64_t address,
                struct instruction *instruction)
{
    struct decoded decoded;
    const ZydisDecodedInstruction *head = &decoded.head;

    if (!decode_operands(bytes, available, &decoded))
        return false;
    *instruction = (struct instruction){
        .address = address,
        .length = head->length,
        .opcode = head->opcode,
        .base = NO_REGISTER,
        .index = NO_REGISTER,
        .stepped = NO_REGISTER,
        .repeats = head->attributes & ZYDIS_ATTRIB_HAS_REP,
        .pauses = head->mnemonic == ZYDIS_MNEMONIC_PAUSE,
        .is_padding = head->mnemonic == ZYDIS_MNEMONIC_NOP,
        .compares = head->mnemonic == ZYDIS_MNEMONIC_CMP || head->mnemonic == ZYDIS_MNEMONIC_TEST,
        .uses_counter_base =
            head->mnemonic == ZYDIS_MNEMONIC_WRGSBASE || head->mnemonic == ZYDIS_MNEMONIC_RDGSBASE,
    };
    for (const ZydisDecodedOperand *operand = decoded.operands;
         operand < decoded.operands + head->operand_count; operand++) {
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            read_memory(&decoded, operand, instruction);
        else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            read_register(operand, instruction);
    }
    instruction->is_nontemporal =
        instruction->stored && strstr(ZydisMnemonicGetString(head->mnemonic), "movnt");
    correct_dependencies(&decoded, instruction);
    read_halves(head->mnemonic, instruction);
    read_arithmetic(&decoded, instruction);
    read_step(&decoded, instruction);
    read_flow(&decoded, instruction);
    read_flags(head, instruction);
    return true;
}
