#include "analysis/advice/core.h"

#include "analysis/advice/build.h"
#include "model/text.h"

#include <math.h>

static const char *chain_words(const struct chain *chain, const struct costs *costs)
{
    const struct {
        double cycles;
        const char *name;
    } links[] = {
        { chain->adds * costs->add_latency, "adds" },
        { chain->multiplies * costs->multiply_latency, "multiplies" },
        { chain->fmas * costs->fma_latency, "FMAs" },
        { chain->divides * costs->divide_latency, "divides" },
        { chain->square_roots * costs->square_root_latency, "square roots" },
        { chain->simple + chain->integer_multiplies * costs->integer_multiply_latency +
              chain->integer_divides * costs->integer_divide_latency,
          "integer operations" },
        { chain->forwarded * costs->forwarding_latency +
              chain->integer_forwarded * costs->latency[LEVEL_L1],
          "values that pass through memory" },
    };
    const char *names = nullptr;
    double all = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        all += links[i].cycles;
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        if (links[i].cycles > 0.15 * all)
            names = text_append(names, " and ", links[i].name);
    return text_format("its chain of %s, in which each waits for the last,",
                       names ? names : "operations");
}

struct advice_parts advice_for_dependency(const struct loop_finding *finding)
{
    if (finding->resource == RESOURCE_PATH)
        return (struct advice_parts){
            phrase_time_and_need(finding, "its instructions, which wait for each other,", true),
            "The iterations are too long for the core to overlap them. Work on two elements in "
            "each, statement by statement, or split the loop into shorter ones."
        };
    const struct chain *chain = &finding->region->evidence.chain;

    const char *fix =
        "Interleave several independent chains, such as several rows or particles, in one loop.";

    if (finding_chain_is_sum(chain) && chain->adds + chain->fmas > chain->simple)
        fix = "If the chain is a sum, use several accumulators. Otherwise interleave several "
              "independent chains in one loop.";
    if (finding_chain_is_in_memory(finding))
        fix =
            finding->obstacle == OBSTACLE_INDIRECT
                ? "It updates one element many times in a row. Add up each such run in a local "
                  "variable, or reorder the work so that neighbours update different elements."
                : "Keep the running value in a local variable, so that it can stay in a register.";
    return (struct advice_parts){
        phrase_time_and_need(finding, chain_words(chain, &finding->result->costs), false), fix
    };
}

struct advice_parts advice_for_divide(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const bool is_integer = region->evidence.integer_divides > region->divide_flops;
    const char *missing = build_missing_flags(finding);
    const char *fix = "Halve their number, for example by putting fractions over one denominator "
                      "or by comparing squares.";

    if (is_integer)
        fix = "Make the divisor a constant or a power of two, or replace '%' by a counter that "
              "wraps.";
    else if (finding_divisors_are_invariant(&region->evidence))
        fix =
            "The divisor does not change, so multiply by its reciprocal. The last bit may differ.";
    else if (finding_can_widen(finding))
        fix = text_format("Do fewer of them, or do them in wider vectors%s.%s",
                          missing ? text_format(", with %s", missing) : "",
                          region->evidence.chain.adds + region->evidence.chain.fmas >
                                      0.5 * region->iterations &&
                                  !build_may_reorder(finding)
                              ? text_format(" For that, its sum must be allowed to be reordered%s.",
                                            build_simd_reduction_words(finding))
                              : "");
    return (struct advice_parts){
        phrase_time_and_need(
            finding, is_integer ? "its integer divides" : "its divides and square roots", true),
        fix
    };
}

struct advice_parts advice_for_branches(const struct loop_finding *finding)
{
    const double mispredictions = finding->region->evidence.mispredictions;
    if (finding->by_elimination && finding->region->evidence.indirect_jumps > mispredictions)
        return (struct advice_parts){
            phrase_time_and_need(finding,
                                 "its jumps through a table or a pointer, if mispredicted,", true),
            "Group the data by case, so that the jump has the same target for long stretches, or "
            "replace the cases by a table of numbers."
        };
    return (struct advice_parts){
        phrase_time_and_need(finding,
                             text_format("its mispredicted branches, about %.2g %s,",
                                         mispredictions / passes_of(finding->region),
                                         phrase_each_pass(finding->region)),
                             true),
        "Work out both sides and choose by arithmetic or a mask, or sort the data so that the "
        "branch goes the same way for long stretches."
    };
}

struct advice_parts advice_for_short_trips(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    const struct loop_evidence *evidence = &region->evidence;
    const char *trips =
        evidence->skips_vector_loop
            ? "The loop inside it is too short for its vectorised version to run"
        : evidence->inner_iterations > 0
            ? text_format("As compiled, the loops inside it average only %s iterations",
                          phrase_rounded(evidence->inner_iterations / region->iterations))
            : text_format("As compiled, it averages only %s iterations",
                          phrase_rounded(region->iterations / region->entries));
    return (struct advice_parts){
        text_format(finding->by_elimination
                        ? "%s. %s. Starting a loop and mispredicting its end can take that long, "
                          "and nothing else comes near."
                        : "%s. %s, so much of the time goes into starting and ending loops.",
                    phrase_time_taken(finding), trips),
        "Collapse the loops into one, make the long loop the inner one, or make the short count a "
        "constant that the compiler knows."
    };
}

struct advice_parts advice_for_calls(const struct loop_finding *finding)
{
    const struct callees *callees = &finding->callees;
    const double in_callees = callees->cpu_seconds * finding->result->costs.clock_hz;
    const char *evidence =
        text_format("It takes %s cycles an iteration with the functions that it calls, which "
                    "return after only about %s cycles.",
                    phrase_per_pass(finding, finding->needs.measured + in_callees),
                    phrase_rounded(fmax(in_callees / fmax(finding->region->evidence.calls, 1),
                                        finding->result->costs.call)));

