/* What show and plot share: the results, products and typed roofs that they are given, with users'
 * points on them. */
#ifndef CLI_SHOWN_H
#define CLI_SHOWN_H

#include "cli/options.h"
#include "report/scene.h"

#define SHOWN_HELP                                                             \
    [OPT_THREADS] = "Use the roofs that were measured with this many threads", \
    [OPT_PRECISION] = "Use the roofs for fp64, fp32, fp16, bf16 or int8"
#define SHOWN_OPTIONS OPT_POINTS, OPT_PRECISION, OPT_THREADS, OPT_PEAK, OPT_BANDWIDTH

struct shown {
    struct scene scene;
    LIST(struct result *) results; /* all that the scene points into; the first is its own */
    size_t files;                  /* how many of the operands are results */
};

/* After --points, further .csv operands are points too, as a shell's pattern makes them. With
 * `for_chart`, a result that holds only theoretical peaks gets those as its roofs. */
bool shown_load(const struct options *options, bool for_chart, struct shown *shown,
                struct error *err);

void shown_free(struct shown *shown);
#define AUTO_SHOWN __attribute__((cleanup(shown_free))) struct shown

#endif
