#include "report/script.h"

#include "report/labels.h"
#include "report/layout.h"
#include "report/ticks.h"

#include <math.h>
#include <string.h>

/* gnuplot knows the ends of its axes only after a plot, so each panel is drawn in turns: the
 * empty axes, the shapes, and last the labels, which these commands place. */
static const char LABEL_COMMANDS[] =
    "\n# These place the labels, so that they follow the ranges. Lengths are in units of which\n"
    "# the text is 16 high. across() and up() give the place of a value in its panel.\n"
    "share(v, low, high, logarithmic) = logarithmic ? log(v / low) / log(high / low) : \\\n"
    "  (v - low) / (high - low)\n"
    "across(x) = width * share(x, GPVAL_X_MIN, GPVAL_X_MAX, log_x)\n"
    "up(y) = height * share(y, GPVAL_Y_MIN, GPVAL_Y_MAX, log_y)\n"
    "larger(a, b) = a > b ? a : b\n"
    "smaller(a, b) = a < b ? a : b\n"
    "enters(a, b) = a >= -0.1 ? 0 : b > a ? -a / (b - a) : 2\n"
    "leaves(a, b, size) = b <= size + 0.1 ? 1 : b > a ? (size - a) / (b - a) : -1\n"
    "label_line = 'ax = across(x1); ay = up(y1); bx = across(x2); by = up(y2); \\\n"
    "  whole = sqrt((bx - ax)**2 + (by - ay)**2); turn = atan2(by - ay, bx - ax); \\\n"
    "  first = whole * larger(enters(ax, bx), enters(ay, by)); \\\n"
    "  last = whole * smaller(leaves(ax, bx, width), leaves(ay, by, height)); \\\n"
    "  run = first + length / 2 + along * (last - first - length); \\\n"
    "  set label (first < last ? name : \"\") center front textcolor rgb colour \\\n"
    "    at graph (ax + run * cos(turn) - above * sin(turn)) / width, \\\n"
    "       graph (ay + run * sin(turn) + above * cos(turn)) / height rotate by turn * 180 / pi'\n"
    "clear_line = 'if (first < last) { near = run - length / 2 + 8; far = near + length - 16; \\\n"
    "  ax = ax - above * sin(turn); ay = ay + above * cos(turn); \\\n"
    "  set arrow nohead back lc rgb \"white\" lw ground \\\n"
    "    from graph (ax + near * cos(turn)) / width, graph (ay + near * sin(turn)) / height \\\n"
    "    to graph (ax + far * cos(turn)) / width, graph (ay + far * sin(turn)) / height }'\n"
    "shown(x, y) = abs(across(x) / width - 0.5) < 0.501 && abs(up(y) / height - 0.5) < 0.501\n"
    "beside_x(x, offset) = (across(x) + offset) / width\n"
    "beside_y(y, offset) = (up(y) + offset) / height\n";

/* gnuplot runs backquotes and expands macros even in strings, so all but plain characters are
 * written in octal. So is a digit after one of those, which it would take as a fourth. */
static const char *quoted(const char *text)
{
    g_autoptr(GString) out = g_string_new("\"");
    for (bool escaped = false; *text; text++) {
        escaped = g_ascii_isdigit(*text) ? escaped
                                         : !g_ascii_isalpha(*text) && !strchr(" ()+,-./:=", *text);
        g_string_append_printf(out, escaped ? "\\%03o" : "%c", (unsigned char)*text);
    }
    return text_of(g_string_append_c(out, '"')->str);
}

static void write_caption(GString *out, const struct canvas *canvas, const struct caption *caption)
{
    g_string_append_printf(
        out, "set label %s at screen %.4f,%.4f %s%s font \"Arial%s,%g\" textcolor rgb \"%s\"\n",
        quoted(caption->text), caption->at.x / canvas->width, caption->at.y / canvas->height,
        caption->centred ? "center" : "left", caption->upright ? " rotate by 90" : "",
        caption->bold ? " Bold" : "", caption->font, caption->colour);
}

static void write_axis(GString *out, char name, const struct axis *axis)
{
    g_string_append_printf(out, "unset logscale %c\nset %crange [%.7g:%.7g]\n", name, name,
                           axis->low, axis->high);
    g_string_append_printf(out, "log_%c = %d; if (log_%c) { set logscale %c }\n", name, axis->log,
                           name, name);
    g_string_append_printf(out, "set %ctics out nomirror scale 0.6,0.3 textcolor rgb \"" INK "\" ",
                           name);
    if (axis->slanted)
        g_string_append_printf(out, "rotate by %d right", SLANT_DEGREES);
    else
        g_string_append_printf(out, "offset %s", name == 'x' ? "0,0.4" : "0.6,0");
    EACH (tic, axis->tics) {
        g_autoptr(GString) text = g_string_new(tic->text); /* A tic's label is a format. */
        text_replace(text, "%", "%%");
        g_string_append_printf(out, "%s%s %.6e%s", tic == axis->tics.items ? " (" : ", ",
                               quoted(text->str), tic->at, tic->text ? "" : " 1");
    }
    g_string_append(out, ")\n");
}

