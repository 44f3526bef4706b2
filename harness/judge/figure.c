#include "judge/figure.h"

#include <math.h>

struct tolerance figure_tolerance(const struct workload *workload)
{
    return workload->memory ? MEMORY_TOLERANCE[workload->level] : COMPUTE_TOLERANCE;
}

double figure_thread_limit(const struct team *team, size_t thread, const struct workload *workload)
{
    const struct core_type *type = team_core_type(team, thread);
    const struct compute_kernel *kernel = workload->compute;

    if (kernel)
        return cores_flops_per_cycle(type, kernel->op, kernel->precision, kernel->vector_bits) *
               team_fpu_share(team, thread);
    if (!workload->memory || workload_is_beyond_core(workload))
        return 0;
    /* Cores that share a floating-point unit still have an L1 each. */
    return cores_bytes_per_cycle(type, workload->memory->pattern, (int)workload->level + 1) *
           (type->flags & CORE_SHARED_FPU ? 1 : team_fpu_share(team, thread));
}

/* A thread that was held back can have lost no more than separates it from its limit. */
static double possible_error(const struct thread_figure *thread, double limit)
{
    const bool held_back = thread->doubt == REASON_SHARED_CORE && limit > 0;
    return thread->rate *
           (held_back ? MIN(thread->error, fabs(limit / thread->per_cycle - 1)) : thread->error);
}

/* The doubt that could move the figure most, if all of them together could move it too far. */
static enum reason weigh_doubts(const double errors[REASON_COUNT], double allowed)
{
    enum reason largest = REASON_NONE;
    double total = 0;
    for (enum reason doubt = REASON_NONE + 1; doubt < REASON_COUNT; doubt++) {
        total += errors[doubt];
        if (errors[doubt] > errors[largest])
            largest = doubt;
    }
    return total > allowed ? largest : REASON_NONE;
}

static void average_clocks(const struct team *team, const struct workload *workload,
                           const struct thread_figure *threads, struct figure *figure)
{
    double weights = 0, of_type[PEAK_MAX_PARTS] = {};

    for (size_t t = 0; t < team->members.count; t++) {
        const double weight = workload->compute ? threads[t].per_cycle : 1;
        const int type = team->members.items[t].cpu->type;
        if (threads[t].clock_hz == 0)
            continue;
        figure->clock_hz += weight * threads[t].clock_hz;
        weights += weight;
        figure->type_clock_hz[type] += threads[t].clock_hz;
        of_type[type]++;
    }
    figure->clock_hz = weights > 0 ? figure->clock_hz / weights : 0;
    for (int type = 0; type < PEAK_MAX_PARTS; type++)
        figure->type_clock_hz[type] /= MAX(of_type[type], 1);

    figure->slowest_clock_ratio = 1;
    for (size_t t = 0; t < team->members.count; t++) {
        const struct cpu *cpu = team->members.items[t].cpu;
        const double hz = threads[t].clock_hz, count = of_type[cpu->type];
        if (hz == 0 || count < 2)
            continue;
        const double others_hz = (figure->type_clock_hz[cpu->type] * count - hz) / (count - 1);
        if (hz / others_hz < figure->slowest_clock_ratio) {
            figure->slowest_cpu = cpu->number;
            figure->slowest_clock_ratio = hz / others_hz;
        }
    }
}

struct figure figure_add_up(const struct team *team, const struct workload *workload,
                            const struct thread_figure *threads)
{
    struct figure figure = {};
    double errors[REASON_COUNT] = {};
    bool limit_is_known = !team_mixes_hidden_core_types(team);

    for (size_t t = 0; t < team->members.count; t++) {
        const struct thread_figure *thread = &threads[t];
        const double limit = figure_thread_limit(team, t, workload);
        figure.rate += thread->rate;
        figure.per_cycle += thread->per_cycle;
        figure.limit_per_cycle += limit;
        figure.limit_rate += limit * thread->clock_hz;
        limit_is_known = limit_is_known && limit > 0;
        if (thread->doubt)
            errors[thread->doubt] += possible_error(thread, limit);
    }
    if (!limit_is_known)
        figure.limit_per_cycle = figure.limit_rate = 0;
    average_clocks(team, workload, threads, &figure);

    figure.doubt =
        weigh_doubts(errors, DOUBT_ALLOWANCE * figure_tolerance(workload).figure * figure.rate);
    if (!figure.doubt && team_lacks_clock_calibration(team))
        figure.doubt = REASON_CLOCK_PROBE;
    if (!figure.doubt && workload->compute && limit_is_known &&
        figure.per_cycle > MOST_OVER_COMPUTE_LIMIT * figure.limit_per_cycle)
        figure.doubt = REASON_ABOVE_LIMIT;
    return figure;
}

struct mark figure_mark(enum reason doubt)
{
    static const char *const texts[REASON_COUNT] = {
        [REASON_SHARED_CORE] = "the host too often ran another virtual CPU on the same core",
        [REASON_SLOWER_CORE] = "the host ran a virtual CPU on a slower type of core",
        [REASON_NOT_TOGETHER] = "too few samples were taken while all threads were running",
        [REASON_SAMPLES_DIFFER] = "the samples differ more than those of an undisturbed machine do",
        [REASON_UNSTEADY] = "the rate changed from one round of samples to the next",
        [REASON_CLOCK_PROBE] = "fault in the measurement: the two clock probes disagree",
        [REASON_ABOVE_LIMIT] = "fault in the measurement or the core table: faster than the limit",
    };
    return (struct mark){ doubt, texts[doubt] };
}

bool figure_falls_short(const struct team *team, const struct workload *workload,
                        const struct figure *figure)
{
    const struct compute_kernel *kernel = workload->compute;
    if (!kernel || kernel != kernel_roof(kernel->precision, team->topology->features))
        return false;

    const bool is_mixed = kernel->op == OP_MUL_ADD || team->members.count > (size_t)team->cores;
    double reach = is_mixed ? USUAL_MIXED_REACH : USUAL_REACH;
    for (size_t t = 0; t < team->members.count; t++)
        if (team_core_type(team, t)->flags & CORE_FALLS_SHORT)
            reach = USUAL_POOR_REACH;
    return figure->per_cycle < reach * figure->limit_per_cycle;
}
