#include "analysis/needs.h"

#include "model/text.h"

#include <math.h>

const char *const resource_names[RESOURCE_COUNT] = {
    [RESOURCE_ARITHMETIC] = "arithmetic",
    [RESOURCE_ACCESSES] = "loads and stores",
    [RESOURCE_ISSUE] = "issuing instructions",
    [RESOURCE_DIVIDER] = "the divider",
    [RESOURCE_CHAIN] = "a chain of dependent operations",
    [RESOURCE_BRANCHES] = "mispredicted branches",
    [RESOURCE_L2] = "L2 bandwidth",
    [RESOURCE_L3] = "L3 bandwidth",
    [RESOURCE_DRAM] = "DRAM bandwidth",
    [RESOURCE_SCATTERED] = "scattered misses",
    [RESOURCE_STRIDED] = "strided misses",
    [RESOURCE_PATH] = "waiting within an iteration",
};

/* How far a core looks ahead, in instructions. Current ones hold 220 to 570 that are in flight, of
 * which 100 to 200 can be waiting for an operand. */
constexpr double IN_FLIGHT = 400;
constexpr double WAITING = 200;
/* A miss in a large array also misses the TLB, which the measured latencies leave out. */
constexpr double WITH_TLB_MISS = 2;
/* A jump through a table learns its target only after two loads. */
constexpr double WITH_JUMP_TABLE = 1.5;
/* A need that is this many times the measured time is wrong. */
constexpr double REFUTED = 1.6;

/* Those of the nearest width that was measured. */
static struct width_costs costs_at(const struct costs *costs, int vector_bits)
{
    struct width_costs found = {};
    EACH (width, costs->widths)
        if (width->vector_bits <= vector_bits || !found.vector_bits)
            found = *width;
    return found;
}

int needs_best_bits(const struct costs *costs)
{
    constexpr double WORTH_WIDENING = 1.2;
    int best = 64;
    double most_bits_per_cycle = 0;
    EACH (width, costs->widths) {
        const double bits_per_cycle = width->vector_bits / fmax(width->multiply, 1e-3);
        if (bits_per_cycle > WORTH_WIDENING * most_bits_per_cycle) {
            most_bits_per_cycle = bits_per_cycle;
            best = width->vector_bits;
        }
    }
    return best;
}

double needs_all_accesses(const struct loop_evidence *evidence)
{
    double accesses = evidence->integer_loads + evidence->integer_stores;
    EACH (counts, evidence->widths)
        accesses += counts->loads + counts->stores;
    return accesses;
}

double needs_moving_accesses(const struct loop_evidence *evidence)
{
    return fmax(needs_all_accesses(evidence) - evidence->fixed_accesses, 0);
}

static double bits_per_moving_access(const struct region *region)
{
    const double accesses = needs_moving_accesses(&region->evidence);
    const double bytes = region->bytes - region->local_bytes - region->evidence.string_bytes;
    return accesses > 0 && bytes > 0 ? 8 * bytes / accesses : 64;
}

int needs_loop_bits(const struct region *region)
{
    if (region->flops > 0.05 * region->evidence.instructions)
        return MAX(region->vector_bits, 64);
    int bits = 64;
    double most = 0.1 * region->evidence.instructions;
    EACH (counts, region->evidence.widths) {
        const double instructions = counts->loads + counts->stores + counts->others;
        if (instructions > most) {
            most = instructions;
            bits = counts->vector_bits;
        }
    }
    return bits;
}

double needs_element_bits(const struct region *region)
{
    if (region->flops > 0)
        return limit_precision(region) == FP64 ? 64 : 32;
    return CLAMP(bits_per_moving_access(region), 8, 64);
}

/* The busy cycles of the core's units. */
struct units {
    double adders, multipliers, vector_pipes, divider, loads, stores;
};

