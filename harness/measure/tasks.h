/* The rows that a team is to measure, and the variants of each that compete. */
#ifndef MEASURE_TASKS_H
#define MEASURE_TASKS_H

#include "judge/row.h"

/* Masks have a bit for each value of the enum; 0 selects the default. */
struct selection {
    unsigned isas, precisions;
    unsigned ops, patterns, levels;
    bool skip_compute, skip_memory;
    /* A sweep's rows go to the result's sweep. SERIES_MIXED adds its rows to the usual ones. */
    enum series series;
    const size_list *sizes; /* for SERIES_SIZE */
    bool nontemporal;       /* for those and SERIES_THREADS */
    bool roofs_only;        /* of the compute kernels, just the roof of each precision */
};

enum task_role {
    ROLE_ROW,           /* it gives a row of the result */
    ROLE_CLOCK,         /* the roof kernel, run for its clock where it was not selected */
    ROLE_PLATEAU_CHECK, /* loads from arrays of half the size, which must be about as fast */
};

/* A task goes through these in order. It is restarted at most once by the schedule, if its tuning
 * proves to have been disturbed, and once more if the system's counters show other programs. */
enum task_state {
    TASK_TUNING,   /* some variants have not had an undisturbed round yet */
    TASK_SAMPLING, /* it is taking rounds with the best variant */
    TASK_DONE,     /* its figure has settled, or the time is up */
};

struct task {
    struct workload workload; /* the best variant so far */
    enum task_role role;
    enum series series;
    enum task_state state;
    bool is_second_try;

    double best_score;        /* that variant's rate in tuning; per cycle for compute */
    unsigned tried_stages;    /* a bit for each stage that has had an undisturbed round */
    enum reason tuning_doubt; /* why some stage has had none */

    struct rounds rounds;
    struct figure figure; /* once it is done */
    struct mark mark;     /* likewise */
};

typedef LIST(struct task) task_list;

/* The widest FMA or dot product among those selected, or else multiply beside add; or nullptr. */
const struct compute_kernel *tasks_roof(const struct selection *selection, uint32_t features,
                                        enum precision precision);

/* What a team of that scope measures, out of what was selected. */
struct selection tasks_narrow(const struct selection *selection, enum scope scope);

/* Fails if an instruction set or precision that was named cannot run here. */
bool tasks_check(const struct selection *selection, uint32_t features, struct error *err);

/* Compute tasks by instruction set, then memory tasks by level down to `deepest`. */
task_list tasks_for(const struct selection *selection, const struct team *team, int deepest);

enum precision tasks_array_precision(const struct selection *selection);

/* Tuning tries each stage on the winner of the ones before. False if a stage has nothing to try. */
enum { TASK_STAGES = 5, TASK_PASSES = 3 };
bool tasks_variant(const struct selection *selection, uint32_t features,
                   const struct workload *best, int stage, struct workload *variant);

/* A brief disturbance can make the best variant lose. Where the core alone sets the pace, that
 * error is large and a visit is short, so the stages are run several times, each in another place.
 */
int tasks_passes(const struct task *task);

/* The task that a plateau check is compared with. */
struct task *tasks_full_size(const task_list *tasks, const struct task *check);

/* Forgets what was measured, and starts tuning again. */
void tasks_restart(struct task *task);

void tasks_free(task_list *tasks);

#endif
