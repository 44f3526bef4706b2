/* The roof that limits a loop, and how much of it the loop reaches. The table, the advice, the
 * tooltip and the chart all take their figures from here. */
#ifndef ANALYSIS_LIMIT_H
#define ANALYSIS_LIMIT_H

#include "model/result.h"

/* Which bytes an intensity counts. */
enum model {
    MODEL_LEVELS,      /* the traffic with the level that limits the loop */
    MODEL_CLASSIC,     /* the traffic with DRAM */
    MODEL_CACHE_AWARE, /* the bytes that instructions load and store */
};

/* As --model takes them. The list ends with nullptr. */
extern const char *const model_names[];

enum traffic_kind {
    TRAFFIC_UNKNOWN,
    TRAFFIC_VALUE,
    TRAFFIC_RANGE,      /* it lies between `bytes` and `most_bytes` */
    TRAFFIC_NEGLIGIBLE, /* none to speak of */
};

/* A loop's use of one level. For L1, the bytes are those that its instructions load and store. */
struct level_use {
    enum traffic_kind kind;
    double bytes, most_bytes;     /* equal unless the kind is TRAFFIC_RANGE */
    double roof_bytes_per_second; /* for its mix of reads and writes and its threads; or 0 */
    double fraction;              /* of that roof, from `bytes` */
};

/* A loop has one limit, whichever model it is drawn in: the roof that it is nearest to. */
struct limit {
    const char
        *bound; /* "compute" or a level's name; nullptr if unknown, as is all in this group */
    bool is_compute;
    const char *name;        /* "the one-core DRAM roof for its mix of reads and writes" */
    double fraction;         /* the loop's rate over its limit; above 1 if it beats the roof */
    double flops_per_second; /* the limit, as a height at the dot; 0 for a loop without flops */
    double bytes_per_second; /* the limit, if it is a level's */
    const char *beaten;      /* a sentence with the possible reasons, if it beats the roof */

    enum level level; /* the level that it is nearest to, even if it is nearer to compute */
    double threads;   /* that the roofs are for */
    enum precision precision;
    struct level_use levels[LEVEL_COUNT];
    double compute_flops_per_second; /* for its precision, width and use of FMA; or 0 */
};

struct limit limit_of(const struct result *result, const struct region *region);

/* "93% of the one-core DRAM roof for reads"; nullptr if the limit is unknown. */
const char *limit_words(const struct limit *limit);

/* The level whose bytes the model counts for this loop's dot. The dot's intensity is the loop's
 * flops over levels[that level].bytes, if that level's kind allows. */
enum level limit_level_drawn(const struct limit *limit, enum model model);

/* MODEL_LEVELS if some loop has traffic, and MODEL_CACHE_AWARE otherwise. */
enum model limit_default_model(const struct profile *profile);

/* fp32 for single precision and below, otherwise fp64. */
enum precision limit_precision(const struct region *region);

/* The result's measured rate for a number of threads, which need not be whole or have been
 * measured. 0 if the result has no such kernel. */
double limit_bandwidth(const struct result *result, double threads, enum level level,
                       enum pattern kernel, bool nontemporal);
double limit_flop_rate(const struct result *result, double threads, enum precision precision,
                       enum op op, int vector_bits);

#endif
