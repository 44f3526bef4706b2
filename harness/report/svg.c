#include "report/svg.h"

#include "report/labels.h"
#include "report/layout.h"
#include "report/ticks.h"

#include <math.h>
#include <string.h>

/* With more markers than this, the Tab key stops only at the first. The arrow keys reach all. */
enum { MOST_TAB_STOPS = 24 };

struct drawing {
    GString *out;
    double height;
    GHashTable *keys; /* nullptr in a file */
    int tab_stops;    /* that are left for markers */
};

void svg_put_text(GString *out, const char *text)
{
    for (;; text++) {
        const size_t plain = strcspn(text, "&<>\"");
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (!*text)
            return;
        g_string_append(out, *text == '&'   ? "&amp;"
                             : *text == '<' ? "&lt;"
                             : *text == '>' ? "&gt;"
                                            : "&quot;");
    }
}

unsigned svg_key(GHashTable *keys, const void *subject)
{
    unsigned key = GPOINTER_TO_UINT(g_hash_table_lookup(keys, subject));
    if (!key) {
        key = g_hash_table_size(keys) + 1;
        g_hash_table_insert(keys, (void *)subject, GUINT_TO_POINTER(key));
    }
    return key;
}

static void put_attribute(GString *out, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append(g_string_append(g_string_append_c(out, ' '), name), "=\"");
    svg_put_text(out, value);
    g_string_append_c(out, '"');
}

/* A step of a path. SVG counts y downwards. */
static void put_step(struct drawing *drawing, char command, struct point at)
{
    g_string_append_printf(drawing->out, "%c%.1f %.1f", command, at.x, drawing->height - at.y);
}

static void put_stroke(struct drawing *drawing, struct point from, struct point to)
{
    put_step(drawing, 'M', from);
    put_step(drawing, 'L', to);
}

/* Leaves the tag open. `side` is that of a label; the text is centred on `at` in height. */
static void start_text(struct drawing *drawing, struct point at, int side, double degrees,
                       const char *colour)
{
    const double y = drawing->height - at.y;
    g_string_append_printf(drawing->out, "<text x=\"%.1f\" y=\"%.1f\" dy=\".35em\" fill=\"%s\"",
                           at.x, y, colour);
    put_attribute(drawing->out, "text-anchor", side < 0 ? nullptr : side > 0 ? "end" : "middle");
    if (degrees != 0)
        g_string_append_printf(drawing->out, " transform=\"rotate(%.2f %.1f %.1f)\"", -degrees,
                               at.x, y);
}

static void end_text(struct drawing *drawing, const char *text)
{
    svg_put_text(g_string_append_c(drawing->out, '>'), text);
    g_string_append(drawing->out, "</text>\n");
}

static void put_axis(struct drawing *drawing, const struct panel *panel, bool horizontal)
{
    const struct axis *axis = horizontal ? &panel->x : &panel->y;
    const struct point outwards = { horizontal ? 0 : -1, horizontal ? -1 : 0 };
    g_autoptr(GString) ticks = g_string_new(nullptr);
    struct drawing marks = { .out = ticks, .height = drawing->height };

    put_stroke(&marks, (struct point){ panel->left, panel->bottom },
               horizontal ? (struct point){ panel->right, panel->bottom }
                          : (struct point){ panel->left, panel->top });
    EACH (tic, axis->tics) {
        if (!ticks_is_shown(axis, tic))
            continue;
        const struct point at =
            chart_to_canvas(panel, horizontal ? (struct point){ tic->at, panel->y.low }
                                              : (struct point){ panel->x.low, tic->at });
        const double length = tic->text ? 5 : 2.5, away = horizontal && !axis->slanted ? 15 : 8;
        put_stroke(&marks, at,
                   (struct point){ at.x + length * outwards.x, at.y + length * outwards.y });
        if (!tic->text)
            continue;
        g_string_append(drawing->out, "<path stroke=\"" GRID "\" d=\"");
        put_stroke(drawing, at,
                   horizontal ? (struct point){ at.x, panel->top }
                              : (struct point){ panel->right, at.y });
        g_string_append(drawing->out, "\"/>");
        start_text(drawing, (struct point){ at.x + away * outwards.x, at.y + away * outwards.y },
                   !horizontal || axis->slanted, axis->slanted ? SLANT_DEGREES : 0, INK);
        end_text(drawing, tic->text);
    }
    g_string_append_printf(drawing->out, "<path stroke=\"" GREY "\" d=\"%s\"/>\n", ticks->str);
}

