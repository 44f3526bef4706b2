#include "profile/executions.h"

#include <math.h>

/* Under this, a loop's own samples say too little about how much of it the counters missed. */
constexpr double RELIABLE_SECONDS = 0.02;

struct block_counts {
    double runs, repetitions; /* in the counting copy */
    double traced_runs, traced_repetitions;
};

/* A library's function has counters only from its first samples on. */
static void find_counted_shares(const struct unit *unit, struct loop_counts *loops)
{
    double counted = 0, uncounted = 0;

    for (size_t loop = 0; loop < unit->routine->loops.count; loop++) {
        counted += unit->parts[loop].counted_seconds;
        uncounted += unit->parts[loop].uncounted_seconds;
    }
    for (size_t loop = 0; loop < unit->routine->loops.count; loop++) {
        const struct part *part = &unit->parts[loop];
        const double seconds = part->counted_seconds + part->uncounted_seconds;
        if (seconds >= RELIABLE_SECONDS)
            loops[loop].counted_share = part->counted_seconds / seconds;
        else
            loops[loop].counted_share = uncounted > 0 ? counted / (counted + uncounted) : 1;
    }
}

static double scale_of(const struct loop_counts *loop)
{
    return loop->counted_share > 0 ? 1 / loop->counted_share : 1;
}

static void add_node(const struct unit *unit, const struct node *node, double runs,
                     struct block_counts *blocks, struct loop_counts *loops)
{
    const struct routine *routine = unit->routine;
    const int loop = routine->blocks.items[node->block].loop;

    if (node->first < node->end)
        blocks[node->block].runs += runs;
    if (node->counting == COUNT_IN_MEMORY)
        loops[loop].busiest_counter = fmax(loops[loop].busiest_counter, runs);
    if (node->kind == NODE_WAY_IN && node->block == 0)
        loops[0].entries += runs;
    for (int entered = loop;
         node->kind == NODE_EDGE && !routine_loop_holds(routine, entered, node->loop);
         entered = routine->loops.items[entered].parent)
        loops[entered].entries += runs;
    loops[loop].added_instructions +=
        runs * unit->counting.overheads[node - unit->counting.counters.nodes.items];
}

/* An edge that only leaves a loop has no count, but it runs about as often as the loop starts. */
static void add_exit_costs(const struct unit *unit, struct loop_counts *loops)
{
    const struct counters *counters = &unit->counting.counters;
    g_autofree unsigned *cost = g_new0(unsigned, unit->routine->loops.count);

    EACH (node, counters->nodes)
        if (node->kind == NODE_EDGE && node->counting == COUNT_NOT &&
            !routine_loop_holds(unit->routine, node->loop,
                                unit->routine->blocks.items[node->block].loop))
            cost[node->loop] =
                MAX(cost[node->loop], unit->counting.overheads[node - counters->nodes.items]);
    for (size_t loop = 1; loop < unit->routine->loops.count; loop++)
        loops[loop].added_instructions += loops[loop].entries * cost[loop];
}

static struct block_counts *count_blocks(const struct unit *unit, const uint64_t *totals,
                                         struct loop_counts *loops)
{
    const struct routine *routine = unit->routine;
    const struct counters *counters = &unit->counting.counters;
    struct block_counts *blocks = g_new0(struct block_counts, routine->blocks.count);
    g_autofree double *runs = counters_solve(counters, totals);

    EACH (node, counters->nodes) {
        add_node(unit, node, runs[node - counters->nodes.items], blocks, loops);
        blocks[node->block].repetitions += (double)totals[node->repeat_counter];
    }
    add_exit_costs(unit, loops);
    for (size_t b = 0; unit->tracing_copy && b < routine->blocks.count; b++) {
        blocks[b].traced_runs = (double)totals[unit->tracing.first_counter + 2 * b];
        blocks[b].traced_repetitions = (double)totals[unit->tracing.first_counter + 2 * b + 1];
    }
    /* A block that runs in the original straight after a call runs as often as the call. */
    for (int b = 1; b < (int)routine->blocks.count; b++) {
        if (!ways_run_after_call(routine, &unit->counting.ways, b))
            continue;
        blocks[b].runs += blocks[b - 1].runs;
        blocks[b].traced_runs += blocks[b - 1].traced_runs;
    }
    return blocks;
}

