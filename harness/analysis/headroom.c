#include "analysis/headroom.h"

#include "model/text.h"

#include <math.h>

/* A student's timer and the roofs differ by about this much. */
constexpr double MARGIN = 1.05;

struct headroom {
    const char *roof; /* a level, "compute", or "FMA+add"; nullptr without roofs */
    double fraction;  /* of that roof */
    bool above;       /* every roof, by more than they vary */
};

struct roofs headroom_roofs_in(struct roofs roofs, enum model model)
{
    if (model != MODEL_CACHE_AWARE)
        roofs = roofs_for_traffic(roofs);
    for (int level = 0; level < LEVEL_DRAM && model == MODEL_CLASSIC; level++)
        roofs.memory[level] = nullptr;
    return roofs;
}

/* The lowest roof that the point does not exceed. */
static struct headroom headroom_of(const struct roofs *roofs, double intensity,
                                   double flops_per_second)
{
    const double ceiling = roofs->compute ? roofs->compute->flops_per_second : INFINITY;
    struct headroom found = { roofs->compute ? "compute" : nullptr, flops_per_second / ceiling,
                              false };
    double slope = INFINITY;
    const char *fastest = nullptr; /* the level of that slope */

    for (int level = LEVEL_DRAM; level >= 0; level--) {
        if (!roofs->memory[level])
            continue;
        fastest = level_names[level];
        slope = intensity * roofs->memory[level]->bytes_per_second;
        found = (struct headroom){ slope < ceiling ? level_names[level] : "compute",
                                   flops_per_second / fmin(slope, ceiling), false };
        if (found.fraction <= MARGIN)
            return found;
    }
    const struct compute_row *beside = roofs_compute_row(roofs, OP_FMA_ADD, 0);
    if (found.fraction > MARGIN && beside && fmin(slope, beside->flops_per_second) > ceiling)
        found =
            (struct headroom){ slope < beside->flops_per_second ? fastest : "FMA+add",
                               flops_per_second / fmin(slope, beside->flops_per_second), false };
    found.above = found.fraction > MARGIN;
    return found;
}

/* A count that was not measured is judged by the next larger one. */
static bool roofs_for(const struct result *result, struct view view, struct roofs *roofs,
                      struct error *err)
{
    const team_rows teams = roofs_teams(result);
    int threads = 0;
    EACH (team, teams)
        if (view.threads && (*team)->threads >= view.threads &&
            (!threads || (*team)->threads < threads))
            threads = (*team)->threads;
    g_free(teams.items);
    view.threads = threads;
    return roofs_select(result, view, roofs, err);
}

bool headroom_judge_points(struct result *result, struct view view, enum model model,
                           struct error *err)
{
    /* For each precision, the roofs of each number of threads, so that each is looked up once. */
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (int i = -1; i < PRECISION_COUNT; i++)
        g_ptr_array_add(known, g_hash_table_new_full(nullptr, nullptr, nullptr, g_free));

    EACH (point, result->points) {
        struct view own = view;
        own.precision =
            point->precision ? text_index(precision_names, point->precision) : view.precision;
        own.threads = point->threads ? point->threads : view.threads;
        GHashTable *by_threads = known->pdata[own.precision + 1];
        struct roofs *roofs = g_hash_table_lookup(by_threads, GINT_TO_POINTER(own.threads));
        if (!roofs) {
            roofs = g_new0(struct roofs, 1);
            g_hash_table_insert(by_threads, GINT_TO_POINTER(own.threads), roofs);
            if (!roofs_for(result, own, roofs, err))
                return FAILED_IN(err, text_format("%s: %s", point->file, point->name));
            *roofs = headroom_roofs_in(*roofs, model);
        }
        if (roofs->team->threads && point->threads > roofs->team->threads)
            result_warn(
                result,
                text_format(
                    "Points on more threads than were measured are judged by the roofs of %s.",
                    text_count(roofs->team->threads, "thread")));
        const struct headroom found = headroom_of(roofs, point->intensity, point->flops_per_second);
        point->roof = found.roof;
        point->fraction = found.fraction;
        point->above_roofs = found.above;
    }
    return true;
}
