#include "report/chart_roofline.h"

#include "kernels/kernel.h"
#include "model/units.h"
#include "report/chart_dots.h"
#include "report/chart_headings.h"
#include "report/words.h"

#include <math.h>

/* A roof runs on this many times further than the axes, for a gnuplot script that is edited. */
constexpr double BEYOND = 1e4;

/* What bounds one machine's lines. Rates are in units of 10^9 here, as on the axes. */
struct outline {
    double highest, steepest; /* its highest ceiling and its steepest slope; 0 if it has none */
    double compute, memory;   /* its two main roofs; likewise */
};

struct drawing {
    const struct scene *scene;
    struct view view;
    struct chart *chart;
    struct panel *panel;
    struct roofs roofs[MOST_MACHINES];
    struct outline outlines[MOST_MACHINES];
    roof_list lines;
    dot_list dots;
};

static bool is_alone(const struct drawing *drawing) { return drawing->scene->machines.count == 1; }

static bool choose_roofs(struct drawing *drawing, struct error *err)
{
    const struct scene *scene = drawing->scene;
    struct view view = drawing->view;

    for (size_t i = 0; i < scene->machines.count; i++) {
        const struct scene_machine *machine = &scene->machines.items[i];
        struct roofs *roofs = &drawing->roofs[i];
        struct view own = view;
        own.threads = machine->is_given && !is_alone(drawing) ? 0 : view.threads;
        if (!roofs_select(machine->result, own, roofs, err))
            return is_alone(drawing) ? false : FAILED_IN(err, machine->name);
        *roofs = headroom_roofs_in(*roofs, scene->model);
        view.precision = roofs->compute ? (int)roofs->precision : view.precision;
        roof_lines_add(scene, i, roofs, &drawing->lines);
    }
    if (!roof_lines_choose(scene, drawing->chart, &drawing->lines, err))
        return false;
    EACH (line, drawing->lines) {
        struct outline *outline = &drawing->outlines[line->machine];
        double *most = line->kind == ROOF_SLOPE ? &outline->steepest : &outline->highest;
        if (line->kind != ROOF_PEAK)
            *most = fmax(*most, line->rate);
        if (line->is_main)
            *(line->kind == ROOF_SLOPE ? &outline->memory : &outline->compute) = line->rate;
    }
    return true;
}

static void include_intensity(struct axis *x, double intensity, double least, double most)
{
    if (intensity <= 0 || intensity < least || intensity > most)
        return;
    chart_include(x, intensity / 2);
    chart_include(x, intensity * 2);
}

/* A point in the wrong unit must not squeeze everyone else's into a corner, so the axes stop
 * short of unlikely ones. */
static void include_dots(struct drawing *drawing, double highest)
{
    struct axis *x = &drawing->panel->x, *y = &drawing->panel->y;
    EACH (dot, drawing->dots) {
        const double rate = dot->flops_per_second / 1e9;
        if (dot->is_stray && !dot->queried)
            continue;
        if (dot->queried)
            include_intensity(x, dot->intensity.value, 1e-3, 1e3);
        else
            include_intensity(x, dot->intensity.value, 1e-5, 1e5);
        for (int level = 0; level < LEVEL_COUNT; level++)
            include_intensity(x, dot->other_levels[level].value, 1e-4, 1e3);
        if (highest > 0 && dot->queried && rate > 2 * highest)
            chart_include(y, 3.5 * highest); /* room for its arrow and its label */
        if (highest > 0 && ((dot->queried && rate > 2 * highest) || rate < 1e-7 * highest))
            continue;
        chart_include(y, rate / 2);
        chart_include(y, 1.6 * rate);
        if (dot->limit > 0 && isfinite(dot->limit))
            chart_include(y, 1.1 * dot->limit / 1e9);
    }
}

