#include "analysis/finding.h"

#include "analysis/advice/build.h"
#include "analysis/gain.h"
#include "model/text.h"

#include <math.h>

const char *const loop_cause_names[LOOP_CAUSE_COUNT] = {
    [LOOP_UNKNOWN] = "unknown",
    [LOOP_BANDWIDTH] = "bandwidth",
    [LOOP_WASTED_TRAFFIC] = "wasted_traffic",
    [LOOP_LATENCY] = "latency",
    [LOOP_DEPENDENCY] = "dependency",
    [LOOP_DIVIDE] = "divide",
    [LOOP_BRANCHES] = "branches",
    [LOOP_SHORT_TRIPS] = "short_trips",
    [LOOP_CALLS] = "calls",
    [LOOP_SCALAR] = "scalar",
    [LOOP_NARROW] = "narrow",
    [LOOP_UNOPTIMISED] = "unoptimised",
    [LOOP_FALSE_SHARING] = "false_sharing",
    [LOOP_IMBALANCE] = "imbalance",
    [LOOP_COMPUTE] = "compute",
};

/* Shares of the measured time. docs/diagnosis.md gives the rules that use them. */
constexpr double MOST = 0.5;       /* a need this large explains the time */
constexpr double LARGE_PART = 0.3; /* one this large does, if the others make up NEARLY_ALL */
constexpr double NEARLY_ALL = 0.7; /* no fix elsewhere could gain much beside a need this large */

/* Two needs are as large as each other from this ratio on. */
constexpr double AS_LARGE = 0.9;

/* Traffic is called wasted from this share on. A 2D stencil that loses its rows wastes 0.4. */
constexpr double MUCH_WASTE = 0.3;
/* Threads with equal work still differ by a fifth or so, since cores and their neighbours do. */
constexpr double UNEVEN = 1.35;
/* Below this many iterations, starting a loop costs about as much as running it. Below the second
 * number, a mispredicted exit can. */
constexpr double FEW_TRIPS = 8;
constexpr double SOME_TRIPS = 24;
/* Below this many, a loop mostly does not repeat at all. */
constexpr double BARELY_A_LOOP = 2;
/* A function that returns within this many cycles is too short to work efficiently by itself. */
constexpr double SHORT_CALL_CYCLES = 400;

/* The kernel takes up to this long to supply a page. */
constexpr double PAGE_BYTES = 4096;
constexpr double PAGE_FAULT_SECONDS = 5e-6;

static bool is_memory(enum resource resource)
{
    return resource >= RESOURCE_L2 && resource <= RESOURCE_STRIDED;
}

static double share_of(const struct loop_finding *finding, enum resource resource)
{
    return finding->needs.least[resource] / finding->needs.measured;
}

static enum resource largest_of(const struct needs *needs, enum resource first, enum resource last)
{
    enum resource largest = first;
    for (enum resource resource = first; resource <= last; resource++)
        if (needs->least[resource] > needs->least[largest])
            largest = resource;
    return largest;
}

static struct callees callees_of(const struct profile *profile, const struct region *region)
{
    struct callees callees = {};
    if (!region->calls)
        return callees;
    EACH (other, profile->regions) {
        if (other == region || !text_equal(other->caller.address, region->address) ||
            !other->caller.address || !text_equal(other->caller.module, region->module))
            continue;
        callees.cpu_seconds += other->cpu_seconds * other->caller.fraction;
        callees.seconds += other->seconds * other->caller.fraction;
        if (!callees.longest || other->cpu_seconds > callees.longest->cpu_seconds)
            callees.longest = other;
    }
    if (callees.longest && callees.longest->module) {
        callees.is_library = !text_equal(callees.longest->module, region->module);
        callees.is_mathematics =
            g_regex_match_simple("/libm[.-][^/]*$", callees.longest->module, 0, 0);
    }
    return callees;
}

bool finding_divisors_are_invariant(const struct loop_evidence *evidence)
{
    double all = evidence->integer_divides;
    EACH (counts, evidence->widths)
        all += counts->divides_fp64 + counts->divides_fp32 + counts->square_roots_fp64 +
               counts->square_roots_fp32;
    return evidence->divides_by_invariants > 0.8 * all;
}

bool finding_can_widen(const struct loop_finding *finding)
{
    return !finding->obstacle && finding->region->evidence.integer_divides == 0 &&
           needs_loop_bits(finding->region) < needs_best_bits(&finding->result->costs);
}