/* A head that can leave the loop without having run its body runs once more for each start. */
static bool tests_first(const struct routine *routine, const struct basic_block *head)
{
    const int index = (int)(head - routine->blocks.items);
    return head->next != NO_BLOCK && head->taken != NO_BLOCK && head->next != index &&
           head->taken != index &&
           !(routine_loop_holds(routine, head->loop, routine->blocks.items[head->next].loop) &&
             routine_loop_holds(routine, head->loop, routine->blocks.items[head->taken].loop));
}

static void add_block(const struct routine *routine, const struct basic_block *block,
                      const struct block_counts *counts, struct executions *executions)
{
    struct loop_counts *loop = &executions->loops[block->loop];
    const bool repeats = routine->instructions.items[block->first].repeats;
    const double runs = counts->runs * scale_of(loop) + counts->traced_runs,
                 repetitions = counts->repetitions * scale_of(loop) + counts->traced_repetitions,
                 length = (double)(block->end - block->first);

    for (size_t i = block->first; i < block->end; i++)
        executions->times[i] = round(repeats ? repetitions : runs);
    loop->instructions += repeats ? repetitions : runs * length;
    loop->traced_instructions +=
        repeats ? counts->traced_repetitions : counts->traced_runs * length;
    if (block->is_head)
        loop->iterations += runs;
}

/* The tracing copy counts only blocks, so the other figures are scaled up for its part. */
static void finish_loop(struct loop_counts *loop)
{
    enum { MANY_ENTRIES = 100 }; /* With fewer, a window may well have held none. */
    const double untraced = loop->instructions - loop->traced_instructions,
                 scale = scale_of(loop) * (untraced > 0 ? loop->instructions / untraced : 1);

    loop->entries = round(loop->entries * (loop->entries < MANY_ENTRIES ? scale_of(loop) : scale));
    loop->added_instructions *= scale;
    loop->busiest_counter *= scale;
    loop->iterations = round(loop->iterations);
}

static void finish_loops(const struct routine *routine, struct loop_counts *loops)
{
    g_autofree bool *is_corrected = g_new0(bool, routine->loops.count);

    for (size_t loop = 0; loop < routine->loops.count; loop++)
        finish_loop(&loops[loop]);
    EACH (block, routine->blocks) {
        if (block->is_head && !is_corrected[block->loop] && tests_first(routine, block)) {
            is_corrected[block->loop] = true;
            loops[block->loop].iterations =
                fmax(loops[block->loop].iterations - loops[block->loop].entries, 0);
        }
    }
}

struct executions executions_of(const struct unit *unit, const uint64_t *totals)
{
    const struct routine *routine = unit->routine;
    const size_t count = routine->instructions.count;
    struct executions executions = { g_new0(double, count + 1),
                                     g_new0(struct site_tally *, count + 1), count,
                                     g_new0(struct loop_counts, routine->loops.count) };

    if (!totals || !unit->counting_copy)
        return executions;

    find_counted_shares(unit, executions.loops);
    g_autofree struct block_counts *blocks = count_blocks(unit, totals, executions.loops);
    EACH (block, routine->blocks)
        add_block(routine, block, &blocks[block - routine->blocks.items], &executions);
    finish_loops(routine, executions.loops);
    return executions;
}

void executions_free(struct executions *executions)
{
    for (size_t i = 0; i < executions->count; i++)
        g_free(executions->tallies[i]);
    g_free(executions->tallies);
    g_free(executions->times);
    g_free(executions->loops);
}
