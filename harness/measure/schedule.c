#include "measure/schedule.h"

#include "measure/timer.h"
#include "model/text.h"

#include <math.h>

enum { SAMPLES = 6, TUNING_SAMPLES = 4 }; /* in a round; each leaves room for a bad one */

constexpr double WARM_SECONDS = 0.2e-3;
/* Intel's cores take two milliseconds to return to the clock of narrower vectors. */
constexpr double NEW_WIDTH_WARM_SECONDS = 2.5e-3;
enum { WIDEST_VECTOR_AT_FULL_CLOCK = 128 };

/* Governors raise the clock in steps, tens of milliseconds apart. */
constexpr double GOVERNOR_ROUND_SECONDS = 10e-3;
constexpr double LONGEST_WARM_UP_SECONDS = 0.4;
constexpr double CLOCK_STEP = 1.01;
enum { STEADY_ROUNDS = 3 };

/* A disturbance often lasts a good part of a second. The extra time for waiting it out is this
 * many times what the team's work has taken otherwise, within these bounds. */
constexpr double EXTRA_TIME_FACTOR = 3;
constexpr double LEAST_EXTRA_SECONDS = 0.2;
constexpr double MOST_EXTRA_SECONDS = 1;

constexpr double TUNING_SHARE_OF_PROGRESS = 0.5;

bool schedule_warm_up(const struct team *team, struct error *err)
{
    const struct round_plan plan = { .team = team,
                                     .workload.compute =
                                         kernel_roof(FP64, team->topology->features),
                                     .warm_seconds = GOVERNOR_ROUND_SECONDS,
                                     .samples = SAMPLES };
    const double deadline = timer_now() + LONGEST_WARM_UP_SECONDS;
    double highest_hz = 0;

    for (int steady = 0; steady < STEADY_ROUNDS && timer_now() < deadline;) {
        g_autofree struct reading *readings = round_run(&plan, err);
        if (!readings)
            return false;
        const double hz = judge_one_round(team, &plan.workload, readings).clock_hz;
        steady = hz < CLOCK_STEP * highest_hz ? steady + 1 : 0;
        highest_hz = fmax(highest_hz, hz);
    }
    return true;
}

static void report(const struct schedule *schedule, double fraction)
{
    control_report(
        schedule->control,
        text_format("Measuring %s", text_count((double)schedule->team->members.count, "thread")),
        schedule->progress_from + fraction * (schedule->progress_to - schedule->progress_from));
}

/* Intel's clock depends on the vectors' width, and on whether they do arithmetic or only move data.
 * Gives a number that is equal for workloads that have the same clock. */
static int clock_class(const struct workload *workload)
{
    const struct memory_kernel *memory = workload->memory;
    const int bits = workload->compute ? workload->compute->vector_bits
                     : memory          ? memory->vector_bits
                                       : 0;
    const bool calculates =
        workload->compute || (memory && pattern_costs[memory->pattern].flops > 0);
    return bits <= WIDEST_VECTOR_AT_FULL_CLOCK ? 1 : bits + calculates;
}

static double warm_seconds(struct schedule *schedule, const struct workload *workload)
{
    /* The clock hardly matters to DRAM, so that does not wait; but whatever follows it does. */
    const bool is_dram = workload->memory && workload->level == LEVEL_DRAM;
    const bool clock_lags = !schedule->team->topology->probe_under_full_load && !is_dram &&
                            clock_class(workload) != schedule->last_clock_class;

    schedule->last_clock_class = is_dram ? 0 : clock_class(workload);
    return clock_lags ? NEW_WIDTH_WARM_SECONDS : WARM_SECONDS;
}

static double extra_time_allowed(const struct schedule *schedule)
{
    const double working = timer_now() - schedule->started_seconds - schedule->extra_seconds;
    return CLAMP(EXTRA_TIME_FACTOR * working, LEAST_EXTRA_SECONDS, MOST_EXTRA_SECONDS);
}

static bool time_is_up(const struct schedule *schedule)
{
    return schedule->extra_seconds > extra_time_allowed(schedule);
}

/* The caller's plan says what to run, for how many samples, and whether to check or wait. A round
 * counts as extra time if an undisturbed machine would not need it, or if it waited in vain. */
static struct reading *take_round(struct schedule *schedule, struct round_plan plan, bool is_extra,
                                  struct error *err)
{
    const double start = timer_now();

    if (*schedule->control->interrupted) {
        (void)INTERRUPTED(err);
        return nullptr;
    }
    plan.team = schedule->team;
    plan.arena = schedule->arena;
    plan.warm_seconds = fmax(plan.warm_seconds, warm_seconds(schedule, &plan.workload));
    plan.waits = plan.waits && !time_is_up(schedule);
    struct reading *readings = round_run(&plan, err);
    if (is_extra || (readings && plan.waits && readings->doubt == REASON_SHARED_CORE))
        schedule->extra_seconds += timer_now() - start;
    return readings;
}