static void write_label(GString *out, const struct panel *panel, const struct label *label)
{
    const struct shape *shape = label->shape;
    const struct point *ends = shape->points.items;

    if (label->follows_line) {
        g_string_append_printf(out,
                               "name = %s; colour = \"%s\"; x1 = %.6e; y1 = %.6e; x2 = %.6e; "
                               "y2 = %.6e; along = %.3f; above = %.1f; length = %.1f; "
                               "eval label_line%s\n",
                               quoted(label->text), shape->colour, ends[0].x, ends[0].y, ends[1].x,
                               ends[1].y, label->fraction, label->above,
                               label->box.width + 2 * LABEL_END_GAP,
                               label->has_ground ? "; eval clear_line" : "");
        return;
    }
    const struct point from = label->source, of = chart_to_data(panel, from);
    g_string_append_printf(out,
                           "x1 = %.6e; y1 = %.6e; if (shown(x1, y1)) { set label %s at graph "
                           "beside_x(x1, %.1f), graph beside_y(y1, %.1f) %s front textcolor rgb "
                           "\"%s\"",
                           of.x, of.y, quoted(label->text), label->anchor.x - from.x,
                           label->anchor.y - from.y,
                           label->side < 0   ? "left"
                           : label->side > 0 ? "right"
                                             : "center",
                           shape->colour);
    const double left = label->box.centre.x - label->box.width / 2 - from.x;
    if (label->has_ground)
        g_string_append_printf(out,
                               "; set arrow from graph beside_x(x1, %.1f), graph beside_y(y1, "
                               "%.1f) rto graph %.1f / width, 0 nohead lw ground lc rgb \"white\"",
                               left, label->anchor.y - from.y, label->box.width);
    if (label->has_leader)
        g_string_append_printf(out,
                               "; set arrow from x1, y1 to graph beside_x(x1, %.1f), graph "
                               "beside_y(y1, %.1f) nohead lw 0.7 lc rgb \"%s\"",
                               label->leader_end.x - from.x, label->leader_end.y - from.y,
                               shape->colour);
    g_string_append(out, " }\n");
}

/* Shapes that look alike share a block of data, as gnuplot is slow with thousands of blocks. */
struct data_block {
    const char *style;
    GString *rows;
};
typedef LIST(struct data_block) block_list;

static GString *rows_of(block_list *blocks, const char *style)
{
    EACH (block, *blocks)
        if (block->style == style)
            return block->rows;
    *LIST_ADD(*blocks) = (struct data_block){ style, g_string_new(nullptr) };
    return blocks->items[blocks->count - 1].rows;
}

/* `unit_size` is the diameter of a marker whose size, to gnuplot, is 1. */
static void add_shape(block_list *blocks, const struct shape *shape, const struct canvas *canvas,
                      double unit_size)
{
    /* The hollow kind of each filled marker has the number before it. */
    static const int point_types[] = { [MARKER_DOT] = 7,
                                       [MARKER_SQUARE] = 5,
                                       [MARKER_TRIANGLE] = 9,
                                       [MARKER_DIAMOND] = 13,
                                       [MARKER_CROSS] = 2 };
    static const char *const dashes[DASH_COUNT] = { "solid", "(8,6)", "(2,5)" };
    const struct point *at = shape->points.items;
    /* gnuplot outlines a filled marker too, which would make it larger than the layout allows. */
    const double outline = shape->hollow || shape->marker == MARKER_CROSS ? 2 : 0.1;
    const char *style =
        shape->kind == SHAPE_MARKER
            ? text_format("using 1:2:3 with points pt %d ps variable lw %g",
                          point_types[shape->marker] -
                              (shape->hollow && shape->marker != MARKER_CROSS),
                          outline)
        : shape->kind == SHAPE_ARROW
            ? text_format("using 1:2:($3 - $1):($4 - $2) with vectors head filled size screen "
                          "%.4f,22 fixed lw %g",
                          10 / canvas->width, shape->size)
        : shape->kind == SHAPE_BAR
            ? text_of("using 1:2:1:3:2:4 with boxxyerror fs solid noborder")
            : text_format("with lines lw %g dt %s", shape->size, dashes[shape->dash]);
    GString *rows = rows_of(blocks, text_format("%s lc rgb \"%s\"", style, shape->colour));

    if (shape->kind == SHAPE_MARKER) {
        g_string_append_printf(rows, "%.7g %.7g %.2f\n", at->x, at->y, shape->size / unit_size);
    } else if (shape->kind == SHAPE_LINE) {
        EACH (point, shape->points)
            g_string_append_printf(rows, "%.7g %.7g\n", point->x, point->y);
        g_string_append_c(rows, '\n');
    } else {
        g_string_append_printf(rows, "%.7g %.7g %.7g %.7g\n", at[0].x, at[0].y, at[1].x, at[1].y);
    }
}