static void choose_axes(struct drawing *drawing)
{
    struct axis *x = &drawing->panel->x, *y = &drawing->panel->y;
    const bool small = chart_is_small(drawing->chart);
    double highest = 0;

    chart_include(x, drawing->scene->model == MODEL_CLASSIC || !is_alone(drawing) ? 0.05 : 0.01);
    chart_include(x, 100);
    EACH (line, drawing->lines) {
        const struct outline *outline = &drawing->outlines[line->machine];
        /* A peak's label needs room on the left of the slopes. */
        if (line->kind == ROOF_PEAK && outline->steepest > 0 && !small)
            chart_include(x, line->rate / outline->steepest / 18);
        if (line->kind != ROOF_SLOPE) {
            highest = fmax(highest, line->rate);
            chart_include(y, line->rate / 3);
            chart_include(y, line->rate * 2);
        } else if (outline->highest > 0) {
            /* The ceilings' labels need room on the right of the ridge. */
            chart_include(x, (small ? 40 : 25) * outline->highest / line->rate);
            chart_include(x, outline->highest / line->rate / 10);
        }
    }
    include_dots(drawing, highest);
    if (drawing->chart->figure.x.given)
        chart_apply_ranges(drawing->chart, drawing->panel);
    EACH (line, drawing->lines) {
        if (line->kind != ROOF_SLOPE || x->low <= 0)
            continue;
        chart_include(y, 0.8 * x->low * line->rate);
        if (drawing->outlines[line->machine].highest == 0)
            chart_include(y, 4 * line->rate);
    }
    /* The highest ceiling's label needs two lines of room above it. */
    if (highest > 0)
        chart_include(y, highest *
                             pow(y->high / y->low,
                                 2.0 * LABEL_FONT / (0.7 * drawing->chart->figure.canvas.height)));
    chart_apply_ranges(drawing->chart, drawing->panel);
}

static const char *marked(struct drawing *drawing, const char *label, const struct conditions *run)
{
    enum { MOST_REASONS = 3 };
    if (!run || run->quality != QUALITY_DISTURBED)
        return label;
    if (drawing->chart->notes.count < MOST_REASONS)
        chart_say(&drawing->chart->notes, text_format("Disturbed: %s", result_reason(run)));
    return text_format("%s (disturbed)", label);
}

static const char *unit_of(const struct drawing *drawing, const struct roof_line *line)
{
    return line->kind == ROOF_SLOPE ? "GB/s"
                                    : words_rate_unit(drawing->roofs[line->machine].precision);
}

/* A typed 8.8 stays 8.8, and does not become 8.80. */
static const char *rate_of(const struct roof_line *line)
{
    const char *figure = units_figure(line->rate);
    return line->is_given ? text_format("%.12g", g_ascii_strtod(figure, nullptr)) : figure;
}

/* One machine's lines differ by their kind. Several machines' lines differ by their machine, and
 * the first one's are wider, so that they show from under a like machine's. */
static struct shape look_of(const struct drawing *drawing, const struct roof_line *line)
{
    const bool slope = line->kind == ROOF_SLOPE;
    if (!is_alone(drawing))
        return (struct shape){ .colour = chart_colour(line->machine),
                               .size = !line->is_main       ? 1.2
                                       : line->machine == 0 ? 3.6
                                                            : 2.2,
                               .dash = scene_is_theoretical(
                                           &drawing->scene->machines.items[line->machine])
                                           ? DASH_LONG
                                           : DASH_SOLID,
                               .label_at = slope ? 0.3 : 1,
                               .roof = drawing->scene->machines.items[line->machine].name };
    if (line->kind == ROOF_PEAK)
        return (struct shape){ .colour = RED, .size = 1.8, .dash = DASH_LONG, .roof = "peak" };
    if (slope)
        return (struct shape){ .colour = dots_level_colour(line->level),
                               .size = line->is_main ? 3.2 : 2,
                               .label_at = 0.5,
                               .roof = level_names[line->level] };
    return (struct shape){ .colour = line->is_main ? INK : GREY,
                           .size = line->is_main ? 3.2 : 1.3,
                           .label_at = 1,
                           .roof = line->is_main ? "compute" : "other ceilings" };
}

static struct shape style_of(struct drawing *drawing, const struct roof_line *line)
{
    const struct scene_machine *owner = &drawing->scene->machines.items[line->machine];
    const char *machine = owner->name;

    const char *rate = rate_of(line), *unit = unit_of(drawing, line);
    const char *title = line->title, *short_title = line->short_title;
    struct shape style = look_of(drawing, line);

