#include "judge/window.h"

#include "model/stats.h"
#include "model/text.h"

#include <math.h>

/* One thread's means over the bins from `first` to the end. */
struct means {
    double rate;                   /* all the work over all the time */
    double running_rate, clock_hz; /* of its readings, so as if no time were lost; or 0 */
};

static struct means means_of(const struct window *window, size_t thread, size_t first)
{
    const struct bin *bins = window->threads[thread].bins;
    double work = 0, rate = 0, clock_hz = 0, read = 0;

    for (size_t i = first; i < window->bin_count; i++) {
        work += bins[i].work;
        rate += bins[i].medians[QUANTITY_RATE];
        clock_hz += bins[i].medians[QUANTITY_CLOCK_HZ];
        read += bins[i].medians[QUANTITY_CLOCK_HZ] > 0;
    }
    return (struct means){ work / (window->bin_seconds * (double)MAX(window->bin_count - first, 1)),
                           rate / MAX(read, 1), clock_hz / MAX(read, 1) };
}

/* The same for the team. */
struct totals {
    double rate, running_rate;
    bool all_ran;
};

static struct totals totals_of(const struct window *window, size_t first)
{
    struct totals totals = { .all_ran = true };
    for (size_t t = 0; t < window->team->members.count; t++) {
        const struct means means = means_of(window, t, first);
        totals.rate += means.rate;
        totals.running_rate += means.running_rate;
        totals.all_ran = totals.all_ran && means.running_rate > 0;
    }
    return totals;
}

static double lost_fraction(const struct totals *totals)
{
    return totals->running_rate > 0 ? 1 - totals->rate / totals->running_rate : 1;
}

static size_t last_third(const struct window *window) { return 2 * window->bin_count / 3; }

/* As if no time were lost. A thread that never ran in the last third counts as it ran before. */
static struct thread_figure running_figure(const struct window *window, size_t thread)
{
    const struct core_checks *checks = &window->threads[thread].checks;
    struct means means = means_of(window, thread, last_third(window));

    if (means.clock_hz == 0)
        means = means_of(window, thread, 0);
    if (means.clock_hz == 0)
        return (struct thread_figure){};
    return (struct thread_figure){
        .rate = means.running_rate,
        .clock_hz = means.clock_hz,
        .per_cycle = means.running_rate / means.clock_hz,
        .doubt = checks->slower ? REASON_SLOWER_CORE : judge_core_checks(checks).reason,
        .error = MOST_LOST_BY_SHARING * (checks->shared + checks->slower) / MAX(checks->all, 1)
    };
}

static double team_rate_in(const struct window *window, size_t bin)
{
    double work = 0;
    for (size_t t = 0; t < window->team->members.count; t++)
        work += window->threads[t].bins[bin].work;
    return work / window->bin_seconds;
}

/* Of the team's rate in the bins of the last third. */
static double spread_of(const struct window *window)
{
    double rates[BIN_COUNT];
    size_t count = 0;
    for (size_t i = last_third(window); i < window->bin_count; i++)
        rates[count++] = team_rate_in(window, i);
    const double spread = stats_spread(rates, count);
    return isfinite(spread) ? spread : 0;
}

/* The mean clock of the team's fastest type of core, in each bin in which most of those ran. A mean
 * over both types would be the clock of no core, and could not be held against a rated one. */
static clock_samples samples_of(const struct window *window)
{
    const struct team *team = window->team;
    const int fastest = team_fastest_type(team);
    clock_samples samples = {};

    for (size_t i = 0; i < window->bin_count; i++) {
        const double *sensors = window->threads[0].bins[i].medians;
        double sum_hz = 0, threads = 0, ran = 0;
        for (size_t t = 0; t < team->members.count; t++) {
            const double hz = window->threads[t].bins[i].medians[QUANTITY_CLOCK_HZ];
            if (team->members.items[t].cpu->type != fastest)
                continue;
            sum_hz += hz;
            threads++;
            ran += hz > 0;
        }
        if (2 * ran > threads)
            *LIST_ADD(samples) =
                (struct clock_sample){ .seconds = (double)(i + 1) * window->bin_seconds,
                                       .clock_hz = sum_hz / ran,
                                       .flops_per_second =
                                           window->workload->compute ? team_rate_in(window, i) : 0,
                                       .celsius = sensors[QUANTITY_CELSIUS],
                                       .watts = sensors[QUANTITY_WATTS] };
    }
    return samples;
}

static struct mark mark_of(const struct window *window, const struct figure *figure,
                           const struct totals *last)
{
    const struct totals whole = totals_of(window, 0);
    const struct mark mark = judge_evidence(&window->evidence, window->team, true);
    const bool uses_memory = window->workload->memory || window->workload->has_traffic;
    const double most_lost = uses_memory ? MOST_LOST_IN_MEMORY : MOST_LOST_IN_COMPUTE;
    const bool lost_too_much = window->is_brief ? lost_fraction(&whole) > HARMLESS_SHARE_OF_TIME
                                                : lost_fraction(last) > most_lost ||
                                                      lost_fraction(&whole) > MOST_LOST_OVERALL;

    if (mark.reason)
        return mark;
    if (lost_too_much || (!last->all_ran && window->team->members.count == 1))
        return evidence_time_lost(&window->evidence,
                                  fmax(lost_fraction(last), lost_fraction(&whole)));
    return figure_mark(figure->doubt);
}