static void write_shapes(GString *out, const struct panel *panel, const struct canvas *canvas,
                         double unit_size)
{
    g_autoptr(GString) plot = g_string_new("plot NaN");
    block_list blocks = {};

    for (int markers = 0; markers <= 1; markers++) /* Markers lie on top. */
        EACH (shape, panel->shapes)
            if ((shape->kind == SHAPE_MARKER) == markers && shape->points.count)
                add_shape(&blocks, shape, canvas, unit_size);
    for (size_t i = 0; i < blocks.count; i++) {
        g_string_append_printf(out, "$data%zu << END\n%sEND\n", i, blocks.items[i].rows->str);
        g_string_append_printf(plot, ", \\\n  $data%zu %s", i, blocks.items[i].style);
        g_string_free(blocks.items[i].rows, true);
    }
    g_string_append_printf(out, "%s\n", plot->str);
    g_free(blocks.items);
}

static void write_panel(GString *out, const struct panel *panel, const struct canvas *canvas,
                        double unit_size)
{
    g_string_append_printf(out,
                           "\nset lmargin at screen %.4f; set rmargin at screen %.4f\n"
                           "set bmargin at screen %.4f; set tmargin at screen %.4f\n"
                           "width = %.1f; height = %.1f\n",
                           panel->left / canvas->width, panel->right / canvas->width,
                           panel->bottom / canvas->height, panel->top / canvas->height,
                           panel->right - panel->left, panel->top - panel->bottom);
    write_axis(out, 'x', &panel->x);
    write_axis(out, 'y', &panel->y);
    g_string_append(out, "set border 3 lc rgb \"" GREY "\"\n"
                         "set grid xtics ytics back lt 1 lw 1 lc rgb \"" GRID "\"\n"
                         "plot NaN\nunset label; unset border; unset grid; unset tics\n");
    write_shapes(out, panel, canvas, unit_size);
    EACH (label, panel->labels)
        if (label->placed)
            write_label(out, panel, label);
    g_string_append(out, "plot NaN\nunset label; unset arrow\n");
}

/* Each terminal has its own units; these give the same picture. */
static const char *terminal_of(const struct canvas *canvas, enum chart_format format)
{
    const double pixels = canvas->pixels_per_unit;
    const double points = canvas->points_per_unit > 0 ? canvas->points_per_unit : pixels;

    if (format == FORMAT_PNG)
        return text_format(
            "pngcairo size %.0f,%.0f fontscale %g linewidth %g pointscale %g dashlength 1.6",
            canvas->width * pixels, canvas->height * pixels, 0.75 * pixels, pixels, pixels);
    if (format == FORMAT_PDF)
        return text_format("pdfcairo size %.4fin,%.4fin fontscale %g linewidth %g pointscale %g",
                           canvas->width * points / 72, canvas->height * points / 72, 0.75 * points,
                           1.6 * points, points);
    return text_format("svg size %.0f,%.0f dynamic", canvas->width, canvas->height);
}

GString *script_of_chart(const struct chart *chart, enum chart_format format)
{
    const struct canvas *canvas = &chart->figure.canvas;
    GString *out = g_string_new("# Draw this with: gnuplot FILE.gp > FILE.svg\n"
                                "# To change the axes, edit the two lines that set their ranges.\n"
                                "set encoding utf8\n");

    g_string_append_printf(out,
                           "set terminal %s noenhanced font \"Arial,%d\" background \"white\"\n"
                           "unset key; set clip two\n%s\nset multiplot\n",
                           terminal_of(canvas, format), LABEL_FONT, LABEL_COMMANDS);
    /* A PDF's lines are 0.8 times as wide as the others'. */
    g_string_append_printf(out, "ground = %g\n", LABEL_GROUND / (format == FORMAT_PDF ? 0.8 : 1));
    EACH (caption, chart->captions)
        write_caption(out, canvas, caption);
    EACH (panel, chart->panels)
        write_panel(out, panel, canvas, format == FORMAT_SVG ? 12 : 6);
    return g_string_append(out, "unset multiplot\n");
}
