#include "profile/x86/assembler.h"

#include <string.h>

struct assembler assembler_new(const struct routine *routine, size_t label_count)
{
    return (struct assembler){ .routine = routine, .labels = g_new0(uint32_t, label_count + 1) };
}

bool assembler_needs_pass(struct assembler *assembler)
{
    bool again = assembler->passes++ == 0;

    EACH (jump, assembler->jumps) {
        const int32_t distance = (int32_t)(assembler->labels[jump->label] - jump->end);
        const size_t size = jump->is_long ? sizeof distance : 1;
        memcpy(assembler->out.code.items + jump->end - size, &distance, size);
        if (!jump->is_long && distance != (int8_t)distance)
            again = jump->is_long = true;
    }
    if (again) {
        assembler->out.code.count = assembler->out.fixups.count = 0;
        assembler->out.points.count = assembler->jumps_written = 0;
    }
    return again;
}

void assembler_free(struct assembler *assembler)
{
    g_free(assembler->labels);
    g_free(assembler->jumps.items);
}

void put_bytes(struct assembler *assembler, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *LIST_ADD(assembler->out.code) = ((const unsigned char *)bytes)[i];
}

void put_int32(struct assembler *assembler, uint32_t value)
{
    put_bytes(assembler, &value, sizeof value);
}

void put_label(struct assembler *assembler, size_t label)
{
    assembler->labels[label] = (uint32_t)assembler->out.code.count;
}

void put_point(struct assembler *assembler, size_t instruction, int loop, unsigned flags)
{
    const struct routine *routine = assembler->routine;
    *LIST_ADD(assembler->out.points) =
        (struct point){ (uint32_t)assembler->out.code.count,
                        (uint32_t)(routine->instructions.items[instruction].address -
                                   routine->function->span.start),
                        (uint16_t)loop, (uint16_t)flags };
}

void put_padding(struct assembler *assembler, size_t offset)
{
    static const char nops[][12] = { "\x90",
                                     "\x66\x90",
                                     "\x0f\x1f\x00",
                                     "\x0f\x1f\x40\x00",
                                     "\x0f\x1f\x44\x00\x00",
                                     "\x66\x0f\x1f\x44\x00\x00",
                                     "\x0f\x1f\x80\x00\x00\x00\x00",
                                     "\x0f\x1f\x84\x00\x00\x00\x00\x00",
                                     "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
                                     "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
                                     "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00" };
    for (size_t left; (left = (offset - assembler->out.code.count) % CACHE_LINE_BYTES) > 0;) {
        const size_t length = MIN(left, G_N_ELEMENTS(nops));
        put_bytes(assembler, nops[length - 1], length);
    }
}

static void put_long_jump(struct assembler *assembler, int condition)
{
    if (condition == ALWAYS_JUMP)
        PUT(assembler, 0xe9, 0, 0, 0, 0);
    else
        PUT(assembler, 0x0f, 0x80 | condition, 0, 0, 0, 0);
}

void put_jump(struct assembler *assembler, int condition, size_t label, bool is_long)
{
    if (assembler->jumps_written == assembler->jumps.count)
        LIST_ADD(assembler->jumps)->is_long = is_long;
    struct jump *jump = &assembler->jumps.items[assembler->jumps_written++];
    if (jump->is_long)
        put_long_jump(assembler, condition);
    else
        PUT(assembler, condition == ALWAYS_JUMP ? 0xeb : 0x70 | condition, 0);
    jump->end = assembler->out.code.count;
    jump->label = label;
}

/* Makes the displacement at `offset`, of the instruction just written, point out of the copy. */
static void point_out(struct assembler *assembler, size_t offset, uint64_t target, bool to_counting)
{
    const uint32_t distance = (uint32_t)(target - assembler->out.code.count);
    memcpy(assembler->out.code.items + offset, &distance, sizeof distance);
    *LIST_ADD(assembler->out.fixups) = (struct fixup){ (uint32_t)offset, to_counting };
}

void put_jump_out(struct assembler *assembler, int condition, uint64_t target, bool to_counting)
{
    put_long_jump(assembler, condition);
    point_out(assembler, assembler->out.code.count - sizeof(uint32_t), target, to_counting);
}