/* With `vector_bits`, narrower instructions are priced as the fewer, wider ones that would do. */
static struct units price_vector_work(const struct costs *costs, const struct region *region,
                                      int vector_bits)
{
    struct units units = {};
    EACH (counts, region->evidence.widths) {
        const double own =
            counts->vector_bits > 64 ? counts->vector_bits : needs_element_bits(region);
        const double share = vector_bits > counts->vector_bits ? own / vector_bits : 1;
        const struct width_costs each = costs_at(costs, MAX(vector_bits, counts->vector_bits));
        const double any = each.add_and_multiply / 2;

        units.adders += share * counts->adds * each.add;
        units.multipliers += share * (counts->multiplies * each.multiply + counts->fmas * each.fma);
        units.vector_pipes += share * ((counts->adds + counts->multiplies + counts->fmas) * any +
                                       counts->others * fmin(each.shuffle, any));
        units.divider += share * (counts->divides_fp64 * each.divide_fp64 +
                                  counts->divides_fp32 * each.divide_fp32 +
                                  counts->square_roots_fp64 * each.square_root_fp64 +
                                  counts->square_roots_fp32 * each.square_root_fp32);
        units.loads += share * counts->loads * each.load;
        units.stores += share * counts->stores * each.store;
    }
    return units;
}

static double arithmetic_of(const struct units *units)
{
    return fmax(fmax(units->adders, units->multipliers), units->vector_pipes);
}

double needs_useful_work(const struct costs *costs, const struct region *region, int vector_bits)
{
    const struct units units = price_vector_work(costs, region, vector_bits);
    const double bits = fmax(bits_per_moving_access(region), vector_bits);
    const struct width_costs each = costs_at(costs, (int)bits);
    const double loaded = fmax(region->bytes - region->local_bytes - region->stored_bytes, 0);

    return fmax(fmax(arithmetic_of(&units), units.divider),
                8 / bits * fmax(loaded * each.load, region->stored_bytes * each.store));
}

static void price_throughput(const struct costs *costs, const struct region *region,
                             struct needs *needs)
{
    const struct loop_evidence *evidence = &region->evidence;
    const struct units units = price_vector_work(costs, region, 0);
    const struct width_costs scalar = costs_at(costs, 64);
    /* An access that spans two lines takes two turns. */
    const double with_splits = 1 + evidence->split_accesses / fmax(needs_all_accesses(evidence), 1);
    /* A comparison and its branch are issued as one, and no loop goes round twice in a cycle. */
    const double issued = (evidence->instructions - evidence->branches) * costs->instruction;
    const double jumps = fmax(evidence->taken_branches * costs->taken_branch, region->iterations);

    needs->least[RESOURCE_ARITHMETIC] = arithmetic_of(&units);
    needs->least[RESOURCE_DIVIDER] =
        fmax(units.divider, evidence->integer_divides * costs->integer_divide);
    needs->least[RESOURCE_ACCESSES] =
        with_splits *
        fmax(fmax(units.loads, (units.loads / 2) + evidence->integer_loads * costs->integer_load),
             units.stores + evidence->integer_stores * scalar.store);
    needs->least[RESOURCE_ISSUE] =
        fmax(fmax(issued, evidence->integer_operations * costs->integer_operation),
             jumps + evidence->calls * costs->call);
}

double needs_chain_in_registers(const struct costs *costs, const struct chain *chain)
{
    return chain->adds * costs->add_latency + chain->multiplies * costs->multiply_latency +
           chain->fmas * costs->fma_latency + chain->divides * costs->divide_latency +
           chain->square_roots * costs->square_root_latency +
           chain->shuffles * costs->shuffle_latency + chain->simple +
           chain->integer_multiplies * costs->integer_multiply_latency +
           chain->integer_divides * costs->integer_divide_latency;
}

/* `lines` holds, for each level, those that went at least that far. `most` gets the cycles if each
 * waits for the last, and `least` if `parallel` of them are under way at once. */
