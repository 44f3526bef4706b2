#include "report/labels.h"

#include <math.h>

static const double HEIGHT = LABEL_FONT;

/* What a place costs. A label takes the cheapest; each step away from the best place adds about
 * 1 or 2. */
enum {
    COST_WEAK_LINE = 3, /* a dotted or a faint one */
    COST_IN_OWN_LINE = 4,
    COST_SHORTENED = 6,
    COST_NEAR_OTHER_LINE = 7,
    COST_LINE = 10,
    COST_NEAR_LIKE_LINE = 12,
    COST_BAR = 20,
    COST_POINTING_AT_LINE = 20,
    COST_LEADER_THROUGH_LABEL = 20,
    COST_MOST_FOR_OPTIONAL = 25,
    COST_MOST_BEFORE_NUMBER = 45, /* beyond this, a number and a note read better */
    COST_MARKER = 45,
    COST_STRUCK_THROUGH = 1000, /* a line runs the length of the text, so the place is useless */
};

/* Markers are noted in a grid of cells this wide, so that 10,000 are as quick to avoid as ten. */
enum { CELL = 4 };

struct obstacle {
    struct box box;
    double cost;              /* of covering it */
    const struct shape *line; /* if it is a straight one that stands out */
};

struct search {
    struct panel *panel;
    LIST(struct obstacle) obstacles;
    bool *has_marker; /* for each cell */
    size_t columns, rows;
    struct label best;
    double best_cost;
};

static struct point place_of(const struct search *search, const struct shape *shape, size_t index)
{
    return chart_to_canvas(search->panel, shape->points.items[index]);
}

static struct box box_around(const struct search *search, const struct shape *shape)
{
    const struct point a = place_of(search, shape, 0);
    if (shape->kind != SHAPE_BAR)
        return (struct box){ a, shape->size, shape->size, BOX_LEVEL };
    const struct point b = place_of(search, shape, 1);
    return (struct box){
        { (a.x + b.x) / 2, (a.y + b.y) / 2 }, fabs(b.x - a.x), fabs(b.y - a.y), BOX_LEVEL
    };
}

/* Goes over the cells under the box: marks them all, or else tells whether one is marked. */
static bool visit_cells(struct search *search, const struct box *box, bool mark)
{
    const int columns = (int)ceil(box->width / CELL), rows = (int)ceil(box->height / CELL);
    for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++) {
            const struct point at = box_offset(box, box->width * ((column + 0.5) / columns - 0.5),
                                               box->height * ((row + 0.5) / rows - 0.5));
            const double x = at.x / CELL, y = at.y / CELL;
            if (!(x >= 0 && y >= 0 && x < (double)search->columns && y < (double)search->rows))
                continue;
            bool *cell = &search->has_marker[(size_t)y * search->columns + (size_t)x];
            if (!mark && *cell)
                return true;
            *cell = mark;
        }
    }
    return false;
}

static void add_obstacles(struct search *search, const struct shape *shape)
{
    const bool faint = text_equal(shape->colour, FAINT), dotted = shape->dash == DASH_DOTS;
    const double line_cost = faint && dotted ? 0.1 : faint || dotted ? COST_WEAK_LINE : COST_LINE;
    struct point ends[2];

    if (shape->kind == SHAPE_MARKER) {
        const struct box box = box_around(search, shape);
        visit_cells(search, &box, true);
    } else if (shape->kind == SHAPE_BAR) {
        *LIST_ADD(search->obstacles) =
            (struct obstacle){ box_around(search, shape), COST_BAR, NULL };
    } else if (shape->points.count == 2) {
        if (chart_visible_ends(search->panel, shape, ends))
            *LIST_ADD(search->obstacles) = (struct obstacle){
                box_between(ends[0], ends[1], shape->kind == SHAPE_ARROW ? 7 : shape->size),
                line_cost, shape->label && line_cost == COST_LINE ? shape : NULL
            };
    } else {
        for (size_t i = 1; i < shape->points.count; i++)
            *LIST_ADD(search->obstacles) =
                (struct obstacle){ box_between(place_of(search, shape, i - 1),
                                               place_of(search, shape, i), shape->size),
                                   line_cost, NULL };
    }
}

static bool is_inside(const struct panel *panel, const struct box *box)
{
    const double wide = box_reach(box, BOX_LEVEL) + 3,
                 high = box_reach(box, (struct point){ 0, 1 }) + 2;
    return box->centre.x - wide >= panel->left && box->centre.x + wide <= panel->right &&
           box->centre.y - high >= panel->bottom && box->centre.y + high <= panel->top;
}