void put_original(struct assembler *assembler, const struct instruction *instruction)
{
    const size_t start = assembler->out.code.count;
    if (instruction->flow == FLOW_CALL) {
        put_jump_out(assembler, ALWAYS_JUMP, instruction->address, false);
        return;
    }
    put_bytes(assembler, routine_bytes(assembler->routine, instruction), instruction->length);
    if (instruction->relative_offset)
        point_out(assembler, start + instruction->relative_offset, instruction->constant, false);
}

void put_branch(struct assembler *assembler, const struct instruction *instruction, int label)
{
    /* loop and jrcxz have no long form, so they branch to a long jump that is otherwise skipped. */
    const bool counts = branches_on_rcx(instruction);
    const int condition =
        counts || instruction->flow == FLOW_JUMP ? ALWAYS_JUMP : instruction->opcode & 0xf;

    if (counts) {
        put_bytes(assembler, routine_bytes(assembler->routine, instruction),
                  instruction->length - 1U);
        PUT(assembler, 2, 0xeb, PATCH_BYTES);
    }
    if (label == NO_NODE)
        put_jump_out(assembler, condition, instruction->target, false);
    else
        put_jump(assembler, condition, (size_t)label, counts || instruction->length >= PATCH_BYTES);
    assembler->added--;
}

static unsigned char prefix(bool is_wide, int reg, int index, int base)
{
    return (unsigned char)(0x40 | is_wide << 3 | (reg >= R8) << 2 | (index >= R8) << 1 |
                           (base >= R8));
}

void put_in_block(struct assembler *assembler, bool is_wide, unsigned opcode, int reg,
                  size_t offset)
{
    PUT(assembler, 0x65, prefix(is_wide, reg, 0, 0), opcode, (reg & 7) << 3 | 4, 0x25);
    put_int32(assembler, (uint32_t)offset);
}

void put_address(struct assembler *assembler, int to, int base, int index, int scale,
                 int32_t displacement)
{
    enum { NO_INDEX = 4, NO_BASE = 5 };
    const bool is_short = base != NO_REGISTER && displacement == (int8_t)displacement;
    const int mode = base == NO_REGISTER ? 0 : is_short ? 1 : 2;

    PUT(assembler, prefix(true, to, index, base), 0x8d, mode << 6 | (to & 7) << 3 | 4,
        (index == NO_REGISTER ? NO_INDEX : __builtin_ctz((unsigned)scale) << 3 | (index & 7)) << 3 |
            (base == NO_REGISTER ? NO_BASE : base & 7));
    put_bytes(assembler, &displacement, is_short ? 1 : sizeof displacement);
}

void put_stack_move(struct assembler *assembler, int bytes)
{
    put_address(assembler, RSP, RSP, NO_REGISTER, 1, bytes);
}

static void put_stack_operation(struct assembler *assembler, unsigned opcode, int reg)
{
    if (reg >= R8)
        PUT(assembler, prefix(false, 0, 0, reg), opcode | (reg & 7));
    else
        PUT(assembler, opcode | reg);
}

void put_push(struct assembler *assembler, int reg) { put_stack_operation(assembler, 0x50, reg); }
void put_pop(struct assembler *assembler, int reg) { put_stack_operation(assembler, 0x58, reg); }

void put_count(struct assembler *assembler, uint32_t counter, int amount, bool keep_flags)
{
    const int scratch = amount == RAX ? RCX : RAX;

    if (!keep_flags && amount == NO_REGISTER) {
        put_in_block(assembler, true, 0xff, 0, counter_offset(counter)); /* inc */
    } else if (!keep_flags) {
        put_in_block(assembler, true, ADD_TO_MEMORY, amount, counter_offset(counter));
    } else {
        put_stack_move(assembler, -RED_ZONE_BYTES);
        put_push(assembler, scratch);
        put_in_block(assembler, true, LOAD, scratch, counter_offset(counter));
        put_address(assembler, scratch, scratch, amount, 1, amount == NO_REGISTER);
        put_in_block(assembler, true, STORE, scratch, counter_offset(counter));
        put_pop(assembler, scratch);
        put_stack_move(assembler, RED_ZONE_BYTES);
    }
}
