/* The result document, in base units. Its parts are in the folder `result`, where each header's .c
 * file describes the members. An unknown number is 0 unless noted, and an unknown text is nullptr;
 * neither is saved. */
#ifndef MODEL_RESULT_H
#define MODEL_RESULT_H

#include "model/result/claim.h"
#include "model/result/compare.h"
#include "model/result/costs.h"
#include "model/result/estimate.h"
#include "model/result/guest.h"
#include "model/result/machine.h"
#include "model/result/peak.h"
#include "model/result/points.h"
#include "model/result/profile.h"
#include "model/result/rows.h"
#include "model/result/sweep.h"

enum { RESULT_FORMAT = 1 };

struct result {
    int format;
    const char *command, *source, *version, *compiler, *date, *roofs_date;
    double seconds;
    struct machine machine;
    struct guest guest;
    LIST(struct peak_row) peak;
    struct dram_peak dram_peak;
    LIST(struct compute_row) compute;
    LIST(struct memory_row) memory;
    struct costs costs;
    LIST(struct slow_core) slow_cores;
    struct claim claim;
    LIST(struct clock_row) clock;
    struct profile profile;
    LIST(struct sweep_row) sweep;
    LIST(struct knee) knees;
    int saturating_threads;
    LIST(struct plan_step) plan;
    struct estimate estimate;
    LIST(struct user_point) points;
    text_list compared;
    LIST(struct ratio) ratios;
    bool regressed;
    LIST(struct host_group) groups;
    LIST(struct outlier) outliers;
    LIST(struct host) hosts;
    text_list notes, warnings;
};

/* Leaves an empty result. */
void result_free(struct result *result);

/* For a local variable that is released when its scope ends. */
#define AUTO_RESULT __attribute__((cleanup(result_free))) struct result

/* Adds a sentence to the warnings, unless it is there. */
void result_warn(struct result *result, const char *sentence);

/* Adds a sentence to the notes, unless it is there. */
void result_note(struct result *result, const char *sentence);

/* Marks a row as disturbed. The first mark stays, and NO_MARK changes nothing. */
void result_mark(struct conditions *run, struct mark mark);

/* Marks a row that was read from another tool, whose own check failed. nullptr changes nothing. */
void result_disturb(struct conditions *run, const char *reason);

/* Why a row is disturbed; never nullptr, though a file may leave the reason out. */
const char *result_reason(const struct conditions *run);

/* Whether two rows ran on the same CPUs in the same way. */
bool result_same_team(const struct conditions *a, const struct conditions *b);

#endif