static double cost_of_obstacle(const struct label *place, const struct obstacle *obstacle)
{
    /* How far under a label a line must be, not to be taken for the label's own. */
    enum { CLEARANCE = 14 };
    const bool parallel =
        obstacle->line && fabs(box_dot_product(place->box.along, obstacle->box.along)) > 0.99;

    if (place->follows_line && obstacle->line == place->shape)
        return 0;
    if (box_overlaps(&place->box, &obstacle->box))
        return parallel ? COST_STRUCK_THROUGH : obstacle->cost;
    if (!parallel || !place->follows_line || place->above >= 0)
        return 0;
    struct box lower = place->box;
    lower.centre = box_offset(&place->box, 0, -CLEARANCE);
    if (!box_overlaps(&lower, &obstacle->box))
        return 0;
    return text_equal(obstacle->line->colour, place->shape->colour) ? COST_NEAR_LIKE_LINE
                                                                    : COST_NEAR_OTHER_LINE;
}

static void consider(struct search *search, const struct label *place, double cost)
{
    if (cost >= search->best_cost || !is_inside(search->panel, &place->box))
        return;
    const struct box leader =
        place->has_leader ? box_between(place->source, place->leader_end, 1) : place->box;
    EACH (label, search->panel->labels) {
        if (label->placed && box_overlaps(&place->box, &label->box))
            return;
        if (label->placed && place->has_leader && box_overlaps(&leader, &label->box))
            cost += COST_LEADER_THROUGH_LABEL;
    }
    EACH (obstacle, search->obstacles) {
        cost += cost_of_obstacle(place, obstacle);
        if (cost >= search->best_cost)
            return;
    }
    cost += visit_cells(search, &place->box, false) ? COST_MARKER : 0;
    if (cost >= search->best_cost)
        return;
    search->best_cost = cost;
    search->best = *place;
    search->best.placed = true;
}

enum { PLACES_ALONG_LINE = 32 };

/* The sides of a line, from the preferred one on, and then further from it. */
static double distance_above(const struct shape *shape, int side)
{
    const int further = side / 2;
    return (HEIGHT / 2 + shape->size / 2 + 1.5 + 7 * further) *
           (side % 2 == shape->label_below ? 1 : -1);
}

static void try_along_line(struct search *search, struct label label, const struct box *line,
                           double cost)
{
    const double spare = line->width - label.box.width - 2 * LABEL_END_GAP;
    /* A label that is much longer than its line would seem to belong to another. */
    cost += spare < -3 * LABEL_END_GAP ? COST_LINE : 0;
    label.follows_line = true;
    label.box.along = line->along;
    /* Where neither side has room, the label interrupts its own line. */
    for (int side = 0; side < 3; side++) {
        const bool in_line = side == 2;
        for (int place = 0; place <= PLACES_ALONG_LINE; place++) {
            label.fraction = (double)place / PLACES_ALONG_LINE;
            label.above = in_line ? 0 : distance_above(label.shape, side);
            label.anchor = label.box.centre =
                box_offset(line, (label.fraction - 0.5) * spare, label.above);
            consider(search, &label,
                     cost + fabs(label.fraction - label.shape->label_at) +
                         (in_line ? COST_IN_OWN_LINE : 1.5 * side));
        }
    }
}

/* A curve's label is level, at one of its points. */
static void try_along_curve(struct search *search, struct label label, double cost)
{
    const struct shape *shape = label.shape;
    for (int side = 0; side < 6; side++) {
        for (int place = 0; place <= PLACES_ALONG_LINE; place++) {
            const double fraction = (double)place / PLACES_ALONG_LINE;
            label.box.centre = place_of(
                search, shape, (size_t)lround(fraction * (double)(shape->points.count - 1)));
            label.source = label.box.centre;
            label.box.centre.y += distance_above(shape, side);
            label.anchor = label.box.centre;
            consider(search, &label, cost + fabs(fraction - shape->label_at) + 0.3 * side);
        }
    }
}

