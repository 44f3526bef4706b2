#include "report/layout.h"

#include "report/labels.h"
#include "report/ticks.h"

#include <math.h>
#include <string.h>

enum { LINE = 20, SHORTEST_PANEL = 3 * LABEL_FONT };

/* The notes may take this share of the height; more would squash the chart. */
constexpr double MOST_FOR_NOTES = 0.3;

static const char LACKS_LABELS[] = "Some labels are left out.";

static double margin_of(const struct chart *chart) { return chart_is_small(chart) ? 4 : 20; }

/* Adds a paragraph under the height `*depth`, which counts from the top until the chart's own
 * height is known. It is left out, and false is returned, if it would go deeper than `deepest`. */
static bool add_paragraph(struct chart *chart, struct caption style, const char *text,
                          double *depth, double deepest)
{
    const double margin = margin_of(chart), bold_is_wider = style.bold ? 1.07 : 1;
    const text_list lines =
        chart_wrap(text, style.font * bold_is_wider, chart->figure.canvas.width - 2 * margin);
    const double spacing = style.font * LINE / LABEL_FONT;
    const bool fits = *depth + spacing * (double)lines.count <= deepest;

    for (size_t i = 0; fits && i < lines.count; i++) {
        style.text = lines.items[i];
        style.at = (struct point){ margin, *depth + spacing / 2 };
        *LIST_ADD(chart->captions) = style;
        *depth += spacing;
    }
    g_free(lines.items);
    return fits;
}

static void omit(struct chart *chart, const char *what, const char *text)
{
    chart_say(&chart->omitted,
              text_format("The figure has no room for this %s: %s", what, text_shorten(text, 200)));
}

/* Returns their height. */
static double add_headings(struct chart *chart)
{
    const double deepest = 0.35 * chart->figure.canvas.height;
    const bool small = chart_is_small(chart);
    double depth = small ? 2 : 12;

    if (!add_paragraph(chart,
                       (struct caption){ .colour = INK, .font = small ? 16 : 22, .bold = true },
                       chart->title, &depth, deepest))
        omit(chart, "title", chart->title);
    if (!add_paragraph(chart, (struct caption){ .colour = GREY, .font = LABEL_FONT },
                       chart->subtitle, &depth, deepest))
        omit(chart, "subtitle", chart->subtitle);
    return depth + (small ? 8 : 14);
}

/* Appends a sentence to the notes' paragraph, unless that would then be too high. */
static bool add_sentence(const struct chart *chart, const char **paragraph, const char *sentence)
{
    const struct canvas *canvas = &chart->figure.canvas;
    const char *longer =
        text_append(*paragraph, " ",
                    g_str_has_suffix(sentence, ".") || g_str_has_suffix(sentence, "?") ||
                            g_str_has_suffix(sentence, "…")
                        ? sentence
                        : text_format("%s.", sentence));
    const text_list lines = chart_wrap(longer, LABEL_FONT, canvas->width - 2 * margin_of(chart));
    const bool fits =
        canvas->grows || LINE * (double)lines.count <= MOST_FOR_NOTES * canvas->height;

    g_free(lines.items);
    *paragraph = fits ? longer : *paragraph;
    return fits;
}

/* Returns their height. */
static double add_notes(struct chart *chart)
{
    const char *paragraph = nullptr;
    double depth = 0;

    if (chart->lacks_labels)
        add_sentence(chart, &paragraph, LACKS_LABELS);
    EACH (note, chart->numbered)
        add_sentence(chart, &paragraph, *note);
    EACH (note, chart->notes)
        if (!add_sentence(chart, &paragraph, *note))
            omit(chart, "note", *note);
    EACH (hint, chart->hints)
        if (!chart_is_terse(chart))
            add_sentence(chart, &paragraph, *hint);
    add_paragraph(chart, (struct caption){ .colour = GREY, .font = LABEL_FONT }, paragraph, &depth,
                  INFINITY);
    return depth + margin_of(chart) / 2;
}

