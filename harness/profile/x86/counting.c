/* Writes a function's counting copy. An innermost loop keeps its instructions, their lengths and
 * its place in the cache line, since moving a tight loop can double its time. */
#include "profile/x86/assembler.h"

#include <string.h>

const uint32_t isa_counting_registers = STATE_REGISTERS & ~(1U << RSP);

struct writer {
    struct assembler assembler;
    const struct routine *routine;
    struct counting_plan *plan;
    const struct node *nodes;
};

static const struct way_in *way_of(const struct writer *writer, const struct node *node)
{
    return &writer->plan->ways.ways
                .items[(size_t)(node - writer->nodes) - writer->routine->blocks.count];
}

static bool has_code_to_count(const struct node *node)
{
    return node->counting == COUNT_IN_MEMORY || node->counting == COUNT_IN_REGISTER;
}

static void put_node_count(struct writer *writer, const struct node *node, uint32_t needed)
{
    if (node->counting == COUNT_IN_REGISTER)
        put_address(&writer->assembler, node->number, node->number, NO_REGISTER, 1, 1);
    else if (node->counting == COUNT_IN_MEMORY)
        put_count(&writer->assembler, node->counter, NO_REGISTER, needed & STATE_FLAGS);
}

/* Entering and leaving loops */

/* The loops whose counts an edge takes out of registers, and puts into them. */
struct crossing {
    const struct held_counts *left, *entered;
    bool changes_borrower;
};

static struct crossing crossing_of(const struct writer *writer, const struct node *edge)
{
    const struct counters *counters = &writer->plan->counters;
    const int to = writer->routine->blocks.items[edge->block].loop;
    return (struct crossing){ &counters->held[edge->loop], &counters->held[to],
                              counters->borrower[edge->loop] != counters->borrower[to] };
}

static uint32_t count_borrowed(const struct held_counts *held)
{
    uint32_t count = 0;
    while (count < held->count && held->registers[count].kind == HELD_BORROWED)
        count++;
    return count;
}

static bool is_empty_edge(const struct writer *writer, int index)
{
    const struct node *node = &writer->nodes[index];
    if (node->kind != NODE_EDGE || has_code_to_count(node))
        return false;
    const struct crossing crossing = crossing_of(writer, node);
    return !crossing.changes_borrower && count_borrowed(crossing.left) == crossing.left->count &&
           count_borrowed(crossing.entered) == crossing.entered->count;
}

/* The node whose code runs next. */
static int resolve(const struct writer *writer, int node)
{
    return node != NO_NODE && is_empty_edge(writer, node) ? writer->nodes[node].next : node;
}

static uint32_t registers_of(const struct held_counts *held)
{
    uint32_t state = 0;
    for (uint32_t i = 0; i < held->count; i++)
        state |= state_of(held->registers[i].number);
    return state;
}

/* Adds the distance that an induction register has moved to its counter. */
static void put_induction_end(struct assembler *assembler, const struct held_counts *held,
                              uint32_t which, uint32_t needed)
{
    const int induction = held->registers[which].number;
    const bool is_wide = held->registers[which].bits == 64;
    const uint32_t counter = held->registers[which].counter,
                   others = registers_of(held) & ~state_of(induction),
                   unneeded = isa_counting_registers & ~needed & ~others;
    const int scratch = unneeded & state_of(induction) ? induction
                        : unneeded                     ? __builtin_ctz(unneeded)
                        : induction == RAX             ? RCX
                                                       : RAX;
    const bool keeps_flags = needed & STATE_FLAGS, uses_stack = !unneeded || keeps_flags;

    if (uses_stack)
        put_stack_move(assembler, -RED_ZONE_BYTES);
    if (keeps_flags)
        PUT(assembler, 0x9c); /* pushfq */
    if (!unneeded)
        put_push(assembler, scratch);
    if (scratch != induction)
        PUT(assembler, 0x48 | (induction >= R8) << 2 | (scratch >= R8), STORE,
            0xc0 | (induction & 7) << 3 | (scratch & 7));
    put_in_block(assembler, is_wide, SUBTRACT_MEMORY, scratch, counter_offset(counter + 1));
    if (held->registers[which].kind == HELD_FALLING)
        PUT(assembler, 0x40 | is_wide << 3 | (scratch >= R8), 0xf7, 0xd8 | (scratch & 7)); /* neg */
    put_count(assembler, counter, scratch, false);
    if (!unneeded)
        put_pop(assembler, scratch);
    if (keeps_flags)
        PUT(assembler, 0x9d); /* popfq */
    if (uses_stack)
        put_stack_move(assembler, RED_ZONE_BYTES);
}

static void put_giving_back(struct assembler *assembler, const struct held_counts *held,
                            uint32_t needed)
{
    for (uint32_t i = count_borrowed(held); i-- > 0;) {
        put_count(assembler, held->registers[i].counter, held->registers[i].number,
                  needed & STATE_FLAGS);
        put_pop(assembler, held->registers[i].number);
    }
    if (count_borrowed(held))
        put_stack_move(assembler, RED_ZONE_BYTES);
}

