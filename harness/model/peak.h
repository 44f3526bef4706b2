/* Theoretical peaks: cores x clock x lanes x instructions a cycle x flops an instruction. */
#ifndef MODEL_PEAK_H
#define MODEL_PEAK_H

#include "model/cores.h"
#include "model/result.h"
#include "model/units.h"

enum { PEAK_MAX_PARTS = 4 };

/* The cores of one type. */
struct peak_part {
    struct core_type type;
    int cores, vector_bits;
    const char *cores_source, *bits_source;
    double clock_hz[CLOCK_KIND_COUNT]; /* 0 where unknown */
    const char *clock_source[CLOCK_KIND_COUNT];
};

struct chip {
    struct peak_part parts[PEAK_MAX_PARTS];
    int part_count;
    int sockets; /* 0 if `cores` already counts them all */
    int nodes;   /* of a cluster; 0 for one machine */
};

/* Adds a row at each clock that all parts know. A chip without FMA gets two: multiplies alone,
 * then multiplies beside adds. So does one with a matrix unit: that unit, then its vector units. */
void peak_add_rows(const struct chip *chip, enum precision precision, struct result *result);

/* The product of the row's terms of that name, for its first core type; 1 if there is none. */
double peak_term(const struct peak_row *row, const char *name);

/* The row that a roof is judged against: the fastest kind of instruction. nullptr if none. */
const struct peak_row *peak_find(const struct result *result, enum precision precision,
                                 enum clock_kind clock);

/* "AMX" or "SMMLA", for a row whose operation is OP_MATRIX. */
const char *peak_matrix_unit(const struct peak_row *row);

/* "the base clock", "the all-core boost clock". */
const char *peak_clock_name(enum clock_kind clock);

struct dram_peak peak_of_dram(const struct dram *dram, double sockets);

#endif
