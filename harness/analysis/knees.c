#include "analysis/knees.h"

#include "model/stats.h"

#include <math.h>

/* Each level is at least twice as slow as the last. A TLB's reach costs far less. */
constexpr double RISING = 1.25;
constexpr double RISEN = 1.8;
constexpr double FLAT = 1.15;

struct curve {
    real_list bytes, seconds;
};

/* The median of three, so that one bad point makes no knee. */
static double smooth(const struct curve *curve, size_t i)
{
    const size_t last = curve->seconds.count - 1;
    return stats_median((double[]){ curve->seconds.items[i ? i - 1 : 0],
                                    curve->seconds.items[MIN(i, last)],
                                    curve->seconds.items[MIN(i + 1, last)] },
                        3);
}

static void find_in(const struct curve *curve, struct result *result)
{
    for (size_t i = 2; i < curve->bytes.count && result->knees.count < LEVEL_DRAM; i++) {
        const double plateau = smooth(curve, i - 2);
        size_t top = i;
        if (smooth(curve, i) < RISING * plateau)
            continue;
        while (top + 2 < curve->bytes.count && smooth(curve, top + 2) > FLAT * smooth(curve, top))
            top++;
        if (smooth(curve, top) < RISEN * plateau)
            continue;
        /* A third of the way up, on logarithmic axes. */
        const double level = plateau * cbrt(smooth(curve, top) / plateau);
        for (i--; smooth(curve, i) < level;)
            i++;
        const double fraction = CLAMP(
            log(level / smooth(curve, i - 1)) / log(smooth(curve, i) / smooth(curve, i - 1)), 0, 1);
        const struct knee knee = { (enum level)result->knees.count,
                                   curve->bytes.items[i - 1] *
                                       pow(curve->bytes.items[i] / curve->bytes.items[i - 1],
                                           fraction),
                                   plateau };
        *LIST_ADD(result->knees) = knee;
        i = top + 1;
    }
}

void knees_find(struct result *result)
{
    struct curve curve = {};
    double best = 0;

    EACH (row, result->sweep) {
        if (row->series == SERIES_LATENCY) {
            *LIST_ADD(curve.bytes) = (double)row->working_set_bytes;
            *LIST_ADD(curve.seconds) = row->latency_seconds;
        }
        best = row->series == SERIES_THREADS ? fmax(best, row->bytes_per_second) : best;
    }
    find_in(&curve, result);
    EACH (row, result->sweep)
        if (row->series == SERIES_THREADS && row->bytes_per_second >= 0.9 * best &&
            !result->saturating_threads)
            result->saturating_threads = row->run.threads;
    g_free(curve.bytes.items);
    g_free(curve.seconds.items);
}
