/* Tokens a second against batch size and against length; and the batches on a roofline. */
#include "analysis/estimate.h"
#include "model/units.h"
#include "report/chart_roofline.h"
#include "report/charts.h"

#include <math.h>

static struct point rate_at(const struct estimate *estimate, int batch, double tokens,
                            bool by_batch)
{
    return (struct point){
        by_batch ? batch : tokens,
        tokens *
            estimate_batch(estimate, batch, tokens, estimate_weights(estimate)).documents_per_second
    };
}

/* `fixed` is the length if the batch varies, and the other way round. */
static void add_line(const struct estimate *estimate, struct panel *panel, bool by_batch, int fixed,
                     size_t series)
{
    const char *label = by_batch ? text_count(fixed, "token") : text_format("batch %d", fixed);
    struct shape line = { .colour = chart_colour(series),
                          .size = 2.2,
                          .dash = (enum dash)(series % 2),
                          .label = label,
                          .label_at = 0.1 + 0.3 * (double)series,
                          .hover = label };

    for (int step = 0; step <= 48; step++) {
        const double x = panel->x.low * pow(panel->x.high / panel->x.low, step / 48.0);
        *LIST_ADD(line.points) = by_batch ? rate_at(estimate, (int)lround(x), fixed, true)
                                          : rate_at(estimate, fixed, x, false);
        panel->y.high = fmax(panel->y.high, 1.2 * line.points.items[step].y);
    }
    *LIST_ADD(panel->shapes) = line;
}

static struct panel *add_panel(struct chart *chart, const char *title, double high)
{
    struct panel *panel = LIST_ADD(chart->panels);
    panel->x = (struct axis){ .title = title, .low = 1, .high = high, .log = true };
    panel->y = (struct axis){ .title = "Tokens a second" };
    for (int power = 0; ldexp(1, power) <= high; power += high > 200 ? 2 : 1)
        *LIST_ADD(panel->x.tics) =
            (struct tic){ ldexp(1, power), text_format("%.0f", ldexp(1, power)) };
    return panel;
}

static void add_headings(const struct estimate *estimate, enum precision weights,
                         struct chart *chart)
{
    chart->title = text_format("Embedding throughput: %s of width %d",
                               text_count(estimate->model.layers, "layer"), estimate->model.width);
    chart->subtitle = text_format(
        "Estimated at %.0f%% of %s GFLOP/s in fp32, with %s weights%s", 100 * estimate->efficiency,
        units_figure(estimate->peak_flops_per_second / 1e9), precision_names[weights],
        estimate->bytes_per_second
            ? text_format(" read at %s GB/s", units_figure(estimate->bytes_per_second / 1e9))
            : "; memory's limit is unknown");
}

static dot_list dots_of_batches(const struct estimate *estimate)
{
    const double flops = estimate->weights_flops + estimate->attention_flops;
    dot_list dots = {};

    EACH (row, estimate->batches) {
        const char *label = text_format("batch %d", row->batch);
        if (row->weights != FP32 || row->documents_per_second == 0)
            continue;
        *LIST_ADD(dots) = (struct dot){ .label = label,
                                        .hover = text_format("Estimated at %s.", label),
                                        .subject = row,
                                        .intensity.value = row->intensity,
                                        .flops_per_second = flops * row->documents_per_second,
                                        .colour = RED };
        EACH (measured, estimate->measured)
            if (measured->batch == row->batch)
                *LIST_ADD(dots) =
                    (struct dot){ .label = measured->run.reason ? "measured (disturbed)"
                                           : measured == estimate->measured.items ? "measured"
                                                                                  : nullptr,
                                  .hover = text_format("Measured at %s.", label),
                                  .subject = measured,
                                  .intensity.value = row->intensity,
                                  .flops_per_second = flops * measured->documents_per_second,
                                  .colour = GREEN,
                                  .marker = MARKER_SQUARE };
    }
    return dots;
}

bool chart_estimate_roofline(const struct result *result, struct view, struct chart *chart,
                             struct error *err)
{
    const struct estimate *estimate = &result->estimate;
    AUTO_RESULT assumed = { .source = "assumed figures" };
    AUTO_SCENE scene = scene_of_result(&assumed);
    const dot_list dots = dots_of_batches(estimate);

    roofs_add_ceiling(&assumed, "peak", FP32, estimate->peak_flops_per_second);
    roofs_add_slope(&assumed, "DRAM", LEVEL_DRAM, estimate->bytes_per_second);
    const bool ok = chart_roofline(&scene, &dots, chart, err);
    g_free(dots.items);
    add_headings(estimate, FP32, chart);
    chart->panels.items->x.title = "Arithmetic intensity (flops per byte of weights)";
    chart->panels.items->x.short_title = "Flops per byte of weights";
    return ok;
}

bool chart_estimate(const struct result *result, struct view, struct chart *chart, struct error *)
{
    const struct estimate *estimate = &result->estimate;
    const int tokens = estimate_tokens(estimate);
    struct panel *panel = add_panel(chart, "Batch size", MAX(128, estimate->batch));

    add_headings(estimate, estimate_weights(estimate), chart);
    add_line(estimate, panel, true, tokens, 0);
    if (estimate->bytes_per_second && tokens > 2)
        add_line(estimate, panel, true, 2, 1);
    EACH (row, estimate->measured) {
        CHART_ADD(
            panel,
            ((struct shape){ .kind = SHAPE_MARKER,
                             .colour = INK,
                             .size = 10,
                             .label = row->run.reason ? "measured in fp32 (disturbed)"
                                      : row == estimate->measured.items ? "measured in fp32"
                                                                        : nullptr,
                             .hover = text_format("Measured at batch %d: %.0f tokens a second",
                                                  row->batch, row->tokens_per_second) }),
            { row->batch, row->tokens_per_second });
        panel->y.high = fmax(panel->y.high, 1.2 * row->tokens_per_second);
    }
    const double high = panel->y.high;
    panel = add_panel(chart, "Tokens a document", MAX(16384, tokens));
    add_line(estimate, panel, false, estimate->batch, 0);
    if (estimate->bytes_per_second && estimate->batch > 1)
        add_line(estimate, panel, false, 1, 1);
    CHART_ADD(panel,
              ((struct shape){ .kind = SHAPE_MARKER,
                               .marker = MARKER_DIAMOND,
                               .colour = INK,
                               .size = 12,
                               .label = text_count(tokens, "token") }),
              { tokens, estimate->tokens_per_second });
    panel->y.high = chart->panels.items->y.high = fmax(high, panel->y.high);
    return true;
}
