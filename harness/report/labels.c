#include "report/labels.h"

#include "report/spots.h"

#include <math.h>

constexpr double HEIGHT = LABEL_FONT;

/* What a place costs. A label takes the cheapest; each step away from the best place adds about
 * 1 or 2. */
enum {
    COST_LEADER_ACROSS_LINE = 2,
    COST_WEAK_LINE = 3, /* a dotted or a faint one */
    COST_IN_OWN_LINE = 4,
    COST_SHORTENED = 6,
    COST_NEAR_OTHER_LINE = 7,
    COST_CROSSED_LEADERS = 8,
    COST_BESIDE_OTHER_MARKER = 8, /* and as much again for being very near it */
    COST_LINE = 10,
    COST_LEADER_THROUGH_MARKER = 10,
    COST_NEAR_LIKE_LINE = 12,
    COST_BAR = 20,
    COST_POINTING_AT_LINE = 20,
    COST_MOST_FOR_OPTIONAL = 25,
    COST_MOST_BEFORE_NUMBER = 45, /* beyond this, a number and a note read better */
    COST_MARKER = 45,
    COST_STRUCK_THROUGH = 1000, /* a line runs the length of the text, so the place is useless */
};

/* Another marker must be this much further from a label than the label's own marker is. */
constexpr double CLEARLY_FURTHER = 6;

struct obstacle {
    struct box box;
    double cost;              /* of covering it */
    const struct shape *line; /* if it is a straight one that stands out */
};

