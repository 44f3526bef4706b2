#include "analysis/diagnosis.h"

#include "analysis/explanation.h"
#include "model/text.h"

#include <math.h>

/* Each loop is checked against all regions, so only so many are diagnosed. No more can be hot. */
enum { MOST_DIAGNOSED = 100 };

static void set_bound(const struct result *result, struct region *region)
{
    region->bound = nullptr;
    const struct limit limit = limit_of(result, region);
    region->bound = limit.bound;
    region->roof_flops_per_second = limit.flops_per_second;
    region->roof_bytes_per_second = limit.bytes_per_second;
    region->roof_fraction = limit.fraction;
}

static int largest_first(const void *a, const void *b)
{
    const double x = ((const struct need *)a)->cycles_per_iteration,
                 y = ((const struct need *)b)->cycles_per_iteration;
    return (x < y) - (x > y);
}

static void set_needs(const struct needs *needs, struct region *region)
{
    g_clear_pointer(&region->needs.items, g_free);
    region->needs.count = 0;
    if (!region->is_loop || region->iterations <= 0)
        return;
    region->cycles_per_iteration = needs->measured / region->iterations;
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (needs->least[resource] > 0.005 * needs->measured)
            *LIST_ADD(region->needs) = (struct need){ resource_names[resource],
                                                      needs->least[resource] / region->iterations };
    LIST_SORT(region->needs, largest_first);
}

/* Amdahl's law. A region's time leaves out what other programs took, so the whole's must too. */
static double in_whole_program(const struct profile *profile, double seconds, double gain)
{
    const double share = seconds / fmax(profile->seconds * (1 - profile->stolen_fraction), seconds);
    return gain > 0 && seconds > 0 ? 1 / (1 - share + share / gain) : 0;
}

/* Code that the user calls but does not build: the C library, libm and the BLAS. */
static bool is_foreign(const struct region *region)
{
    return region->module && g_regex_match_simple("/lib(c|m|mvec|stdc\\+\\+|gfortran)[.-][^/]*$|"
                                                  "/lib[^/]*(blas|blis|mkl|lapack)[^/]*$",
                                                  region->module, 0, 0);
}

static void record(const struct loop_finding *finding, const struct profile *profile,
                   struct region *region)
{
    const bool with_callees = finding->cause == LOOP_CALLS || finding->cause == LOOP_UNOPTIMISED;
    const double seconds = region->seconds + (with_callees ? finding->callees.seconds : 0);
    const bool foreign = is_foreign(region);

    set_needs(&finding->needs, region);
    region->cause = loop_cause_names[finding->cause];
    region->gain = foreign || finding->least_gain > 0 ? 0 : finding->gain;
    region->program_gain = in_whole_program(profile, seconds, region->gain);
    region->advice = explanation_of(finding, foreign, region->program_gain);
}

/* A short function is slow because of how it is called, unless it is the user's own and waits for
 * something that inlining would not change. */
static bool is_the_callers_fault(const struct loop_finding *callee,
                                 const struct loop_finding *caller)
{
    const bool has_own_cause = callee && callee->is_explained &&
                               callee->resource >= RESOURCE_DIVIDER &&
                               callee->resource != RESOURCE_PATH && !is_foreign(callee->region);
    return (caller->cause == LOOP_CALLS || caller->cause == LOOP_UNOPTIMISED) &&
           (!has_own_cause || caller->cause == LOOP_UNOPTIMISED);
}

static bool can_be_diagnosed(const struct result *result, const struct region *region)
{
    return result->costs.clock_hz > 0 && region->evidence.instructions > 0 &&
           region->iterations + region->entries > 0;
}

static void diagnose(struct result *result, struct region *region)
{
    struct profile *profile = &result->profile;
    struct region *caller = profile_caller(profile, region);
    const bool has_evidence = can_be_diagnosed(result, region);
    const struct loop_finding own =
        has_evidence ? finding_of(result, region) : (struct loop_finding){};

    if (has_evidence)
        record(&own, profile, region);
    if (!caller || !can_be_diagnosed(result, caller) || region->caller.fraction < 0.5)
        return;
    const struct loop_finding callers = finding_of(result, caller);
    if (!(has_evidence && own.cause == LOOP_UNOPTIMISED) &&
        is_the_callers_fault(has_evidence ? &own : nullptr, &callers))
        record(&callers, profile, caller);
    else if (!has_evidence || !is_foreign(region) || profile_is_hot(profile, caller) ||
             callers.callees.longest != region)
        return;

    /* The function and the loop that calls it share one piece of advice. */
    const bool from_caller = callers.cause == LOOP_CALLS || callers.cause == LOOP_UNOPTIMISED;
    const struct region *from = from_caller ? caller : region;
    struct region *to = from_caller ? region : caller;
    to->cause = from->cause;
    to->gain = from->gain;
    to->program_gain = from->program_gain;
    to->advice = from->advice;
}

void diagnosis_give(struct result *result)
{
    struct profile *profile = &result->profile;
    int diagnosed = 0;

    if (profile->mismatch)
        return;
    EACH (region, profile->regions) {
        if (!profile_is_hot(profile, region) || diagnosed++ >= MOST_DIAGNOSED)
            continue;
        if (region->evidence.system_calls == 0)
            set_bound(result, region);
        diagnose(result, region);
    }
}