/* The most that the cores could do: each at its limit, and at the highest clock that its type is
 * rated for or was seen to reach. Infinite if that is unknown. */
static double highest_possible_flops(const struct window *window)
{
    const struct team *team = window->team;
    double highest_hz[PEAK_MAX_PARTS] = {}, rate = 0;

    for (size_t t = 0; t < team->members.count; t++) {
        const int type = team->members.items[t].cpu->type;
        highest_hz[type] =
            MAX(highest_hz[type], team->topology->chip.parts[type].clock_hz[CLOCK_BOOST]);
        for (size_t i = 0; i < window->bin_count; i++)
            highest_hz[type] =
                MAX(highest_hz[type], window->threads[t].bins[i].medians[QUANTITY_CLOCK_HZ]);
    }
    for (size_t t = 0; t < team->members.count; t++) {
        const double most = figure_thread_limit(team, t, window->workload) *
                            highest_hz[team->members.items[t].cpu->type];
        rate += most > 0 ? most : INFINITY;
    }
    return rate;
}

/* The most that the memory could give: what the team got while running, and as much again as the
 * other programs' and guests' CPUs can have taken. */
static double highest_possible_bandwidth(const struct window *window, const struct totals *last)
{
    const size_t threads = window->team->members.count;
    const double own_cpus = (double)threads * MIN(1 - lost_fraction(last), 1);
    double other_cpus = window->evidence.other_cpus;

    for (size_t t = 0; t < threads; t++) {
        const struct core_checks *checks = &window->threads[t].checks;
        other_cpus += (double)checks->shared / MAX(checks->all, 1);
    }
    return last->all_ran && own_cpus > 0
               ? last->running_rate * (1 + MOST_TRAFFIC_OF_ANOTHER_CPU * other_cpus / own_cpus)
               : INFINITY;
}

/* Interference that slows the threads down without pausing them. */
static const char *hidden_interference(const struct window *window, const struct figure *figure,
                                       const struct totals *last)
{
    const struct evidence *evidence = &window->evidence;
    if (evidence_of_other_programs(evidence) || evidence_of_busy_siblings(evidence))
        return judge_evidence(evidence, window->team, true).text;
    if (figure->doubt == REASON_SHARED_CORE)
        return figure_mark(figure->doubt).text;
    return last->all_ran ? nullptr : "some threads did not run at all in the last third";
}

/* Interference only lowers a rate. So the true one lies between what was measured, and that with
 * the lost time given back. */
static struct interval interval_of(const struct window *window, const struct figure *figure,
                                   const struct totals *last)
{
    /* The interquartile range of a normal distribution is 1.35 standard deviations. */
    const double bins = (double)MAX(window->bin_count - last_third(window), 1),
                 noise = MAX(STANDARD_ERRORS * figure->spread / 1.35 / sqrt(bins), LEAST_NOISE);
    const double lost = lost_fraction(last), timer_error = window->evidence.timer_error;
    const char *hidden = hidden_interference(window, figure, last);
    struct interval interval = { figure->rate, MAX(figure->rate, last->running_rate) * (1 + noise),
                                 "the rate is closer to the pass mark than its own noise" };

    if (hidden) {
        interval.high =
            fmax(interval.high, window->workload->memory ? highest_possible_bandwidth(window, last)
                                                         : highest_possible_flops(window));
        interval.why = hidden;
    } else if (lost > noise) {
        interval.why = evidence_add_cause(&window->evidence,
                                          text_format("%.1f%% of the time was lost", 100 * lost));
    }
    if (timer_error > MOST_TIMER_DISAGREEMENT) {
        interval.low /= 1 + timer_error;
        interval.high *= 1 + timer_error;
        interval.why = text_format("the system's two timers differ by %.1f%%", 100 * timer_error);
    }
    return interval;
}

struct window_judgement judge_window(const struct window *window)
{
    const size_t count = window->team->members.count;
    g_autofree struct thread_figure *threads = g_new(struct thread_figure, count);
    const struct totals last = totals_of(window, last_third(window));

    for (size_t t = 0; t < count; t++)
        threads[t] = running_figure(window, t);
    struct figure figure = figure_add_up(window->team, window->workload, threads);
    figure.spread = spread_of(window);
    if (!window->is_brief) {
        figure.per_cycle *= figure.rate > 0 ? last.rate / figure.rate : 0;
        figure.rate = last.rate;
    }
    return (struct window_judgement){ figure, mark_of(window, &figure, &last),
                                      interval_of(window, &figure, &last), samples_of(window) };
}