static void try_around(struct search *search, struct label label, struct box own, double cost)
{
    static const struct point directions[] = { { 1, 0 },  { -1, 0 }, { 0, 1 }, { 0, -1 },
                                               { 1, -1 }, { -1, 1 }, { 1, 1 }, { -1, -1 } };
    const bool bar = label.shape->kind == SHAPE_BAR;
    const double width = label.box.width;

    label.source = own.centre;
    for (int ring = label.shape->kind == SHAPE_LINE; ring < (label.shape->label_optional ? 5 : 12);
         ring++) {
        for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
            const double gap = (i < 4 ? 5 : 1) + 12 * ring;
            struct point at = { own.centre.x + directions[i].x * ((own.width + width) / 2 + gap),
                                own.centre.y +
                                    directions[i].y * ((own.height + HEIGHT) / 2 + gap) };
            /* Above or below a marker near the edge, a label slides inwards. */
            if (directions[i].x == 0)
                at.x = fmax(fmin(at.x, search->panel->right - width / 2 - 4),
                            search->panel->left + width / 2 + 4);
            label.box.centre = at;
            label.side = -(int)directions[i].x;
            label.anchor = (struct point){ at.x + label.side * width / 2, at.y };
            label.has_leader = ring > 0 && !bar;
            label.leader_end =
                (struct point){ CLAMP(own.centre.x, at.x - width / 2 - 2, at.x + width / 2 + 2),
                                CLAMP(own.centre.y, at.y - HEIGHT / 2, at.y + HEIGHT / 2) };
            /* Beside a bar, a label could be taken for the next bar's. */
            const double unclear = bar && directions[i].y == 0 ? COST_LINE : 0;
            consider(search, &label, cost + unclear + 0.1 * (double)i + 2.0 * ring);
        }
    }
}

static void try_text(struct search *search, struct shape *shape, const struct box *line,
                     const char *text, double cost)
{
    const struct label label = {
        .shape = shape,
        .text = text,
        .box = { .width = chart_text_width(text, LABEL_FONT), .height = HEIGHT, .along = BOX_LEVEL }
    };
    if (line) {
        try_along_line(search, label, line, cost);
        /* Among lines that lie too close for that, it stands off and points at its own. */
        for (int fifth = 1; fifth < 5 && search->best_cost > COST_POINTING_AT_LINE; fifth++)
            try_around(search, label,
                       (struct box){ box_offset(line, line->width * (fifth / 5.0 - 0.5), 0), 0, 0,
                                     BOX_LEVEL },
                       cost + COST_POINTING_AT_LINE);
    } else if (shape->kind == SHAPE_LINE) {
        try_along_curve(search, label, cost);
    } else {
        try_around(search, label, box_around(search, shape), cost);
    }
}

/* A white ground keeps lines out of the text, but must hide no marker or bar. */
static bool needs_ground(struct search *search, const struct box *box)
{
    bool crossed = false;
    EACH (obstacle, search->obstacles) {
        if (!box_overlaps(box, &obstacle->box))
            continue;
        if (obstacle->cost == COST_BAR)
            return false;
        crossed = true;
    }
    return crossed && !visit_cells(search, box, false);
}

static void place_label(struct search *search, struct shape *shape, bool prefer_short)
{
    const bool straight = shape->kind == SHAPE_LINE && shape->points.count == 2;
    struct point ends[2] = { 0 };

    if (straight
            ? !chart_visible_ends(search->panel, shape, ends)
            : shape->kind == SHAPE_MARKER && !chart_holds(search->panel, shape->points.items[0]))
        return;
    const struct box line = box_between(ends[0], ends[1], 0);
    search->best = (struct label){ .shape = shape };
    search->best_cost = shape->label_optional                   ? COST_MOST_FOR_OPTIONAL
                        : shape->subject && !shape->is_numbered ? COST_MOST_BEFORE_NUMBER
                                                                : COST_STRUCK_THROUGH;
    if (!prefer_short || !shape->short_label)
        try_text(search, shape, straight ? &line : NULL, shape->label, 0);
    if (shape->short_label)
        try_text(search, shape, straight ? &line : NULL, shape->short_label,
                 prefer_short ? 0 : COST_SHORTENED);
    search->best.has_ground = search->best.placed && needs_ground(search, &search->best.box);
    *LIST_ADD(search->panel->labels) = search->best;
    if (search->best.has_leader)
        *LIST_ADD(search->obstacles) =
            (struct obstacle){ box_between(search->best.source, search->best.leader_end, 1),
                               COST_LINE, NULL };
}

void labels_place(struct panel *panel, bool prefer_short)
{
    struct search search = { .panel = panel,
                             .columns = (size_t)(panel->right / CELL) + 1,
                             .rows = (size_t)(panel->top / CELL) + 1 };

    search.has_marker = g_new0(bool, search.columns *search.rows);
    panel->labels.count = 0;
    EACH (shape, panel->shapes)
        add_obstacles(&search, shape);
    EACH (shape, panel->shapes)
        if (shape->label && shape->points.count)
            place_label(&search, shape, prefer_short);
    g_free(search.obstacles.items);
    g_free(search.has_marker);
}
