#include "analysis/advice/memory.h"

#include "model/text.h"

#include <math.h>

struct advice_parts advice_for_bandwidth(const struct loop_finding *finding)
{
    if (finding->level == LEVEL_L1)
        return (struct advice_parts){
            phrase_at_roof(finding, false, "its loads and stores"),
            text_format("%s%s",
                        finding->region->evidence.split_accesses >
                                0.25 * needs_moving_accesses(&finding->region->evidence)
                            ? "Many of its vectors span two cache lines, which costs two accesses "
                              "each: align the arrays to 64 bytes."
                            : "Only fewer loads and stores help: fuse it with other loops, so that "
                              "values stay in registers.",
                        phrase_by_more_threads(finding))
        };
    return (struct advice_parts){
        phrase_at_roof(finding, false, resource_names[finding->resource]),
        text_format("Faster arithmetic will not help, but less traffic will: fuse loops over the "
                    "same arrays, work on blocks that fit a nearer cache, or use a smaller type.%s",
                    phrase_by_more_threads(finding))
    };
}

struct advice_parts advice_for_waste(const struct loop_finding *finding)
{
    const struct loop_evidence *evidence = &finding->region->evidence;
    const enum level level = finding->level;
    const double bytes = fmax(finding->limit.levels[level].most_bytes, 1);
    const bool is_unused = evidence->unused_bytes[level] >= evidence->refetched_bytes[level];
    const char *bound =
        finding->resource == RESOURCE_STRIDED
            ? phrase_time_and_need(finding, "its cache misses, which are a long step apart,", true)
            : phrase_at_roof(finding, false, resource_names[finding->resource]);

    if (is_unused)
        return (struct advice_parts){
            text_format("%s Of the bytes that move to and from %s, %.0f%% are never used.", bound,
                        level_names[level], 100 * evidence->unused_bytes[level] / bytes),
            "Make the inner loop use whole cache lines: interchange or block the loops, remove "
            "padding, or give each field an array of its own."
        };
    return (struct advice_parts){
        text_format("%s %.0f%% of its traffic with %s is data that it had fetched shortly before.",
                    bound, 100 * evidence->refetched_bytes[level] / bytes, level_names[level]),
        text_format("Block the loops, so that the data are used again while they are in %s.",
                    level_names[MAX(level, 1) - 1])
    };
}

struct advice_parts advice_for_latency(const struct loop_finding *finding)
{
    const char *level = level_names[finding->level];
    if (finding->resource == RESOURCE_CHAIN)
        return (struct advice_parts){
            phrase_time_and_need(
                finding,
                text_format("its loads from %s, each of which gives the next address,", level),
                true),
            "Follow several chains of pointers at once, so that their loads overlap, or keep the "
            "data in an array in the order in which they are visited."
        };
    return (struct advice_parts){
        phrase_time_and_need(finding, text_format("its scattered accesses to %s", level), true),
        "The prefetcher cannot foresee these addresses. Sort or renumber the data, so that what is "
        "used together lies together."
    };
}

struct advice_parts advice_for_false_sharing(const struct loop_finding *finding)
{
    return (struct advice_parts){
        text_format("%s, and its own work needs %s. %.0f%% of its accesses go to cache lines in "
                    "which another thread keeps writing other bytes.",
                    phrase_time_taken(finding),
                    phrase_per_pass(finding, finding->needs.least[finding->resource]),
                    percent_of_accesses(finding->region, finding->region->evidence.falsely_shared)),
        "Give each thread a block or a local variable of its own, at least 128 bytes from the "
        "others'."
    };
}

struct advice_parts advice_for_imbalance(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const char *times =
        region->least_thread_seconds < region->greatest_thread_seconds
            ? text_format("Its threads spend between %.2g and %.2g s in it",
                          region->least_thread_seconds, region->greatest_thread_seconds)
            : text_format("One thread spends %.2g s in it, and the others next to none",
                          region->greatest_thread_seconds);
    return (struct advice_parts){
        text_format("%s. They wait %.2g s for each other.", times, finding->waiting_seconds),
        "Share the work more evenly, for example with OpenMP's schedule(dynamic)."
    };
}
