/* The longest run's clock and rate over time, and its temperature and power if known. */
#include "report/charts.h"
#include "report/words.h"

#include <math.h>

static struct panel *add_series(struct chart *chart, const struct clock_row *row, size_t offset,
                                double unit, const char *title)
{
    struct shape line = { .colour = chart_colour(chart->panels.count), .size = 2, .hover = title };
    struct axis y = { .title = title };

    EACH (sample, row->samples) {
        const double value = *(const double *)((const char *)sample + offset) / unit;
        if (value > 0) {
            *LIST_ADD(line.points) = (struct point){ sample->seconds, value };
            chart_include(&y, value);
        }
    }
    if (line.points.count == 0)
        return nullptr;
    /* Wide enough that a wobble of a percent looks like one. */
    y.low *= 0.85;
    y.high *= 1.08;
    struct panel *panel = LIST_ADD(chart->panels);
    panel->x =
        (struct axis){ .high = fmax(row->seconds, line.points.items[line.points.count - 1].x) };
    panel->y = y;
    *LIST_ADD(panel->shapes) = line;
    return panel;
}

static void add_level(struct panel *panel, double hz, const char *name, double label_at)
{
    const char *label = text_format("%s: %s GHz", name, words_ghz(hz));
    if (hz == 0)
        return;
    chart_include(&panel->y, 0.95 * hz / 1e9);
    chart_include(&panel->y, 1.08 * hz / 1e9);
    CHART_ADD(panel,
              ((struct shape){ .colour = GREY,
                               .size = 1.3,
                               .dash = DASH_LONG,
                               .label = label,
                               .label_at = label_at,
                               .hover = label }),
              { 0, hz / 1e9 }, { panel->x.high, hz / 1e9 });
}

bool chart_clock(const struct result *result, struct view, struct chart *chart, struct error *err)
{
    const struct clock_row *row = &result->clock.items[result->clock.count - 1];
    struct panel *clock =
        add_series(chart, row, offsetof(struct clock_sample, clock_hz), 1e9, "Clock (GHz)");

    if (!clock)
        return BAD_INPUT(err, "the run has no clock samples");
    if (result->machine.core_types.count) {
        add_level(clock, result->machine.core_types.items->boost_hz, "rated boost", 1);
        add_level(clock, result->machine.core_types.items->base_hz, "rated base", 0);
    }
    if (row->fell_seconds)
        CHART_ADD(clock,
                  ((struct shape){ .kind = SHAPE_MARKER,
                                   .marker = MARKER_TRIANGLE,
                                   .colour = INK,
                                   .size = 12,
                                   .label = text_format("fell after %.1f s", row->fell_seconds) }),
                  { row->fell_seconds, row->boost_hz / 1e9 });
    add_series(chart, row, offsetof(struct clock_sample, flops_per_second), 1e9, "GFLOP/s");
    add_series(chart, row, offsetof(struct clock_sample, celsius), 1, "Package (°C)");
    add_series(chart, row, offsetof(struct clock_sample, watts), 1, "Package (W)");
    chart->panels.items[chart->panels.count - 1].x.title = "Seconds";
    chart->stacked = true;
    chart->title = words_clock(row);
    chart->subtitle = words_machine(&result->machine);
    if (row->run.reason)
        *LIST_ADD(chart->notes) = text_format("Disturbed: %s", row->run.reason);
    return true;
}
