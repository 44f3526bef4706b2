#include "profile/routine.h"

#include "profile/isa.h"
#include "profile/unwind.h"

#include <stdlib.h>

static int compare_address(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct instruction *instruction = item;
    return address < instruction->address ? -1
                                          : address >= instruction->address + instruction->length;
}

static ptrdiff_t instruction_holding(const struct routine *routine, uint64_t address)
{
    const struct instruction *found =
        routine->instructions.count
            ? bsearch(&address, routine->instructions.items, routine->instructions.count,
                      sizeof *found, compare_address)
            : nullptr;
    return found ? found - routine->instructions.items : -1;
}

ptrdiff_t routine_instruction_at(const struct routine *routine, uint64_t address)
{
    const ptrdiff_t index = instruction_holding(routine, address);
    return index >= 0 && routine->instructions.items[index].address == address ? index : -1;
}

static int compare_index(const void *key, const void *item)
{
    const size_t index = *(const size_t *)key;
    const struct basic_block *block = item;
    return index < block->first ? -1 : index >= block->end;
}

ptrdiff_t routine_block_holding(const struct routine *routine, uint64_t address)
{
    const size_t index = (size_t)instruction_holding(routine, address);
    const struct basic_block *found =
        routine->blocks.count ? bsearch(&index, routine->blocks.items, routine->blocks.count,
                                        sizeof *found, compare_index)
                              : nullptr;
    return found ? found - routine->blocks.items : -1;
}

static bool decode(const struct image *image, struct routine *routine)
{
    const struct span *span = &routine->function->span;
    routine->bytes = image_bytes(image, span->start, span->end - span->start);
    for (uint64_t address = span->start; address < span->end;) {
        struct instruction instruction;
        if (!routine->bytes || !isa_decode(routine->bytes + (address - span->start),
                                           span->end - address, address, &instruction))
            return false;
        *LIST_ADD(routine->instructions) = instruction;
        address += instruction.length;
    }
    return true;
}

static void find_own_entries(const struct image *image, struct routine *routine,
                             address_list *entries)
{
    const struct span *span = &routine->function->span;

    EACH (instruction, routine->instructions) {
        if (instruction->flow == FLOW_CALL)
            *LIST_ADD(*entries) = instruction->address + instruction->length;
        if (instruction->target &&
            (instruction->flow == FLOW_CALL || !span_holds(span, instruction->target)))
            *LIST_ADD(*entries) = instruction->target;
        if (span_holds(span, instruction->constant) && instruction->loaded)
            routine->problem = "it holds data";
        else if (instruction->flow != FLOW_CALL && image_is_code(image, instruction->constant))
            *LIST_ADD(routine->table_targets) = instruction->constant;
    }
    routine->entries_are_known = isa_read_jump_tables(image, routine);
    routine->entries_are_known &= unwind_landing_pads(image, routine->function, entries);
    EACH (target, routine->table_targets)
        *LIST_ADD(*entries) = *target;
}

static void split(struct routine *routine, const uint64_t *entries, const uint64_t *entries_end)
{
    enum { LEADER = 1, ENTRY = 2 };
    const size_t count = routine->instructions.count;
    g_autofree unsigned char *marks = g_new0(unsigned char, count + 1);

    marks[0] = ENTRY;
    for (; entries < entries_end; entries++)
        if (routine_instruction_at(routine, *entries) >= 0)
            marks[routine_instruction_at(routine, *entries)] |= ENTRY;
    for (size_t i = 0; i < count; i++) {
        const struct instruction *instruction = &routine->instructions.items[i];
        const ptrdiff_t target =
            instruction->target ? routine_instruction_at(routine, instruction->target) : -1;
        marks[i] |= instruction->repeats;
        marks[i + 1] |= instruction->flow != FLOW_NEXT || instruction->repeats;
        if (target >= 0)
            marks[target] |= LEADER;
        if (instruction->cannot_move ||
            (target < 0 && span_holds(&routine->function->span, instruction->target)))
            routine->problem = "it has an instruction that cannot be moved";
        if (instruction->has_no_rule)
            routine->problem = "it has floating-point instructions for which there is no rule";
        routine->uses_counter_base |= instruction->uses_counter_base;
    }
    for (size_t i = 0; i < count; i++) {
        if (marks[i])
            *LIST_ADD(routine->blocks) =
                (struct basic_block){ .first = i, .is_entry = marks[i] & ENTRY };
        routine->blocks.items[routine->blocks.count - 1].end = i + 1;
    }
}

