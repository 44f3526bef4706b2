/* Rectangles on a chart's canvas, which may be turned. The search for a label's place compares
 * very many of them, so these functions are inline. */
#ifndef REPORT_BOX_H
#define REPORT_BOX_H

#include "report/chart.h"

#include <math.h>

struct box {
    struct point centre;
    double width, height;
    struct point along; /* the direction of its width, as a vector of length 1 */
};

#define BOX_LEVEL ((struct point){ 1, 0 })
#define BOX_UPRIGHT ((struct point){ 0, 1 })

static inline double box_dot_product(struct point a, struct point b)
{
    return a.x * b.x + a.y * b.y;
}

/* The direction of its height. */
static inline struct point box_across(const struct box *box)
{
    return (struct point){ -box->along.y, box->along.x };
}

/* The place that lies so far along the box and so far across it from its centre. */
static inline struct point box_offset(const struct box *box, double along, double above)
{
    return (struct point){ box->centre.x + along * box->along.x - above * box->along.y,
                           box->centre.y + along * box->along.y + above * box->along.x };
}

/* Half the box's extent in a direction. */
static inline double box_reach(const struct box *box, struct point direction)
{
    return (box->width * fabs(box_dot_product(box->along, direction)) +
            box->height * fabs(box_dot_product(box_across(box), direction))) /
           2;
}

static inline bool box_overlaps(const struct box *a, const struct box *b)
{
    const struct point between = { b->centre.x - a->centre.x, b->centre.y - a->centre.y };
    /* Most pairs are far apart, which this rough test shows quickly. */
    if (2 * fabs(between.y) >
            a->width * fabs(a->along.y) + a->height + b->width * fabs(b->along.y) + b->height ||
        2 * fabs(between.x) > a->width + a->height + b->width + b->height)
        return false;
    /* Two rectangles are apart only if one of their four edge directions separates them. */
    const struct point directions[] = { box_across(a), box_across(b), a->along, b->along };
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        if (fabs(box_dot_product(between, directions[i])) >=
            box_reach(a, directions[i]) + box_reach(b, directions[i]))
            return false;
    return true;
}

/* From the nearest part of the box; 0 for a place inside it. */
static inline double box_distance(const struct box *box, struct point place)
{
    const struct point between = { place.x - box->centre.x, place.y - box->centre.y };
    const double along = MAX(fabs(box_dot_product(between, box->along)) - box->width / 2, 0);
    const double above = MAX(fabs(box_dot_product(between, box_across(box))) - box->height / 2, 0);
    return sqrt(along * along + above * above);
}

/* What a straight line of that thickness covers. */
static inline struct box box_between(struct point from, struct point to, double thickness)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    return (struct box){ { (from.x + to.x) / 2, (from.y + to.y) / 2 },
                         length,
                         thickness,
                         length > 0
                             ? (struct point){ (to.x - from.x) / length, (to.y - from.y) / length }
                             : BOX_LEVEL };
}

#endif
