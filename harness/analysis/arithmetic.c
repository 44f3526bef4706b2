#include "analysis/arithmetic.h"

#include "analysis/causes.h"
#include "analysis/hpl.h"
#include "model/products.h"
#include "model/text.h"

#include <math.h>

/* Where several clocks give the claim, the one that is easiest to hold is named. */
static const enum clock_kind preferred_clocks[] = { CLOCK_GIVEN,    CLOCK_BASE,     CLOCK_AVX512,
                                                    CLOCK_MEASURED, CLOCK_ALL_CORE, CLOCK_BOOST };

static bool within_tolerance(const struct claim_request *request, double value)
{
    return fabs(request->value / value - 1) <= request->tolerance + 1e-12;
}

static bool holds(const struct claim_request *request, double value)
{
    return within_tolerance(request, value) ||
           (!request->tolerance_given && fabs(request->value - value) <= request->rounding);
}

static void conclude(struct claim *claim, const struct claim_request *request, double computed)
{
    claim->measured = computed;
    claim->verdict = holds(request, computed) ? VERDICT_MET : VERDICT_NOT_MET;
    if (claim->verdict == VERDICT_MET && !within_tolerance(request, computed))
        *LIST_ADD(claim->remarks) = text_format(
            "It is right to the %s given. Rounding puts it %.1f%% %s the computed figure.",
            text_count(request->digits, "digit"), 100 * fabs(request->value / computed - 1),
            request->value > computed ? "above" : "below");
}

/* The first peak that the claim agrees with, or else the nearest. */
static const struct peak_row *best_peak(const struct result *result,
                                        const struct claim_request *request)
{
    const struct peak_row *nearest = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(preferred_clocks); i++) {
        EACH (row, result->peak) {
            if (row->precision != request->precision || row->clock != preferred_clocks[i])
                continue;
            if (holds(request, row->flops_per_second))
                return row;
            if (!nearest || fabs(log(row->flops_per_second / request->value)) <
                                fabs(log(nearest->flops_per_second / request->value)))
                nearest = row;
        }
    }
    return nearest;
}

/* Sets the likely cause, and gives the peak that the mistake was made in. nullptr if none fits. */
static const struct peak_row *find_mistake(struct result *result,
                                           const struct claim_request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(preferred_clocks); i++) {
        /* No vendor could have used the clock that was measured a moment ago. */
        const struct peak_row *row = peak_find(result, request->precision, preferred_clocks[i]);
        if (!row || row->clock == CLOCK_MEASURED)
            continue;
        result->claim.likely_cause = causes_find(result, row, row->flops_per_second, request).text;
        if (result->claim.likely_cause)
            return row;
    }
    return nullptr;
}

/* A claim between the base and the boost peak may rest on a clock that the datasheet lacks. */
static void remark_on_clock(struct result *result, const struct claim_request *request)
{
    const struct peak_row *base = peak_find(result, request->precision, CLOCK_BASE),
                          *boost = peak_find(result, request->precision, CLOCK_BOOST);

    if (!base || !boost || request->value < base->flops_per_second ||
        request->value > boost->flops_per_second)
        return;
    *LIST_ADD(result->claim.remarks) = text_format(
        "The claim lies between the peaks at the base and the boost clock. It would be right if "
        "all cores held %.2f GHz, which only 'roofline verify' on such a machine can show.",
        peak_term(base, "clock_hz") * request->value / base->flops_per_second / 1e9);
}

static void check_flops(struct result *result, const struct claim_request *request)
{
    struct claim *claim = &result->claim;
    const struct peak_row *peak = best_peak(result, request);

    if (!holds(request, peak->flops_per_second)) {
        const struct peak_row *mistaken = find_mistake(result, request);
        peak = mistaken ? mistaken : peak;
        if (!mistaken) {
            *LIST_ADD(claim->remarks) = causes_none_fits(request);
            remark_on_clock(result, request);
        }
    }
    claim->clock = clock_kind_names[peak->clock];
    conclude(claim, request, peak->flops_per_second);
    if (peak->op == OP_MATRIX && claim->verdict == VERDICT_MET)
        *LIST_ADD(claim->remarks) = text_format(
            "This is the rate of the matrix unit, %s. Only code that is written for that unit "
            "reaches it.",
            peak_matrix_unit(peak));
}

/* The speed of standard modules that gives the claim with these channels; 0 if there is none. */
static int slower_modules(const struct dram_peak *dram, const struct claim_request *request)
{
    static const int speeds[] = { 2133, 2400, 2666, 2933, 3200, 4000, 4400,
                                  4800, 5200, 5600, 6000, 6400, 8000 };
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        const double share = speeds[i] * 1e6 / dram->transfers_per_second;
        /* A memory controller takes modules down to about two thirds of its highest speed. */
        if (share > 0.6 && share < 1 && causes_reproduces(request, share * dram->bytes_per_second))
            return speeds[i];
    }
    return 0;
}

static bool has_uncounted_hbm(const struct result *result)
{
    struct product product;
    return products_identify(result->machine.product, &product) && product.has_hbm_too &&
           !g_str_has_prefix(result->dram_peak.source, "--memory");
}

static void check_bandwidth(struct result *result, const struct claim_request *request)
{
    const struct dram_peak *dram = &result->dram_peak;
    struct claim *claim = &result->claim;

    conclude(claim, request, dram->bytes_per_second);
    if (claim->verdict == VERDICT_MET)
        return;
    if (request->value > dram->bytes_per_second && has_uncounted_hbm(result)) {
        claim->verdict = VERDICT_INCONCLUSIVE;
        claim->reason = "the claim may be for the processor's HBM, whose rate the table lacks";
    } else if (causes_reproduces(request, 8 * dram->bytes_per_second)) {
        claim->likely_cause = "bits counted as bytes, or a module's rate in MB/s taken for MT/s";
    } else if (causes_reproduces(request, 2 * dram->bytes_per_second)) {
        claim->likely_cause = "twice the sockets or channels; or DDR's two transfers in each "
                              "clock cycle counted twice";
    } else if (slower_modules(dram, request)) {
        claim->likely_cause = text_format("slower modules. The claim is right for %d MT/s",
                                          slower_modules(dram, request));
    } else {
        *LIST_ADD(claim->remarks) = causes_none_fits(request);
    }
}

void arithmetic_check(struct result *result, const struct claim_request *request)
{
    struct claim *claim = &result->claim;

    *claim = (struct claim){ .kind = request->kind,
                             .stated = request->value,
                             .claimed = request->value };
    if (!claim_is_bandwidth(request->kind))
        claim->precision = precision_names[request->precision];
    if (request->kind == CLAIM_HPL)
        hpl_check_claim(result, request);
    else if (request->kind == CLAIM_FLOPS)
        check_flops(result, request);
    else
        check_bandwidth(result, request);
    *LIST_ADD(claim->factors) = (struct factor){ "arithmetic", claim->measured / claim->claimed,
                                                 "the computed peak divided by the claim" };
}
