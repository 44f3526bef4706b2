/* The parts of a report. Each adds nothing if the result lacks its section. */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "analysis/roofs.h"
#include "report/document.h"

/* The answer first, then the main rows of one core and all, on one 80 x 40 screen. */
void section_summary(const struct result *result, struct view view, struct document *document);

void section_all_rows(const struct result *result, struct document *document);

/* Each peak with its formula, and each term's source. */
void section_peak(const struct result *result, struct document *document);

/* One line: the peaks of the first precision. */
void section_peak_brief(const struct result *result, struct document *document);

/* What a guest's CPUs really are, the notes, and whether the machine is simulated. */
void section_findings(const struct result *result, struct document *document);
void section_per_core(const struct result *result, struct document *document);
void section_claim(const struct result *result, struct document *document);

/* What follows the verdict on a measurement, in its full report. */
void section_verdict_report(const struct result *result, struct document *document);

/* HPL's efficiency against what a machine sustains. False if the result is no such comparison. */
bool section_hpl(const struct result *result, struct document *document);

void section_clock(const struct result *result, struct document *document);
void section_profile(const struct result *result, bool verbose, struct document *document);
void section_sweep(const struct result *result, bool verbose, struct document *document);
void section_plan(const struct result *result, struct document *document);
void section_estimate(const struct result *result, struct document *document);
void section_compare(const struct result *result, struct document *document);
void section_points(const struct result *result, struct document *document);

/* What to say of the points that are above the roofs; nullptr if none is. */
const char *section_points_doubt(const struct result *result);

/* Another tool's figures, as it named them. */
void section_foreign(const struct result *result, struct document *document);

void section_method(const struct result *result, struct document *document);
void section_machine(const struct result *result, struct document *document);

/* Whatever suits the command that made the result. */
void sections_of_result(const struct result *result, bool verbose, struct document *document);

/* The same, with the headline of a measurement taken from the roofs of that view. */
void sections_of_view(const struct result *result, struct view view, bool verbose,
                      struct document *document);

#endif