struct search {
    struct panel *panel;
    LIST(struct obstacle) obstacles;
    struct spots spots;
    struct label best;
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

static void add_obstacles(struct search *search, const struct shape *shape)
{
    const bool faint = text_equal(shape->colour, FAINT), dotted = shape->dash == DASH_DOTS;
    const double line_cost = faint && dotted ? 0.1 : faint || dotted ? COST_WEAK_LINE : COST_LINE;
    struct point ends[2];

    if (shape->kind == SHAPE_BAR) {
        *LIST_ADD(search->obstacles) =
            (struct obstacle){ box_around(search, shape), COST_BAR, nullptr };
    } else if (shape->points.count == 2) {
        if (chart_visible_ends(search->panel, shape, ends))
            *LIST_ADD(search->obstacles) = (struct obstacle){
                box_between(ends[0], ends[1], shape->kind == SHAPE_ARROW ? 7 : shape->size),
                line_cost, shape->label && line_cost == COST_LINE ? shape : nullptr
            };
    } else {
        for (size_t i = 1; i < shape->points.count; i++)
            *LIST_ADD(search->obstacles) =
                (struct obstacle){ box_between(place_of(search, shape, i - 1),
                                               place_of(search, shape, i), shape->size),
                                   line_cost, nullptr };
    }
}

static bool is_inside(const struct panel *panel, const struct box *box)
{
    const double wide = box_reach(box, BOX_LEVEL) + 3, high = box_reach(box, BOX_UPRIGHT) + 2;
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

/* A leader that meets a line at a shallow angle is hard to tell from it. */
static double cost_of_crossing(const struct label *place, const struct obstacle *obstacle)
{
    if (!place->has_leader || !obstacle->line || !box_overlaps(&place->leader, &obstacle->box))
        return 0;
    if (fabs(box_dot_product(place->leader.along, obstacle->box.along)) > 0.9)
        return COST_LINE;
    return obstacle->line == place->shape ? 0 : COST_LEADER_ACROSS_LINE;
}

static double cost_of_label(const struct label *place, const struct label *other)
{
    /* Two labels that stand end to end would be read as one. */
    struct box spaced = place->box;
    spaced.width += HEIGHT;

    if (box_overlaps(&spaced, &other->box) ||
        (place->has_leader && box_overlaps(&place->leader, &other->box)) ||
        (other->has_leader && box_overlaps(&other->leader, &place->box)))
        return INFINITY;
    return place->has_leader && other->has_leader && box_overlaps(&place->leader, &other->leader)
               ? COST_CROSSED_LEADERS
               : 0;
}

static double cost_of_markers(const struct search *search, const struct label *place)
{
    enum { MOST_CROSSED = 4 };
    const struct box *box = &place->box;
    const bool of_marker = place->shape->kind == SHAPE_MARKER;
    /* Such a label needs a white ground, which would hide the marker. */
    const bool interrupts_line = place->follows_line && place->above == 0;

    if (spots_near(&search->spots, box, 1, nullptr, 1))
        return of_marker || place->has_leader || interrupts_line ? INFINITY : COST_MARKER;
    if (place->has_leader)
        return COST_BESIDE_OTHER_MARKER *
                   (spots_near(&search->spots, box, 0.8 * HEIGHT, place, 1) +
                    spots_near(&search->spots, box, 0.4 * HEIGHT, place, 1)) +
               COST_LEADER_THROUGH_MARKER *
                   spots_near(&search->spots, &place->leader, -1, place, MOST_CROSSED);
    if (!of_marker)
        return 0;
    const double own_gap = box_distance(box, place->source) - place->shape->size / 2;
    return spots_near(&search->spots, box, own_gap + CLEARLY_FURTHER, place, 1) ? INFINITY : 0;
}

static void consider(struct search *search, const struct label *place, double cost)
{
    if (cost >= search->best.cost || !is_inside(search->panel, &place->box))
        return;
    /* In a crowd the markers rule out most places, so they are tried first. */
    cost += cost_of_markers(search, place);
    if (cost >= search->best.cost)
        return;
    EACH (label, search->panel->labels) {
        cost += label->placed ? cost_of_label(place, label) : 0;
        if (cost >= search->best.cost)
            return;
    }
    EACH (obstacle, search->obstacles) {
        cost += cost_of_obstacle(place, obstacle) + cost_of_crossing(place, obstacle);
        if (cost >= search->best.cost)
            return;
    }
    search->best = *place;
    search->best.cost = cost;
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
    static const struct point directions[] = { { 1, 0 },   { -1, 0 },   { 0, 1 },    { 0, -1 },
                                               { 1, -1 },  { -1, 1 },   { 1, 1 },    { -1, -1 },
                                               { 1, 0.5 }, { -1, 0.5 }, { 1, -0.5 }, { -1, -0.5 },
                                               { 0.5, 1 }, { -0.5, 1 }, { 0.5, -1 }, { -0.5, -1 } };
    const bool bar = label.shape->kind == SHAPE_BAR;
    const double width = label.box.width;

    label.source = own.centre;
    for (int ring = label.shape->kind == SHAPE_LINE; ring < (label.shape->label_optional ? 8 : 14);
         ring++) {
        const double ring_cost = cost + 2.0 * ring;
        if (ring_cost >= search->best.cost)
            return;
        for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
            const bool corner = fabs(directions[i].x * directions[i].y) == 1;
            const double gap = (corner ? 1 : 5) + 12 * ring;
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
            label.leader = box_between(label.source, label.leader_end, 3);
            /* Beside a bar, a label could be taken for the next bar's. */
            const double unclear = bar && directions[i].x != 0 ? COST_LINE : 0;
            consider(search, &label, ring_cost + unclear + 0.1 * (double)i);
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
        for (int fifth = 1; fifth < 5 && search->best.cost > COST_POINTING_AT_LINE; fifth++)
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
    return crossed && !spots_near(&search->spots, box, 0, nullptr, 1);
}

static bool is_straight(const struct shape *shape)
{
    return shape->kind == SHAPE_LINE && shape->points.count == 2;
}

/* A label that finds no place has the cost at which the search gave up. */
static struct label best_place(struct search *search, struct shape *shape, bool prefer_short)
{
    struct point ends[2] = {};
    const bool straight = is_straight(shape) && chart_visible_ends(search->panel, shape, ends);
    const struct box visible = box_between(ends[0], ends[1], 0),
                     *line = straight ? &visible : nullptr;

    search->best =
        (struct label){ .shape = shape,
                        .cost = shape->label_optional              ? COST_MOST_FOR_OPTIONAL
                                : shape->subject && !shape->number ? COST_MOST_BEFORE_NUMBER
                                                                   : COST_STRUCK_THROUGH };
    if (shape->number)
        try_text(search, shape, line, shape->number, 0);
    if (!shape->number && (!prefer_short || !shape->short_label))
        try_text(search, shape, line, shape->label, 0);
    if (!shape->number && shape->short_label)
        try_text(search, shape, line, shape->short_label, prefer_short ? 0 : COST_SHORTENED);
    search->best.has_ground = search->best.placed && needs_ground(search, &search->best.box);
    return search->best;
}

/* Places every label, the most urgent first, and returns the cost of them all. */
static double place_all(struct search *search, const double *urgency, bool prefer_short)
{
    const size_t count = search->panel->labels.count;
    struct label *labels = search->panel->labels.items;
    g_autofree bool *tried = g_new0(bool, count);
    double total = 0;

    for (size_t i = 0; i < count; i++)
        labels[i].placed = false;
    for (size_t turn = 0; turn < count; turn++) {
        size_t next = count;
        for (size_t i = 0; i < count; i++)
            if (!tried[i] && (next == count || urgency[i] > urgency[next]))
                next = i;
        tried[next] = true;
        labels[next] = best_place(search, labels[next].shape, prefer_short);
        /* Leaving a label out is worse than the worst place that it could have had. */
        total += labels[next].cost * (labels[next].placed ? 1 : 2);
    }
    return total;
}

/* An early label may take the only good place of a later one. So those that fared badly go first
 * in a further attempt, and the best attempt is kept. */
static void place_in_best_order(struct search *search, bool prefer_short)
{
    /* An attempt takes longer with more labels, so a crowd gets fewer attempts. */
    enum { MOST_ATTEMPTS = 10, MOST_SEARCHES = 120 };
    struct panel *panel = search->panel;
    const size_t count = panel->labels.count;
    g_autofree double *urgency = g_new0(double, count);
    g_autofree struct label *best = g_new0(struct label, count);
    double least = INFINITY;
    bool fared_badly = true;

    for (size_t attempt = 0;
         fared_badly && attempt < MOST_ATTEMPTS && attempt * count < MOST_SEARCHES; attempt++) {
        const double total = place_all(search, urgency, prefer_short);
        fared_badly = false;
        for (size_t i = 0; i < count; i++) {
            const struct label *label = &panel->labels.items[i];
            best[i] = total < least ? *label : best[i];
            if (label->cost > COST_NEAR_LIKE_LINE && !label->shape->label_optional) {
                urgency[i] += label->cost;
                fared_badly = true;
            }
        }
        least = fmin(least, total);
    }
    for (size_t i = 0; i < count; i++)
        panel->labels.items[i] = best[i];
}

static bool is_in_view(const struct panel *panel, const struct shape *shape)
{
    struct point ends[2];
    if (shape->kind == SHAPE_MARKER)
        return chart_holds(panel, shape->points.items[0]);
    return !is_straight(shape) || chart_visible_ends(panel, shape, ends);
}

void labels_place(struct panel *panel, bool prefer_short)
{
    struct search search = { .panel = panel, .spots = spots_of(panel) };

    panel->labels.count = 0;
    EACH (shape, panel->shapes) {
        if (shape->kind != SHAPE_MARKER)
            add_obstacles(&search, shape);
        if (shape->label && shape->points.count && is_in_view(panel, shape))
            *LIST_ADD(panel->labels) = (struct label){ .shape = shape };
    }
    place_in_best_order(&search, prefer_short);
    g_free(search.obstacles.items);
    g_free(search.spots.list.items);
}
