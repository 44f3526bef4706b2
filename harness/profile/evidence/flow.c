/* The loop is walked for a few dozen iterations, taking each branch as often as the counts say.
 * Every value carries the chain that made it. Registers hold made-up numbers that follow the
 * loop's address arithmetic, which shows when a load reads what an earlier store wrote. */
#include "profile/evidence/flow.h"

#include <math.h>
#include <stdlib.h>

enum { WALKED_ITERATIONS = 96, FEWEST_STEPS = 2000, MOST_STEPS = 60000, STORE_SLOTS = 1024 };
/* A core starts an instruction only when all that are this far before it have finished. */
enum { WINDOW = 192, RECENT_LOADS = 64 };
/* A compiler that optimises spills its counter only when it has used nearly all registers. */
enum { FEW_REGISTERS = 10 };

/* Typical latencies, which only choose between chains. The diagnosis uses measured ones. */
static const struct {
    size_t member;
    double cycles;
} LINKS[OPERATION_KINDS] = {
    [OPERATION_INTEGER] = { offsetof(struct chain, simple), 1 },
    [OPERATION_VECTOR] = { offsetof(struct chain, simple), 1 },
    [OPERATION_INTEGER_MULTIPLY] = { offsetof(struct chain, integer_multiplies), 3 },
    [OPERATION_INTEGER_DIVIDE] = { offsetof(struct chain, integer_divides), 15 },
    [OPERATION_ADD] = { offsetof(struct chain, adds), 3 },
    [OPERATION_MULTIPLY] = { offsetof(struct chain, multiplies), 4 },
    [OPERATION_FMA] = { offsetof(struct chain, fmas), 4 },
    [OPERATION_DIVIDE] = { offsetof(struct chain, divides), 14 },
    [OPERATION_SQUARE_ROOT] = { offsetof(struct chain, square_roots), 18 },
    [OPERATION_SHUFFLE] = { offsetof(struct chain, shuffles), 2 },
    [OPERATION_CONVERT] = { offsetof(struct chain, shuffles), 2 },
};
static const double LEVEL_CYCLES[LEVEL_COUNT] = { 5, 10, 40, 300 }, FORWARDING_CYCLES = 6;

struct value {
    uint64_t number;
    double ready; /* the cycles of its chain */
    struct chain chain;
    int register_links; /* the operations that led to it without passing through memory */
    bool is_loaded;     /* it depends on a load from a moving address */
    bool is_raw;        /* it is a vector from such a load, at most moved or shuffled since */
};

typedef LIST(const struct step *) step_list;

struct walk {
    const struct body *body;
    const step_list *jump_targets; /* that the loop's indirect jumps have reached */
    double iterations;
    int *visits; /* by step */
    struct value registers[OPERATION_REGISTERS];
    struct {
        uint64_t address;
        struct value value;
    } stored[STORE_SLOTS];

    /* The last load through each pointer. */
    struct {
        uint64_t pointer, address;
        struct value value;
    } recent[RECENT_LOADS];
    /* nullptr, or the latest value as it was at each of the last WINDOW steps. */
    struct value *window;
    size_t steps;

    struct value latest; /* of all values so far */
    int most_register_links;
    double own_steps, taken_branches, indirect_accesses, variable_reloads;
    double raw_bytes_loaded, raw_bytes_used;
};

