/* What x86-64 compilers' habits reveal about a function: its jump tables, its stack frame, and the
 * vector lanes that it leaves empty. */
#include "profile/x86/decode.h"

#include <string.h>

const char *const isa_obstacle = nullptr;

/* Reads a possible jump table, of offsets from its start or of addresses, for as long as it
 * points at code. Reading too far only makes more entries than there are. */
static bool read_table(const struct image *image, uint64_t table, size_t width, size_t most,
                       address_list *targets)
{
    const size_t before = targets->count;
    const unsigned char *bytes;
    for (uint64_t at = table;
         targets->count < before + most && (bytes = image_bytes(image, at, width)); at += width) {
        int32_t offset;
        uint64_t target = 0;
        memcpy(&offset, bytes, sizeof offset);
        memcpy(&target, bytes, width);
        target = width == sizeof offset ? table + (uint64_t)(int64_t)offset : target;
        if (!image_is_code(image, target))
            break;
        *LIST_ADD(*targets) = target;
    }
    return targets->count > before;
}

/* Whether an indirect jump goes to an address that was worked out, not to a function pointer. */
static bool is_computed(const struct routine *routine, const struct instruction *jump)
{
    const unsigned char *bytes = routine_bytes(routine, jump);
    const unsigned modrm = bytes[jump->length - 1],
                   extended = jump->length > 2 && (bytes[jump->length - 3] & 0xf1) == 0x41;
    if (jump->loaded)
        return false; /* A whole address in memory is found by its relocation, or its table. */
    for (const struct instruction *before = jump;
         before-- > routine->instructions.items && jump - before < 16;)
        if (before->written >> ((modrm & 7) + 8 * extended) & 1)
            return before->computes && !before->loaded;
    return false;
}

bool isa_read_jump_tables(const struct image *image, struct routine *routine)
{
    enum { LONGEST_TABLE = 4096 };
    bool jumps = false, computed = false, has_table = false;

    EACH (instruction, routine->instructions) {
        jumps |= instruction->flow == FLOW_INDIRECT;
        computed |= instruction->flow == FLOW_INDIRECT && is_computed(routine, instruction);
    }
    EACH (instruction, routine->instructions) {
        /* A jump through a fixed pointer has one target. The linker's table of calls to other
         * libraries is thousands of those, and their pointers lie side by side like a table. */
        const size_t most =
            instruction->flow == FLOW_INDIRECT && instruction->relative_offset ? 1 : LONGEST_TABLE;
        if (jumps && instruction->constant) {
            has_table |= read_table(image, instruction->constant, 4, most, &routine->table_targets);
            read_table(image, instruction->constant, 8, most, &routine->table_targets);
        }
    }
    return !computed || has_table;
}

/* Any bytes that look like a long jump are taken for one. */
static void find_long_jumps(const struct image *image, struct span span, address_list *entries)
{
    const unsigned char *bytes = image_bytes(image, span.start, span.end - span.start);
    for (size_t i = 0; bytes && i + PATCH_BYTES <= span.end - span.start; i++) {
        const bool is_branch = i > 0 && bytes[i - 1] == 0x0f && (bytes[i] & 0xf0) == 0x80;
        int32_t offset;
        if (bytes[i] != 0xe9 && !is_branch)
            continue;
        memcpy(&offset, bytes + i + 1, sizeof offset);
        *LIST_ADD(*entries) = span.start + i + PATCH_BYTES + (uint64_t)(int64_t)offset;
    }
}

void isa_find_stray_jumps(const struct image *image, struct routine *const *routines,
                          address_list *entries)
{
    EACH (segment, image->segments) {
        uint64_t decoded_to = segment->span.start;
        for (size_t i = 0; segment->executable && i < image->functions.count; i++) {
            const struct span *span = &routines[i]->function->span;
            if (routines[i]->problem || !span_holds(&segment->span, span->start))
                continue;
            find_long_jumps(image, (struct span){ decoded_to, span->start }, entries);
            decoded_to = span->end;
        }
        if (segment->executable && decoded_to < segment->span.end)
            find_long_jumps(image, (struct span){ decoded_to, segment->span.end }, entries);
    }
}

/* gcc vectorises pairs of floats in the low half of a register. Where a block loads and stores
 * only such halves, the other two lanes do no work for the program. */
static void discount_empty_lanes(struct routine *routine, const struct basic_block *block)
{
    struct instruction *first = &routine->instructions.items[block->first],
                       *end = first + (block->end - block->first);
    bool loads = false, stores = false, whole = false;

    for (const struct instruction *instruction = first; instruction < end; instruction++) {
        loads |= instruction->moves_low_half && instruction->loaded;
        stores |= instruction->moves_low_half && instruction->stored;
        whole |= instruction->moves_high_half;
    }
    for (struct instruction *instruction = first; loads && stores && !whole && instruction < end;
         instruction++)
        if (instruction->format == FORMAT_FP32 && instruction->vector_bits == 128)
            instruction->flops /= 2;
}

/* Whether it begins with "mov rbp, rsp", so that its variables are at fixed offsets from rbp. */
static bool has_frame_pointer(const struct routine *routine)
{
    enum { PROLOGUE_INSTRUCTIONS = 16 };
    for (size_t i = 0; i < MIN(routine->instructions.count, PROLOGUE_INSTRUCTIONS); i++)
        if (routine->instructions.items[i].length == 3 &&
            memcmp(routine_bytes(routine, &routine->instructions.items[i]), "\x48\x89\xe5", 3) == 0)
            return true;
    return false;
}

void isa_refine(struct routine *routine)
{
    const bool framed = has_frame_pointer(routine);
    EACH (instruction, routine->instructions) {
        instruction->is_local |=
            framed && instruction->base == RBP && instruction->index == NO_REGISTER;
        instruction->is_local &= !instruction->repeats;
    }
    EACH (block, routine->blocks)
        discount_empty_lanes(routine, block);
}
