/* The code on a roofline chart: loops, users' points and kernels, each as a dot. */
#ifndef REPORT_DOTS_H
#define REPORT_DOTS_H

#include "report/scene.h"

/* Flops for each byte: INFINITY where no bytes move, and 0 if it is unknown. Where only a range is
 * known, `value` is its middle. */
struct intensity {
    double value, low, high;
};

struct dot {
    const char *label, *short_label, *hover;
    const void *subject; /* the loop or point in the result */
    struct intensity intensity;
    double flops_per_second;
    double seconds; /* sets its size; 0 if unknown */
    int threads;    /* 0 if unknown */
    size_t series;
    const char *colour;
    enum marker marker;
    bool rough;         /* its rate is not to be trusted far */
    bool queried;       /* it is above the roofs */
    bool is_stray;      /* it lies so far from a crowd of points that the axes stop short of it */
    bool must_be_named; /* even in a crowd */
    bool shares_label;  /* with an earlier dot of its colour */
    bool lacks_label;   /* since there are too many */
    double limit;       /* the flop rate that a loop's own roof allows it; 0 if unknown */
    struct intensity other_levels[LEVEL_COUNT];
    /* An arrow comes to it from the last dot of an earlier series with the same identity. */
    const char *identity;
};

typedef LIST(struct dot) dot_list;

/* A dot for each hot loop and marked region of the scene's profiles. Loops that the model cannot
 * place are named in the chart's notes. A label names any precision but the chart's. */
void dots_add_loops(const struct scene *scene, enum precision precision, dot_list *dots,
                    struct chart *chart);

/* A dot for each of the users' points, and for each step of a sweep's mixed kernel. */
void dots_add_points(const struct result *result, dot_list *dots);

/* Gives a dot the colour and shape of the nth of several things that must be told apart. */
void dots_style(struct dot *dot, size_t nth);

const char *dots_level_colour(enum level level);

#endif
