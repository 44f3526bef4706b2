#include "profile/operation.h"

#include "model/text.h"

#include <Zydis/Zydis.h>
#include <string.h>

enum { FIRST_VECTOR = 16, FIRST_MASK = 48, FLAGS = 56, RSP = 4, RBP = 5 };

const register_set general_registers = 0xffff;
/* All that a callee may change: every register but rbx, rsp, rbp and r12 to r15. */
static const register_set CALL_CLOBBERS = ~(register_set)0xf038;

struct decoded {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool decode(const unsigned char *bytes, size_t length, struct decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder, bytes, length, &decoded->head, decoded->operands));
}

/* -1 for the registers that carry no data of a loop. */
static int number_of(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
        return (int)(whole - ZYDIS_REGISTER_RAX);
    if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM31)
        return FIRST_VECTOR + (int)(whole - ZYDIS_REGISTER_ZMM0);
    if (name >= ZYDIS_REGISTER_K0 && name <= ZYDIS_REGISTER_K7)
        return FIRST_MASK + (int)(name - ZYDIS_REGISTER_K0);
    return -1;
}

static register_set set_of(int number) { return number < 0 ? 0 : (register_set)1 << number; }

/* The first pattern that a mnemonic matches gives its kind. */
static const struct {
    const char *pattern;
    enum operation_kind kind;
} KINDS[] = {
    { "^(nop|endbr|prefetch|vzero|push|pop$|leave|v?p?gather|v?p?scatter|vpgather)",
      OPERATION_MOVE },
    { "^v?(movmsk|pmov|cvt|pack)", OPERATION_CONVERT },
    { "^v?(mov(hl|lh|[hl]p|s[hl]dup)|p?unpck|p?shuf|perm|pinsr|insert|pextr[bwdq]|extract|p?align|"
      "p?compress|p?expand)",
      OPERATION_SHUFFLE },
    { "^(v?mov|v?p?broadcast|kmov|c[dw][dq]e$|f(ld|st|xch))", OPERATION_MOVE },
    { "^vfn?m(add|sub)|^vdpbf16", OPERATION_FMA },
    { "^(v?div[sp]|fi?div)", OPERATION_DIVIDE },
    { "^[vf]?sqrt", OPERATION_SQUARE_ROOT },
    { "^(v?(mul[sp]|dpp|rcp|rsqrt|scalef|pmul|pmadd)|fi?mul)", OPERATION_MULTIPLY },
    { "^(v?(h?add|h?sub|addsub|min|max|round|rndscale|cmp|u?comi)[sp][sdh]$|fi?(add|sub))",
      OPERATION_ADD },
    { "^(i?mul|mulx|crc32)$", OPERATION_INTEGER_MULTIPLY },
    { "^i?div$", OPERATION_INTEGER_DIVIDE },
};

/* What a mnemonic's name tells. */
struct mnemonic {
    bool known, is_scalar, is_fp32, zeroes_itself;
    enum operation_kind kind;
};