/* The height that the numbers and the title under a panel take. */
static double below_panel(const struct panel *panel)
{
    const double slanted =
        panel->x.slanted ? ticks_widest(&panel->x) * sin(SLANT_DEGREES * G_PI / 180) : 0;
    return LINE + 6 + slanted + (panel->x.title ? LINE + 2 : 0);
}

static double left_of_panel(const struct panel *panel)
{
    return LINE + 12 + ticks_widest(&panel->y);
}

static void add_axis_title(struct chart *chart, const struct axis *axis, struct point at,
                           double room, bool upright)
{
    const char *text = axis->title;
    if (!text)
        return;
    /* Without a short title, the unit in the brackets at its end will do. */
    const char *unit = strrchr(text, '(');
    if (chart_text_width(text, LABEL_FONT) > room && (axis->short_title || unit))
        text = axis->short_title ? axis->short_title
                                 : text_format("%.*s", (int)strcspn(unit + 1, ")"), unit + 1);
    /* A title that is longer than its axis must still end inside the figure. */
    const double half = chart_text_width(text, LABEL_FONT) / 2;
    if (!upright)
        at.x = fmin(at.x, chart->figure.canvas.width - half - 2);
    *LIST_ADD(chart->captions) =
        (struct caption){ text, INK, at, LABEL_FONT, .centred = true, .upright = upright };
}

/* Gives each panel its rectangle between those heights, and its axes their titles. */
static void arrange_panels(struct chart *chart, double bottom, double top)
{
    const double margin = margin_of(chart), count = (double)chart->panels.count;
    const double width = (chart->figure.canvas.width - 2 * margin) / (chart->stacked ? 1 : count);
    double indent = 0, all_below = 0, overhang = 8;

    EACH (panel, chart->panels) {
        indent = fmax(indent, left_of_panel(panel));
        all_below += below_panel(panel) + (panel > chart->panels.items ? 10 : 0);
        if (!panel->x.slanted)
            overhang = fmax(overhang, fmin(ticks_widest(&panel->x) / 2, 28));
    }
    const double stacked_height = (top - bottom - all_below) / count;
    EACH (panel, chart->panels) {
        const double edge =
            margin + (chart->stacked ? 0 : width * (double)(panel - chart->panels.items));
        panel->left = edge + indent;
        panel->right = edge + width - overhang;
        panel->top = top;
        panel->bottom = chart->stacked ? top - stacked_height : bottom + below_panel(panel);
        top = chart->stacked ? panel->bottom - below_panel(panel) - 10 : top;
        add_axis_title(chart, &panel->x,
                       (struct point){ (panel->left + panel->right) / 2,
                                       panel->bottom - below_panel(panel) + LINE / 2.0 },
                       panel->right - panel->left, false);
        add_axis_title(chart, &panel->y,
                       (struct point){ edge + LINE / 2.0, (panel->bottom + panel->top) / 2 },
                       panel->top - panel->bottom + LINE, true);
    }
}

/* `height` is the one that was asked for. */
static void arrange(struct chart *chart, double height)
{
    struct canvas *canvas = &chart->figure.canvas;

    canvas->height = height;
    chart->captions.count = 0;
    const double headings = add_headings(chart);
    const size_t first_note = chart->captions.count;
    const double notes = add_notes(chart);
    /* The height that was asked for is then that of the axes alone. Two wide panels share it; a
     * narrow panel needs most of it for itself. */
    const double panels = chart->stacked ? (double)chart->panels.count : 1;
    if (canvas->grows)
        canvas->height =
            headings + notes + height * fmax(1, panels * (chart_is_small(chart) ? 0.65 : 0.5));
    for (size_t i = 0; i < chart->captions.count; i++) {
        struct point *at = &chart->captions.items[i].at;
        at->y = (i < first_note ? canvas->height : notes) - at->y;
    }
    arrange_panels(chart, notes + (chart_is_small(chart) ? 0 : 6), canvas->height - headings);
}

