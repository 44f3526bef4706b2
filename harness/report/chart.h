/* A chart as plain shapes, before it is laid out and drawn. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "model/text.h"

/* Lengths on a chart are in units of which its text is 16 high, with y upwards. A figure 9 cm wide
 * with 8-point text is therefore 510 units wide, and its lines and dots shrink with its text. */
enum { LABEL_FONT = 16 };

struct canvas {
    double width, height;
    double points_per_unit; /* on paper, at 72 to an inch; 0 for a screen */
    double pixels_per_unit;
    bool grows; /* on a web page, notes and panels may add to the height */
};
#define CANVAS_SLIDE ((struct canvas){ .width = 1280, .height = 720, .pixels_per_unit = 2 })

/* An end is NaN if the chart is to choose it. */
struct range {
    bool given;
    double low, high;
};

/* How the user wants a chart to look. */
struct chart_style {
    struct canvas canvas;
    bool is_sized;                /* the user chose the canvas */
    const char *title, *subtitle; /* nullptr for the chart's own; empty for none */
    struct range x, y;
    bool base_2; /* logarithmic axes are numbered in powers of two */
};

struct point {
    double x, y;
};

struct tic {
    double at;
    const char *text; /* nullptr for a small tick without a number */
};

struct axis {
    const char *title;
    const char *short_title; /* for where the title does not fit; may be nullptr */
    double low, high;
    bool log;
    LIST(struct tic) tics; /* none for automatic ones */
    bool slanted;          /* set by the layout, for names that do not fit side by side */
};

/* Okabe and Ito's colours, darkened so that text in them reads on white. Colour is never the
 * only key: everything is labelled where it is drawn. */
#define INK "#1a1a1a"
#define GREY "#5f6368"
#define FAINT "#b0b4b8"
#define GRID "#e6e6e6"
#define BLUE "#0065a0"
#define GREEN "#007a59"
#define ORANGE "#9a6400"
#define RED "#bf4b00"
#define PURPLE "#a04c7d"
enum { CHART_COLOURS = 6 };
const char *chart_colour(size_t series);

enum shape_kind { SHAPE_LINE, SHAPE_MARKER, SHAPE_ARROW, SHAPE_BAR };
enum dash { DASH_SOLID, DASH_LONG, DASH_DOTS, DASH_COUNT };
enum marker { MARKER_DOT, MARKER_SQUARE, MARKER_TRIANGLE, MARKER_DIAMOND, MARKER_CROSS };

struct shape {
    enum shape_kind kind;
    /* A marker has one, and a bar two opposite corners. A line may run beyond the axes. */
    LIST(struct point) points;
    const char *colour;
    double size; /* a line's width, or a marker's diameter */
    double gap;  /* by which an arrow stops short of each end */
    enum dash dash;
    enum marker marker;
    bool hollow;
    const char *label;       /* may be nullptr */
    const char *short_label; /* for where there is little room; may be nullptr */
    double label_at;         /* where along a line the label would best be, from 0 to 1 */
    bool label_below;        /* is preferred */
    bool label_optional;
    const char *number; /* such as "[1]", if the layout shows that in place of the label */
    const char *roof;   /* the switch on the page that hides this line; may be nullptr */
    const char *hover;  /* what the page says when it is pointed at; may be nullptr */
    /* The loop, point or host that a marker stands for. Such a marker is never left out: beyond
     * the axes, it is drawn at their edge with an arrow. */
    const void *subject;
};

struct label;

struct panel {
    struct axis x, y;
    LIST(struct shape) shapes; /* earlier ones get the better places for their labels */
    /* These are set by the layout. */
    double left, right, bottom, top;
    LIST(struct label) labels;
};

/* One line of a title, a note or an axis's title, in its place. */
struct caption {
    const char *text, *colour;
    struct point at;
    double font;
    bool bold, centred, upright;
};

struct chart {
    struct chart_style figure;
    const char *title, *subtitle;
    text_list notes; /* what a reader must know; they stand under the panels */
    text_list hints; /* further explanations, which a small figure does without */
    LIST(struct panel) panels;
    bool stacked;      /* one above another, not side by side */
    bool lacks_labels; /* some are left out, which the first note will say */
    /* These are set by the layout. */
    text_list numbered; /* each number that stands for a label, with that label */
    LIST(struct caption) captions;
    text_list omitted; /* a sentence for each thing that could not be shown */
};

/* Adds a copy of `style` through those points. The address holds until the next is added. */
struct shape *chart_add(struct panel *panel, struct shape style, const struct point *points,
                        size_t count);
#define CHART_ADD(panel, style, ...)                               \
    chart_add(panel, style, (const struct point[]){ __VA_ARGS__ }, \
              sizeof((const struct point[]){ __VA_ARGS__ }) / sizeof(struct point))

/* Adds a sentence to a chart's notes or hints, unless it is there. */
void chart_say(text_list *sentences, const char *sentence);

/* Whether the chart is as narrow as a phone or one column of a paper. */
bool chart_is_small(const struct chart *chart);

/* Whether it is small and cannot grow, and so shows only what matters most. */
bool chart_is_terse(const struct chart *chart);

/* Widens the axis to hold a value. An axis whose ends are both zero holds nothing yet. */
void chart_include(struct axis *axis, double value);

/* Gives the panel's axes the ends that the user asked for. */
void chart_apply_ranges(const struct chart *chart, struct panel *panel);

bool chart_holds(const struct panel *panel, struct point data);

/* The point itself or, if it is beyond the axes, the place just inside them where it is drawn. */
struct point chart_nearest_inside(const struct chart *chart, const struct panel *panel,
                                  struct point data);

/* The value at a fraction of the axis's length. */
double chart_value_at(const struct axis *axis, double fraction);

struct point chart_to_canvas(const struct panel *panel, struct point data);
struct point chart_to_data(const struct panel *panel, struct point place);

/* The ends, on the canvas, of the part of a straight line that is inside the axes. False if no
 * part is. */
bool chart_visible_ends(const struct panel *panel, const struct shape *line, struct point ends[2]);

/* Generous for Arial and its stand-ins. */
double chart_text_width(const char *text, double font);

/* Whether a name that is too long for its line may break after this character: one of / _ - and
 * the full stop, but not the point of a number. */
bool chart_may_break_after(const char *character);

/* Breaks a text at its spaces, or inside a word that is wider than a line. Free the list's items.
 */
text_list chart_wrap(const char *text, double font, double room);

void chart_free(struct chart *chart);
#define AUTO_CHART __attribute__((cleanup(chart_free))) struct chart

#endif
