#include "analysis/gain.h"

#include <math.h>

/* Compiled loops reach about this much of what limits them, and vectorised ones a little less,
 * since their ends and their alignment cost more. */
constexpr double EFFICIENCY = 0.85;
constexpr double VECTOR_EFFICIENCY = 0.7;
/* A core keeps 10 to 24 misses of L1 under way, so overlapping them gains no more than this. */
constexpr double MOST_BY_OVERLAP = 16;
/* Where the fix gives quite another loop, the old one's counts cannot promise more than this. */
constexpr double MOST_BY_REWRITING = 8;
/* A function that takes less than this many empty calls is mostly overhead. */
constexpr double MOSTLY_OVERHEAD = 4;
/* Where only a mispredicted exit might explain the time, the rest of it may well remain. */
constexpr double MOST_IF_UNEXPLAINED = 2;
/* Code without branches does the work of both sides. */
constexpr double BOTH_SIDES = 1.5;
/* glibc's vector functions do more work for each number than its scalar ones, which use tables. */
constexpr double VECTOR_LIBRARY_EFFICIENCY = 0.6;

/* A gain is an estimate, so one figure can stand for a range that is narrower than this. */
constexpr double WIDE_RANGE = 1.5;

static double largest_need(const struct needs *needs, enum resource first, enum resource last)
{
    double largest = 0;
    for (enum resource resource = first; resource <= last; resource++)
        largest = fmax(largest, needs->least[resource]);
    return largest;
}

static double memory_need(const struct needs *needs)
{
    return largest_need(needs, RESOURCE_L2, RESOURCE_STRIDED);
}

/* The cycles if one resource were no limit. */
static double without(const struct needs *needs, enum resource resource)
{
    struct needs rest = *needs;
    rest.least[resource] = rest.least[RESOURCE_BRANCHES] = 0;
    return largest_need(&rest, 0, RESOURCE_STRIDED) / EFFICIENCY +
           (resource == RESOURCE_BRANCHES ? 0 : needs->least[RESOURCE_BRANCHES]);
}

/* The cycles if every byte that moves were needed, and came in order. */
static double without_waste(const struct loop_finding *finding)
{
    const struct loop_evidence *evidence = &finding->region->evidence;
    struct needs rest = finding->needs;

    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const double bytes = finding->limit.levels[level].most_bytes;
        const double wasted = evidence->unused_bytes[level] + evidence->refetched_bytes[level];
        rest.least[resource_of_level(level)] *= bytes > 0 ? fmax(1 - wasted / bytes, 0) : 0;
    }
    rest.least[RESOURCE_STRIDED] = 0;
    return without(&rest, RESOURCE_SCATTERED);
}

/* How many of the loop's present operations fit in one of the machine's best vectors. */
static double further_lanes(const struct loop_finding *finding)
{
    const int own = needs_loop_bits(finding->region);
    return needs_best_bits(&finding->result->costs) /
           (own > 64 ? own : needs_element_bits(finding->region));
}

static double vectorised(const struct loop_finding *finding)
{
    const struct costs *costs = &finding->result->costs;
    const struct region *region = finding->region;
    const double lanes = further_lanes(finding);
    const double in_core = fmax(needs_useful_work(costs, region, needs_best_bits(costs)),
                                fmax(largest_need(&finding->needs, 0, RESOURCE_CHAIN),
                                     finding->needs.least[RESOURCE_PATH]) /
                                    lanes);
    /* Each start leaves some elements over, which run as before. */
    const double left_over = fmin(lanes / 2 * region->entries / fmax(region->iterations, 1), 1);
    return fmax(in_core / VECTOR_EFFICIENCY + left_over * finding->needs.measured,
                memory_need(&finding->needs) / EFFICIENCY);
}

/* A divide by an invariant can go altogether. Others are cheaper in wider vectors, or at least half
 * of them may be saved. */
static double with_cheaper_divides(const struct loop_finding *finding)
{
    const double without_divides = without(&finding->needs, RESOURCE_DIVIDER);
    if (finding_divisors_are_invariant(&finding->region->evidence))
        return without_divides;
    return finding_can_widen(finding) ? vectorised(finding)
                                      : fmax(without_divides, finding->needs.measured / 2);
}

/* The cycles of only the arithmetic and the arrays' loads and stores, in one long loop. */
static double without_overhead(const struct loop_finding *finding, bool as_vectors)
{
    const struct costs *costs = &finding->result->costs;
    const struct region *region = finding->region, *callee = finding->callees.longest;
    const int bits = as_vectors ? needs_best_bits(costs) : 0;
    const double work = needs_useful_work(costs, region, bits) +
                        (callee && callee->bytes >= 0 ? needs_useful_work(costs, callee, bits) : 0);
    const double chain = needs_chain_in_registers(costs, &region->evidence.chain);
    const double in_core = as_vectors ? work : fmax(fmax(work, chain), region->iterations);
    return fmax(in_core / VECTOR_EFFICIENCY, memory_need(&finding->needs) / EFFICIENCY);
}

