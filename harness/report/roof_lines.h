/* The ceilings and slopes that a machine has to offer a chart, and the choice among them. */
#ifndef REPORT_ROOF_LINES_H
#define REPORT_ROOF_LINES_H

#include "report/scene.h"

/* In the order in which they get places for their labels. */
enum roof_kind {
    ROOF_COMPUTE, /* the machine's main ceiling */
    ROOF_SLOPE,   /* a bandwidth */
    ROOF_CEILING, /* any other flop rate that was measured or typed */
    ROOF_PEAK,    /* a theoretical peak beside measured ceilings */
    ROOF_KINDS
};

struct roof_line {
    enum roof_kind kind;
    size_t machine;          /* its index in the scene */
    const char *name;        /* for --roofs */
    const char *title;       /* such as "FMA AVX2" or "L2 (update)"; --roofs takes this too */
    const char *short_title; /* such as "AVX2" or "L2" */
    const char *hint;        /* a further explanation; may be nullptr */
    double rate;             /* in GFLOP/s or GB/s */
    enum level level;        /* of a slope */
    bool is_main;            /* with the other main line, it makes the machine's outline */
    bool is_usual;           /* it is drawn unless --roofs says otherwise */
    bool is_given;           /* the user typed it, so it is drawn however crowded the chart is */
    const struct conditions *run; /* nullptr if it was not measured */
};
typedef LIST(struct roof_line) roof_list;

/* Adds all the lines of one of the scene's machines, whose roofs in the scene's model are `roofs`.
 */
void roof_lines_add(const struct scene *scene, size_t machine, const struct roofs *roofs,
                    roof_list *lines);

/* Keeps the lines that the scene names. If it names none, keeps the usual ones, as far as the
 * chart has room for their labels. Fails on a name that no line has. */
bool roof_lines_choose(const struct scene *scene, const struct chart *chart, roof_list *lines,
                       struct error *err);

/* Whether the scene wants the ridge point, which --roofs calls "ridge". */
bool roof_lines_want_ridge(const struct scene *scene);

#endif
