/* Finds places for a panel's labels: along their lines or beside their markers, and on no line or
 * marker where that can be avoided. A label never lies on another, or on a leader, which is the
 * thin line that joins a label to its shape. Without a leader, a marker's label is clearly nearer
 * to that marker than to any other. */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "report/box.h"

struct label {
    struct shape *shape;
    const char *text; /* the shape's label, or its short one */
    struct box box;
    bool placed;     /* false if there was no room */
    bool has_ground; /* a line crosses it, so it is set on a white strip */
    /* Beside a straight line: how far along its visible part, from 0 to 1, and how far above. */
    bool follows_line;
    double fraction, above;
    /* Otherwise: the end of the box that the text is set against (-1 is the left, 0 the middle
     * and 1 the right), so that it stays by its marker in a narrower font; and that place. */
    int side;
    struct point anchor;
    struct point source; /* the place on the shape that it belongs to */
    bool has_leader;     /* it stands off from there, so a line joins them */
    struct point leader_end;
    struct box leader; /* that line, with the room that it needs on each side */
    double cost;       /* how poor its place is */
};

/* Replaces the labels of a panel that has its rectangle. A line outside the axes gets none. */
void labels_place(struct panel *panel, bool prefer_short);

/* A label keeps this far from the ends of its line. */
enum { LABEL_END_GAP = 8 };

/* The height of that strip. */
enum { LABEL_GROUND = 14 };

#endif