static uint64_t mix(uint64_t a, uint64_t b)
{
    const uint64_t product = (a ^ (b + 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
    return (product ^ product >> 29) * 0x94d049bb133111eb;
}

static uint64_t evaluate(const struct walk *walk, const struct linear_sum *sum)
{
    return (sum->base < 0 ? 0 : walk->registers[sum->base].number) + (uint64_t)sum->constant +
           (sum->index < 0 ? 0 : walk->registers[sum->index].number * (uint64_t)sum->scale);
}

static void delay_until(struct value *value, const struct value *other)
{
    if (other->ready > value->ready) {
        value->ready = other->ready;
        value->chain = other->chain;
    }
}

/* Makes `value` depend on `input` too. */
static void wait_for(struct value *value, const struct value *input)
{
    delay_until(value, input);
    value->number = mix(value->number, input->number);
    value->register_links = MAX(value->register_links, input->register_links);
    value->is_loaded |= input->is_loaded;
}

static struct value from_registers(const struct walk *walk, register_set registers, uint64_t seed)
{
    struct value value = { .number = seed };
    for (; registers; registers &= registers - 1)
        wait_for(&value, &walk->registers[__builtin_ctzll(registers)]);
    return value;
}

static struct value load(struct walk *walk, const struct step *step, struct value where)
{
    const size_t slot = mix(where.number, 0) % STORE_SLOTS;
    struct value value = where;

    if (walk->stored[slot].address == where.number) {
        const bool is_vector = step->operation.vector_bits > 0;
        value = walk->stored[slot].value;
        value.ready += is_vector ? FORWARDING_CYCLES : 1;
        *(is_vector ? &value.chain.forwarded : &value.chain.integer_forwarded) += 1;
        value.register_links = 0;
        walk->variable_reloads += step->is_fixed;
        return value;
    }
    value.number = mix(where.number, 1);
    value.is_loaded = !step->is_fixed;
    value.ready += LEVEL_CYCLES[LEVEL_L1];
    value.chain.loads++;
    for (enum level level = LEVEL_L2; step->tally && !walk->window && level < LEVEL_COUNT;
         level++) {
        const double misses =
            step->tally->levels[level].filled[STRIDE_SCATTERED] / fmax(step->tally->accesses, 1);
        value.ready += misses * LEVEL_CYCLES[level];
        value.chain.misses[level] += misses;
    }

    /* Only the first load of a line misses, but the others wait for it too. */
    const uint64_t pointer = where.number - (uint64_t)step->operation.address.constant;
    typeof(*walk->recent) *recent = &walk->recent[mix(pointer, 0) % RECENT_LOADS];
    const bool is_near =
        recent->pointer == pointer && llabs((int64_t)(where.number - recent->address)) < 64;
    if (is_near)
        delay_until(&value, &recent->value);
    *recent = (typeof(*recent)){ pointer, where.number, value };
    return value;
}

/* A compiler may load whole vectors of structs and shuffle out the one field that it needs. So
 * loaded vectors count as used only when they reach arithmetic or a store. Returns whether the
 * step's result is still raw. */
static bool count_raw_bytes(struct walk *walk, const struct step *step)
{
    const struct operation *operation = &step->operation;
    const int loaded =
        !step->is_fixed && step->instruction->loaded > 8 ? step->instruction->loaded : 0;
    int raw_inputs = loaded > 0;

    for (register_set reads = operation->reads; reads; reads &= reads - 1)
        raw_inputs += walk->registers[__builtin_ctzll(reads)].is_raw;
    walk->raw_bytes_loaded += loaded;
    if ((operation->kind == OPERATION_MOVE || operation->kind == OPERATION_SHUFFLE) &&
        !operation->stores && !(operation->writes & general_registers))
        return raw_inputs > 0;
    walk->raw_bytes_used += raw_inputs * (operation->stores ? step->instruction->stored
                                                            : MAX(operation->vector_bits / 8, 8));
    return false;
}

static void execute(struct walk *walk, const struct step *step)
{
    const struct operation *operation = &step->operation;
    const bool only_moves = operation->kind == OPERATION_MOVE;
    struct value result = from_registers(walk, operation->reads, operation->identity);
    struct value where = from_registers(walk, operation->address_reads, 0);

    if (walk->window) {
        struct value *oldest = &walk->window[walk->steps++ % WINDOW];
        delay_until(&result, oldest);
        *oldest = walk->latest;
    }
    result.is_raw = count_raw_bytes(walk, step);
    where.number = evaluate(walk, &operation->address);
    /* An address that comes from data is made up anew each time, unless it was seen to stay put. */
    if (where.is_loaded && step->tally &&
        step->tally->repeated_accesses > 0.9 * step->tally->accesses)
        where.number = mix((uint64_t)operation->address.constant, 4);
    if (step->is_own && where.is_loaded)
        walk->indirect_accesses += MAX(operation->loads, operation->stores);
    if (operation->loads) {
        const struct value loaded = load(walk, step, where);
        wait_for(&result, &loaded);
        result.number = only_moves ? loaded.number : result.number;
    }
    if (operation->is_linear)
        result.number = evaluate(walk, &operation->sum);
    else if (only_moves && !operation->loads && operation->reads)
        result.number = walk->registers[__builtin_ctzll(operation->reads)].number;
    else if (operation->kind == OPERATION_CALL) /* What the callee waits for is not known. */
        result = (struct value){ .number = mix((uint64_t)walk->own_steps, 2) };

    /* An inner loop's time is its own region's, so its operations only pass their values on. */
    if (step->is_own && LINKS[operation->kind].cycles > 0) {
        result.ready += LINKS[operation->kind].cycles;
        *(double *)((char *)&result.chain + LINKS[operation->kind].member) += 1;
    }
    result.register_links++;
    if (operation->stores) {
        const size_t slot = mix(where.number, 0) % STORE_SLOTS;
        walk->stored[slot].address = where.number;
        walk->stored[slot].value = result;
    }
    for (register_set written = operation->writes; written; written &= written - 1)
        walk->registers[__builtin_ctzll(written)] = result;
    if (result.ready > walk->latest.ready)
        walk->latest = result;
    walk->most_register_links = MAX(walk->most_register_links, result.register_links);
}

/* Of two steps that may come next, the one that is further behind its share of the visits. An inner
 * loop's share is one pass. Either may be nullptr. */
static const struct step *more_overdue(const struct walk *walk, const struct step *a,
                                       const struct step *b)
{
    const struct step *pair[] = { a, b }, *chosen = nullptr;
    double least = INFINITY;
    for (int i = 0; i < 2; i++) {
        if (!pair[i] || pair[i]->executions <= 0)
            continue;
        const double share = fmin(pair[i]->executions, walk->iterations);
        const double progress = (walk->visits[pair[i] - walk->body->steps.items] + 0.5) / share;
        if (progress < least) {
            least = progress;
            chosen = pair[i];
        }
    }
    return chosen;
}

static const struct step *step_after(struct walk *walk, const struct step *step)
{
    const struct body *body = walk->body;
    const struct instruction *instruction = step->instruction;
    const enum flow flow = instruction->flow;
    const struct step *next = nullptr, *chosen;

    if (flow == FLOW_NEXT || flow == FLOW_CALL || flow == FLOW_BRANCH)
        next = body_step_at(body, instruction->address + instruction->length);
    chosen = more_overdue(walk, next,
                          flow == FLOW_JUMP || flow == FLOW_BRANCH
                              ? body_step_at(body, instruction->target)
                              : nullptr);
    if (flow == FLOW_INDIRECT)
        EACH (target, *walk->jump_targets)
            chosen = more_overdue(walk, chosen, *target);
    walk->taken_branches += step->is_own && chosen != next;
    return chosen;
}

/* Returns the step to go on from. */
static const struct step *walk_on(struct walk *walk, const struct step *step,
                                  const struct step *hottest, int steps)
{
    for (; steps > 0; steps--) {
        step = step ? step : hottest;
        walk->visits[step - walk->body->steps.items]++;
        walk->own_steps += step->is_own;
        execute(walk, step);
        step = step_after(walk, step);
    }
    return step;
}

/* What the chain gained between two moments of the walk, times `scale`. */
static struct chain chain_growth(struct chain before, struct chain after, double scale)
{
    enum { MEMBERS = sizeof(struct chain) / sizeof(double) };
    union {
        struct chain chain;
        double members[MEMBERS];
    } from = { before }, growth = { after };

    for (int i = 0; i < MEMBERS; i++)
        growth.members[i] = fmax(growth.members[i] - from.members[i], 0) * scale;
    return growth.chain;
}

/* Walks the loop, and gives what its longest chain gains over the whole run. `walk` must be zeroed
 * but for its body, jump targets, iterations and window. Afterwards its counts are those of the
 * second half. */
static struct chain measure_chain(struct walk *walk, const struct step *hottest, int half,
                                  double instructions, bool *has_register_chain)
{
    g_autofree int *visits = g_new0(int, walk->body->steps.count);
    walk->visits = visits;
    for (int number = 0; number < OPERATION_REGISTERS; number++)
        walk->registers[number].number = mix((uint64_t)number, 3);

    /* The first half lets the chain that grows fastest overtake those that are merely long. */
    const struct step *next = walk_on(walk, hottest, hottest, half);
    const struct chain halfway = walk->latest.chain;
    const int register_links = walk->most_register_links;
    walk->own_steps = walk->taken_branches = walk->indirect_accesses = 0;
    walk_on(walk, next, hottest, half);

    *has_register_chain = walk->most_register_links > register_links;
    return chain_growth(halfway, walk->latest.chain, instructions / fmax(walk->own_steps, 1));
}

/* An interpreter's tables name thousands of targets, most of them many times over. */
static step_list find_jump_targets(const struct body *body)
{
    g_autofree bool *is_listed = g_new0(bool, body->steps.count);
    step_list targets = {};

    EACH (address, body->view->routine->table_targets) {
        const struct step *step = body_step_at(body, *address);
        if (step && step->executions > 0 && !is_listed[step - body->steps.items]) {
            is_listed[step - body->steps.items] = true;
            *LIST_ADD(targets) = step;
        }
    }
    return targets;
}

double flow_follow(const struct body *body, double iterations, struct loop_evidence *evidence)
{
    const struct step *hottest = nullptr;
    register_set used = 0;
    double steps_per_iteration = 0;
    bool has_register_chain;

    EACH (step, body->steps) {
        if (step->is_own && (!hottest || step->executions > hottest->executions))
            hottest = step;
        if (step->operation.kind != OPERATION_CALL)
            used |= step->operation.reads | step->operation.writes;
        steps_per_iteration += fmin(step->executions / iterations, 1);
    }
    if (!hottest || hottest->executions <= 0)
        return 1;
    const int half =
        (int)CLAMP(WALKED_ITERATIONS * steps_per_iteration, FEWEST_STEPS, MOST_STEPS) / 2;
    g_autofree struct walk *walk = g_new(struct walk, 1);
    g_autofree struct value *window = g_new0(struct value, WINDOW);

    const step_list targets = find_jump_targets(body);
    *walk = (struct walk){
        .body = body, .jump_targets = &targets, .iterations = iterations, .window = window
    };
    evidence->path =
        measure_chain(walk, hottest, half, evidence->instructions, &has_register_chain);
    *walk = (struct walk){ .body = body, .jump_targets = &targets, .iterations = iterations };
    evidence->chain =
        measure_chain(walk, hottest, half, evidence->instructions, &has_register_chain);
    g_free(targets.items);

    const double scale = evidence->instructions / fmax(walk->own_steps, 1);
    evidence->taken_branches = walk->taken_branches * scale;
    evidence->indirect_accesses = walk->indirect_accesses * scale;
    evidence->is_unoptimised = !has_register_chain && walk->variable_reloads > 0 &&
                               __builtin_popcountll(used & general_registers) < FEW_REGISTERS;
    return walk->raw_bytes_used < 0.9 * walk->raw_bytes_loaded
               ? walk->raw_bytes_used / walk->raw_bytes_loaded
               : 1;
}