bool finding_chain_is_in_memory(const struct loop_finding *finding)
{
    const struct costs *costs = &finding->result->costs;
    const struct chain *chain = &finding->region->evidence.chain;
    return finding->resource == RESOURCE_CHAIN &&
           needs_chain_in_registers(costs, chain) < 0.6 * finding->needs.most[RESOURCE_CHAIN];
}

bool finding_chain_is_sum(const struct chain *chain)
{
    const double others = chain->multiplies + chain->divides + chain->square_roots + chain->loads +
                          chain->integer_multiplies + chain->integer_divides;
    return others <= 0.1 * (chain->adds + chain->fmas + chain->simple);
}

/* Vectors beside scalar arithmetic on the same data are as wide as the groups of elements allow:
 * the x and y of a point, with z left over. */
static bool mixes_widths(const struct region *region)
{
    double scalar = 0, all = 0;
    EACH (counts, region->evidence.widths) {
        const double arithmetic = counts->adds + counts->multiplies + counts->fmas;
        scalar += counts->vector_bits <= 64 ? arithmetic : 0;
        all += arithmetic;
    }
    return needs_loop_bits(region) > 64 && scalar - region->evidence.chain.adds > 0.2 * all;
}

static enum obstacle obstacle_of(const struct region *region)
{
    const struct loop_evidence *evidence = &region->evidence;
    const double moving = needs_moving_accesses(evidence);

    if (mixes_widths(region))
        return OBSTACLE_SMALL_GROUPS;
    if (region->iterations <= 0 || evidence->inner_iterations > 0.5 * region->iterations)
        return OBSTACLE_NO_LOOP;
    if (evidence->calls > 0.1 * region->iterations)
        return OBSTACLE_CALLS;
    if (evidence->indirect_accesses > 0.2 * moving)
        return OBSTACLE_INDIRECT;
    if (evidence->strided[LEVEL_L2] > 0.1 * moving)
        return OBSTACLE_STRIDES;
    if (!finding_chain_is_sum(&evidence->chain))
        return OBSTACLE_RECURRENCE;
    if (evidence->branches - build_errno_checks(evidence) > 1.5 * region->iterations)
        return OBSTACLE_BRANCHES;
    return OBSTACLE_NONE;
}

static bool is_openmp_body(const char *function)
{
    return function && (strstr(function, "._omp_fn.") || strstr(function, "omp_outlined"));
}

/* The time that the loop's team waited for it; 0 if it has no team. A thread with next to none of
 * the work is never sampled in the loop, so its waiting is credited to no region. A loop in a
 * parallel region then gets its share of such waiting. */
static double waiting_for(const struct profile *profile, const struct region *region)
{
    if (region->threads > 1 || region->least_thread_seconds < region->greatest_thread_seconds)
        return region->waiting_seconds;
    if (!is_openmp_body(region->function) && !is_openmp_body(region->caller.function))
        return 0;
    double uncredited = profile->waiting_seconds;
    EACH (other, profile->regions)
        uncredited -= other->waiting_seconds;
    return region->waiting_seconds +
           fmax(uncredited, 0) * region->seconds / fmax(profile->seconds, region->seconds);
}

/* Waiting can also come from a thread that lost its CPU, and then the threads' own times are equal.
 */
static bool is_unbalanced(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const bool is_uneven = region->greatest_thread_seconds > UNEVEN * region->mean_thread_seconds;
    const double waiting = finding->waiting_seconds / region->cpu_seconds;
    return 1 + waiting > UNEVEN &&
           (is_uneven || (!finding->result->profile.disturbed && waiting > MOST));
}

/* The share of the time that everything known could explain if the core, memory and the branches
 * took turns. */
static double share_of_all(const struct loop_finding *finding)
{
    const struct needs *needs = &finding->needs;
    return share_of(finding, largest_of(needs, RESOURCE_ARITHMETIC, RESOURCE_CHAIN)) +
           share_of(finding, RESOURCE_BRANCHES) +
           share_of(finding, largest_of(needs, RESOURCE_L2, RESOURCE_STRIDED));
}

/* Whether traffic that is unknown, or only known as a range, could explain the time instead. */
static bool memory_is_in_doubt(const struct loop_finding *finding)
{
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const enum traffic_kind kind = finding->limit.levels[level].kind;
        if (kind == TRAFFIC_UNKNOWN ||
            (kind == TRAFFIC_RANGE &&
             finding->needs.most[resource_of_level(level)] > MOST * finding->needs.measured))
            return true;
    }
    return false;
}

