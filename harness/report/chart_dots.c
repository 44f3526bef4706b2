#include "report/chart_dots.h"

#include <math.h>

/* With more dots than this, a label is left out where it would cover other dots. */
enum { ALL_LABELLED = 24 };

/* With more than this, dots are small, and a loop's other levels would only hide other loops. */
enum { MANY = 64 };

struct drawing {
    struct chart *chart;
    struct panel *panel;
    const dot_list *dots;
    const roof_list *lines;
    enum model model;
    double longest_seconds;
};

static struct point own_place(const struct dot *dot)
{
    return (struct point){ dot->intensity.value, dot->flops_per_second / 1e9 };
}

static struct point drawn_place(const struct drawing *drawing, const struct dot *dot)
{
    return chart_nearest_inside(drawing->chart, drawing->panel, own_place(dot));
}

static double size_of(const struct drawing *drawing, const struct dot *dot)
{
    const bool many = drawing->dots->count > MANY;
    const bool tight = drawing->dots->count > 10 || chart_is_small(drawing->chart);
    if (dot->seconds > 0)
        return 10 + (many ? 2 : tight ? 5 : 10) * sqrt(dot->seconds / drawing->longest_seconds);
    return many && !dot->queried ? 8 : 12;
}

static void draw_dot(struct drawing *drawing, const struct dot *dot)
{
    const bool optional = drawing->dots->count > ALL_LABELLED && !dot->must_be_named;

    CHART_ADD(drawing->panel,
              ((struct shape){ .kind = SHAPE_MARKER,
                               .marker = dot->queried ? MARKER_CROSS : dot->marker,
                               .colour = dot->colour,
                               .size = size_of(drawing, dot),
                               .hollow = dot->rough,
                               .label = dot->label,
                               .short_label = dot->short_label,
                               .label_optional = optional,
                               .hover = dot->hover,
                               .subject = dot->subject }),
              own_place(dot));
    drawing->chart->lacks_labels |= dot->lacks_label;
    if (dot->shares_label)
        chart_say(&drawing->chart->notes, "Points of one name share a colour and a label.");
    if (dot->rough)
        chart_say(&drawing->chart->notes, "A hollow dot's rate is only rough.");
    if (dot->queried)
        chart_say(&drawing->chart->notes, "A cross is above the roofs: check its units.");
    if (isinf(dot->intensity.value))
        chart_say(
            &drawing->chart->notes,
            drawing->model == MODEL_CLASSIC
                ? "A loop at the right edge, with an arrow, has no DRAM traffic to speak of."
                : "A loop at the right edge, with an arrow, moves next to none of these bytes.");
}

/* A line through the place, as far as the range of its intensity goes. */
static void draw_range(struct drawing *drawing, struct intensity intensity, double height,
                       const char *colour, double width)
{
    if (intensity.low == 0 || isinf(intensity.low))
        return;
    CHART_ADD(drawing->panel,
              ((struct shape){ .colour = colour, .size = width, .dash = DASH_LONG }),
              { intensity.low, height }, { fmin(intensity.high, drawing->panel->x.high), height });
    chart_say(&drawing->chart->notes,
              "A thick dashed line shows traffic that is known only as a range.");
}

static void draw_other_levels(struct drawing *drawing, const struct dot *dot)
{
    const struct point at = drawn_place(drawing, dot);
    struct axis span = { .low = at.x, .high = at.x };

    for (int level = 0; level < LEVEL_COUNT; level++) {
        const struct intensity other = dot->other_levels[level];
        const char *colour = dots_level_colour((enum level)level);
        if (other.value == 0 || isinf(other.value))
            continue;
        chart_include(&span, other.value);
        draw_range(drawing, other, at.y, colour, 2.4);
        /* Levels often have the same traffic; then the larger marks show around the smaller. */
        const double size = 10 - 2 * level;
        CHART_ADD(drawing->panel,
                  ((struct shape){ .kind = SHAPE_MARKER, .colour = colour, .size = size }),
                  { other.value, at.y });
    }
    if (span.high > span.low)
        CHART_ADD(drawing->panel, ((struct shape){ .colour = FAINT, .size = 1.2 }),
                  { span.low, at.y }, { span.high, at.y });
}

static bool is_on_a_roof(const struct drawing *drawing, struct point at)
{
    EACH (line, *drawing->lines) {
        const double height = line->kind == ROOF_SLOPE ? line->rate * at.x : line->rate;
        if (line->is_main || line->kind == ROOF_SLOPE)
            if (fabs(at.y / height - 1) < 0.005)
                return true;
    }
    return false;
}

static void draw_limit(struct drawing *drawing, const struct dot *dot)
{
    const struct axis *x = &drawing->panel->x;
    const struct point at = drawn_place(drawing, dot), limit = { at.x, dot->limit / 1e9 };
    const double half = pow(x->high / x->low, 16 / drawing->chart->figure.canvas.width);

    if (dot->limit == 0 || !isfinite(dot->limit))
        return;
    if (drawing->dots->count <= ALL_LABELLED)
        CHART_ADD(drawing->panel,
                  ((struct shape){ .colour = dot->colour, .size = 1, .dash = DASH_DOTS }), at,
                  limit);
    if (is_on_a_roof(drawing, limit))
        return;
    CHART_ADD(drawing->panel, ((struct shape){ .colour = dot->colour, .size = 2 }),
              { at.x / half, limit.y }, { at.x * half, limit.y });
    chart_say(
        &drawing->chart->notes,
        chart_is_terse(drawing->chart)
            ? "A short bar is a loop's own limit."
            : "A short bar is the loop's own limit, for its threads, precision and mix of reads "
              "and writes.");
}

static void draw_progress(struct drawing *drawing, const struct dot *dot, GHashTable *latest)
{
    if (!dot->identity)
        return;
    const struct dot *from = g_hash_table_lookup(latest, dot->identity);
    /* Of a profile's loops in one function, the first is the hottest, and stands for them all. */
    if (from && from->series == dot->series)
        return;
    g_hash_table_insert(latest, (void *)dot->identity, (void *)dot);
    if (from)
        CHART_ADD(drawing->panel,
                  ((struct shape){ .kind = SHAPE_ARROW, .colour = GREY, .size = 1.3, .gap = 12 }),
                  drawn_place(drawing, from), drawn_place(drawing, dot));
}

void chart_dots(struct chart *chart, struct panel *panel, const dot_list *dots,
                const roof_list *lines, enum model model)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    struct drawing drawing = { chart, panel, dots, lines, model, 0 };

    EACH (dot, *dots)
        drawing.longest_seconds = fmax(drawing.longest_seconds, dot->seconds);
    if (drawing.longest_seconds > 0)
        chart_say(&chart->hints, model == MODEL_LEVELS
                                     ? "A larger dot took more time. Its colour is that of the "
                                       "level that limits the loop: black for arithmetic, and grey "
                                       "if unknown. Small marks are the loop's other levels."
                                     : "A larger dot took more time.");
    EACH (dot, *dots) {
        draw_range(&drawing, dot->intensity, drawn_place(&drawing, dot).y, dot->colour, 4);
        if (dots->count <= MANY)
            draw_other_levels(&drawing, dot);
        draw_limit(&drawing, dot);
        draw_progress(&drawing, dot, latest);
    }
    /* The dots lie on top of those marks, and the crosses on top of a crowd. */
    for (int queried = 0; queried <= 1; queried++)
        EACH (dot, *dots)
            if (dot->queried == queried)
                draw_dot(&drawing, dot);
}
