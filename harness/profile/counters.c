#include "profile/counters.h"

#include <stdlib.h>

enum {
    OUTSIDE = 0,       /* the vertex for everything outside the copy */
    MOST_BORROWED = 8, /* Each costs four instructions whenever its loop starts. */
    MOST_INDUCTIONS = HELD_LIMIT - MOST_BORROWED,
    LARGEST_NARROW_STEP = 64, /* A 32-bit register with larger steps may well wrap around. */
};

struct placer {
    const struct routine *routine;
    struct counters *out;
    GHashTable *edges; /* the edge nodes, by what they connect */
    uint32_t usable;
};

/* The nodes */

static int add_node(struct placer *placer, struct node node)
{
    *LIST_ADD(placer->out->nodes) = node;
    return (int)placer->out->nodes.count - 1;
}

/* The node through which code in `loop` reaches a block. */
static int route(struct placer *placer, int loop, int block, bool is_counted)
{
    if (block == NO_BLOCK || placer->routine->blocks.items[block].loop == loop)
        return block == NO_BLOCK ? NO_NODE : block;
    void *key = GSIZE_TO_POINTER((size_t)loop << 32 | (size_t)block << 1 | is_counted);
    int node = GPOINTER_TO_INT(g_hash_table_lookup(placer->edges, key));
    if (!node) {
        const bool enters =
            !routine_loop_holds(placer->routine, placer->routine->blocks.items[block].loop, loop);
        node = add_node(
            placer, (struct node){ .kind = NODE_EDGE,
                                   .block = block,
                                   .loop = loop,
                                   .next = block,
                                   .taken = NO_NODE,
                                   .counting = enters && is_counted ? COUNT_DERIVED : COUNT_NOT });
        g_hash_table_insert(placer->edges, key, GINT_TO_POINTER(node));
    }
    return node;
}

/* The innermost loop around a block that keeps no count in a register. */
static int open_loop_around(const struct routine *routine, int block)
{
    int loop = routine->blocks.items[block].loop;
    while (routine->loops.items[loop].is_closed)
        loop = routine->loops.items[loop].parent;
    return loop;
}

/* A thread that is moved arrives too seldom to be worth a counter. */
static void add_way(struct placer *placer, const struct way_in *way)
{
    const struct basic_block *block = &placer->routine->blocks.items[way->block];
    const bool holds_rest = way->kind == WAY_LANDING || way->instruction > block->first;
    add_node(placer,
             (struct node){ .kind = NODE_WAY_IN,
                            .block = way->block,
                            .first = way->instruction,
                            .end = holds_rest ? block->end : way->instruction,
                            .loop = way->block ? open_loop_around(placer->routine, way->block) : 0,
                            .counting = way->kind == WAY_PATCH ? COUNT_DERIVED : COUNT_NOT });
}

static void add_nodes(struct placer *placer, const struct ways_in *ways)
{
    const struct routine *routine = placer->routine;

    EACH (block, routine->blocks)
        add_node(placer, (struct node){ .kind = NODE_BLOCK,
                                        .block = (int)(block - routine->blocks.items),
                                        .first = block->first,
                                        .end = block->end,
                                        .loop = block->loop,
                                        .counting = block->is_unused ? COUNT_NOT : COUNT_DERIVED });
    EACH (way, ways->ways)
        add_way(placer, way);
    for (size_t n = 0, count = placer->out->nodes.count; n < count; n++) {
        const struct node node = placer->out->nodes.items[n];
        const struct basic_block *block = &routine->blocks.items[node.block];
        const bool is_counted = node.counting != COUNT_NOT, is_empty = node.first == node.end;
        const int next = block->is_unused ? NO_NODE
                                          : route(placer, node.loop,
                                                  is_empty ? node.block : block->next, is_counted),
                  taken = route(placer, node.loop, is_empty ? NO_BLOCK : block->taken, is_counted);
        placer->out->nodes.items[n].next = next;
        placer->out->nodes.items[n].taken = taken;
    }
}