static void find_resource(struct loop_finding *finding)
{
    const struct needs *needs = &finding->needs;
    const enum resource bandwidth = largest_of(needs, RESOURCE_L2, RESOURCE_DRAM);
    enum resource largest = largest_of(needs, 0, RESOURCE_STRIDED);

    /* A chain's misses are among the scattered ones. */
    if (largest == RESOURCE_SCATTERED && needs->chain_loads > MOST * needs->measured)
        largest = RESOURCE_CHAIN;
    if (share_of(finding, bandwidth) >= NEARLY_ALL &&
        (largest > RESOURCE_DRAM || needs->least[largest] < needs->least[bandwidth] / NEARLY_ALL))
        largest = bandwidth;
    /* Enough sums in the widest vectors keep the units full, and then the chains only seem to
     * limit. */
    const enum resource unit = largest_of(needs, RESOURCE_ARITHMETIC, RESOURCE_ACCESSES);
    if (largest == RESOURCE_CHAIN && needs->least[unit] > AS_LARGE * needs->least[largest] &&
        needs_loop_bits(finding->region) >= needs_best_bits(&finding->result->costs))
        largest = unit;
    finding->resource = largest;

    const double share = share_of(finding, largest);
    if (memory_is_in_doubt(finding) && largest < RESOURCE_L2)
        finding->is_explained = share >= NEARLY_ALL;
    else
        finding->is_explained =
            share >= MOST || (share >= LARGE_PART && share_of_all(finding) >= NEARLY_ALL);
    /* Narrow code keeps fewer lines under way than the roof's kernels do, and streams more slowly.
     */
    if (largest == bandwidth && share >= LARGE_PART && share_of_all(finding) < 1.5 * share)
        finding->is_explained = true;
    if (!finding->is_explained && !memory_is_in_doubt(finding) &&
        share_of(finding, RESOURCE_PATH) >= LARGE_PART &&
        share_of(finding, RESOURCE_PATH) + share_of(finding, largest) >= NEARLY_ALL) {
        finding->resource = RESOURCE_PATH;
        finding->is_explained = true;
    }
}

/* How much of their latency a core hides is not known, so these needs are ranges. One of them is
 * the cause if it alone can reach the time that is left over. */
static void eliminate(struct loop_finding *finding)
{
    static const enum resource RANGES[] = { RESOURCE_CHAIN, RESOURCE_BRANCHES, RESOURCE_SCATTERED,
                                            RESOURCE_STRIDED };
    const struct needs *needs = &finding->needs;
    const double missing = (1 - share_of_all(finding)) * needs->measured;
    const bool chain_has_misses = needs->chain_loads > MOST * needs->most[RESOURCE_SCATTERED];
    enum resource found = RESOURCE_COUNT;

    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        const double most = needs->most[RANGES[i]];
        if (most - needs->least[RANGES[i]] < NEARLY_ALL * missing ||
            most < MOST * needs->measured ||
            (RANGES[i] == RESOURCE_SCATTERED && found == RESOURCE_CHAIN && chain_has_misses))
            continue;
        if (found != RESOURCE_COUNT)
            return;
        found = RANGES[i];
    }
    const bool has_rival = found != finding->resource &&
                           share_of(finding, finding->resource) >= LARGE_PART &&
                           !(is_memory(found) && is_memory(finding->resource));
    if (found != RESOURCE_COUNT && !has_rival && !memory_is_in_doubt(finding)) {
        finding->resource = found;
        finding->is_explained = finding->by_elimination = true;
    }
}

/* The level at which these misses cost the most. */
static enum level costliest_level(const struct costs *costs, const double lines[LEVEL_COUNT])
{
    enum level costliest = LEVEL_L1;
    double most = 0;
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const double cycles = lines[level] * (costs->latency[level] - costs->latency[level - 1]);
        if (cycles > most) {
            most = cycles;
            costliest = level;
        }
    }
    return costliest;
}

static enum loop_cause cause_in_bandwidth(struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct loop_evidence *evidence = &region->evidence;
    const enum level level = finding->level =
        (enum level)(LEVEL_L2 + (finding->resource - RESOURCE_L2));
    const double bytes = finding->limit.levels[level].most_bytes;
    const double fetched_lines = (bytes - region->traffic.written[level]) / 64;

    if (evidence->unused_bytes[level] + evidence->refetched_bytes[level] < MUCH_WASTE * bytes)
        return LOOP_BANDWIDTH;
    return evidence->scattered[level] > MOST * fetched_lines ? LOOP_LATENCY : LOOP_WASTED_TRAFFIC;
}

