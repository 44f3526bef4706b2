#include "measure/burst.h"

#include "measure/rows.h"
#include "measure/schedule.h"
#include "measure/watch.h"
#include "model/text.h"

static void leave_out(struct burst *burst, const struct team *team, const char *why,
                      struct result *result)
{
    burst->incomplete = true;
    result_warn(result,
                text_format("On %s, %s.", text_count((double)team->members.count, "thread"), why));
}

/* Gives the deepest level that is selected and can be had, or -1. */
static int open_arena(struct burst *burst, const struct team *team, struct arena *arena,
                      struct result *result)
{
    const struct selection *selection = &burst->selection;
    int deepest = selection->skip_memory ? -1 : LEVEL_DRAM;
    struct error why;

    while (deepest >= 0 && selection->levels && !(selection->levels >> deepest & 1))
        deepest--;
    const int affordable = deepest < 0 ? -1 : arena_deepest_level(team, &why);
    if (affordable < deepest) {
        leave_out(burst, team, why.message, result);
        deepest = affordable;
    }
    if (deepest < 0 ||
        arena_open(team, (enum level)deepest, tasks_array_precision(selection), arena, &why))
        return deepest;
    /* Containers often forbid binding memory, and the run is whole enough without that. */
    if (team->scope == SCOPE_REMOTE)
        result_warn(result, text_format("Remote memory was not measured: %s.", why.message));
    else
        leave_out(burst, team, why.message, result);
    return -1;
}

/* Measures the tasks that are not done, and marks those that cannot be trusted. The evidence is
 * what has happened since `watch` was read. */
static bool measure_tasks(struct schedule *schedule, const struct watch *watch,
                          const struct result *result, struct error *err)
{
    const struct team *team = schedule->team;
    LIST(struct task *) open = {};

    EACH (task, schedule->tasks)
        if (task->state != TASK_DONE)
            *LIST_ADD(open) = task;
    const bool ok = schedule_tune(schedule, err) && schedule_sample(schedule, err);
    const struct evidence evidence = watch_since(watch, team);
    for (size_t i = 0; ok && i < open.count; i++) {
        struct task *task = open.items[i];
        if (!task->figure.doubt)
            task->figure.doubt = task->tuning_doubt;
        task->mark = judge_row(team, &task->workload, &task->figure, &evidence, result);
    }
    g_free(open.items);
    return ok;
}

static bool is_blamed_on_others(const struct task *task)
{
    const enum reason reason = task->mark.reason;
    return reason == REASON_OTHER_PROGRAMS || reason == REASON_BUSY_SIBLING ||
           reason == REASON_STEAL || reason == REASON_CACHE_SCALING;
}

/* Measures tasks again that something else disturbed, if the machine is quiet now. */
static bool measure_again_if_quiet(struct schedule *schedule, const struct result *result,
                                   struct error *err)
{
    const struct team *team = schedule->team;
    bool any = false;

    EACH (task, schedule->tasks)
        any = any || is_blamed_on_others(task);
    if (!any)
        return true;
    AUTO_WATCH watch = watch_read("/", team);
    if (!schedule_warm_up(team, err))
        return false;
    const struct evidence now = watch_since(&watch, team);
    if (judge_evidence(&now, team, true).reason)
        return true;
    EACH (task, schedule->tasks)
        if (is_blamed_on_others(task))
            tasks_restart(task);
    schedule->progress_from = schedule->progress_to;
    return measure_tasks(schedule, &watch, result, err);
}

static void mark_levels_off_their_plateau(task_list *tasks)
{
    EACH (half, *tasks) {
        if (half->role != ROLE_PLATEAU_CHECK || half->mark.reason)
            continue;
        const struct task *full = tasks_full_size(tasks, half);
        const struct mark mark =
            full->mark.reason
                ? NO_MARK
                : judge_plateau(half->workload.level, full->figure.rate, half->figure.rate);
        EACH (task, *tasks)
            if (!task->mark.reason && task->workload.memory &&
                task->workload.level == half->workload.level)
                task->mark = mark;
    }
}

static const struct task *roof_task(const struct team *team, const task_list *tasks)
{
    EACH (task, *tasks) {
        const struct compute_kernel *kernel = task->workload.compute;
        if (kernel && kernel == kernel_roof(kernel->precision, team->topology->features))
            return task;
    }
    return nullptr;
}

static void add_rows(const struct burst *burst, const struct schedule *schedule,
                     struct result *result)
{
    const struct task *roof = roof_task(schedule->team, &schedule->tasks);

    EACH (task, schedule->tasks) {
        const struct measured measured = { schedule->team, &task->workload, task->figure,
                                           task->mark,     schedule->arena, schedule->handover };
        if (task == roof && burst->chip)
            rows_note_clocks(&measured, burst->chip);
        if (task->role != ROLE_ROW)
            continue;
        if (task->series)
            rows_add_sweep(&measured, task->series, result);
        else
            rows_add(&measured, result);
    }
}

bool burst_measure(struct burst *burst, const struct team *team, struct result *result,
                   struct error *err)
{
    struct arena arena = {};
    struct schedule schedule = { .control = burst->control,
                                 .selection = &burst->selection,
                                 .team = team,
                                 .arena = &arena,
                                 .progress_from = burst->progress_from,
                                 .progress_to = burst->progress_to };
    AUTO_WATCH watch = watch_read("/", team);

    /* The threads start before free memory is counted, since their stacks take some. */
    bool ok = schedule_warm_up(team, err);
    if (ok)
        schedule.tasks =
            tasks_for(&burst->selection, team, open_arena(burst, team, &arena, result));
    /* Providing the arrays' pages keeps the system and the host busy, but disturbs no sample. */
    if (arena.mapping) {
        watch_free(&watch);
        watch = watch_read("/", team);
    }
    ok = ok && measure_tasks(&schedule, &watch, result, err) &&
         measure_again_if_quiet(&schedule, result, err);
    workers_dismiss();
    if (ok) {
        mark_levels_off_their_plateau(&schedule.tasks);
        add_rows(burst, &schedule, result);
    }
    arena_close(&arena);
    tasks_free(&schedule.tasks);
    return ok;
}

bool burst_fastest(struct burst *burst, const struct team *team, struct arena *arena,
                   struct workload *fastest, struct error *err)
{
    struct schedule schedule = { .control = burst->control,
                                 .selection = &burst->selection,
                                 .team = team,
                                 .arena = arena,
                                 .tasks = tasks_for(&burst->selection, team, LEVEL_DRAM) };
    double best_rate = -1;

    const bool ok =
        arena_deepest_level(team, err) == LEVEL_DRAM &&
        arena_open(team, LEVEL_DRAM, tasks_array_precision(&burst->selection), arena, err) &&
        schedule_tune(&schedule, err);
    EACH (task, schedule.tasks) {
        if (task->role == ROLE_ROW && task->workload.memory && task->best_score > best_rate) {
            best_rate = task->best_score;
            *fastest = task->workload;
        }
    }
    tasks_free(&schedule.tasks);
    return ok;
}
