#include "analysis/hpl.h"

#include "analysis/series.h"
#include "model/peak.h"
#include "model/text.h"

#include <math.h>

/* A rule of thumb for tuned runs on CPUs. Large clusters, and processors whose clock drops under
 * wide vectors, lie at the low end. */
static const double usual_lowest = 0.6, usual_highest = 0.95;

/* The peak at the first of these clocks that is known. The list ends with CLOCK_KIND_COUNT. */
static const struct peak_row *first_known(const struct result *result,
                                          const enum clock_kind *clocks)
{
    const struct peak_row *row = nullptr;
    for (; !row && *clocks != CLOCK_KIND_COUNT; clocks++)
        row = peak_find(result, FP64, *clocks);
    return row;
}

static const char *how_usual(double efficiency)
{
    return text_format("That is %s: tuned runs on CPUs mostly reach %g to %g%% of Rpeak.",
                       efficiency < usual_lowest     ? "unusually low"
                       : efficiency <= usual_highest ? "usual"
                                                     : "unusually high",
                       100 * usual_lowest, 100 * usual_highest);
}

/* Above the usual efficiency, the cores must have run faster than their base clock. */
static void weigh_needed_clock(struct claim *claim, const struct peak_row *base,
                               const struct peak_row *limit)
{
    const double needed_hz = peak_term(base, "clock_hz") * claim->efficiency / usual_highest;

    *LIST_ADD(claim->remarks) =
        text_format("Even at %g%% of the peak, it needs all cores at %.2f GHz for the whole run.",
                    100 * usual_highest, needed_hz / 1e9);
    if (limit && claim->efficiency > 1 &&
        claim->claimed > usual_highest * limit->flops_per_second) {
        claim->verdict = VERDICT_INCONCLUSIVE;
        claim->reason = text_format("it is barely under the peak with every core at %s",
                                    peak_clock_name(limit->clock));
    } else if (limit && limit->clock == CLOCK_BOOST) {
        *LIST_ADD(claim->remarks) = "That cannot be ruled out, because the highest clock of all "
                                    "cores together is unknown.";
    }
}

void hpl_check_claim(struct result *result, const struct claim_request *request)
{
    static const enum clock_kind for_rpeak[] = { CLOCK_GIVEN, CLOCK_BASE, CLOCK_MEASURED,
                                                 CLOCK_BOOST, CLOCK_KIND_COUNT };
    static const enum clock_kind for_limit[] = { CLOCK_AVX512, CLOCK_ALL_CORE, CLOCK_BOOST,
                                                 CLOCK_GIVEN,  CLOCK_MEASURED, CLOCK_KIND_COUNT };
    const struct peak_row *rpeak = first_known(result, for_rpeak),
                          *limit = first_known(result, for_limit);
    struct claim *claim = &result->claim;

    claim->measured = rpeak->flops_per_second;
    claim->clock = clock_kind_names[rpeak->clock];
    claim->efficiency = request->value / rpeak->flops_per_second;
    if (!limit && claim->efficiency > 1) {
        claim->verdict = VERDICT_INCONCLUSIVE;
        claim->reason = "it needs more than the base clock, and the boost clock is unknown";
    } else if (limit && request->value > limit->flops_per_second) {
        claim->verdict = VERDICT_NOT_MET;
        *LIST_ADD(claim->remarks) = text_format(
            "No program can exceed the peak with every core at %s, which is %s.",
            peak_clock_name(limit->clock), units_rate(limit->flops_per_second, "FLOP/s"));
        if (peak_term(rpeak, "nodes") * peak_term(rpeak, "sockets") == 1)
            *LIST_ADD(claim->remarks) = "If the claim is for more processors than were counted "
                                        "here, --sockets and --nodes count them.";
    } else {
        claim->verdict = VERDICT_MET;
        *LIST_ADD(claim->remarks) = how_usual(claim->efficiency);
        if (rpeak->clock == CLOCK_BASE && claim->efficiency > usual_highest)
            weigh_needed_clock(claim, rpeak, limit);
        if (fabs(claim->efficiency - 1) < 0.005)
            *LIST_ADD(claim->remarks) = "The figure equals Rpeak, so it may be the theoretical "
                                        "peak rather than a result of HPL.";
    }
}

static bool is_hpl_run(const struct compute_row *row)
{
    return row->label && g_str_has_prefix(row->label, "HPL");
}

bool hpl_can_compare(const struct result *sustained, const struct result *log)
{
    bool has_hpl = false;
    EACH (row, log->compute)
        has_hpl = has_hpl || is_hpl_run(row);
    return has_hpl && sustained->claim.seconds > 0 && sustained->compute.count > 0;
}

bool hpl_compare(const struct result *sustained, const struct result *log, int nodes,
                 struct result *out, struct error *err)
{
    const struct compute_row *held = sustained->compute.items, *best = nullptr;

    if (held->precision != FP64)
        return BAD_INPUT(err, "HPL runs in fp64, but verify measured %s; run verify in fp64",
                         precision_names[held->precision]);
    EACH (row, log->compute)
        if (is_hpl_run(row) && row->run.quality == QUALITY_CLEAN &&
            (!best || row->flops_per_second > best->flops_per_second))
            best = row;
    if (!best)
        return BAD_INPUT(err, "no run in HPL's log passed its residual check");

    const double limit = nodes * held->flops_per_second;
    *LIST_ADD(out->ratios) = (struct ratio){ .figure = HPL_EFFICIENCY,
                                             .unit = "FLOP/s",
                                             .first = limit,
                                             .second = best->flops_per_second,
                                             .ratio = best->flops_per_second / limit,
                                             .spread = held->run.spread,
                                             .disturbed = held->run.quality == QUALITY_DISTURBED };
    result_note(out,
                text_format("HPL's log counts processes, not nodes. It is taken to be for %s of "
                            "%s%s.",
                            text_count(nodes, "node"), text_count(held->run.cores, "core"),
                            nodes == 1 ? "; --nodes gives another number" : ""));
    if (sustained->machine.simulated)
        result_note(out, "The machine that verify ran on is simulated: its rate was not measured.");
    if (best->flops_per_second > limit)
        result_warn(out, "HPL cannot be faster than the FMA units alone. It ran on more nodes or "
                         "cores than were counted, or on another machine.");
    if (held->run.quality == QUALITY_DISTURBED)
        result_warn(out,
                    text_format("The efficiency may be too high, because verify was disturbed: "
                                "%s.",
                                result_reason(&held->run)));
    if (sustained->claim.seconds < SUSTAINED_SECONDS)
        result_warn(out, "verify ran for under a minute, so the machine may sustain less than it "
                         "measured.");
    return true;
}
