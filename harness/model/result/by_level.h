/* Macros that describe an array of numbers with one for each level of memory. */
#ifndef MODEL_RESULT_BY_LEVEL_H
#define MODEL_RESULT_BY_LEVEL_H

#include "model/result/describe.h"
#include "model/result/rows.h"

#define AT_LEVEL(name, array, level, how, what)                           \
    { .key = (name),                                                      \
      .offset = offsetof(struct OWNER, array) + (level) * sizeof(double), \
      .size = sizeof(double),                                             \
      .type = FIELD_REAL,                                                 \
      .presence = (how),                                                  \
      .description = (what) }

/* Three keys: L2, L3 and DRAM, each followed by `suffix`. */
#define BY_LEVEL(suffix, array, how, what)                 \
    AT_LEVEL("L2" suffix, array, LEVEL_L2, how, what),     \
        AT_LEVEL("L3" suffix, array, LEVEL_L3, how, what), \
        AT_LEVEL("DRAM" suffix, array, LEVEL_DRAM, how, what)

#endif