/* Moves each marker that must be seen from beyond the axes to their edge, with an arrow. */
static void keep_markers_in_view(struct chart *chart, struct panel *panel)
{
    enum { MOST_IN_A_ROW = 4 };
    g_autoptr(GHashTable) taken = g_hash_table_new(nullptr, nullptr);

    for (size_t i = 0, count = panel->shapes.count; i < count; i++) {
        struct shape *shape = &panel->shapes.items[i];
        if (shape->kind != SHAPE_MARKER || !shape->subject ||
            chart_holds(panel, shape->points.items[0]))
            continue;
        const struct point own = shape->points.items[0];
        struct point at = chart_nearest_inside(chart, panel, own);
        const struct point edge = { CLAMP(own.x, panel->x.low, panel->x.high),
                                    CLAMP(own.y, panel->y.low, panel->y.high) };

        /* Markers that land on one spot queue behind each other, so that each is seen and keeps the
         * coordinate that is on the scale. */
        struct point place = chart_to_canvas(panel, at);
        void *spot = GINT_TO_POINTER((int)(place.x / 4) * 4096 + (int)(place.y / 4));
        const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(taken, spot));
        const double step = 0.7 * shape->size * MIN(earlier, MOST_IN_A_ROW - 1);
        g_hash_table_insert(taken, spot, GINT_TO_POINTER(earlier + 1));
        place.x += edge.x == own.x ? 0 : own.x < edge.x ? step : -step;
        place.y += edge.y == own.y ? 0 : own.y < edge.y ? step : -step;
        at = step > 0 ? chart_to_data(panel, place) : at;
        shape->points.items[0] = at;
        /* An infinite intensity is off every scale, and its chart explains it. */
        if (isfinite(own.x)) {
            shape->hover =
                shape->hover ? text_format("%s It is off the scale.", shape->hover) : nullptr;
            chart_say(&chart->notes, "A point with an arrow is off the scale.");
        }
        CHART_ADD(panel,
                  ((struct shape){ .kind = SHAPE_ARROW, .colour = shape->colour, .size = 1.5 }), at,
                  edge);
    }
}

/* An arrow between two markers stops short of them, and is left out if they touch. */
static void shorten_arrows(struct panel *panel)
{
    EACH (shape, panel->shapes) {
        if (shape->kind != SHAPE_ARROW || shape->gap == 0)
            continue;
        const struct point from = chart_to_canvas(panel, shape->points.items[0]),
                           to = chart_to_canvas(panel, shape->points.items[1]);
        const double share = shape->gap / hypot(to.x - from.x, to.y - from.y);
        const struct point step = { share * (to.x - from.x), share * (to.y - from.y) };
        shape->points.items[0] =
            chart_to_data(panel, (struct point){ from.x + step.x, from.y + step.y });
        shape->points.items[1] =
            chart_to_data(panel, (struct point){ to.x - step.x, to.y - step.y });
        shape->points.count = share < 0.38 ? 2 : 0;
    }
}

/* Whether the notes can explain one more number, and still say that others are left out. */
static bool has_room_to_explain(const struct chart *chart, const char *note)
{
    const char *paragraph = LACKS_LABELS;
    EACH (earlier, chart->numbered)
        add_sentence(chart, &paragraph, *earlier);
    return add_sentence(chart, &paragraph, note);
}

/* A label that must be shown but finds no room becomes a number, which a note explains. Returns
 * whether any did. */
static bool number_unplaced(struct chart *chart)
{
    const size_t before = chart->numbered.count;
    EACH (panel, chart->panels) {
        EACH (label, panel->labels) {
            struct shape *shape = label->shape;
            if (label->placed || shape->label_optional || shape->number)
                continue;
            const char *number = text_format("[%zu]", chart->numbered.count + 1);
            const bool shortened = chart_is_small(chart) && shape->short_label;
            const char *note =
                text_format("%s %s", number, shortened ? shape->short_label : shape->label);
            if (!has_room_to_explain(chart, note))
                continue;
            *LIST_ADD(chart->numbered) = note;
            shape->number = number;
        }
    }
    return chart->numbered.count > before;
}