static bool has_inner_loops(const struct loop_evidence *evidence)
{
    return evidence->inner_iterations > 0 || evidence->skips_vector_loop;
}

/* The loop is short, or it is the loop around short ones and does little but start them. */
static bool has_short_trips(const struct region *region, double most_trips)
{
    const struct loop_evidence *evidence = &region->evidence;
    const double overhead = evidence->integer_operations + evidence->branches;

    if (has_inner_loops(evidence))
        return overhead > 0.4 * evidence->instructions &&
               (evidence->skips_vector_loop ||
                (evidence->inner_iterations > 0.5 * region->iterations &&
                 evidence->inner_iterations < most_trips * region->iterations));
    return region->iterations > 0 && region->iterations < most_trips * region->entries &&
           evidence->instructions < 40 * most_trips * region->entries;
}

static enum loop_cause cause_in_throughput(struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const int bits = needs_loop_bits(region);

    if (has_short_trips(region, FEW_TRIPS))
        return LOOP_SHORT_TRIPS;
    if (bits <= 64) {
        const bool has_work = region->flops > 0.2 * region->evidence.instructions ||
                              (finding->obstacle == OBSTACLE_NONE && region->iterations > 0);
        return has_work ? LOOP_SCALAR : LOOP_UNKNOWN;
    }
    if (bits < needs_best_bits(&finding->result->costs))
        return region->evidence.inner_iterations > MOST * region->iterations ? LOOP_UNKNOWN
                                                                             : LOOP_NARROW;
    if (finding->resource == RESOURCE_PATH)
        return LOOP_DEPENDENCY;
    finding->resource = largest_of(&finding->needs, RESOURCE_ARITHMETIC, RESOURCE_ACCESSES);
    /* Unless arithmetic takes most of the time, something besides fewer operations could help. */
    if (share_of(finding, finding->resource) <
        (finding->resource == RESOURCE_ARITHMETIC ? MOST : LARGE_PART)) {
        finding->resource = RESOURCE_ISSUE;
        return LOOP_UNKNOWN;
    }
    return finding->resource == RESOURCE_ARITHMETIC ? LOOP_COMPUTE : LOOP_BANDWIDTH;
}

static enum loop_cause cause_in_resource(struct loop_finding *finding)
{
    const struct costs *costs = &finding->result->costs;
    const struct loop_evidence *evidence = &finding->region->evidence;
    const struct needs *needs = &finding->needs;

    switch (finding->resource) {
    case RESOURCE_DIVIDER: return LOOP_DIVIDE;
    case RESOURCE_BRANCHES:
        /* These branches choose how many elements a short loop has left. */
        return evidence->skips_vector_loop && has_short_trips(finding->region, FEW_TRIPS) &&
                       evidence->mispredictions < finding->region->iterations
                   ? LOOP_SHORT_TRIPS
                   : LOOP_BRANCHES;
    case RESOURCE_CHAIN:
        /* Shortening this chain would leave the overhead of the short loops, which is as large. */
        if (has_short_trips(finding->region, FEW_TRIPS) &&
            needs->least[RESOURCE_ISSUE] > NEARLY_ALL * needs->least[RESOURCE_CHAIN] &&
            share_of(finding, RESOURCE_ISSUE) >= LARGE_PART)
            return LOOP_SHORT_TRIPS;
        finding->level = costliest_level(costs, evidence->chain.misses);
        return needs->chain_loads > MOST * needs->most[RESOURCE_CHAIN] ? LOOP_LATENCY
                                                                       : LOOP_DEPENDENCY;
    case RESOURCE_SCATTERED:
        finding->level = costliest_level(costs, evidence->scattered);
        return LOOP_LATENCY;
    case RESOURCE_STRIDED:
        finding->level = costliest_level(costs, evidence->strided);
        return LOOP_WASTED_TRAFFIC;
    case RESOURCE_L2:
        /* The lines of a loop that barely repeats arrive while the code around it runs. */
        return !has_inner_loops(evidence) && has_short_trips(finding->region, BARELY_A_LOOP)
                   ? LOOP_SHORT_TRIPS
                   : cause_in_bandwidth(finding);
    case RESOURCE_L3:
    case RESOURCE_DRAM: return cause_in_bandwidth(finding);
    default: return cause_in_throughput(finding);
    }
}

