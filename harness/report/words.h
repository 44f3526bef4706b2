/* How tables and charts name things. */
#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

#include "model/result.h"

/* "AMD EPYC (Zen 3)". */
const char *words_machine(const struct machine *machine);

/* "2 cores", "8 cores (one L3)". */
const char *words_team(const struct conditions *run);

/* "FMA AVX-512". */
const char *words_compute(const struct compute_row *row);
const char *words_isa(enum isa isa);

/* "triad", "add NT". */
const char *words_kernel(const struct memory_row *row);

/* "GFLOP/s", or "GOP/s" for integers. */
const char *words_rate_unit(enum precision precision);

/* In units of 10^9, with an asterisk if `run` is disturbed. `run` may be nullptr. */
const char *words_giga(double value, const struct conditions *run);

const char *words_load(const struct clock_row *row);

/* What the clock did, in a line. */
const char *words_clock(const struct clock_row *row);

/* "solve grid.c:42", in at most `limit` characters. */
const char *words_region(const struct region *region, size_t limit);

/* The command, shortened, without the program's folder. */
const char *words_program(const struct profile *profile);

const char *words_saturation(const struct result *result, int most_threads);

/* The machine, or the other tool that the figures are from. */
const char *words_subject(const struct result *result);

/* "?" if they are not stated. */
/* "48.1% of the DRAM roof; headroom 2.08x". `which` follows the word roof. */
const char *words_headroom(double fraction, const char *roof, const char *which);

/* " (fp32, 1 thread)", as far as the point's file said; otherwise "". */
const char *words_stated(const struct user_point *point);

const char *words_threads(int threads);

/* Each is empty if a value is unknown. */
#define WORDS_MARK_LEGEND "* marks a disturbed figure."

const char *words_ghz(double hz);
const char *words_percent(double part, double whole);

#endif
