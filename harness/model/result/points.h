/* Points that a user asked to have drawn on the chart. */
#ifndef MODEL_RESULT_POINTS_H
#define MODEL_RESULT_POINTS_H

#include "model/fields.h"
#include "model/list.h"

struct user_point {
    const char *name, *file, *precision, *roof;
    int threads;
    double intensity, flops_per_second, fraction;
    bool above_roofs;
};

extern const struct field point_fields[];

#endif
