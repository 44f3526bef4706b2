/* The charts that a result can have. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "report/scene.h"

struct chart_kind {
    const char *name; /* of its file */
    bool (*applies)(const struct result *result);
    /* nullptr for the roofline, which is built from a whole scene. */
    bool (*build)(const struct result *result, struct view view, struct chart *chart,
                  struct error *err);
    const char *commands; /* those that may save it, separated by spaces */
};

/* The most particular first, up to one without a name. */
extern const struct chart_kind chart_kinds[];

/* The names of the chart files that a command may save, known before it has a result. Release the
 * list's items with g_free. */
text_list chart_files_of(const char *command);

bool chart_applies(const struct chart_kind *kind, const struct scene *scene);

/* Leaves the chart ready for its layout. */
bool chart_build(const struct chart_kind *kind, const struct scene *scene,
                 struct chart_style figure, struct chart *chart, struct error *err);

bool chart_claim(const struct result *result, struct view view, struct chart *chart,
                 struct error *err);
bool chart_clock(const struct result *result, struct view view, struct chart *chart,
                 struct error *err);

bool chart_sweep(const struct result *result, struct view view, struct chart *chart,
                 struct error *err);
bool chart_scaling(const struct result *result, struct view view, struct chart *chart,
                   struct error *err);

bool chart_estimate(const struct result *result, struct view view, struct chart *chart,
                    struct error *err);

/* Its batches under the two roofs that it assumed. */
bool chart_estimate_roofline(const struct result *result, struct view view, struct chart *chart,
                             struct error *err);

bool chart_pair(const struct result *result, struct view view, struct chart *chart,
                struct error *err);
bool chart_fleet(const struct result *result, struct view view, struct chart *chart,
                 struct error *err);

#endif
