#include "analysis/slow_cores.h"

#include "judge/thresholds.h"
#include "model/stats.h"
#include "model/text.h"

static bool can_be_judged(const struct compute_row *row)
{
    return row->run.scope == SCOPE_PER_CORE && row->run.quality == QUALITY_CLEAN;
}

/* Without the core itself, so that one slow core of two shows in full. NaN if there is no other. */
static double median_of_others(const struct result *result, const struct compute_row *core)
{
    real_list rates = {};
    EACH (row, result->compute)
        if (row != core && can_be_judged(row) && row->precision == core->precision &&
            row->run.core_type == core->run.core_type)
            *LIST_ADD(rates) = row->flops_per_second;
    const double median = stats_median(rates.items, rates.count);
    g_free(rates.items);
    return median;
}

void slow_cores_find(struct result *result)
{
    EACH (row, result->compute) {
        const double ratio =
            can_be_judged(row) ? row->flops_per_second / median_of_others(result, row) : 1;
        if (!(ratio < SLOW_CORE))
            continue;
        *LIST_ADD(result->slow_cores) = (struct slow_core){ row->run.cpus.items[0], ratio };
        result_warn(result,
                    text_format("CPU %d is slow: %.0f%% of the other cores' rate, at %.2f GHz.",
                                row->run.cpus.items[0], 100 * ratio, row->run.clock_hz / 1e9));
    }
}
