/* Bandwidth and latency against size, and bandwidth against threads. */
#include "model/units.h"
#include "report/charts.h"
#include "report/words.h"

#include <math.h>

static struct point point_of(const struct sweep_row *row)
{
    const double x = row->series == SERIES_THREADS
                         ? row->run.threads
                         : (double)row->working_set_bytes / row->run.threads;
    return (struct point){ x, row->series == SERIES_LATENCY ? row->latency_seconds * 1e9
                                                            : row->bytes_per_second / 1e9 };
}

/* nullptr if the sweep has no such rows. `last` gets the final one. */
static struct panel *add_curve(const struct result *result, enum series series, struct chart *chart,
                               const struct sweep_row **last)
{
    struct shape line = { .colour = chart_colour(chart->panels.count), .size = 2 };
    struct panel *panel = nullptr;

    EACH (row, result->sweep) {
        const struct point at = point_of(row);
        const bool disturbed = row->run.quality == QUALITY_DISTURBED;
        if (row->series != series || !(at.x > 0 && at.y > 0))
            continue;
        panel = panel ? panel : LIST_ADD(chart->panels);
        *LIST_ADD(line.points) = at;
        chart_include(&panel->x, at.x);
        chart_include(&panel->y, at.y);
        CHART_ADD(panel,
                  ((struct shape){
                      .kind = SHAPE_MARKER,
                      .marker = disturbed ? MARKER_CROSS : MARKER_DOT,
                      .colour = line.colour,
                      .size = disturbed ? 10 : 5,
                      .hover = text_format(
                          "%s: %s %s",
                          series == SERIES_THREADS ? text_count(at.x, "thread") : units_size(at.x),
                          units_figure(at.y), series == SERIES_LATENCY ? "ns" : "GB/s") }),
                  at);
        if (disturbed && chart->notes.count == 0)
            *LIST_ADD(chart->notes) =
                text_format("Crosses are disturbed: %s", result_reason(&row->run));
        *last = row;
    }
    if (panel)
        *LIST_ADD(panel->shapes) = line;
    return panel;
}

static void mark_size(struct panel *panel, double bytes, struct shape style)
{
    if (bytes > panel->x.low && bytes < panel->x.high)
        CHART_ADD(panel, style, { bytes, panel->y.low }, { bytes, panel->y.high });
}

static void finish_sizes(const struct result *result, struct panel *panel, const char *title,
                         bool marks_knees)
{
    panel->x.log = panel->y.log = true;
    panel->x.low /= 1.1;
    panel->x.high *= 1.1;
    panel->y = (struct axis){
        .title = title, .low = panel->y.low / 1.6, .high = panel->y.high * 1.6, .log = true
    };
    for (int power = 12; ldexp(1, power) < panel->x.high; power += 2)
        *LIST_ADD(panel->x.tics) = (struct tic){ ldexp(1, power), units_size(ldexp(1, power)) };
    for (int third = -3; third < 24; third++) {
        const int decade = (third + 3) / 3 - 1;
        const double value = pow(10, decade) * (const double[]){ 1, 2, 5 }[(third + 3) % 3];
        *LIST_ADD(panel->y.tics) = (struct tic){ value, text_format("%g", value) };
    }
    EACH (cache, result->machine.caches)
        mark_size(panel, (double)cache->size_bytes,
                  (struct shape){
                      .colour = GREY,
                      .size = 1.2,
                      .dash = DASH_LONG,
                      .label_at = marks_knees,
                      .label = marks_knees ? nullptr
                                           : text_format("L%d: %s", cache->level,
                                                         units_size((double)cache->size_bytes)) });
    EACH (knee, result->knees)
        if (marks_knees)
            mark_size(
                panel, knee->size_bytes,
                (struct shape){ .colour = INK,
                                .size = 1.5,
                                .dash = DASH_DOTS,
                                .label_at = knee->level == LEVEL_L3 ? 0 : 1,
                                .label = text_format("knee: %s", units_size(knee->size_bytes)) });
}

bool chart_sweep(const struct result *result, struct view, struct chart *chart, struct error *err)
{
    const struct sweep_row *last;
    struct panel *panel = add_curve(result, SERIES_SIZE, chart, &last);

    chart->title = text_format("Memory hierarchy of %s", words_machine(&result->machine));
    chart->subtitle =
        "Dashed: the caches as reported. Dotted: the knees of the latency, on one core.";
    chart->stacked = true;
    if (panel)
        finish_sizes(
            result, panel,
            text_format("%s, %s (GB/s)", last->kernel, text_count(last->run.threads, "thread")),
            false);
    if ((panel = add_curve(result, SERIES_LATENCY, chart, &last)))
        finish_sizes(result, panel, "Latency (ns)", true);
    if (chart->panels.count == 0)
        return BAD_INPUT(err, "the sweep has no rows by size");
    chart->panels.items[chart->panels.count - 1].x.title = "Working set of each thread";
    return true;
}

bool chart_scaling(const struct result *result, struct view, struct chart *chart, struct error *err)
{
    const struct sweep_row *last;
    struct panel *panel = add_curve(result, SERIES_THREADS, chart, &last);

    if (!panel)
        return BAD_INPUT(err, "the sweep has no rows by threads");
    chart->title =
        text_format("DRAM %s by threads on %s", last->kernel, words_machine(&result->machine));
    chart->subtitle = words_saturation(result, last->run.threads);
    panel->x =
        (struct axis){ .title = "Threads", .low = 0.8, .high = 1.25 * panel->x.high, .log = true };
    panel->y = (struct axis){ .title = "GB/s", .high = 1.2 * panel->y.high };
    EACH (shape, panel->shapes) {
        if (shape->kind != SHAPE_MARKER)
            continue;
        *LIST_ADD(panel->x.tics) =
            (struct tic){ shape->points.items->x, text_format("%g", shape->points.items->x) };
        shape->size = 11;
        shape->label = text_format("%s GB/s", units_figure(shape->points.items->y));
    }
    return true;
}