static bool may_vectorise(const struct loop_evidence *evidence)
{
    return !(evidence->flags && strstr(evidence->flags, "-fno-tree-vectorize")) &&
           evidence->indirect_accesses <= 0.2 * needs_moving_accesses(evidence);
}

static double gain_without_calls(const struct loop_finding *finding)
{
    const struct costs *costs = &finding->result->costs;
    const struct region *region = finding->region;
    const struct callees *callees = &finding->callees;
    const double all = finding->needs.measured + callees->cpu_seconds * costs->clock_hz;

    if (callees->is_mathematics)
        return fmin(VECTOR_LIBRARY_EFFICIENCY * needs_best_bits(costs) /
                        needs_element_bits(callees->longest),
                    all / memory_need(&finding->needs));
    if (callees->is_library)
        return 0;
    /* Inlining surely saves the calls. A function that only computes may then be vectorised too. */
    const struct loop_evidence *callee = callees->longest ? &callees->longest->evidence : nullptr;
    if (callee && callee->instructions > 0 && callee->calls == 0 &&
        (callee->branches == 0 || all < MOSTLY_OVERHEAD * region->evidence.calls * costs->call))
        return fmin(all / without_overhead(finding, may_vectorise(&region->evidence)),
                    MOST_BY_REWRITING);
    return all / fmax(all - 2 * region->evidence.calls * costs->call, all / 2);
}

static double estimate(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct needs *needs = &finding->needs;
    const double measured = needs->measured;
    const double with_callees =
        measured + finding->callees.cpu_seconds * finding->result->costs.clock_hz;

    switch (finding->cause) {
    case LOOP_IMBALANCE:
        return fmin(1 + finding->waiting_seconds / region->cpu_seconds,
                    MAX(finding->result->machine.cores_used, 2));
    case LOOP_WASTED_TRAFFIC: return measured / without_waste(finding);
    case LOOP_LATENCY:
        return fmin(measured / (finding->resource == RESOURCE_CHAIN ? without(needs, RESOURCE_CHAIN)
                                                                    : without_waste(finding)),
                    finding->resource == RESOURCE_CHAIN ? MOST_BY_OVERLAP : MOST_BY_REWRITING);
    case LOOP_DEPENDENCY:
        return measured /
               fmax(without(needs, RESOURCE_CHAIN),
                    finding_chain_is_in_memory(finding)
                        ? needs_chain_in_registers(&finding->result->costs, &region->evidence.chain)
                        : 0);
    case LOOP_DIVIDE: return measured / with_cheaper_divides(finding);
    case LOOP_BRANCHES:
        return fmin(measured / fmax(without(needs, RESOURCE_BRANCHES),
                                    BOTH_SIDES * largest_need(needs, 0, RESOURCE_DIVIDER)),
                    MOST_BY_REWRITING);
    case LOOP_FALSE_SHARING:
        return measured / fmax(without(needs, RESOURCE_SCATTERED),
                               region->evidence.atomics * finding->result->costs.atomic);
    case LOOP_SCALAR: return finding->obstacle ? 0 : measured / vectorised(finding);
    case LOOP_NARROW:
        return finding->obstacle == OBSTACLE_SMALL_GROUPS ? 0 : measured / vectorised(finding);
    case LOOP_UNOPTIMISED:
        return fmin(with_callees / without_overhead(finding, false), 2 * MOST_BY_REWRITING);
    case LOOP_SHORT_TRIPS:
        return fmin(measured / without_overhead(finding, may_vectorise(&region->evidence)),
                    finding->is_explained ? MOST_BY_REWRITING : MOST_IF_UNEXPLAINED);
    case LOOP_CALLS: return gain_without_calls(finding);
    default: return 0;
    }
}

double gain_of_vector_sum(const struct loop_finding *finding)
{
    const double lanes = further_lanes(finding);
    const double passes = finding->region->iterations / fmax(finding->region->entries, 1);
    const double cycles =
        fmax(finding->needs.least[RESOURCE_CHAIN] / fmin(lanes, fmax(passes / 4, 1)),
             memory_need(&finding->needs) / EFFICIENCY);
    return cycles > 0 ? finding->needs.measured / cycles : 0;
}

double gain_of(const struct loop_finding *finding)
{
    const double gain = estimate(finding);
    return gain > 0 && isfinite(gain) ? fmax(gain, 1) : 0;
}

double gain_at_least(const struct loop_finding *finding)
{
    struct loop_finding worst = *finding;

    /* These fixes remove traffic or waiting, however much traffic there is. */
    if (finding->cause == LOOP_WASTED_TRAFFIC || finding->cause == LOOP_IMBALANCE)
        return 0;
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const enum resource resource = resource_of_level(level);
        const enum traffic_kind kind = finding->limit.levels[level].kind;
        if (kind == TRAFFIC_UNKNOWN)
            worst.needs.least[resource] = finding->needs.measured;
        else if (kind == TRAFFIC_RANGE)
            worst.needs.least[resource] =
                fmin(finding->needs.most[resource], finding->needs.measured);
    }
    const double least = gain_of(&worst);
    return least * WIDE_RANGE < finding->gain ? least : 0;
}
