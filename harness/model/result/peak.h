/* Theoretical peaks, each with the terms of its formula. */
#ifndef MODEL_RESULT_PEAK_H
#define MODEL_RESULT_PEAK_H

#include "kernels/names.h"
#include "model/fields.h"
#include "model/list.h"

enum clock_kind {
    CLOCK_GIVEN,
    CLOCK_BOOST,
    CLOCK_BASE,
    CLOCK_ALL_CORE,
    CLOCK_AVX512,
    CLOCK_MEASURED,
    CLOCK_KIND_COUNT
};

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const clock_kind_names[];

struct peak_term {
    const char *name;
    double value;
    const char *source, *core_type;
};

struct peak_row {
    enum precision precision;
    enum op op;
    enum clock_kind clock;
    double flops_per_second;
    LIST(struct peak_term) terms;
};

struct dram_peak {
    double bytes_per_second, channels, transfers_per_second;
    const char *source;
};

extern const struct field peak_fields[], dram_peak_fields[];

#endif
