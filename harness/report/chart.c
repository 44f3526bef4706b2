#include "report/chart.h"

#include <math.h>
#include <string.h>

const char *chart_colour(size_t series)
{
    static const char *const colours[CHART_COLOURS] = { BLUE, RED, GREEN, PURPLE, ORANGE, INK };
    return colours[series % CHART_COLOURS];
}

struct shape *chart_add(struct panel *panel, struct shape style, const struct point *points,
                        size_t count)
{
    struct shape *shape = LIST_ADD(panel->shapes);
    *shape = style;
    for (size_t i = 0; i < count; i++)
        *LIST_ADD(shape->points) = points[i];
    return shape;
}

void chart_say(text_list *sentences, const char *sentence)
{
    EACH (earlier, *sentences)
        if (text_equal(*earlier, sentence))
            return;
    *LIST_ADD(*sentences) = sentence;
}

bool chart_is_small(const struct chart *chart)
{
    return chart->figure.canvas.width < 45 * LABEL_FONT;
}

bool chart_is_terse(const struct chart *chart)
{
    return chart_is_small(chart) && !chart->figure.canvas.grows;
}

void chart_include(struct axis *axis, double value)
{
    const bool empty = axis->low == 0 && axis->high == 0;
    axis->low = empty ? value : fmin(axis->low, value);
    axis->high = empty ? value : fmax(axis->high, value);
}

static void apply_range(struct axis *axis, struct range range)
{
    if (!range.given)
        return;
    axis->low = isnan(range.low) ? axis->low : range.low;
    axis->high = isnan(range.high) ? axis->high : range.high;
    /* The one end that was given may lie beyond the other, which the chart chose. */
    if (axis->low >= axis->high && isnan(range.high))
        axis->high = 10 * axis->low;
    else if (axis->low >= axis->high)
        axis->low = axis->high / 10;
}

void chart_apply_ranges(const struct chart *chart, struct panel *panel)
{
    apply_range(&panel->x, chart->figure.x);
    apply_range(&panel->y, chart->figure.y);
}

static double fraction_along(const struct axis *axis, double value)
{
    return axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}

double chart_value_at(const struct axis *axis, double fraction)
{
    return axis->log ? axis->low * pow(axis->high / axis->low, fraction)
                     : axis->low + fraction * (axis->high - axis->low);
}

bool chart_holds(const struct panel *panel, struct point data)
{
    return data.x >= panel->x.low && data.x <= panel->x.high && data.y >= panel->y.low &&
           data.y <= panel->y.high;
}

static double inside(const struct axis *axis, double value, double margin)
{
    return value < axis->low    ? chart_value_at(axis, margin)
           : value > axis->high ? chart_value_at(axis, 1 - margin)
                                : value;
}

struct point chart_nearest_inside(const struct chart *chart, const struct panel *panel,
                                  struct point data)
{
    /* Room for an arrow, where the panel takes about 85% of the width and 70% of the height. */
    const double arrow = 26, width = 0.85 * chart->figure.canvas.width,
                 height = 0.7 * chart->figure.canvas.height;
    return (struct point){ inside(&panel->x, data.x, arrow / width),
                           inside(&panel->y, data.y, arrow / height) };
}

struct point chart_to_canvas(const struct panel *panel, struct point data)
{
    return (struct point){
        panel->left + fraction_along(&panel->x, data.x) * (panel->right - panel->left),
        panel->bottom + fraction_along(&panel->y, data.y) * (panel->top - panel->bottom)
    };
}

struct point chart_to_data(const struct panel *panel, struct point place)
{
    return (struct point){
        chart_value_at(&panel->x, (place.x - panel->left) / (panel->right - panel->left)),
        chart_value_at(&panel->y, (place.y - panel->bottom) / (panel->top - panel->bottom))
    };
}

/* Narrows the part of a line, from 0 to 1, to where one coordinate is between two edges. */
static void clip(double from, double to, double low, double high, double part[2])
{
    const double slack = 0.01; /* for a line that lies on an edge */
    if (from == to) {
        part[1] = from < low - slack || from > high + slack ? -1 : part[1];
        return;
    }
    const double at_low = (low - from) / (to - from), at_high = (high - from) / (to - from);
    part[0] = fmax(part[0], fmin(at_low, at_high));
    part[1] = fmin(part[1], fmax(at_low, at_high));
}

bool chart_visible_ends(const struct panel *panel, const struct shape *line, struct point ends[2])
{
    const struct point from = chart_to_canvas(panel, line->points.items[0]),
                       to = chart_to_canvas(panel, line->points.items[1]);
    double part[2] = { 0, 1 };

    clip(from.x, to.x, panel->left, panel->right, part);
    clip(from.y, to.y, panel->bottom, panel->top, part);
    for (int i = 0; i < 2; i++)
        ends[i] = (struct point){ from.x + part[i] * (to.x - from.x),
                                  from.y + part[i] * (to.y - from.y) };
    return part[0] < part[1] && isfinite(ends[0].x + ends[0].y + ends[1].x + ends[1].y);
}

double chart_text_width(const char *text, double font)
{
    double ems = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (c >= 128)
            ems += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) || c == 0x2026 ? 1 : 0.75;
        else if (strchr(" !'(),-./:;I[]fijlrt|", *text))
            ems += 0.3;
        else
            ems += strchr("%@MWmw", *text) ? 0.9 : g_ascii_isupper(*text) ? 0.7 : 0.56;
    }
    return 1.03 * ems * font;
}

bool chart_may_break_after(const char *character)
{
    return *character == '.' ? g_ascii_isalpha(character[1])
                             : *character && strchr("/_-", *character) && character[1];
}

/* The length of the part of an overfull line that stays on it. Its last character starts at
 * `last`. A number such as [1] stays with the name that follows it. */
static size_t line_end(const char *line, size_t last)
{
    for (size_t end = last; end > 0; end--)
        if (line[end] == ' ' && line[end - 1] != ']')
            return end;
    for (size_t end = last; end > 0; end--)
        if (chart_may_break_after(line + end - 1))
            return end;
    return last;
}

text_list chart_wrap(const char *text, double font, double room)
{
    text_list lines = {};
    g_autoptr(GString) line = g_string_new(nullptr);
    double width = 0;

    for (; text && *text; text = g_utf8_next_char(text)) {
        const size_t length = line->len;
        g_string_append_len(line, text, g_utf8_next_char(text) - text);
        width += chart_text_width(line->str + length, font);
        if (width <= room || length == 0)
            continue;
        const size_t end = line_end(line->str, length);
        *LIST_ADD(lines) = text_format("%.*s", (int)end, line->str);
        g_string_erase(line, 0, (gssize)end + (line->str[end] == ' '));
        width = chart_text_width(line->str, font);
    }
    if (line->len)
        *LIST_ADD(lines) = text_of(line->str);
    return lines;
}

void chart_free(struct chart *chart)
{
    EACH (panel, chart->panels) {
        EACH (shape, panel->shapes)
            g_free(shape->points.items);
        g_free(panel->shapes.items);
        g_free(panel->labels.items);
        g_free(panel->x.tics.items);
        g_free(panel->y.tics.items);
    }
    g_free(chart->panels.items);
    g_free(chart->notes.items);
    g_free(chart->hints.items);
    g_free(chart->numbered.items);
    g_free(chart->captions.items);
    g_free(chart->omitted.items);
    *chart = (struct chart){};
}