static bool find_variant(const struct schedule *schedule, const struct task *task, int stage,
                         struct workload *variant)
{
    return task->state == TASK_TUNING && task->role != ROLE_PLATEAU_CHECK &&
           tasks_variant(schedule->selection, schedule->team->topology->features, &task->workload,
                         stage, variant);
}

static bool try_variant(struct schedule *schedule, struct task *task, int stage,
                        struct workload variant, bool is_retry, struct error *err)
{
    struct reading *readings = take_round(
        schedule,
        (struct round_plan){ .workload = variant, .samples = TUNING_SAMPLES, .waits = is_retry },
        is_retry, err);
    if (!readings)
        return false;
    const struct figure figure = judge_one_round(schedule->team, &variant, readings);
    /* Between two mixes of instructions, a move of the clock must not decide. */
    const double score = variant.compute ? figure.per_cycle : figure.rate;
    /* A doubtful round can be too high as well as too low, so it leads only until a good one comes.
     */
    const bool leader_is_good = task->tried_stages != 0;
    const bool wins = figure.doubt ? !leader_is_good && score > task->best_score
                                   : !leader_is_good || score > task->best_score;

    if (figure.doubt)
        task->tuning_doubt = figure.doubt;
    else
        task->tried_stages |= 1U << stage;
    if (wins) {
        task->workload = variant;
        task->best_score = score;
        g_free(task->rounds.tuning);
        task->rounds.tuning = g_steal_pointer(&readings);
    }
    g_free(readings);
    return true;
}

/* Ends a task's tuning if every variant has had an undisturbed round. */
static void finish_tuning(const struct schedule *schedule, struct task *task)
{
    struct workload unused;
    for (int stage = 0; stage < TASK_STAGES; stage++)
        if (!(task->tried_stages >> stage & 1) && find_variant(schedule, task, stage, &unused))
            return;
    if (task->state == TASK_TUNING) {
        task->state = TASK_SAMPLING;
        task->tuning_doubt = REASON_NONE;
    }
}

bool schedule_tune(struct schedule *schedule, struct error *err)
{
    schedule->started_seconds = timer_now();
    schedule->extra_seconds = 0;
    for (int step = 0; step < TASK_PASSES * TASK_STAGES; step++) {
        const int pass = step / TASK_STAGES, stage = step % TASK_STAGES;
        report(schedule, TUNING_SHARE_OF_PROGRESS * step / (TASK_PASSES * TASK_STAGES));
        EACH (task, schedule->tasks) {
            struct workload variant;
            if (pass >= tasks_passes(task) || !find_variant(schedule, task, stage, &variant))
                continue;
            variant.place = (double)pass / TASK_PASSES;
            if (!try_variant(schedule, task, stage, variant, false, err))
                return false;
        }
    }
    EACH (task, schedule->tasks)
        finish_tuning(schedule, task);
    return true;
}

static bool tune_again(struct schedule *schedule, struct task *task, struct error *err)
{
    struct workload variant;
    for (int stage = 0; stage < TASK_STAGES; stage++)
        if (!(task->tried_stages >> stage & 1) && find_variant(schedule, task, stage, &variant) &&
            !try_variant(schedule, task, stage, variant, true, err))
            return false;
    finish_tuning(schedule, task);
    return true;
}

/* Moves a task on after one more round. */
static void review(const struct schedule *schedule, struct task *task)
{
    const size_t rounds = task->rounds.taken.count;
    if (rounds < ROUNDS_TO_SETTLE)
        return;
    const struct row_judgement row = judge_rounds(schedule->team, &task->workload, &task->rounds);

    task->figure = row.figure;
    if (row.doubts_tuning && !task->is_second_try && !time_is_up(schedule))
        tasks_restart(task);
    else if (row.is_settled || time_is_up(schedule) || rounds == MOST_ROUNDS)
        task->state = TASK_DONE;
}

static bool sample(struct schedule *schedule, struct task *task, struct error *err)
{
    const size_t rounds = task->rounds.taken.count;

    if (task->role == ROLE_PLATEAU_CHECK && rounds == 0) {
        task->workload = tasks_full_size(&schedule->tasks, task)->workload;
        task->workload.halved = true;
    }
    struct reading *readings =
        take_round(schedule,
                   (struct round_plan){ .workload = task->workload,
                                        .samples = SAMPLES,
                                        .checks = rounds == ROUNDS_TO_SETTLE - 1,
                                        .waits = rounds > 0 },
                   rounds >= ROUNDS_TO_SETTLE, err);
    if (!readings)
        return false;
    *LIST_ADD(task->rounds.taken) = readings;
    review(schedule, task);
    return true;
}

