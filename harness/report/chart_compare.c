/* Two machines' roofs on one chart, and the spread of a fleet. */
#include "analysis/fleet.h"
#include "report/chart_roofline.h"
#include "report/charts.h"
#include "report/words.h"

#include <math.h>
#include <string.h>

/* One side of a comparison as a machine of given roofs: the first flop rate, and the highest
 * bandwidth of each level, on the threads of the first row. */
static void add_side(const struct result *pair, bool second, struct result *side)
{
    const struct ratio *slopes[LEVEL_COUNT] = {}, *headline = pair->ratios.items;

#define VALUE(row) (second ? (row)->second : (row)->first)
#define NAME(row) text_format("%s%s", (row)->figure, (row)->disturbed ? " (disturbed)" : "")
    EACH (row, pair->ratios) {
        if ((row->first_threads != headline->first_threads && row->first_threads == 1) ||
            !(VALUE(row) > 0))
            continue;
        if (side->compute.count == 0 && text_equal(row->unit, "FLOP/s"))
            roofs_add_ceiling(side, NAME(row), FP64, VALUE(row));
        for (int level = 0; level < LEVEL_COUNT; level++)
            if (g_str_has_prefix(row->figure, level_names[level]) &&
                (!slopes[level] || VALUE(row) > VALUE(slopes[level])))
                slopes[level] = row;
    }
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (slopes[level])
            roofs_add_slope(side, NAME(slopes[level]), (enum level)level, VALUE(slopes[level]));
}

bool chart_pair(const struct result *result, struct view, struct chart *chart, struct error *err)
{
    AUTO_RESULT first = {};
    AUTO_RESULT second = {};
    AUTO_SCENE scene = { .result = &first, .view = VIEW_DEFAULT, .model = MODEL_CACHE_AWARE };
    const struct ratio *headline = result->ratios.items;
    const char *paths[2];

    for (size_t i = 0; i < 2; i++) {
        /* A comparison names each result as "PATH: MACHINE". */
        const char *name = i < result->compared.count ? result->compared.items[i] : i ? "B" : "A";
        const char *colon = strstr(name, ": ");
        struct result *side = i ? &second : &first;
        add_side(result, i == 1, side);
        side->source =
            text_format("%s, threads: %s", colon ? colon + 2 : name,
                        words_threads(i ? headline->second_threads : headline->first_threads));
        paths[i] = colon ? text_format("%.*s", (int)(colon - name), name) : name;
    }
    scene_name_paths(paths, 2);
    for (size_t i = 0; i < 2; i++)
        *LIST_ADD(scene.machines) =
            (struct scene_machine){ paths[i], i ? &second : &first, .is_given = true };
    if (!chart_roofline(&scene, nullptr, chart, err))
        return false;
    chart->subtitle = nullptr; /* The ceilings' own names give their precision. */
    return true;
}

struct ranked_host {
    const struct host *host;
    double percent;
    bool is_outlier;
};
typedef LIST(struct ranked_host) ranking;

static int slowest_first(const void *a, const void *b)
{
    const double x = ((const struct ranked_host *)a)->percent,
                 y = ((const struct ranked_host *)b)->percent;
    return (x > y) - (x < y);
}

/* Every judged host, as a percentage of its own group's median. */
static ranking rank_hosts(const struct result *result, enum figure_kind figure)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) outliers = g_hash_table_new(nullptr, nullptr);
    ranking all = {};

    EACH (group, result->groups)
        g_hash_table_insert(groups, (void *)group->name, group);
    EACH (outlier, result->outliers)
        if (outlier->figure == figure)
            g_hash_table_add(outliers, (void *)outlier->path);
    EACH (host, result->hosts) {
        const struct host_group *group = g_hash_table_lookup(groups, host->group);
        const double median = !group                   ? 0
                              : figure == FIGURE_FLOPS ? group->flops_per_second
                              : figure == FIGURE_CLOCK ? group->clock_hz
                                                       : group->bytes_per_second;
        if (fleet_figure(host, figure) > 0 && median > 0)
            *LIST_ADD(all) = (struct ranked_host){ host, 100 * fleet_figure(host, figure) / median,
                                                   g_hash_table_contains(outliers, host->path) };
    }
    LIST_SORT(all, slowest_first);
    return all;
}

static void add_distribution(const struct result *result, enum figure_kind figure,
                             struct chart *chart)
{
    /* Beyond this many hosts their dots hide one another, so only a sample of them is drawn. */
    enum { MOST_DOTS = 1000, MOST_NAMED = 12 };
    static const char *const names[FIGURE_COUNT] = { "Flop rate", "Clock", "DRAM bandwidth" },
                             *const units[FIGURE_COUNT] = { "GFLOP/s", "GHz", "GB/s" };
    const ranking all = rank_hosts(result, figure);
    size_t outliers = 0;

    if (all.count == 0)
        return;
    struct panel *panel = LIST_ADD(chart->panels);
    panel->x = (struct axis){ .title = "Hosts, slowest first",
                              .low = -0.04 * (double)all.count,
                              .high = 1.04 * (double)all.count + 1 };
    panel->y = (struct axis){ .title = text_format("%s (%% of median)", names[figure]),
                              .short_title = text_format("%s (%%)", names[figure]),
                              .low = fmin(all.items[0].percent - 4, 80),
                              .high = fmax(all.items[all.count - 1].percent + 3, 108) };
    for (size_t rank = 0; rank < all.count; rank++) {
        const struct ranked_host *each = &all.items[rank];
        const bool stands_out = each->is_outlier && outliers++ < MOST_DOTS;
        if (!stands_out && rank % (all.count / MOST_DOTS + 1) != 0 && rank + 1 < all.count)
            continue;
        CHART_ADD(
            panel,
            ((struct shape){
                .kind = SHAPE_MARKER,
                .marker = stands_out ? MARKER_DIAMOND : MARKER_DOT,
                .colour = stands_out ? RED : BLUE,
                .size = stands_out ? 12 : 6,
                .label = stands_out && outliers <= MOST_NAMED ? text_shorten(each->host->host, 24)
                                                              : nullptr,
                .label_optional = true,
                .hover = text_format("%s: %s %s, %.1f%% of the median.", each->host->host,
                                     words_giga(fleet_figure(each->host, figure), nullptr),
                                     units[figure], each->percent),
                .subject = each->host }),
            { (double)rank + 1, each->percent });
    }
    g_free(all.items);
}

bool chart_fleet(const struct result *result, struct view, struct chart *chart, struct error *err)
{
    chart->title = text_format("%s: %s", text_count((double)result->hosts.count, "result"),
                               text_count((double)result->outliers.count, "outlying figure"));
    chart->subtitle = result->groups.count == 1
                          ? result->groups.items->name
                          : text_format("%s of like machines, each against its own median",
                                        text_count((double)result->groups.count, "group"));
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        add_distribution(result, (enum figure_kind)figure, chart);
    return chart->panels.count > 0 || BAD_INPUT(err, "no result could be judged");
}
