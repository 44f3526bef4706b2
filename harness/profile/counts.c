/* Reads meaning from the counters that counters.c placed. */
#include "profile/counters.h"

#include <math.h>
#include <stdlib.h>

static bool has_counter(const struct node *node)
{
    return node->counting != COUNT_NOT && node->counting != COUNT_DERIVED;
}

static double counts_per_run(const struct node *node)
{
    return node->counting == COUNT_BY_INDUCTION ? abs(node->step) : 1;
}

/* An entry of the tree is a node's number if the node is derived at its start, and the complement
 * of that number if it is derived at its end. */
static const struct node *tree_node(const struct counters *counters, int entry)
{
    return &counters->nodes.items[entry < 0 ? ~entry : entry];
}

double *counters_solve(const struct counters *counters, const uint64_t *totals)
{
    double *runs = g_new0(double, counters->nodes.count + 1);
    g_autofree double *surplus = g_new0(double, (size_t)counters->vertices + 1); /* of inflow */

    EACH (node, counters->nodes) {
        const double count =
            has_counter(node) ? (double)totals[node->counter] / counts_per_run(node) : 0;
        runs[node - counters->nodes.items] = count;
        surplus[node->from] -= count;
        surplus[node->to] += count;
    }
    EACH (entry, counters->tree) {
        const struct node *node = tree_node(counters, *entry);
        const double count = *entry < 0 ? -surplus[node->to] : surplus[node->from];
        /* A thread that ended or was moved half way leaves the flow uneven by one. */
        runs[node - counters->nodes.items] = fmax(count, 0);
        surplus[node->from] -= count;
        surplus[node->to] += count;
    }
    return runs;
}

bool ways_run_after_call(const struct routine *routine, const struct ways_in *ways, int block)
{
    if (block == 0 || routine_last(routine, &routine->blocks.items[block - 1])->flow != FLOW_CALL)
        return false;
    EACH (unpatched, ways->unpatched)
        if (*unpatched == block)
            return true;
    return false;
}

struct work counters_work_of(const struct routine *routine, const struct basic_block *block)
{
    struct work work = {};
    for (size_t i = block->first; i < block->end; i++) {
        work.flops += routine->instructions.items[i].flops;
        work.bytes += routine->instructions.items[i].loaded + routine->instructions.items[i].stored;
    }
    return work;
}

/* A way in that holds the rest of a block stands for all of that block. */
static struct work work_of(const struct routine *routine, const struct node *node)
{
    return node->first < node->end ? counters_work_of(routine, &routine->blocks.items[node->block])
                                   : (struct work){};
}

static struct work add(struct work a, struct work b, double times)
{
    return (struct work){ a.flops + times * b.flops, a.bytes + times * b.bytes };
}

/* Each count stands for one trip round the cycle that its node closes in the tree. */
void counters_weigh(const struct routine *routine, const struct counters *counters,
                    struct work *weights)
{
    /* The work on the tree's path from the outside to each vertex. */
    g_autofree struct work *path = g_new0(struct work, (size_t)counters->vertices + 1);
    const struct work none = {};

    for (size_t i = counters->tree.count; i-- > 0;) {
        const struct node *node = tree_node(counters, counters->tree.items[i]);
        const struct work work = node->repeat_counter ? none : work_of(routine, node);
        if (counters->tree.items[i] < 0)
            path[node->to] = add(path[node->from], work, 1);
        else
            path[node->from] = add(path[node->to], work, -1);
    }
    EACH (node, counters->nodes) {
        const struct work work = node->repeat_counter ? none : work_of(routine, node);
        if (node->repeat_counter)
            weights[node->repeat_counter] = work_of(routine, node);
        if (has_counter(node))
            weights[node->counter] =
                add(none, add(add(path[node->from], work, 1), path[node->to], -1),
                    1 / counts_per_run(node));
    }
}