static void put_borrowing(struct assembler *assembler, const struct held_counts *held)
{
    if (count_borrowed(held))
        put_stack_move(assembler, -RED_ZONE_BYTES);
    for (uint32_t i = 0; i < count_borrowed(held); i++) {
        const int number = held->registers[i].number;
        put_push(assembler, number);
        PUT(assembler, 0x40 | (number >= R8), 0xb8 | (number & 7), 0, 0, 0, 0); /* mov r32, 0 */
    }
}

static void put_edge(struct writer *writer, const struct node *edge)
{
    struct assembler *assembler = &writer->assembler;
    const struct crossing crossing = crossing_of(writer, edge);
    /* A loop that is entered needs its induction register's value, whether or not it steps it. */
    const uint32_t needed =
        writer->routine->blocks.items[edge->block].needed | registers_of(crossing.entered);

    for (uint32_t i = count_borrowed(crossing.left); i < crossing.left->count; i++)
        put_induction_end(assembler, crossing.left, i, needed);
    if (crossing.changes_borrower)
        put_giving_back(assembler, crossing.left, needed);
    put_node_count(writer, edge, needed);
    if (crossing.changes_borrower)
        put_borrowing(assembler, crossing.entered);
    for (uint32_t i = count_borrowed(crossing.entered); i < crossing.entered->count; i++)
        put_in_block(assembler, true, STORE, crossing.entered->registers[i].number,
                     counter_offset(crossing.entered->registers[i].counter + 1));
}

/* Blocks */

static bool is_innermost(const struct routine *routine, int loop)
{
    return loop && !routine->loops.items[loop].has_inner;
}

/* The instruction that a node's counter goes before: the first at which the flags do not matter. */
static size_t place_of_count(const struct routine *routine, const struct node *node,
                             uint32_t *needed)
{
    const struct basic_block *block = &routine->blocks.items[node->block];
    uint32_t state = routine_needed_at(routine, block, node->end);
    size_t place = node->first;

    *needed = STATE_FLAGS;
    for (size_t i = node->end; i-- > node->first;) {
        state = instruction_needed_before(&routine->instructions.items[i], state);
        if (!(state & STATE_FLAGS)) {
            place = i;
            *needed = 0;
        }
    }
    return place;
}

/* Lets a sample in another module tell which call led there. */
static void put_call_note(struct assembler *assembler, uint32_t call)
{
    put_in_block(assembler, true, STORE, RSP, IN_BLOCK(call_stack_pointer));
    put_in_block(assembler, false, 0xc7, 0, IN_BLOCK(call)); /* mov dword */
    put_int32(assembler, call);
}

static void put_instructions(struct writer *writer, const struct node *node)
{
    struct assembler *assembler = &writer->assembler;
    const struct routine *routine = writer->routine;
    const bool is_landing = node->kind == NODE_WAY_IN && way_of(writer, node)->kind == WAY_LANDING;
    uint32_t needed = 0;
    const size_t counted_at = has_code_to_count(node) ? place_of_count(routine, node, &needed) : 0;

    for (size_t i = node->first; i < node->end; i++) {
        const struct instruction *instruction = &routine->instructions.items[i];
        const bool can_land = is_landing && instruction->flow != FLOW_CALL;
        if (i == counted_at && has_code_to_count(node)) {
            put_point(assembler, i, node->loop, POINT_EXACT);
            put_node_count(writer, node, needed);
        }
        if (node->repeat_counter)
            put_count(assembler, node->repeat_counter, RCX, true);
        put_point(assembler, i, node->loop, POINT_EXACT | (can_land ? POINT_LANDING : 0));
        if (instruction->flow == FLOW_CALL && writer->plan->calls[node->block])
            put_call_note(assembler, writer->plan->calls[node->block]);
        if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH)
            put_branch(assembler, instruction, resolve(writer, node->taken));
        else if (!instruction->is_padding || is_innermost(routine, node->loop))
            put_original(assembler, instruction);
    }
}

/* `following` is the node that is written next. */
static void put_node(struct writer *writer, int index, int following)
{
    struct assembler *assembler = &writer->assembler;
    const struct node *node = &writer->nodes[index];
    const struct basic_block *block = &writer->routine->blocks.items[node->block];
    const bool is_patch = node->kind == NODE_WAY_IN && way_of(writer, node)->kind == WAY_PATCH;
    const int next = resolve(writer, node->next);

    if (is_patch && assembler->out.code.count % CACHE_LINE_BYTES > CACHE_LINE_BYTES - PATCH_BYTES)
        put_padding(assembler, 0);
    assembler->added = is_patch; /* the jump that leads here */
    put_label(assembler, (size_t)index);
    if (node->kind != NODE_BLOCK)
        put_point(assembler, node->kind == NODE_EDGE ? block->first : node->first, 0, 0);
    if (is_patch) /* A NOP, which jumps to the tracing copy while a window is open. */
        PUT(assembler, 0x0f, 0x1f, 0x44, 0, 0);

    if (node->kind == NODE_EDGE)
        put_edge(writer, node);
    else if (node->first == node->end)
        put_node_count(writer, node, block->needed);
    else
        put_instructions(writer, node);

    const enum flow flow = routine_last(writer->routine, block)->flow;
    if (next != NO_NODE && next != following)
        put_jump(assembler, ALWAYS_JUMP, (size_t)next, false);
    else if (next == NO_NODE && (flow == FLOW_NEXT || flow == FLOW_BRANCH))
        /* Assembly may run on into the next function. */
        put_jump_out(assembler, ALWAYS_JUMP, writer->routine->function->span.end, false);
    writer->plan->overheads[index] = (uint16_t)assembler->added;
}