/* The flow graph, in which each counted node is an edge between two vertices */

static int find_set(int *parents, int member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* False if the two were in one set already. The lowest member names a set. */
static bool join_sets(int *parents, int a, int b)
{
    a = find_set(parents, a);
    b = find_set(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
    return a != b;
}

static int *new_sets(int count)
{
    int *parents = g_new(int, (size_t)count);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

static int start_of(int node) { return 2 * node + 1; }
static int end_of(int node) { return 2 * node + 2; }

static void join_to_successor(const struct counters *counters, int *parents, int node,
                              int successor)
{
    if (successor != NO_NODE && counters->nodes.items[successor].counting == COUNT_NOT)
        successor = counters->nodes.items[successor].next; /* An edge that only leaves loops. */
    if (successor != NO_NODE)
        join_sets(parents, end_of(node), start_of(successor));
}

static void find_vertices(const struct routine *routine, struct counters *counters)
{
    counters->vertices = end_of((int)counters->nodes.count);
    g_autofree int *parents = new_sets(counters->vertices);

    EACH (node, counters->nodes) {
        const int n = (int)(node - counters->nodes.items);
        if (node->counting == COUNT_NOT)
            continue;
        if (node->kind == NODE_WAY_IN)
            join_sets(parents, OUTSIDE, start_of(n));
        if (node->first < node->end && routine->blocks.items[node->block].leaves)
            join_sets(parents, OUTSIDE, end_of(n));
        join_to_successor(counters, parents, n, node->next);
        join_to_successor(counters, parents, n, node->taken);
    }
    EACH (node, counters->nodes) {
        node->from = find_set(parents, start_of((int)(node - counters->nodes.items)));
        node->to = find_set(parents, end_of((int)(node - counters->nodes.items)));
    }
}

/* Induction registers */

struct register_use {
    uint16_t written, rewritten, compared;
};

static struct register_use *find_register_uses(const struct routine *routine)
{
    struct register_use *uses = g_new0(struct register_use, routine->loops.count);
    EACH (block, routine->blocks) {
        struct register_use *use = &uses[block->loop];
        for (size_t i = block->first; i < block->end; i++) {
            const struct instruction *instruction = &routine->instructions.items[i];
            use->rewritten |= use->written & instruction->written;
            use->written |= instruction->written;
            use->compared |= (uint16_t)(instruction->compares ? instruction->reads : 0);
        }
    }
    return uses;
}

/* The instruction of a block whose register best tells how often the block ran, or nullptr. A
 * register with a huge step, as in a random number generator, wraps around. */
static const struct instruction *find_induction(const struct routine *routine,
                                                const struct basic_block *block,
                                                const struct register_use *use, uint32_t usable)
{
    const struct loop *loop = &routine->loops.items[block->loop];
    const struct instruction *best = nullptr;
    int best_score = -1;

    for (size_t i = block->first; loop->is_closed && !loop->has_inner && i < block->end; i++) {
        const struct instruction *step = &routine->instructions.items[i];
        const uint32_t state = state_of(step->stepped) & usable & ~use->rewritten;
        const bool wraps = step->step_bits == 64
                               ? abs(step->step) > 1 << 20
                               : step->step_bits != 32 || abs(step->step) > LARGEST_NARROW_STEP;
        const int score = 2 * (step->step_bits == 64) + ((use->compared & state) != 0);
        if (state && step->step && !wraps && score > best_score) {
            best = step;
            best_score = score;
        }
    }
    return best;
}

/* The spanning tree */

struct candidate {
    int node, heat;
    const struct instruction *induction;
};

static int hottest_first(const void *a, const void *b)
{
    return ((const struct candidate *)b)->heat - ((const struct candidate *)a)->heat;
}

static int common_loop(const struct routine *routine, int a, int b)
{
    while (!routine_loop_holds(routine, a, b))
        a = routine->loops.items[a].parent;
    return a;
}

/* The loop that a node's counter runs in. */
static int loop_of_counter(const struct routine *routine, const struct node *node)
{
    return common_loop(routine, node->loop, routine->blocks.items[node->block].loop);
}

/* A guess at what a counter on a node would cost. Deeper loops run more often, and within a loop
 * its head runs most often. An induction register costs as much as a counter outside its loop. */
static int heat_of(const struct routine *routine, const struct node *node, bool has_induction)
{
    const struct basic_block *block = &routine->blocks.items[node->block];
    const int depth = routine->loops.items[loop_of_counter(routine, node)].depth;
    if (has_induction)
        return 4 * (depth - 1) + 3;
    return 4 * depth + (node->kind != NODE_BLOCK ? 0 : block->is_head ? 2 : 1);
}

/* Orders the tree so that each node has an end at which all other flows are known by its turn. */
static void order_tree(struct counters *counters)
{
    g_autofree int *degree = g_new0(int, (size_t)counters->vertices),
                   *neighbours = g_new0(int, (size_t)counters->vertices); /* by exclusive or */

    EACH (node, counters->nodes) {
        for (int end = 0; node->counting == COUNT_DERIVED && end < 2; end++) {
            degree[end ? node->to : node->from]++;
            neighbours[end ? node->to : node->from] ^= (int)(node - counters->nodes.items);
        }
    }
    for (int first = OUTSIDE + 1; first < counters->vertices; first++) {
        for (int leaf = first; leaf != OUTSIDE && degree[leaf] == 1;) {
            const struct node *node = &counters->nodes.items[neighbours[leaf]];
            const int other = node->from == leaf ? node->to : node->from;
            /* The sign says which end it is derived at. */
            *LIST_ADD(counters->tree) = node->from == leaf ? neighbours[leaf] : ~neighbours[leaf];
            neighbours[other] ^= neighbours[leaf];
            degree[other]--;
            degree[leaf] = 0;
            leaf = other;
        }
    }
}

/* Registers */

static uint32_t free_registers(const struct placer *placer, int loop)
{
    const struct loop *described = &placer->routine->loops.items[loop];
    /* Borrowed registers wait on the stack, so a loop that uses the stack can borrow none. */
    const bool can_borrow = described->is_closed && !(described->used & ~placer->usable);
    return can_borrow ? placer->usable & ~described->used : 0;
}

/* A nest borrows as a whole if it has a register for each of its deepest counters. If not, the
 * loops inside it may have more. */
static void choose_borrowers(struct placer *placer)
{
    const struct routine *routine = placer->routine;
    g_autofree int *deepest = g_new0(int, routine->loops.count),
                   *wanted = g_new0(int, routine->loops.count);

    EACH (node, placer->out->nodes) {
        const int own = loop_of_counter(routine, node), depth = routine->loops.items[own].depth;
        for (int loop = own; loop && node->counting == COUNT_IN_MEMORY;
             loop = routine->loops.items[loop].parent) {
            wanted[loop] = depth > deepest[loop] ? 1 : wanted[loop] + (depth == deepest[loop]);
            deepest[loop] = MAX(deepest[loop], depth);
        }
    }
    for (int loop = 1; loop < (int)routine->loops.count; loop++) {
        const int outer = placer->out->borrower[routine->loops.items[loop].parent],
                  available = MIN(__builtin_popcount(free_registers(placer, loop)), MOST_BORROWED);
        const bool is_deepest = deepest[loop] == routine->loops.items[loop].depth;
        const bool borrows = wanted[loop] && available && (is_deepest || available >= wanted[loop]);
        placer->out->borrower[loop] = outer ? outer : borrows ? loop : 0;
    }
}

static void hold(struct held_counts *held, enum held_kind kind, const struct node *node, int bits)
{
    held->registers[held->count].counter = node->counter;
    held->registers[held->count].kind = (uint8_t)kind;
    held->registers[held->count].number = (uint8_t)node->number;
    held->registers[held->count++].bits = (uint8_t)bits;
}

static void borrow(struct placer *placer, struct node *node)
{
    const int loop = placer->out->borrower[loop_of_counter(placer->routine, node)];
    struct held_counts *held = &placer->out->held[loop];
    uint32_t available = free_registers(placer, loop);

    for (uint32_t i = 0; i < held->count; i++)
        available &= ~state_of(held->registers[i].number);
    if (!available || held->count == MOST_BORROWED)
        return;
    node->counting = COUNT_IN_REGISTER;
    node->number = (int8_t)(31 - __builtin_clz(available));
    hold(held, HELD_BORROWED, node, 64);
}

static void assign_registers(struct placer *placer, const struct candidate *candidates,
                             size_t count)
{
    struct counters *out = placer->out;

    choose_borrowers(placer);
    for (size_t i = 0; i < count; i++)
        if (out->nodes.items[candidates[i].node].counting == COUNT_IN_MEMORY)
            borrow(placer, &out->nodes.items[candidates[i].node]);
    for (size_t loop = 1; loop < placer->routine->loops.count; loop++)
        out->held[loop] = out->held[out->borrower[loop]];
    for (size_t i = 0; i < count; i++) {
        const struct node *node = &out->nodes.items[candidates[i].node];
        if (node->counting == COUNT_BY_INDUCTION)
            hold(&out->held[node->loop], node->step > 0 ? HELD_RISING : HELD_FALLING, node,
                 candidates[i].induction->step_bits);
    }
}

static void place(struct placer *placer)
{
    const struct routine *routine = placer->routine;
    struct counters *out = placer->out;
    g_autofree struct register_use *uses = find_register_uses(routine);
    g_autofree int *parents = new_sets(out->vertices),
                   *inductions = g_new0(int, routine->loops.count);
    LIST(struct candidate) candidates = {};

    EACH (node, out->nodes) {
        const struct instruction *induction =
            node->kind == NODE_BLOCK ? find_induction(routine, &routine->blocks.items[node->block],
                                                      &uses[node->loop], placer->usable)
                                     : nullptr;
        if (node->counting != COUNT_NOT)
            *LIST_ADD(candidates) =
                (struct candidate){ (int)(node - out->nodes.items),
                                    heat_of(routine, node, induction), induction };
    }
    LIST_SORT(candidates, hottest_first);
    EACH (candidate, candidates) {
        struct node *node = &out->nodes.items[candidate->node];
        if (node->first < node->end && routine->instructions.items[node->first].repeats)
            node->repeat_counter = out->first + out->count++;
        if (join_sets(parents, node->from, node->to))
            continue;
        node->counting = COUNT_IN_MEMORY;
        node->counter = out->first + out->count++;
        if (candidate->induction && inductions[node->loop]++ < MOST_INDUCTIONS) {
            node->counting = COUNT_BY_INDUCTION;
            node->number = candidate->induction->stepped;
            node->step = candidate->induction->step;
            out->count++; /* for the register's first value */
        }
    }
    order_tree(out);
    assign_registers(placer, candidates.items, candidates.count);
    g_free(candidates.items);
}

struct counters counters_place(const struct routine *routine, const struct ways_in *ways,
                               uint32_t usable, uint32_t first)
{
    struct counters counters = { .held = g_new0(struct held_counts, routine->loops.count),
                                 .borrower = g_new0(int, routine->loops.count),
                                 .first = first };
    g_autoptr(GHashTable) edges = g_hash_table_new(nullptr, nullptr);
    struct placer placer = { routine, &counters, edges, usable };

    add_nodes(&placer, ways);
    find_vertices(routine, &counters);
    place(&placer);
    return counters;
}

void counters_free(struct counters *counters)
{
    g_free(counters->nodes.items);
    g_free(counters->tree.items);
    g_free(counters->held);
    g_free(counters->borrower);
    *counters = (struct counters){};
}
