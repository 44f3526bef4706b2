#include "analysis/verdict.h"

#include "analysis/gap.h"

#include <math.h>

enum verdict verdict_of_interval(const struct interval *undisturbed, double pass_mark)
{
    return undisturbed->low >= pass_mark   ? VERDICT_MET
           : undisturbed->high < pass_mark ? VERDICT_NOT_MET
                                           : VERDICT_INCONCLUSIVE;
}

static struct claim decide(const struct claim_request *request, int cores, double measured,
                           const struct interval *undisturbed, double seconds)
{
    const double claimed =
        request->cores ? request->value * cores / request->cores : request->value;
    const double required =
        claimed * (request->kind == CLAIM_PIN ? PIN_FRACTION : 1) * (1 - request->tolerance);
    const enum verdict verdict = verdict_of_interval(undisturbed, required);

    return (struct claim){ .verdict = verdict,
                           .kind = request->kind,
                           .precision = claim_is_bandwidth(request->kind)
                                            ? nullptr
                                            : precision_names[request->precision],
                           .stated = request->value,
                           .stated_cores = request->cores,
                           .claimed = claimed,
                           .required = required,
                           .measured = measured,
                           .upper = isfinite(undisturbed->high) ? undisturbed->high : 0,
                           .seconds = seconds,
                           .reason = verdict == VERDICT_INCONCLUSIVE ? undisturbed->why : nullptr };
}

void verdict_on_flops(struct result *result, const struct claim_request *request,
                      const struct compute_row *row, const struct interval *undisturbed,
                      double seconds)
{
    result->claim = decide(request, row->run.cores, row->flops_per_second, undisturbed, seconds);
    gap_explain_flops(result, request, row);
}

void verdict_on_bandwidth(struct result *result, const struct claim_request *request,
                          const struct memory_row *row, const struct interval *undisturbed,
                          double seconds)
{
    result->claim = decide(request, row->run.cores, row->bytes_per_second, undisturbed, seconds);
    gap_explain_bandwidth(result, request, row);
}