/* Returns whether the note that some labels are left out is new. */
static bool note_unplaced(struct chart *chart)
{
    const bool before = chart->lacks_labels;
    EACH (panel, chart->panels)
        EACH (label, panel->labels)
            chart->lacks_labels |= !label->placed;
    return chart->lacks_labels != before;
}

/* A bar's label belongs above it: at its side, it would seem to be the next bar's. */
static void leave_room_above_bars(struct panel *panel)
{
    const double height = panel->top - panel->bottom, room = LABEL_FONT + 9;
    struct axis *y = &panel->y;

    EACH (shape, panel->shapes) {
        if (shape->kind != SHAPE_BAR || !shape->label)
            continue;
        const double top = fmax(shape->points.items[0].y, shape->points.items[1].y);
        y->high = fmax(y->high, y->low + (top - y->low) * height / (height - room));
    }
}

static void list_omitted(struct chart *chart, const struct panel *panel)
{
    struct point ends[2];
    EACH (label, panel->labels)
        if (!label->placed && !label->shape->label_optional)
            omit(chart, "label", label->shape->label);
    EACH (shape, panel->shapes)
        if (shape->roof && shape->label && !chart_visible_ends(panel, shape, ends))
            chart_say(&chart->omitted,
                      text_format("This roof lies outside the axes: %s", shape->label));
}

static bool has_length(const struct axis *axis)
{
    /* The axes' numbers have seven digits, so the ends must differ well before the last. */
    return axis->high - axis->low > 1e-5 * fabs(axis->high) && isfinite(axis->high - axis->low) &&
           (!axis->log || (axis->low > 0 && isfinite(axis->high / axis->low)));
}

static bool set_axes(struct chart *chart, struct error *err)
{
    EACH (panel, chart->panels) {
        chart_apply_ranges(chart, panel);
        if ((panel->x.log && chart->figure.x.given && panel->x.low <= 0) ||
            (panel->y.log && chart->figure.y.given && panel->y.low <= 0))
            return BAD_INPUT(err, "the axis is logarithmic, so its range must start above zero");
        if (!has_length(&panel->x) || !has_length(&panel->y))
            return BAD_INPUT(
                err, chart->figure.x.given || chart->figure.y.given
                         ? "the range of an axis is too narrow or too wide to draw"
                         : "the result's figures leave an axis of the chart with no length");
    }
    return true;
}

static bool panels_have_room(const struct chart *chart, struct error *err)
{
    EACH (panel, chart->panels)
        if (fmin(panel->top - panel->bottom, panel->right - panel->left) < SHORTEST_PANEL)
            return BAD_INPUT(err, "this chart does not fit the figure; give a larger --size or a "
                                  "smaller --font-size");
    return true;
}

bool layout_chart(struct chart *chart, struct error *err)
{
    enum { MOST_ROUNDS = 6 };
    const double height = chart->figure.canvas.height;

    chart->stacked = chart->stacked || (chart_is_small(chart) && chart->figure.canvas.grows);
    if (!set_axes(chart, err))
        return false;
    arrange(chart, height);
    if (!panels_have_room(chart, err))
        return false;
    EACH (panel, chart->panels) {
        /* The numbers themselves will still take a little of these lengths. */
        ticks_choose(&panel->x, panel->right - panel->left - 2.5 * LABEL_FONT, true,
                     chart->figure.base_2);
        ticks_choose(&panel->y, 0.9 * (panel->top - panel->bottom), false, chart->figure.base_2);
        keep_markers_in_view(chart, panel);
        shorten_arrows(panel);
    }
    /* A new note makes the panels smaller, so the labels are then placed again. */
    for (int round = 1;; round++) {
        arrange(chart, height);
        if (!panels_have_room(chart, err))
            return false;
        EACH (panel, chart->panels) {
            if (!chart->figure.y.given)
                leave_room_above_bars(panel);
            labels_place(panel, chart_is_small(chart));
        }
        const bool numbered = round < MOST_ROUNDS && number_unplaced(chart);
        if (!numbered && !note_unplaced(chart))
            break;
    }
    EACH (panel, chart->panels)
        list_omitted(chart, panel);
    return true;
}
