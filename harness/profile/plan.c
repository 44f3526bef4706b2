#include "profile/plan.h"

#include <string.h>

static struct extent append(GByteArray *bytes, const void *items, size_t count, size_t item_bytes)
{
    g_byte_array_set_size(bytes, (bytes->len + 7) / 8 * 8);
    const struct extent extent = { bytes->len, (uint32_t)count };
    g_byte_array_append(bytes, items, (guint)(count * item_bytes));
    return extent;
}
#define APPEND(bytes, list) append(bytes, (list).items, (list).count, sizeof *(list).items)

/* Takes over the assembly. Gives the copy's place in the heap, or 0 if there is no room. */
static uint64_t publish(const struct server *server, const struct unit *unit,
                        struct assembly assembly, bool traces)
{
    static const struct held_counts nothing_held;
    const struct span function = unit->routine->function->span;
    struct copy copy = { .traces = traces,
                         .is_live = traces || unit->counting.ways.are_live,
                         .function = function,
                         .module = unit->module->image.addresses,
                         .checksum =
                             copy_checksum(unit->routine->bytes, function.end - function.start) };
    g_autoptr(GByteArray) bytes = g_byte_array_set_size(g_byte_array_new(), sizeof copy);

    copy.code = APPEND(bytes, assembly.code);
    copy.fixups = APPEND(bytes, assembly.fixups);
    copy.patches = APPEND(bytes, assembly.patches);
    copy.points = APPEND(bytes, assembly.points);
    copy.loops = append(bytes, traces ? &nothing_held : unit->counting.counters.held,
                        traces ? 1 : unit->routine->loops.count, sizeof nothing_held);
    memcpy(bytes->data, &copy, sizeof copy);
    g_free(assembly.code.items);
    g_free(assembly.fixups.items);
    g_free(assembly.patches.items);
    g_free(assembly.points.items);

    const uint64_t offset = heap_reserve(server->channel, bytes->len);
    if (offset)
        memcpy(server->channel->heap + offset, bytes->data, bytes->len);
    return offset;
}

/* Whether the original can do work before it reaches a patch. What follows a call runs as often as
 * the call, so that is known. */
static bool leaks_work(const struct routine *routine, const struct ways_in *ways)
{
    g_autofree bool *has_patch = g_new0(bool, routine->loops.count);

    EACH (way, ways->ways)
        has_patch[routine->blocks.items[way->block].loop] = true;
    EACH (index, ways->unpatched) {
        const struct basic_block *block = &routine->blocks.items[*index];
        if (routine->loops.items[block->loop].is_closed && !has_patch[block->loop])
            return true;
        for (size_t i = block->first; i < block->end; i++)
            if (routine->instructions.items[i].flops && !ways_run_after_call(routine, ways, *index))
                return true;
    }
    return ways->ways.count == 0;
}

/* A tracing copy comes back at the head of a loop. A thread that was in a loop of the original when
 * it was patched may never reach a patch, so it needs a place to be moved to. */
static void add_other_ways(const struct routine *routine, struct ways_in *ways)
{
    g_autofree bool *runs_in_original = g_new0(bool, routine->blocks.count);

    EACH (way, ways->ways)
        runs_in_original[way->block] = true;
    EACH (index, ways->unpatched)
        runs_in_original[*index] = true;
    for (int b = 0; b < (int)routine->blocks.count; b++) {
        const struct basic_block *block = &routine->blocks.items[b];
        if (block->is_head && !block->is_unused)
            *LIST_ADD(ways->ways) = (struct way_in){ WAY_RESUME, b, block->first, 0 };
        if (ways->are_live && block->loop && !runs_in_original[b])
            *LIST_ADD(ways->ways) = (struct way_in){ WAY_LANDING, b, block->first, 0 };
    }
}

/* Whether samples in the callee should name this call. A library's calls matter only in loops,
 * since they would otherwise hide the user's call. The call that starts the program explains
 * nothing. */
static bool is_worth_naming(const struct unit *unit, const struct basic_block *block)
{
    const struct image *image = &unit->module->image;
    const struct instruction *last = routine_last(unit->routine, block);
    const bool leaves_module =
        (last->relative_offset && last->loaded) || image_is_linkage(image, last->target);
    const bool through_pointer = !last->target && !instruction_is_system_call(last);

    if (last->flow != FLOW_CALL || unit->routine->function->span.start == image->entry)
        return false;
    return unit->module->is_planned ? leaves_module || (through_pointer && block->loop)
                                    : leaves_module && block->loop;
}

