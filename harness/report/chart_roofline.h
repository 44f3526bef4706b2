/* The roofline chart, of one machine or of several. */
#ifndef REPORT_CHART_ROOFLINE_H
#define REPORT_CHART_ROOFLINE_H

#include "report/dots.h"

/* `chart` has its figure already. `more` may be nullptr, or hold dots besides the scene's own.
 * Fails if a machine lacks the roofs that the scene asks for. */
bool chart_roofline(const struct scene *scene, const dot_list *more, struct chart *chart,
                    struct error *err);

#endif
