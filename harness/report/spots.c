#include "report/spots.h"

#include <math.h>

static int row_of(double y) { return (int)(y / LABEL_FONT); }

/* Row by row, and from left to right in each. */
static int compare_spots(const void *a, const void *b)
{
    const struct spot *first = a, *second = b;
    return first->row != second->row ? first->row - second->row
                                     : (first->at.x > second->at.x) - (first->at.x < second->at.x);
}

struct spots spots_of(const struct panel *panel)
{
    struct spots spots = {};

    EACH (shape, panel->shapes) {
        if (shape->kind != SHAPE_MARKER || !chart_holds(panel, shape->points.items[0]))
            continue;
        const struct point at = chart_to_canvas(panel, shape->points.items[0]);
        *LIST_ADD(spots.list) = (struct spot){ row_of(at.y), at, shape->size / 2, shape };
        spots.largest_radius = fmax(spots.largest_radius, shape->size / 2);
    }
    LIST_SORT(spots.list, compare_spots);
    return spots;
}

/* The index of the first spot that does not come before that place in the row. */
static size_t first_spot_from(const struct spots *spots, int row, double x)
{
    const struct spot start = { .row = row, .at.x = x };
    size_t low = 0, high = spots->list.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_spots(&spots->list.items[middle], &start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A marker that stands for nothing by itself, such as a loop's mark for another level, is part of
 * the marker that covers it. */
static bool is_own(const struct label *label, const struct spot *spot)
{
    const struct shape *marker = spot->marker;
    return marker == label->shape ||
           (label->shape->kind == SHAPE_MARKER && !marker->hover && !marker->label &&
            hypot(spot->at.x - label->source.x, spot->at.y - label->source.y) <
                label->shape->size / 2);
}

int spots_near(const struct spots *spots, const struct box *box, double gap,
               const struct label *own, int most)
{
    const double wide = box_reach(box, BOX_LEVEL) + gap + spots->largest_radius;
    const double high = box_reach(box, BOX_UPRIGHT) + gap + spots->largest_radius;
    int count = 0;

    for (int row = row_of(box->centre.y - high); row <= row_of(box->centre.y + high); row++) {
        for (size_t i = first_spot_from(spots, row, box->centre.x - wide);
             i < spots->list.count && count < most; i++) {
            const struct spot *spot = &spots->list.items[i];
            if (spot->row != row || spot->at.x > box->centre.x + wide)
                break;
            count +=
                box_distance(box, spot->at) < gap + spot->radius && !(own && is_own(own, spot));
        }
    }
    return count;
}
