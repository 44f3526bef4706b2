/* Reads other tools' results, and takes their figures as they stand. Private to the store module.
 */
#ifndef STORE_PEERS_H
#define STORE_PEERS_H

#include "store/tree.h"

enum { MOST_FOREIGN_ROWS = 10000 };

/* Each leaves result->source nullptr if the file is not that tool's. */
bool peers_read_ert(const json_t *root, struct result *result, struct error *err);
bool peers_read_carm_table(const char *text, struct result *result, struct error *err);
bool peers_read_carm_records(const char *text, struct result *result, struct error *err);

/* What STREAM, BabelStream, likwid-bench, HPL or hpcc printed. */
bool peers_read_log(const char *text, struct result *result, struct error *err);

/* A figure in units of `unit`; false, with a message, unless it could be a machine's. */
bool peers_rate(double figure, double unit, double *rate, struct error *err);

/* The size of the prefix that `unit` starts with: 1e9 for "GB/s", 2^20 for "MiBytes/sec". */
double peers_unit(const char *unit);

/* Warns about one line of the file. After the first few, one warning stands for the rest. */
void peers_warn(struct result *result, size_t line, const char *sentence);

#endif