static const struct mnemonic *look_up(ZydisMnemonic number)
{
    static struct mnemonic mnemonics[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    struct mnemonic *mnemonic = &mnemonics[number];
    const char *name = ZydisMnemonicGetString(number);

    if (mnemonic->known)
        return mnemonic;
    *mnemonic = (struct mnemonic){
        .known = true,
        .is_scalar = g_regex_match_simple("^(?!v?p|vbroad).*s[sdh](2si)?$", name, 0, 0),
        .is_fp32 = g_regex_match_simple("[sp][sh]$", name, 0, 0),
        .zeroes_itself = g_regex_match_simple("^(k|v?p?)(xor|sub[bwdq]?$|cmpeq|xnor)", name, 0, 0),
        .kind = OPERATION_INTEGER,
    };
    for (size_t i = G_N_ELEMENTS(KINDS); i-- > 0;)
        if (g_regex_match_simple(KINDS[i].pattern, name, 0, 0))
            mnemonic->kind = KINDS[i].kind;
    return mnemonic;
}

static struct linear_sum address_of(const ZydisDecodedOperand *operand, uint64_t next_address)
{
    const bool relative = operand->mem.base == ZYDIS_REGISTER_RIP;
    return (struct linear_sum){ number_of(operand->mem.base), number_of(operand->mem.index),
                                operand->mem.scale,
                                operand->mem.disp.value + (relative ? (int64_t)next_address : 0) };
}

static void read_register(const ZydisDecodedOperand *operand, struct operation *out)
{
    const ZydisRegister name = operand->reg.value;
    const int number = number_of(name);
    const bool is_unused_mask =
        name == ZYDIS_REGISTER_K0 && operand->encoding == ZYDIS_OPERAND_ENCODING_MASK;

    /* The core keeps track of the stack pointer by itself. */
    if (number < 0 || is_unused_mask ||
        (number == RSP && operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN))
        return;
    if (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
        out->reads |= set_of(number);
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        out->writes |= set_of(number);
    if (number >= FIRST_VECTOR && number < FIRST_MASK)
        out->vector_bits =
            MAX(out->vector_bits, ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name));
}

/* The registers must have been read. */
static void read_memory(const struct decoded *decoded, const ZydisDecodedOperand *operand,
                        uint64_t next_address, struct operation *out)
{
    const ZydisInstructionCategory category = decoded->head.meta.category;
    const struct linear_sum address = address_of(operand, next_address);
    const register_set reads = set_of(address.base) | set_of(address.index);

    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
        out->reads |= reads;
        out->is_linear = true;
        out->sum = address;
        return;
    }
    if (category == ZYDIS_CATEGORY_WIDENOP || category == ZYDIS_CATEGORY_NOP ||
        category == ZYDIS_CATEGORY_PREFETCH)
        return;
    const int accesses = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB
                             ? MAX(out->vector_bits / MAX(operand->size, 32), 1)
                             : 1;
    out->loads += operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? accesses : 0;
    out->stores += operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? accesses : 0;
    out->address = address;
    out->address_reads |= reads;
    out->is_on_stack = (address.base == RSP || address.base == RBP) && address.index < 0;
}

/* The integer operations that addresses are made with. */
static void read_linear(const struct decoded *decoded, struct operation *out)
{
    const ZydisDecodedOperand *to = &decoded->operands[0], *from = &decoded->operands[1];
    const int own = to->type == ZYDIS_OPERAND_TYPE_REGISTER ? number_of(to->reg.value) : -1;
    const int other = from->type == ZYDIS_OPERAND_TYPE_REGISTER ? number_of(from->reg.value) : -1;
    const bool is_constant = from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    const int64_t constant = is_constant ? from->imm.value.s : 0;

    if (own < 0 || own >= FIRST_VECTOR || out->loads)
        return;
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_LEA: break;
    case ZYDIS_MNEMONIC_INC: out->sum = (struct linear_sum){ own, -1, 0, 1 }; break;
    case ZYDIS_MNEMONIC_DEC: out->sum = (struct linear_sum){ own, -1, 0, -1 }; break;
    case ZYDIS_MNEMONIC_ADD: out->sum = (struct linear_sum){ own, other, 1, constant }; break;
    case ZYDIS_MNEMONIC_SUB: out->sum = (struct linear_sum){ own, other, -1, -constant }; break;
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD: out->sum = (struct linear_sum){ other, -1, 0, constant }; break;
    case ZYDIS_MNEMONIC_SHL:
        if (!is_constant)
            return;
        out->sum = (struct linear_sum){ -1, own, (int64_t)1 << (constant & 31), 0 };
        break;
    default: return;
    }
    out->is_linear = true;
    if (out->kind == OPERATION_INTEGER && out->sum.base >= 0 && out->sum.index < 0)
        out->kind = OPERATION_STEP;
}