/* Ends a shape's path with what lets a reader point at it. */
static void end_shape(struct drawing *drawing, const struct shape *shape)
{
    GString *out = drawing->out;
    if (!drawing->keys && shape->hover) {
        svg_put_text(g_string_append(out, "><title>"), shape->hover);
        g_string_append(out, "</title></path>\n");
        return;
    }
    if (drawing->keys)
        put_attribute(out, "data-roof", shape->roof);
    if (drawing->keys && shape->hover) {
        const bool is_marker = shape->kind == SHAPE_MARKER;
        const bool stops = !is_marker || drawing->tab_stops-- > 0;
        put_attribute(out, "class", is_marker ? "dot" : nullptr);
        put_attribute(out, "tabindex", stops ? "0" : "-1");
        put_attribute(out, "aria-label", shape->hover);
        if (shape->subject)
            g_string_append_printf(out, " data-key=\"%u\"", svg_key(drawing->keys, shape->subject));
    }
    g_string_append(out, "/>\n");
}

static void put_marker(struct drawing *drawing, const struct shape *shape, struct point at)
{
    /* Whole units are fine enough for a marker's outline, and keep a large page small. */
    const int radius = (int)lround(shape->size / 2), across = 2 * radius;
    GString *out = g_string_append(drawing->out, "<path d=\"");

    put_step(drawing, 'M', at);
    if (shape->marker == MARKER_DOT)
        g_string_append_printf(out, "m%d 0a1 1 0 0 0-%d 0a1 1 0 0 0 %d 0\"", radius, across,
                               across);
    else if (shape->marker == MARKER_SQUARE)
        g_string_append_printf(out, "m-%d-%dh%dv%dh-%dz\"", radius, radius, across, across, across);
    else if (shape->marker == MARKER_TRIANGLE)
        g_string_append_printf(out, "m0-%dl%d %dh-%dz\"", radius, radius, across, across);
    else if (shape->marker == MARKER_DIAMOND)
        g_string_append_printf(out, "m0-%dl%d %d-%d %d-%d-%dz\"", radius, radius, radius, radius,
                               radius, radius, radius);
    else
        g_string_append_printf(out, "m-%d-%dl%d %dm0-%dl-%d %d\"", radius, radius, across, across,
                               across, across, across);
    if (shape->hollow || shape->marker == MARKER_CROSS) {
        put_attribute(out, "stroke", shape->colour);
        put_attribute(out, "stroke-width", "2");
        put_attribute(out, "fill", shape->hollow ? "white" : nullptr);
    } else {
        put_attribute(out, "fill", shape->colour);
    }
    end_shape(drawing, shape);
}

static void put_arrow_head(struct drawing *drawing, const struct point ends[2], const char *colour)
{
    const double angle = atan2(ends[1].y - ends[0].y, ends[1].x - ends[0].x), length = 10;
    g_string_append_printf(drawing->out, "<path fill=\"%s\" d=\"", colour);
    put_step(drawing, 'M', ends[1]);
    for (int side = -1; side <= 1; side += 2)
        put_step(drawing, 'L',
                 (struct point){ ends[1].x - length * cos(angle + 0.38 * side),
                                 ends[1].y - length * sin(angle + 0.38 * side) });
    g_string_append(drawing->out, "z\"/>");
}

static void put_line(struct drawing *drawing, const struct panel *panel, const struct shape *shape)
{
    static const char *const dashes[DASH_COUNT] = { [DASH_LONG] = "8 5", [DASH_DOTS] = "1.5 3" };
    g_autoptr(GString) steps = g_string_new(nullptr);
    struct drawing path = { .out = steps, .height = drawing->height };
    struct point ends[2];
    bool joined = false;

    for (size_t i = 0; i + 1 < shape->points.count; i++) {
        const struct shape part = { .points = { shape->points.items + i, 2 } };
        const bool visible = chart_visible_ends(panel, &part, ends);
        if (visible && !joined)
            put_step(&path, 'M', ends[0]);
        if (visible)
            put_step(&path, 'L', ends[1]);
        if (visible && shape->kind == SHAPE_ARROW)
            put_arrow_head(drawing, ends, shape->colour);
        joined = visible && chart_holds(panel, part.points.items[1]);
    }
    if (steps->len == 0)
        return;
    g_string_append_printf(drawing->out, "<path d=\"%s\" stroke=\"%s\" stroke-width=\"%g\"",
                           steps->str, shape->colour, shape->size);
    put_attribute(drawing->out, "stroke-dasharray", dashes[shape->dash]);
    end_shape(drawing, shape);
}