    if (!is_alone(drawing)) {
        title = text_format("%s, %s", machine, title);
        short_title = !line->is_main                ? text_format("%s, %s", machine, short_title)
                      : scene_is_theoretical(owner) ? text_format("%s peak", machine)
                                                    : machine;
    }
    style.hover = style.label =
        marked(drawing, text_format("%s: %s %s", title, rate, unit), line->run);
    /* In a small chart, the vertical axis must give a ceiling's unit. */
    const bool has_unit =
        line->kind == ROOF_SLOPE || (!chart_is_small(drawing->chart) && !is_alone(drawing));
    style.short_label =
        marked(drawing,
               text_format("%s: %s%s", short_title, rate, has_unit ? text_format(" %s", unit) : ""),
               line->run);
    if (line->hint && line->rate >= drawing->panel->y.low && line->rate <= drawing->panel->y.high)
        chart_say(&drawing->chart->hints, line->hint);
    return style;
}

/* Where a slope reaches that rate; without one, far to the left. */
static double meeting(const struct drawing *drawing, double rate, double slope)
{
    return slope > 0 ? rate / slope : drawing->panel->x.low / BEYOND;
}

static void draw_slope(struct drawing *drawing, double rate, double top, struct shape style)
{
    const double start = drawing->panel->x.low / BEYOND,
                 end = top > 0 ? top / rate : drawing->panel->x.high * BEYOND;
    CHART_ADD(drawing->panel, style, { start, start * rate }, { end, end * rate });
}

static void draw_line(struct drawing *drawing, const struct roof_line *line)
{
    const struct outline *outline = &drawing->outlines[line->machine];
    const struct shape style = style_of(drawing, line);
    const double rate = line->rate, right = drawing->panel->x.high * BEYOND;
    const double start = meeting(drawing, rate, outline->steepest);

    if (line->kind == ROOF_SLOPE) {
        draw_slope(drawing, rate, outline->highest, style);
    } else if (line->kind == ROOF_PEAK) {
        /* A peak that is not above the roof stops at the slopes, and stays out of the ceilings. */
        const bool stops = rate < 1.02 * outline->compute && outline->steepest > 0;
        CHART_ADD(drawing->panel, style, { meeting(drawing, rate, 0), rate },
                  { stops ? start : right, rate });
    } else {
        /* A lower ceiling is faint among the slopes, whose labels are there. */
        const double solid = rate < outline->compute && outline->memory > 0
                                 ? meeting(drawing, rate, outline->memory)
                                 : start;
        CHART_ADD(drawing->panel, style, { solid, rate }, { right, rate });
        if (solid > start)
            CHART_ADD(drawing->panel,
                      ((struct shape){
                          .colour = FAINT, .size = 1, .dash = DASH_DOTS, .roof = style.roof }),
                      { start, rate }, { solid, rate });
    }
}

static void draw_ridge(struct drawing *drawing)
{
    const struct outline *outline = drawing->outlines;
    if (outline->compute == 0 || outline->memory == 0)
        return;
    const struct point ridge = { outline->compute / outline->memory, outline->compute };
    const char *label = text_format("ridge: %s flops/byte", units_figure(ridge.x));
    CHART_ADD(drawing->panel,
              ((struct shape){ .colour = INK,
                               .size = 1.2,
                               .dash = DASH_DOTS,
                               .label = label,
                               .short_label = text_format("ridge: %s", units_figure(ridge.x)),
                               .label_below = true,
                               .label_optional = true }),
              { ridge.x, drawing->panel->y.low / BEYOND }, ridge);
    CHART_ADD(drawing->panel,
              ((struct shape){ .kind = SHAPE_MARKER,
                               .marker = MARKER_DIAMOND,
                               .colour = INK,
                               .size = 14,
                               .hover = label }),
              ridge);
}

/* The vector add, as an example of a kernel under the roofs. */
static void draw_add_kernel(struct drawing *drawing)
{
    const struct roofs *roofs = drawing->roofs;
    const struct memory_row *slowest = roofs_slowest(roofs);
    const struct memory_row *row =
        slowest ? roofs_memory_row(roofs, slowest->level, PATTERN_ADD, true) : nullptr;
    if (!row || row->label || row->precision != roofs->precision)
        return;
    const struct pattern_cost *cost = &pattern_costs[row->kernel];
    const double intensity =
        8.0 * cost->flops / ((cost->loads + cost->stores) * precision_bits[row->precision]);
    const struct point at = { intensity, intensity * row->bytes_per_second / 1e9 };
    const char *label = text_format("%s add from %s: %s GFLOP/s", precision_names[row->precision],
                                    level_names[row->level], units_figure(at.y));
    CHART_ADD(drawing->panel,
              ((struct shape){ .kind = SHAPE_MARKER,
                               .marker = MARKER_SQUARE,
                               .colour = INK,
                               .size = 11,
                               .label = marked(drawing, label, &row->run),
                               .short_label = marked(drawing, "vector add", &row->run),
                               .hover = label }),
              at);
}