/* Whether its two sources are one register, as in the `xor eax, eax` that waits for nothing. */
static bool has_equal_sources(const struct decoded *decoded)
{
    const int count = decoded->head.operand_count_visible;
    if (count < 2)
        return false;
    const ZydisDecodedOperand *a = &decoded->operands[count - 2], *b = a + 1;
    return a->type == ZYDIS_OPERAND_TYPE_REGISTER && b->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           a->reg.value == b->reg.value;
}

static void read_flow_and_flags(const ZydisDecodedInstruction *head, struct operation *out)
{
    const ZydisAccessedFlags *flags = head->cpu_flags;
    const ZydisInstructionCategory category = head->meta.category;

    if (flags && flags->tested)
        out->reads |= set_of(FLAGS);
    if (flags && (flags->modified | flags->set_0 | flags->set_1))
        out->writes |= set_of(FLAGS);
    if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR ||
        category == ZYDIS_CATEGORY_RET)
        out->kind = OPERATION_BRANCH;
    if (category == ZYDIS_CATEGORY_CALL)
        *out = (struct operation){ .kind = OPERATION_CALL,
                                   .reads = (out->reads | out->address_reads) & general_registers &
                                            ~set_of(RSP),
                                   .writes = CALL_CLOBBERS };
}

bool operation_decode(const unsigned char *bytes, size_t length, uint64_t address,
                      struct operation *operation)
{
    struct decoded decoded = {};
    if (!decode(bytes, length, &decoded))
        return false;
    const ZydisDecodedInstruction *head = &decoded.head;
    const ZydisDecodedOperand *end = decoded.operands + head->operand_count;
    const struct mnemonic *mnemonic = look_up(head->mnemonic);

    *operation = (struct operation){
        .kind = mnemonic->kind,
        .is_fp32 = mnemonic->is_fp32,
        .identity = head->mnemonic + (head->raw.imm[0].value.u << 16),
    };
    for (const ZydisDecodedOperand *operand = decoded.operands; operand < end; operand++)
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            read_register(operand, operation);
    for (const ZydisDecodedOperand *operand = decoded.operands; operand < end; operand++)
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            read_memory(&decoded, operand, address + head->length, operation);
    operation->is_atomic = head->attributes & ZYDIS_ATTRIB_HAS_LOCK ||
                           (head->mnemonic == ZYDIS_MNEMONIC_XCHG && operation->stores);
    if (operation->vector_bits && mnemonic->is_scalar)
        operation->vector_bits = 64;
    if (operation->vector_bits && operation->kind == OPERATION_INTEGER)
        operation->kind = OPERATION_VECTOR;
    /* A move between the general and the vector registers takes as long as a conversion. */
    if (operation->vector_bits && operation->kind == OPERATION_MOVE &&
        (operation->reads | operation->writes) & general_registers)
        operation->kind = OPERATION_CONVERT;
    if (mnemonic->zeroes_itself && has_equal_sources(&decoded)) {
        operation->reads = 0;
        operation->kind = OPERATION_MOVE;
    }
    if (operation->kind == OPERATION_DIVIDE || operation->kind == OPERATION_INTEGER_DIVIDE) {
        const ZydisDecodedOperand *last =
            &decoded.operands[MAX(head->operand_count_visible, 1) - 1];
        operation->divisor =
            last->type == ZYDIS_OPERAND_TYPE_REGISTER ? set_of(number_of(last->reg.value)) : 0;
    }
    operation->enters_kernel = head->meta.category == ZYDIS_CATEGORY_SYSCALL;
    read_linear(&decoded, operation);
    read_flow_and_flags(head, operation);
    return true;
}

const char *operation_text(const unsigned char *bytes, size_t length, uint64_t address)
{
    struct decoded decoded;
    ZydisFormatter formatter;
    char text[256];

    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    const bool ok = decode(bytes, length, &decoded) &&
                    ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
                        &formatter, &decoded.head, decoded.operands,
                        decoded.head.operand_count_visible, text, sizeof text, address, nullptr));
    return text_of(ok ? text : "(not an instruction)");
}