static void number_calls(struct code *code, struct unit *unit)
{
    const struct routine *routine = unit->routine;

    unit->counting.calls = g_new0(uint32_t, routine->blocks.count);
    EACH (block, routine->blocks) {
        if (!is_worth_naming(unit, block))
            continue;
        const bool is_direct = routine_last(routine, block)->target;
        *LIST_ADD(code->calls) = (struct call){ unit, block->loop, !is_direct && block->loop };
        unit->counting.calls[block - routine->blocks.items] = (uint32_t)code->calls.count;
    }
}

static void write_counting(const struct server *server, struct code *code, struct unit *unit)
{
    struct routine *routine = unit->routine;
    struct counting_plan *plan = &unit->counting;

    add_other_ways(routine, &plan->ways);
    plan->counters =
        counters_place(routine, &plan->ways, isa_counting_registers, server->channel->counters);
    if (routine->loops.count <= UINT16_MAX && channel_new_counters(server, plan->counters.count)) {
        counters_weigh(routine, &plan->counters, server->channel->weights);
        number_calls(code, unit);
        unit->counting_copy =
            publish(server, unit, isa_write_counting(&unit->module->image, routine, plan), false);
    }
    if (!unit->counting_copy)
        routine->problem = "the program has more code than the profiler has room for";
}

static bool needs_copy(const struct unit *unit)
{
    return !unit->counting_copy && !unit->routine->problem;
}

void plan_counting(const struct server *server, struct code *code, struct unit *unit)
{
    if (needs_copy(unit) && unit->routine->uses_counter_base)
        unit->routine->problem = "it uses the register that points to the counters";
    if (!needs_copy(unit))
        return;
    unit->counting.ways.ways.count = unit->counting.ways.unpatched.count = 0;
    isa_patch_live(&unit->module->image, unit->routine, &unit->counting.ways);
    if (leaks_work(unit->routine, &unit->counting.ways))
        unit->routine->problem = "its instructions are too short to be replaced safely";
    else
        write_counting(server, code, unit);
}

bool plan_program(const struct server *server, struct code *code, struct module *module)
{
    struct spare_bytes spare = {};
    const bool is_new = !module->is_planned;

    if (is_new)
        code_decode_module(module);
    module->is_planned = true;
    EACH_UNIT (unit, module)
        if (unit->routine->uses_counter_base && !unit->routine->problem &&
            !unit->routine->function->is_unlisted)
            return false;
    EACH_UNIT (unit, module) {
        if (!is_new || !needs_copy(unit) || unit->routine->function->is_unlisted ||
            image_is_linkage(&module->image, unit->routine->function->span.start))
            continue;
        if (unit->routine->entries_are_known &&
            isa_patch_entries(unit->routine, &spare, &unit->counting.ways))
            write_counting(server, code, unit);
        else
            plan_counting(server, code, unit);
    }
    return true;
}

void plan_tracing(const struct server *server, struct unit *unit, uint32_t first_site)
{
    const struct routine *routine = unit->routine;
    g_autofree bool *is_silent = g_new0(bool, routine->loops.count);
    struct tracing_plan *plan = &unit->tracing;

    for (size_t loop = 0; loop < routine->loops.count; loop++)
        is_silent[loop] = unit->parts[loop].is_waiting;
    plan->is_silent = is_silent;
    plan->first_site = first_site;
    /* An instruction has at most two sites. */
    if (first_site + 2 * routine->instructions.count <= SITE_LIMIT)
        plan->first_counter = channel_new_counters(server, 2 * (uint32_t)routine->blocks.count);
    if (plan->first_counter) {
        for (size_t b = 0; b < routine->blocks.count; b++) {
            const struct basic_block *block = &routine->blocks.items[b];
            server->channel->weights[plan->first_counter + 2 * b +
                                     routine->instructions.items[block->first].repeats] =
                counters_work_of(routine, block);
        }
        unit->tracing_copy =
            publish(server, unit, isa_write_tracing(routine, &unit->counting, plan), true);
    }
    plan->is_silent = nullptr;
    unit->cannot_trace = !unit->tracing_copy;
}

void plan_free(struct unit *unit)
{
    counters_free(&unit->counting.counters);
    g_free(unit->counting.ways.ways.items);
    g_free(unit->counting.ways.unpatched.items);
    g_free(unit->counting.calls);
    g_free(unit->counting.offsets);
    g_free(unit->counting.overheads);
    g_free(unit->tracing.sites.items);
}
