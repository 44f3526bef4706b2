#include "cli/figure.h"

#include "model/units.h"

#include <math.h>
#include <string.h>

/* A size as it was typed. Its lengths are in points, or else in pixels. */
struct size {
    double width, height;
    bool on_paper;
};

static bool read_size(const char *text, struct size *size, struct error *err)
{
    static const char *const units[] = { "px", "pt", "mm", "cm", "in", nullptr };
    static const double points[] = { 1, 1, 72 / 25.4, 72 / 2.54, 72 };
    const char *pattern = "^\\s*([\\d.,]+)\\s*(px|pt|mm|cm|in|)\\s*[x×*]\\s*([\\d.,]+)\\s*"
                          "(px|pt|mm|cm|in|)\\s*$";
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text_of(text), G_REGEX_CASELESS, 0);

    if (g_strv_length(parts) < 5)
        return BAD_INPUT(err, "'%s' is not a width and a height, such as 9x6cm or 1600x900px",
                         text);
    if (!units_parse_positive(parts[1], "", &size->width, err) ||
        !units_parse_positive(parts[3], "", &size->height, err))
        return false;
    /* Nobody wants a figure 9 pixels wide, or 800 centimetres. */
    const int height_unit = *parts[4] ? text_index(units, parts[4]) : size->width >= 200 ? 0 : -1;
    const int width_unit = *parts[2] ? text_index(units, parts[2]) : height_unit;
    if (height_unit < 0 || (width_unit == 0) != (height_unit == 0))
        return BAD_INPUT(err, "'%s' needs one unit at its end: cm, mm, in, pt or px", text);
    size->width *= points[width_unit];
    size->height *= points[height_unit];
    size->on_paper = height_unit > 0;
    return true;
}

static bool read_canvas(const struct options *options, bool for_paper, struct chart_style *figure,
                        struct error *err)
{
    /* In heights of the text. Outside these limits a chart is unreadable, or takes very long. */
    enum {
        LEAST_WIDTH = 18,
        LEAST_HEIGHT = 12,
        MOST = 400,
        SLIDE_WIDTH = 80,
        DOTS_PER_INCH = 300,
        MOST_PIXELS = 12000
    };
    const char *text = option_text(options, OPT_SIZE);
    struct size size = { CANVAS_SLIDE.width, CANVAS_SLIDE.height, false };

    figure->is_sized = text != nullptr;
    if ((text || for_paper) && !read_size(text ? text : "16x10cm", &size, err))
        return FAILED_IN(err, "--size");
    double font = fmax(size.on_paper ? 8 : 12, size.width / SLIDE_WIDTH);
    if (!option_number(options, OPT_FONT_SIZE, "pt", 1000, &font, err))
        return false;
    if (size.width < LEAST_WIDTH * font || size.height < LEAST_HEIGHT * font)
        return BAD_INPUT(err,
                         "the figure is too small for text of size %.3g; give a larger --size "
                         "or a smaller --font-size",
                         font);
    if (fmax(size.width, size.height) > fmin(MOST * font, MOST_PIXELS))
        return BAD_INPUT(err,
                         "the figure is too large for text of size %.3g; give a smaller "
                         "--size or a larger --font-size",
                         font);

    const double scale = font / LABEL_FONT;
    const double pixels = size.on_paper ? DOTS_PER_INCH / 72.0
                          : text        ? 1
                                        : CANVAS_SLIDE.pixels_per_unit;
    figure->canvas =
        (struct canvas){ .width = size.width / scale,
                         .height = size.height / scale,
                         .points_per_unit = size.on_paper ? scale : 0,
                         .pixels_per_unit =
                             scale * fmin(pixels, MOST_PIXELS / fmax(size.width, size.height)) };
    return true;
}

/* A number or a fraction, such as 1/16. Nothing, or *, leaves the end to the chart. */
static bool read_end(char *text, double *value, struct error *err)
{
    double divisor = 1;
    const char *rest;

    *value = NAN;
    if (!*g_strstrip(text) || text_equal(text, "*"))
        return true;
    if (!units_read_number(text, COMMA_UNKNOWN, value, &rest, err) ||
        (*rest == '/' && !units_parse_positive(rest + 1, "", &divisor, err)))
        return false;
    *value /= divisor;
    return !*rest || *rest == '/' || BAD_INPUT(err, "'%s' is not a number", text);
}

static bool read_range(const struct options *options, enum option option, struct range *range,
                       struct error *err)
{
    const char *text = option_text(options, option);
    if (!text)
        return true;
    g_autofree char *bare = g_strdelimit(g_strdup(text), "[]", ' '); /* as gnuplot writes one */
    g_auto(GStrv) ends = g_strsplit(bare, ":", 0);
    if (g_strv_length(ends) != 2)
        return BAD_INPUT(err, "%s: '%s' is not two ends with a colon between them, such as 1/16:16",
                         option_name(option), text);
    if (!read_end(ends[0], &range->low, err) || !read_end(ends[1], &range->high, err))
        return FAILED_IN(err, option_name(option));
    range->given = true;
    return !(range->low >= range->high) ||
           BAD_INPUT(err, "%s: in '%s' the lower end must come first", option_name(option), text);
}

bool figure_read(const struct options *options, bool for_paper, struct chart_style *figure,
                 struct error *err)
{
    static const char *const bases[] = { "10", "2", nullptr };
    int base = 0;

    *figure = (struct chart_style){ .title = text_of(option_text(options, OPT_TITLE)),
                                    .subtitle = text_of(option_text(options, OPT_SUBTITLE)) };
    if (!option_choice(options, OPT_TICKS, bases, &base, err))
        return false;
    figure->base_2 = base == 1;
    return read_canvas(options, for_paper, figure, err) &&
           read_range(options, OPT_XRANGE, &figure->x, err) &&
           read_range(options, OPT_YRANGE, &figure->y, err);
}
