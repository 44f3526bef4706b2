/* The comparison of two results, or of many hosts. */
#ifndef MODEL_RESULT_COMPARE_H
#define MODEL_RESULT_COMPARE_H

#include "model/fields.h"
#include "model/list.h"

enum figure_kind { FIGURE_FLOPS, FIGURE_CLOCK, FIGURE_BANDWIDTH, FIGURE_COUNT };

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const figure_names[];

struct ratio {
    const char *figure, *unit;
    int first_threads, second_threads;
    double first, second, ratio, spread;
    bool exceeds_spread, disturbed, placed_differently, is_judged;
};

struct host {
    const char *host, *path, *group, *skipped, *partly_skipped;
    double flops_per_second, clock_hz, bytes_per_second;
    double least_handover_seconds, most_handover_seconds;
};

struct host_group {
    const char *name;
    int hosts;
    double flops_per_second, clock_hz, bytes_per_second;
};

struct outlier {
    const char *host, *path;
    enum figure_kind figure;
    double ratio;
};

extern const struct field ratio_fields[], host_fields[], host_group_fields[], outlier_fields[];

#endif