static void link_blocks(struct routine *routine)
{
    EACH (block, routine->blocks) {
        const struct instruction *last = routine_last(routine, block);
        const int index = (int)(block - routine->blocks.items);
        const bool goes_on = last->flow == FLOW_NEXT || last->flow == FLOW_BRANCH;
        block->next = goes_on && (size_t)index + 1 < routine->blocks.count ? index + 1 : NO_BLOCK;
        block->taken = last->flow == FLOW_JUMP || last->flow == FLOW_BRANCH
                           ? (int)routine_block_holding(routine, last->target)
                           : NO_BLOCK;
        block->leaves = last->flow == FLOW_BRANCH
                            ? block->next == NO_BLOCK || block->taken == NO_BLOCK
                            : block->next == NO_BLOCK && block->taken == NO_BLOCK;
        block->is_unused = !block->is_entry;
        for (size_t i = block->first; i < block->end; i++)
            block->is_unused &= routine->instructions.items[i].is_padding;
    }
    EACH (block, routine->blocks) {
        if (block->taken != NO_BLOCK)
            routine->blocks.items[block->taken].is_unused = false;
    }
    EACH (block, routine->blocks) {
        if (block->next != NO_BLOCK && !block->is_unused)
            routine->blocks.items[block->next].is_unused = false;
    }
}

static uint32_t needed_after_block(const struct routine *routine, const struct basic_block *block)
{
    /* A compiler that knows a callee may keep values in any register that the callee leaves alone.
     * So wherever control leaves the function, all of them are needed. */
    uint32_t needed = block->leaves ? STATE_REGISTERS | STATE_FLAGS : 0;
    needed |= block->next == NO_BLOCK ? 0 : routine->blocks.items[block->next].needed;
    return needed | (block->taken == NO_BLOCK ? 0 : routine->blocks.items[block->taken].needed);
}

uint32_t routine_needed_at(const struct routine *routine, const struct basic_block *block,
                           size_t instruction)
{
    uint32_t needed = needed_after_block(routine, block);
    for (size_t i = block->end; i-- > instruction;)
        needed = instruction_needed_before(&routine->instructions.items[i], needed);
    return needed;
}

static void find_needed_state(struct routine *routine)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t b = routine->blocks.count; b-- > 0;) {
            struct basic_block *block = &routine->blocks.items[b];
            const uint32_t needed = routine_needed_at(routine, block, block->first);
            changed |= needed != block->needed;
            block->needed = needed;
        }
    }
}

static struct routine *begin_routine(const struct image *image, const struct function *function,
                                     address_list *entries)
{
    struct routine *routine = g_new0(struct routine, 1);
    routine->function = function;
    if (decode(image, routine))
        find_own_entries(image, routine, entries);
    else
        routine->problem = isa_obstacle ? isa_obstacle : "it holds data, or an unknown instruction";
    return routine;
}

static void finish_routine(const struct image *image, struct routine *routine,
                           const uint64_t *entries, const uint64_t *entries_end)
{
    split(routine, entries, entries_end);
    link_blocks(routine);
    find_needed_state(routine);
    isa_refine(routine);
    routine_find_loops(routine);
    if (image->problem)
        routine->problem = image->problem;
}

struct routine *routine_read(const struct image *image, const struct function *function)
{
    address_list entries = {};
    struct routine *routine = begin_routine(image, function, &entries);

    EACH (pointer, image->pointers)
        if (span_holds(&function->span, *pointer))
            *LIST_ADD(entries) = *pointer;
    *LIST_ADD(entries) = function->span.start;
    finish_routine(image, routine, entries.items, entries.items + entries.count);
    routine->entries_are_known = false;
    g_free(entries.items);
    return routine;
}

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void routine_read_all(const struct image *image, struct routine **routines)
{
    address_list entries = {};

    for (size_t i = 0; i < image->functions.count; i++)
        routines[i] = begin_routine(image, &image->functions.items[i], &entries);
    isa_find_stray_jumps(image, routines, &entries);
    EACH (pointer, image->pointers)
        *LIST_ADD(entries) = *pointer;
    *LIST_ADD(entries) = UINT64_MAX;
    LIST_SORT(entries, ascending);

    const uint64_t *first = entries.items, *end;
    for (size_t i = 0; i < image->functions.count; i++) {
        for (end = first; *end < routines[i]->function->span.end;)
            end++;
        finish_routine(image, routines[i], first, end);
        first = end;
    }
    g_free(entries.items);
}

void routine_free(struct routine *routine)
{
    if (!routine)
        return;
    g_free(routine->instructions.items);
    g_free(routine->blocks.items);
    g_free(routine->loops.items);
    g_free(routine->table_targets.items);
    g_free(routine);
}