/* Whether the time goes into many short calls: into the functions, or into calling them. */
static bool is_bound_by_calls(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct costs *costs = &finding->result->costs;
    const double calls = region->evidence.calls;
    const double in_callees = finding->callees.cpu_seconds * costs->clock_hz;
    const double all = in_callees + finding->needs.measured;

    if (!region->is_loop || calls < LARGE_PART * region->iterations || calls <= 0 ||
        all > SHORT_CALL_CYCLES * calls)
        return false;
    /* The loop's own time counts too, unless something other than its instructions explains it. */
    const bool has_other_cause = finding->is_explained && finding->resource > RESOURCE_ISSUE &&
                                 finding->resource != RESOURCE_PATH;
    return in_callees + (has_other_cause ? 0 : 2 * calls * costs->call) > LARGE_PART * all;
}

/* The kernel's time for supplying a page is charged to the loop that first writes to it. */
static bool may_fault(const struct region *region)
{
    const bool writes_once = region->footprint_bytes == 0
                                 ? region->entries < FEW_TRIPS || !region->is_loop
                                 : region->stored_bytes < 2 * region->footprint_bytes;
    /* A few samples may show only part of the footprint. But a loop that starts once, and whose
     * bytes all go to DRAM in whole lines, is one sweep. */
    const bool is_one_sweep =
        region->entries < 2 && fabs(region->traffic.written[LEVEL_DRAM] - region->stored_bytes) <
                                   0.1 * region->stored_bytes;
    return (writes_once || is_one_sweep) &&
           region->stored_bytes / PAGE_BYTES * PAGE_FAULT_SECONDS > MOST * region->cpu_seconds;
}

static enum loop_cause decide(struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct loop_evidence *evidence = &region->evidence;
    const struct costs *costs = &finding->result->costs;
    const double measured = finding->needs.measured;

    if (is_unbalanced(finding))
        return LOOP_IMBALANCE;
    if (measured > 0)
        find_resource(finding);
    finding->may_fault =
        measured > 0 && may_fault(region) && share_of(finding, finding->resource) < MOST;
    if (finding->may_fault) {
        finding->is_explained = false;
        return LOOP_UNKNOWN;
    }
    const bool waits_for_memory = measured > 0 && is_memory(finding->resource) &&
                                  share_of(finding, finding->resource) >= NEARLY_ALL;
    if (evidence->is_unoptimised && !waits_for_memory && !finding->callees.is_library &&
        finding->needs.chain_loads < MOST * measured + 1)
        return LOOP_UNOPTIMISED;
    if (is_bound_by_calls(finding))
        return LOOP_CALLS;
    if (measured <= 0)
        return LOOP_UNKNOWN;

    /* Moving a line between cores takes about as long as fetching it from DRAM, at worst. */
    const double unexplained = (1 - share_of(finding, finding->resource)) * measured;
    const double shared = evidence->falsely_shared + evidence->truly_shared;
    if (unexplained > (1 - NEARLY_ALL) * measured && shared > 0.01 * needs_all_accesses(evidence) &&
        shared * costs->latency[LEVEL_DRAM] > unexplained) {
        finding->is_explained = false;
        return evidence->falsely_shared > evidence->truly_shared ? LOOP_FALSE_SHARING
                                                                 : LOOP_UNKNOWN;
    }
    if (!finding->is_explained && evidence->atomics * costs->atomic < unexplained / 2)
        eliminate(finding);
    if (finding->is_explained)
        return cause_in_resource(finding);

    const double starts = has_inner_loops(evidence) ? region->iterations : region->entries;
    const bool memory_is_rival =
        share_of(finding, largest_of(&finding->needs, RESOURCE_L2, RESOURCE_STRIDED)) >= LARGE_PART;
    if (has_short_trips(region, SOME_TRIPS) && !memory_is_rival && !memory_is_in_doubt(finding) &&
        starts * costs->misprediction > MOST * unexplained) {
        finding->by_elimination = true;
        return LOOP_SHORT_TRIPS;
    }
    return LOOP_UNKNOWN;
}

struct loop_finding finding_of(const struct result *result, const struct region *region)
{
    struct loop_finding finding = { .result = result,
                                    .region = region,
                                    .limit = limit_of(result, region),
                                    .callees = callees_of(&result->profile, region),
                                    .waiting_seconds = waiting_for(&result->profile, region),
                                    .obstacle = obstacle_of(region) };
    finding.needs = needs_of(result, region, &finding.limit);
    finding.cause = decide(&finding);
    finding.gain = gain_of(&finding);
    finding.least_gain = gain_at_least(&finding);
    return finding;
}