/* The DRAM roof of another number of threads, if some dot ran on that many. */
static void draw_other_team(struct drawing *drawing)
{
    const struct roofs *own = drawing->roofs;
    struct view view = { .precision = (int)own->precision };
    struct roofs other;
    struct error none;

    EACH (dot, drawing->dots)
        if (dot->threads != own->team->threads)
            view.threads = MAX(view.threads, dot->threads);
    if (view.threads == 0)
        return;
    if (!roofs_select(own->result, view, &other, &none)) {
        view.threads = 0;
        if (!roofs_select(own->result, view, &other, &none))
            return;
    }
    other = headroom_roofs_in(other, drawing->scene->model);
    const struct memory_row *row = roofs_slowest(&other);
    if (other.team == own->team || !row || !other.compute)
        return;
    const char *label =
        text_format("%s, %s: %s GB/s", level_names[row->level], words_team(other.team),
                    words_giga(row->bytes_per_second, nullptr));
    draw_slope(drawing, row->bytes_per_second / 1e9, other.compute->flops_per_second / 1e9,
               (struct shape){ .colour = BLUE,
                               .size = 1.2,
                               .dash = DASH_LONG,
                               .label = marked(drawing, label, &row->run),
                               .label_at = 0.6,
                               .roof = level_names[row->level],
                               .hover = label });
}

static void add_axes(struct drawing *drawing)
{
    static const char *const bytes[][2] = {
        [MODEL_LEVELS] = { "byte of traffic with each level", "byte at each level" },
        [MODEL_CLASSIC] = { "byte of DRAM traffic", "DRAM byte" },
        [MODEL_CACHE_AWARE] = { "byte loaded or stored", "byte loaded or stored" },
    };
    const enum model model = drawing->scene->model;
    const char *unit = words_rate_unit(drawing->roofs->precision);

    drawing->panel->x =
        (struct axis){ .title = text_format("%s intensity (flops per %s)",
                                            model == MODEL_CLASSIC ? "Operational" : "Arithmetic",
                                            bytes[model][0]),
                       .short_title = text_format("Flops per %s", bytes[model][1]),
                       .log = true };
    drawing->panel->y = (struct axis){ .title = text_format("Performance (%s)", unit),
                                       .short_title = unit,
                                       .log = true };
    choose_axes(drawing);
}

static void draw(struct drawing *drawing, const dot_list *more)
{
    const struct scene *scene = drawing->scene;

    if (!scene->blank) {
        dots_add_loops(scene, drawing->roofs->precision, &drawing->dots, drawing->chart);
        dots_add_points(scene->result, &drawing->dots);
    }
    for (size_t i = 0; more && i < more->count; i++)
        *LIST_ADD(drawing->dots) = more->items[i];
    chart_headings(scene, drawing->roofs, drawing->chart);
    add_axes(drawing);
    for (int kind = 0; kind < ROOF_KINDS; kind++)
        EACH (line, drawing->lines)
            if ((int)line->kind == kind)
                draw_line(drawing, line);
    const bool has_extras = is_alone(drawing) && !scene->blank;
    if (has_extras && scene->roofs.count == 0)
        draw_other_team(drawing);
    chart_dots(drawing->chart, drawing->panel, &drawing->dots, &drawing->lines,
               drawing->scene->model);
    if (has_extras && roof_lines_want_ridge(scene))
        draw_ridge(drawing);
    if (has_extras && scene->roofs.count == 0 && scene->profiles.count == 0 &&
        drawing->dots.count == 0 && !chart_is_terse(drawing->chart) &&
        drawing->scene->model == MODEL_CACHE_AWARE)
        draw_add_kernel(drawing);
}

bool chart_roofline(const struct scene *scene, const dot_list *more, struct chart *chart,
                    struct error *err)
{
    struct drawing drawing = {
        .scene = scene, .view = scene_view(scene), .chart = chart, .panel = LIST_ADD(chart->panels)
    };
    const bool ok = choose_roofs(&drawing, err);
    if (ok)
        draw(&drawing, more);
    g_free(drawing.lines.items);
    g_free(drawing.dots.items);
    return ok;
}