/* Layout */

struct layout {
    int_list order;
    bool *is_placed;
};

static void place(const struct writer *writer, struct layout *layout, int node)
{
    if (node == NO_NODE || layout->is_placed[node] || is_empty_edge(writer, node))
        return;
    layout->is_placed[node] = true;
    *LIST_ADD(layout->order) = node;
}

/* Blocks keep their order. What usually leads to a block comes just before it, and the other ways
 * and edges come after the last. */
static int_list lay_out(const struct writer *writer)
{
    const struct routine *routine = writer->routine;
    const size_t count = writer->plan->counters.nodes.count;
    g_autofree int *patch_at = g_new0(int, routine->blocks.count);
    struct layout layout = { .is_placed = g_new0(bool, count) };
    bool runs_on = false;

    for (size_t n = routine->blocks.count; n < count && writer->nodes[n].kind == NODE_WAY_IN; n++)
        if (way_of(writer, &writer->nodes[n])->kind == WAY_PATCH &&
            writer->nodes[n].first == writer->nodes[n].end)
            patch_at[writer->nodes[n].block] = (int)n;
    for (int b = 0; b < (int)routine->blocks.count; b++) {
        if (routine->blocks.items[b].is_unused) {
            layout.is_placed[b] = true;
            continue;
        }
        if (!runs_on && patch_at[b]) {
            place(writer, &layout, patch_at[b]);
            place(writer, &layout, writer->nodes[patch_at[b]].next);
        }
        place(writer, &layout, b);
        runs_on = writer->nodes[b].next != NO_NODE;
        if (writer->nodes[b].next != b + 1)
            place(writer, &layout, writer->nodes[b].next);
    }
    for (size_t n = 0; n < count; n++)
        place(writer, &layout, (int)n);
    g_free(layout.is_placed);
    return layout.order;
}

static void put_nodes(struct writer *writer, const int_list *order)
{
    const struct routine *routine = writer->routine;
    g_autofree bool *is_aligned = g_new0(bool, routine->loops.count);

    EACH (index, *order) {
        const struct node *node = &writer->nodes[*index];
        if (node->kind == NODE_BLOCK && is_innermost(routine, node->loop) &&
            routine->loops.items[node->loop].is_closed && !is_aligned[node->loop]) {
            is_aligned[node->loop] = true;
            put_padding(&writer->assembler, routine->instructions.items[node->first].address);
        }
        put_node(writer, *index, index + 1 < order->items + order->count ? index[1] : NO_NODE);
    }
}

static void add_patch(struct assembly *out, const struct image *image, enum patch_kind kind,
                      uint64_t at, uint64_t target)
{
    struct patch *patch = LIST_ADD(out->patches);
    const size_t length = (size_t)patch_bytes(kind);
    *patch = (struct patch){ .at = at, .target = target, .kind = kind };
    memcpy(patch->replaced, image_bytes(image, at, length), length);
}

struct assembly isa_write_counting(const struct image *image, const struct routine *routine,
                                   struct counting_plan *plan)
{
    const size_t count = plan->counters.nodes.count;
    struct writer writer = { assembler_new(routine, count), routine, plan,
                             plan->counters.nodes.items };
    struct assembly *out = &writer.assembler.out;
    const int_list order = lay_out(&writer);

    plan->overheads = g_new0(uint16_t, count);
    while (assembler_needs_pass(&writer.assembler))
        put_nodes(&writer, &order);
    plan->offsets = g_steal_pointer(&writer.assembler.labels);

    EACH (way, plan->ways.ways) {
        const uint64_t
            at = routine->instructions.items[way->instruction].address,
            target = plan->offsets[routine->blocks.count + (size_t)(way - plan->ways.ways.items)];
        if (way->kind == WAY_PATCH && way->relay) {
            add_patch(out, image, PATCH_RELAY, way->relay, target);
            add_patch(out, image, PATCH_SHORT, at, way->relay);
        } else if (way->kind == WAY_PATCH) {
            add_patch(out, image, PATCH_TO_COPY, at, target);
        }
    }
    g_free(order.items);
    assembler_free(&writer.assembler);
    return *out;
}
