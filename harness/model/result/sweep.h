/* The points of the curves that `sweep` measures. */
#ifndef MODEL_RESULT_SWEEP_H
#define MODEL_RESULT_SWEEP_H

#include "model/fields.h"
#include "model/list.h"
#include "model/result/rows.h"

enum series { SERIES_NONE, SERIES_SIZE, SERIES_LATENCY, SERIES_THREADS, SERIES_MIXED };

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const series_names[];

struct sweep_row {
    enum series series;
    const char *kernel;
    enum level level;
    bool nontemporal;
    size_t working_set_bytes;
    double bytes_per_second, latency_seconds;
    double intensity, flops_per_second, roof_flops_per_second;
    struct conditions run;
};

struct knee {
    enum level level;
    double size_bytes, latency_seconds;
};

extern const struct field sweep_fields[], knee_fields[];

#endif