static void put_bar(struct drawing *drawing, const struct panel *panel, const struct shape *shape)
{
    struct point corners[2];
    for (int i = 0; i < 2; i++) {
        const struct point at = chart_to_canvas(panel, shape->points.items[i]);
        corners[i] = (struct point){ CLAMP(at.x, panel->left, panel->right),
                                     CLAMP(at.y, panel->bottom, panel->top) };
    }
    g_string_append_printf(drawing->out, "<path fill=\"%s\" stroke=\"%s\" d=\"", shape->colour,
                           shape->colour);
    put_stroke(drawing, corners[0], (struct point){ corners[1].x, corners[0].y });
    put_step(drawing, 'L', corners[1]);
    put_step(drawing, 'L', (struct point){ corners[0].x, corners[1].y });
    g_string_append(drawing->out, "z\"");
    end_shape(drawing, shape);
}

static void put_label(struct drawing *drawing, const struct label *label)
{
    const struct shape *shape = label->shape;
    if (label->has_leader) {
        g_string_append_printf(drawing->out, "<path stroke=\"%s\" stroke-width=\"0.7\" d=\"",
                               shape->colour);
        put_stroke(drawing, label->source, label->leader_end);
        g_string_append_c(drawing->out, '"');
        end_shape(drawing, &(struct shape){ .roof = shape->roof });
    }
    if (label->has_ground) {
        const struct point at = label->box.centre, along = label->box.along;
        const double half = label->box.width / 2;
        g_string_append_printf(drawing->out, "<path stroke=\"white\" stroke-width=\"%d\" d=\"",
                               LABEL_GROUND);
        put_stroke(drawing, (struct point){ at.x - half * along.x, at.y - half * along.y },
                   (struct point){ at.x + half * along.x, at.y + half * along.y });
        g_string_append_c(drawing->out, '"');
        end_shape(drawing, &(struct shape){ .roof = shape->roof });
    }
    start_text(drawing, label->anchor, label->side,
               atan2(label->box.along.y, label->box.along.x) * 180 / G_PI, shape->colour);
    if (drawing->keys)
        put_attribute(drawing->out, "data-roof", shape->roof);
    end_text(drawing, label->text);
}

static void put_panel(struct drawing *drawing, const struct panel *panel)
{
    int markers = 0;
    EACH (shape, panel->shapes)
        markers += shape->kind == SHAPE_MARKER && shape->hover;
    drawing->tab_stops = markers > MOST_TAB_STOPS ? 1 : markers;

    put_axis(drawing, panel, true);
    put_axis(drawing, panel, false);
    EACH (shape, panel->shapes) {
        if (shape->kind == SHAPE_BAR)
            put_bar(drawing, panel, shape);
        else if (shape->kind != SHAPE_MARKER)
            put_line(drawing, panel, shape);
    }
    EACH (shape, panel->shapes)
        if (shape->kind == SHAPE_MARKER && chart_holds(panel, shape->points.items[0]))
            put_marker(drawing, shape, chart_to_canvas(panel, shape->points.items[0]));
    EACH (label, panel->labels)
        if (label->placed)
            put_label(drawing, label);
}

/* Follows the start of the svg tag. */
static void put_chart(GString *out, const struct chart *chart, GHashTable *keys)
{
    const struct canvas *canvas = &chart->figure.canvas;
    struct drawing drawing = { out, canvas->height, keys, 0 };

    g_string_append_printf(out,
                           " viewBox=\"0 0 %.1f %.1f\" fill=\"none\" font-size=\"%d\" "
                           "font-family=\"Arial, Helvetica, 'Liberation Sans', sans-serif\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                           canvas->width, canvas->height, LABEL_FONT);
    EACH (caption, chart->captions) {
        start_text(&drawing, caption->at, caption->centred ? 0 : -1, caption->upright ? 90 : 0,
                   caption->colour);
        if (caption->bold)
            g_string_append_printf(out, " font-weight=\"bold\" font-size=\"%g\"", caption->font);
        end_text(&drawing, caption->text);
    }
    EACH (panel, chart->panels)
        put_panel(&drawing, panel);
    g_string_append(out, "</svg>\n");
}

GString *svg_file(const struct chart *chart)
{
    const struct canvas *canvas = &chart->figure.canvas;
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                                "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    const bool on_paper = canvas->points_per_unit > 0;
    const double scale = on_paper ? canvas->points_per_unit : canvas->pixels_per_unit;
    const char *unit = on_paper ? "pt" : "";

    /* Without a size, the chart fills whatever it is shown in. */
    if (chart->figure.is_sized)
        g_string_append_printf(out, " width=\"%.6g%s\" height=\"%.6g%s\"", canvas->width * scale,
                               unit, canvas->height * scale, unit);
    put_chart(out, chart, nullptr);
    return out;
}

void svg_put_in_page(GString *out, const struct chart *chart, GHashTable *keys)
{
    g_string_append(out, "<svg role=\"group\"");
    put_attribute(out, "aria-label", chart->title);
    put_chart(out, chart, keys);
}
