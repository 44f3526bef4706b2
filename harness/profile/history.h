/* What the trace windows saw of one loop, in order. A loop's traffic may change during the run, so
 * each window speaks only for the part of the run that is nearest to it. */
#ifndef PROFILE_HISTORY_H
#define PROFILE_HISTORY_H

#include "model/list.h"
#include "model/result/rows.h"

/* How far a loop had got at some moment. Trace windows are left out of both figures. */
struct progress {
    double instructions, cpu_seconds;
};

/* What one window saw of the loop once the model's L1 and L2 were warm. */
struct observation {
    unsigned window;          /* its number, from 0 */
    struct progress progress; /* when the window closed */
    size_t traced_functions;  /* in the whole program, when it opened */
    bool follows_a_change;    /* of the loop's speed; history_add sets it */
    double accesses, misses;  /* of L1 */
    double bytes;             /* that those accesses loaded and stored */
    /* The least and the most bytes that can have moved with each level. */
    double low[LEVEL_COUNT], high[LEVEL_COUNT];
};

struct loop_history {
    LIST(struct observation) windows;
    /* Between windows, only the loop's speed shows whether it still does the same. */
    struct progress checked;
    double usual_speed;     /* instructions a second around its last window; 0 until known */
    double changed_seconds; /* for which it has run at a very different speed since that window */
};

void history_add(struct loop_history *history, struct observation seen);

/* Takes the loop's progress from time to time. True if its speed has changed so much since its last
 * window that it needs another. */
bool history_check_speed(struct loop_history *history, struct progress now);

/* In the rest, `end` is the loop's progress at the end of the run. */

/* Sets `weights[window]` for each window in the history. With these weights, each window's share of
 * the accesses is the share of the run that it speaks for, and the weights' mean is 1. */
void history_weights(const struct loop_history *history, struct progress end, double *weights);

/* How far the whole run's traffic may lie on either side of the weighted mean, in bytes for each
 * byte that the loop loads and stores. It takes the traffic between two windows to lie between
 * theirs, so it is 0 if the windows agree. */
double history_variation(const struct loop_history *history, struct progress end, enum level level);

/* Whether much of the loop's time came after such a change, with no window to speak for it. */
bool history_misses_a_change(const struct loop_history *history, struct progress end);

#endif
