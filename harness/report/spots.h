/* The places of a panel's markers on the canvas, kept so that those near a label are quickly found.
 */
#ifndef REPORT_SPOTS_H
#define REPORT_SPOTS_H

#include "report/labels.h"

/* A marker on the canvas. */
struct spot {
    int row; /* the canvas is cut into rows as high as a label */
    struct point at;
    double radius;
    const struct shape *marker;
};

struct spots {
    LIST(struct spot) list;
    double largest_radius;
};

/* The caller frees the list's items. */
struct spots spots_of(const struct panel *panel);

/* Counts, up to `most`, the markers that come within `gap` of the box. If `own` is given, that
 * label's marker is not counted. */
int spots_near(const struct spots *spots, const struct box *box, double gap,
               const struct label *own, int most);

#endif
