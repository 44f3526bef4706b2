#include "analysis/explanation.h"

#include "analysis/advice/build.h"
#include "analysis/advice/core.h"
#include "analysis/advice/memory.h"
#include "analysis/gain.h"
#include "model/text.h"

#include <math.h>

/* From this share on, the unused part of the lines that a loop fetches is worth a remark. */
constexpr double MUCH_UNUSED = 0.5;

static const char *ruled_out(const struct loop_finding *finding)
{
    enum { LISTED = 3 };
    const struct region *region = finding->region;
    struct needs needs = finding->needs;
    const char *list = nullptr;

    for (int listed = 0; listed < LISTED; listed++) {
        enum resource largest = 0;
        for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
            largest = needs.least[resource] > needs.least[largest] ? resource : largest;
        if (needs.least[largest] > 0)
            list =
                text_append(list, ", ",
                            text_format("%s for %s", phrase_per_pass(finding, needs.least[largest]),
                                        resource_names[largest]));
        needs.least[largest] = 0;
    }
    if (region->evidence.system_calls > 0)
        return text_format(
            "%s, and makes system calls. What the kernel does in them is not profiled.",
            phrase_time_taken(finding));
    if (region->evidence.string_bytes > 0.5 * region->bytes)
        return text_format("It fills or copies %.3g GB/s, and no roof is known to limit that.",
                           region->bytes / region->seconds / 1e9);
    const bool lacks_traffic = finding->limit.levels[LEVEL_DRAM].kind == TRAFFIC_UNKNOWN;
    return text_format(
        "%s, and no one cause explains that. The largest needs, in cycles, are %s.%s",
        phrase_time_taken(finding), list ? list : "all zero",
        lacks_traffic ? text_format(" Memory and branches could not be ruled out, since %s.",
                                    region->traffic_unknown ? region->traffic_unknown
                                                            : "the caches were not simulated")
        : finding->limit.levels[LEVEL_DRAM].kind == TRAFFIC_RANGE
            ? " Its DRAM traffic is known only as a range."
            : "");
}

static struct advice_parts for_unknown(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct loop_evidence *evidence = &region->evidence;
    const double unused =
        evidence->unused_bytes[LEVEL_L2] / fmax(finding->limit.levels[LEVEL_L2].most_bytes, 1);
    const char *seen = finding->is_explained
                           ? text_format("%s No single change to that code stands out.",
                                         phrase_in_the_core(finding))
                           : ruled_out(finding);

    if (evidence->truly_shared > 0.01 * needs_all_accesses(evidence))
        seen = text_format("%s %.0f%% of its accesses go to data that another thread keeps "
                           "writing, which can cost that much.",
                           seen, percent_of_accesses(region, evidence->truly_shared));
    else if (evidence->atomics * finding->result->costs.atomic > 0.1 * finding->needs.measured)
        seen = text_format(
            "%s Its atomic operations need %s cycles.", seen,
            phrase_per_pass(finding, evidence->atomics * finding->result->costs.atomic));
    else if (finding->may_fault)
        seen = "It writes its memory only once, so page faults may take most of its time.";
    else if (finding->obstacle == OBSTACLE_STRIDES && unused > MUCH_UNUSED)
        seen = text_format("%s It also takes long steps through memory, and %.0f%% of the bytes "
                           "that it fetches from L2 are never used. So try interchanging or "
                           "blocking the loops; the gain is unknown.",
                           seen, 100 * unused);
    return (struct advice_parts){ seen, nullptr };
}

static const char *gain_words(const struct loop_finding *finding, double program_gain)
{
    const double gain = finding->gain;

    if (gain == 0)
        return "";
    if (finding->least_gain > 0 && finding->limit.levels[LEVEL_DRAM].kind == TRAFFIC_UNKNOWN)
        return text_format(" If memory keeps up, that would make it about %s times as fast, but "
                           "its traffic is unknown.",
                           phrase_rounded(gain));
    if (finding->least_gain > 0)
        return text_format(" That would make it between %s and %s times as fast. The gain is "
                           "unsure because its traffic is known only as a range.",
                           phrase_rounded(finding->least_gain), phrase_rounded(gain));
    if (gain < WORTHWHILE_GAIN)
        return " Expect little gain, since the next limit is close behind.";
    return text_format(" That would make it about %s times as fast, and the whole program %s.",
                       phrase_rounded(gain),
                       program_gain < WORTHWHILE_GAIN
                           ? text_format("%.0f%% faster", 100 * (program_gain - 1))
                           : text_format("%s times", phrase_rounded(program_gain)));
}

/* A sum with several accumulators can also be vectorised. */
static const char *further_gain(const struct loop_finding *finding)
{
    const struct chain *chain = &finding->region->evidence.chain;
    const bool is_sum = finding->cause == LOOP_DEPENDENCY && finding->resource == RESOURCE_CHAIN &&
                        !finding->obstacle && chain->adds + chain->fmas > chain->simple;
    const double gain = is_sum ? gain_of_vector_sum(finding) : 0;
    if (finding->cause == LOOP_DEPENDENCY && finding->obstacle == OBSTACLE_STRIDES)
        return " It also takes long steps through memory. Interchanging or blocking the loops "
               "cures both, and lets it be vectorised, which gains more.";
    if (gain <= 2 * finding->gain || finding->least_gain > 0 || build_may_reorder(finding))
        return "";
    return text_format(" Summing in vectors%s%s could gain %s times or more.",
                       build_simd_reduction_words(finding), build_has_openmp(finding) ? "," : "",
                       phrase_rounded(gain));
}

const char *explanation_of(const struct loop_finding *finding, bool is_foreign, double program_gain)
{
    static struct advice_parts (*const WRITERS[LOOP_CAUSE_COUNT])(const struct loop_finding *) = {
        [LOOP_UNKNOWN] = for_unknown,
        [LOOP_BANDWIDTH] = advice_for_bandwidth,
        [LOOP_WASTED_TRAFFIC] = advice_for_waste,
        [LOOP_LATENCY] = advice_for_latency,
        [LOOP_DEPENDENCY] = advice_for_dependency,
        [LOOP_DIVIDE] = advice_for_divide,
        [LOOP_BRANCHES] = advice_for_branches,
        [LOOP_SHORT_TRIPS] = advice_for_short_trips,
        [LOOP_CALLS] = advice_for_calls,
        [LOOP_SCALAR] = advice_for_scalar,
        [LOOP_NARROW] = advice_for_narrow,
        [LOOP_UNOPTIMISED] = advice_for_unoptimised,
        [LOOP_FALSE_SHARING] = advice_for_false_sharing,
        [LOOP_IMBALANCE] = advice_for_imbalance,
        [LOOP_COMPUTE] = advice_for_compute,
    };
    const struct advice_parts parts = WRITERS[finding->cause](finding);

    if (!parts.fix)
        return parts.evidence;
    if (is_foreign)
        return text_format("%s This is a library's code, so what its caller can do is to call it "
                           "less often or on less data.",
                           parts.evidence);
    return text_format("%s %s%s%s", parts.evidence, parts.fix, gain_words(finding, program_gain),
                       further_gain(finding));
}