static void price_misses(const struct costs *costs, const double lines[LEVEL_COUNT],
                         double parallel, double *least, double *most)
{
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const double here = fmax(lines[level] - (level < LEVEL_DRAM ? lines[level + 1] : 0), 0);
        *least += here * fmax(costs->overlapped[level], costs->latency[level] / parallel);
        *most += here * costs->latency[level] * WITH_TLB_MISS;
    }
}

static void price_independent_misses(const struct costs *costs, const struct region *region,
                                     const double lines[LEVEL_COUNT], enum resource resource,
                                     struct needs *needs)
{
    const double far = fmax(lines[LEVEL_DRAM], lines[LEVEL_L3]);
    const double per_instruction =
        (far > 0 ? far : lines[LEVEL_L2]) / region->evidence.instructions;
    price_misses(costs, lines, fmax(IN_FLIGHT * per_instruction, 1), &needs->least[resource],
                 &needs->most[resource]);
}

static void price_chain(const struct costs *costs, const struct region *region, struct needs *needs)
{
    const struct chain *chain = &region->evidence.chain;
    double misses = 0, slowest_misses = 0;

    price_misses(costs, chain->misses, 1, &misses, &slowest_misses);
    const double hits = fmax(chain->loads - chain->misses[LEVEL_L2], 0) * costs->latency[LEVEL_L1];
    const double computing =
        needs_chain_in_registers(costs, chain) + chain->forwarded * costs->forwarding_latency;
    /* Some cores hand an integer from a store to a load at once, and others take a load's time. */
    const double reloads = chain->integer_forwarded * (costs->latency[LEVEL_L1] + 1);
    /* The chains of a short loop's starts may be independent, and then run side by side. */
    const double per_start = region->evidence.instructions / fmax(region->entries, 1);

    needs->least[RESOURCE_CHAIN] = (computing + hits + misses) * fmin(per_start / WAITING, 1);
    needs->most[RESOURCE_CHAIN] = computing + reloads + hits + slowest_misses;
    needs->chain_loads = hits + slowest_misses;

    const struct chain *path = &region->evidence.path;
    const double along_path = needs_chain_in_registers(costs, path) +
                              path->forwarded * costs->forwarding_latency +
                              path->loads * costs->latency[LEVEL_L1];
    if (along_path > 1.3 * (computing + chain->loads * costs->latency[LEVEL_L1]))
        needs->least[RESOURCE_PATH] = along_path;
}

struct needs needs_of(const struct result *result, const struct region *region,
                      const struct limit *limit)
{
    const struct costs *costs = &result->costs;
    const struct loop_evidence *evidence = &region->evidence;
    struct needs needs = { .measured = region->cpu_seconds * costs->clock_hz };

    price_throughput(costs, region, &needs);
    price_chain(costs, region, &needs);
    needs.least[RESOURCE_BRANCHES] = evidence->mispredictions * costs->misprediction;
    /* The simulation does not follow jumps through a table, so all or none may be mispredicted. */
    needs.most[RESOURCE_BRANCHES] = (evidence->mispredictions + evidence->indirect_jumps) *
                                    costs->misprediction * WITH_JUMP_TABLE;
    /* The time shows it if the real core predicts or overlaps far better than was assumed. */
    for (enum resource resource = RESOURCE_CHAIN; resource <= RESOURCE_BRANCHES; resource++)
        if (needs.least[resource] > REFUTED * needs.measured)
            needs.least[resource] = 0;
    price_independent_misses(costs, region, evidence->scattered, RESOURCE_SCATTERED, &needs);
    price_independent_misses(costs, region, evidence->strided, RESOURCE_STRIDED, &needs);
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const struct level_use *use = &limit->levels[level];
        needs.least[resource_of_level(level)] = fmin(use->fraction, 1) * needs.measured;
        if (use->roof_bytes_per_second > 0)
            needs.most[resource_of_level(level)] =
                use->most_bytes / use->roof_bytes_per_second / region->seconds * needs.measured;
    }
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        needs.most[resource] = fmax(needs.most[resource], needs.least[resource]);
    return needs;
}