static bool has_work(const task_list *tasks, bool in_dram)
{
    EACH (task, *tasks)
        if (task->state != TASK_DONE &&
            (!in_dram || (task->workload.memory && task->workload.level == LEVEL_DRAM)))
            return true;
    return false;
}

/* Gives each task that is not done one turn. */
static bool take_turns(struct schedule *schedule, struct error *err)
{
    const bool has_dram = has_work(&schedule->tasks, true);

    EACH (task, schedule->tasks) {
        if (task->state == TASK_TUNING && time_is_up(schedule))
            task->state = TASK_SAMPLING;
        if (task->state == TASK_TUNING && !tune_again(schedule, task, err))
            return false;
        if (task->state == TASK_SAMPLING && !sample(schedule, task, err))
            return false;
    }
    return !has_dram || handover_add(schedule->team, &schedule->handover, err);
}

/* The turns of the last few tasks are short. So that they outlast a disturbance, the later ones are
 * spread over the extra time. The roof kernel keeps the cores busy in between. */
static bool wait_for_turn(struct schedule *schedule, int turn, struct error *err)
{
    const double share =
                     (double)(turn - ROUNDS_WITHOUT_A_MARK) / (MOST_ROUNDS - ROUNDS_WITHOUT_A_MARK),
                 wait = share * extra_time_allowed(schedule) - schedule->extra_seconds;
    if (wait <= 0)
        return true;
    g_autofree struct reading *unused =
        take_round(schedule,
                   (struct round_plan){ .workload.compute =
                                            kernel_roof(FP64, schedule->team->topology->features),
                                        .warm_seconds = wait,
                                        .samples = SAMPLES },
                   true, err);
    return unused != nullptr;
}

bool schedule_sample(struct schedule *schedule, struct error *err)
{
    bool ok =
        !has_work(&schedule->tasks, true) || handover_add(schedule->team, &schedule->handover, err);

    for (int turn = 0; ok && has_work(&schedule->tasks, false); turn++) {
        report(schedule, TUNING_SHARE_OF_PROGRESS + (1 - TUNING_SHARE_OF_PROGRESS) *
                                                        MIN(turn, ROUNDS_TO_SETTLE) /
                                                        ROUNDS_TO_SETTLE);
        ok = wait_for_turn(schedule, turn, err) && take_turns(schedule, err);
    }
    return ok;
}

/* Bytes a second: about the slowest of the last ten years' servers. */
constexpr double SLOW_CORE_DRAM = 8e9;
constexpr double SLOW_SOCKET_DRAM = 60e9;
constexpr double SLOW_CORE_CACHE = 15e9;
constexpr double FIRST_TOUCH_SHARE = 0.2;
constexpr double REMOTE_SHARE = 0.5; /* of the rate from DRAM */

static double slow_dram_rate(const struct team *team)
{
    int sockets = 0, last = -1;
    EACH (member, team->members) {
        sockets += member->cpu->package > last;
        last = MAX(last, member->cpu->package);
    }
    return fmin(SLOW_CORE_DRAM * team->cores, SLOW_SOCKET_DRAM * sockets) *
           (team->scope == SCOPE_REMOTE ? REMOTE_SHARE : 1);
}

double schedule_seconds(const struct selection *selection, const struct team *team)
{
    struct schedule schedule = { .selection = selection,
                                 .team = team,
                                 .tasks = tasks_for(selection, team, LEVEL_DRAM) };
    const double threads = (double)team->members.count, dram_rate = slow_dram_rate(team);
    double seconds = LONGEST_WARM_UP_SECONDS;

    if (!selection->skip_memory)
        seconds += (double)team_bytes(team, LEVEL_DRAM) / (FIRST_TOUCH_SHARE * dram_rate);
    EACH (task, schedule.tasks) {
        const double rate =
            (task->workload.level == LEVEL_DRAM ? dram_rate : SLOW_CORE_CACHE * team->cores) /
            threads;
        struct round_plan plan = { .team = team,
                                   .workload = task->workload,
                                   .warm_seconds = warm_seconds(&schedule, &task->workload),
                                   .samples = SAMPLES };
        seconds += ROUNDS_TO_SETTLE * round_seconds(&plan, rate);
        plan.samples = TUNING_SAMPLES;
        for (int stage = 0; stage < TASK_STAGES; stage++)
            if (find_variant(&schedule, task, stage, &plan.workload))
                seconds += tasks_passes(task) * round_seconds(&plan, rate);
    }
    tasks_free(&schedule.tasks);
    return seconds;
}