    if (callees->is_mathematics)
        return (struct advice_parts){
            evidence,
            build_may_reorder(finding)
                ? "Give the calls a simple loop of their own, so that the compiler can use glibc's "
                  "vector functions (libmvec), or reuse values that do not change."
                : "Let the compiler use glibc's vector functions (libmvec), as it does with -O3 "
                  "-ffast-math, which changes the rounding; or reuse values that do not change."
        };
    return (struct advice_parts){
        evidence, callees->is_library
                      ? "Make fewer calls, with more work in each, or move them out of the loop."
                      : "Let the compiler inline the function: define it in the same file or in a "
                        "header, and call it directly rather than through a pointer."
    };
}

struct advice_parts advice_for_scalar(const struct loop_finding *finding)
{
    static const char *const OBSTACLES[] = {
        [OBSTACLE_CALLS] = "Its calls keep it from being vectorised, so inline them first.",
        [OBSTACLE_INDIRECT] =
            "Its addresses come from other loads, so vectors would need gathers, which are often "
            "no faster. First store the data in the order of use.",
        [OBSTACLE_STRIDES] = "It takes long steps through memory, which vectors cannot load at "
                             "once. First make the inner loop walk through memory in order.",
        [OBSTACLE_RECURRENCE] = "Each iteration needs the one before, so it can only be vectorised "
                                "across several independent problems.",
        [OBSTACLE_BRANCHES] = "It has branches, so vectors would have to work out both sides. That "
                              "pays if most iterations take the costly side.",
        [OBSTACLE_NO_LOOP] =
            "Vectors need this work to be in an innermost loop over many elements.",
    };
    const struct chain *chain = &finding->region->evidence.chain;
    const char *evidence = text_format("%s They are scalar.", phrase_in_the_core(finding));
    const char *missing = build_missing_flags(finding);
    const bool sums = chain->adds + chain->fmas > 0.5 * finding->region->iterations;

    if (finding->obstacle)
        return (struct advice_parts){ evidence, OBSTACLES[finding->obstacle] };
    const char *how =
        build_has_flag(finding, "-fno-tree-vectorize") ? "drop -fno-tree-vectorize" : nullptr;
    if (missing)
        how = text_append(how, ", and ", text_format("build with %s", missing));
    if (sums && !build_may_reorder(finding))
        how = text_append(
            how, ", and ",
            text_format("allow its sum to be reordered%s", build_simd_reduction_words(finding)));
    return (struct advice_parts){
        evidence,
        text_format("Vectorise it: %s.",
                    how ? how
                    : build_has_openmp(finding)
                        ? "ask the compiler why it did not (gcc's -fopt-info-vec-missed). The "
                          "arrays may overlap for all it knows, which OpenMP's 'simd' rules out"
                        : "ask the compiler why it did not")
    };
}

struct advice_parts advice_for_narrow(const struct loop_finding *finding)
{
    const int best = needs_best_bits(&finding->result->costs);
    const char *fix = "If you compile this code yourself, build it for this CPU. Otherwise look "
                      "for a version that was.";

    if (finding->obstacle == OBSTACLE_SMALL_GROUPS)
        fix = "It mixes them with scalar arithmetic, so it probably works on small groups, such as "
              "a point's x, y and z. Wider vectors then need an array for each component.";
    else if (build_has_flag(finding, "-mprefer-vector-width=") &&
             !build_has_flag(finding, text_format("-mprefer-vector-width=%d", best)))
        fix = text_format("Raise -mprefer-vector-width to %d.", best);
    else if (build_missing_flags(finding))
        fix = text_format("Build it with %s.", build_missing_flags(finding));
    else if (build_has_flag(finding, "-mavx") && !build_has_flag(finding, "-mavx512f") &&
             best == 512)
        fix = "Build it with AVX-512, as -march=native -mprefer-vector-width=512 does.";
    else if (finding->region->evidence.flags && best == 512 &&
             !build_has_flag(finding, "-mprefer-vector-width=512") &&
             needs_loop_bits(finding->region) == 256)
        fix = "Let the compiler use the full width, with -mprefer-vector-width=512.";
    else if (finding->region->evidence.flags)
        fix = "The build allows wider vectors, so look for intrinsics or small groups of elements "
              "that set this width, or ask the compiler why it chose it.";
    return (struct advice_parts){
        text_format("%s They use %d-bit vectors, and this CPU is fastest with %d bits.",
                    phrase_in_the_core(finding), needs_loop_bits(finding->region), best),
        fix
    };
}

struct advice_parts advice_for_unoptimised(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    return (struct advice_parts){
        text_format("%s. It is not optimised: even its counter is in memory, and %.0f%% of its "
                    "bytes are such variables.",
                    phrase_time_taken(finding), 100 * region->local_bytes / fmax(region->bytes, 1)),
        region->evidence.flags && !build_has_flag(finding, "-O0")
            ? "The build does ask for optimisation, so look for an attribute, a pragma or a "
              "'volatile' that prevents it here."
            : "Build with -O2, or with -O3, which may vectorise it too."
    };
}

struct advice_parts advice_for_compute(const struct loop_finding *finding)
{
    const struct region *region = finding->region;
    return (struct advice_parts){
        phrase_at_roof(finding, true, "its vector instructions"),
        text_format("It already uses the fastest vectors, so only fewer operations help%s.%s",
                    region->flops > 0 && limit_precision(region) == FP64 ? ", or fp32" : "",
                    phrase_by_more_threads(finding))
    };
}
