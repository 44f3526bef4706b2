#include "judge/row.h"

#include "model/stats.h"
#include "model/text.h"

#include <math.h>

void rounds_free(struct rounds *rounds)
{
    EACH (readings, rounds->taken)
        g_free(*readings);
    g_free(rounds->taken.items);
    g_free(rounds->tuning);
    *rounds = (struct rounds){};
}

static struct thread_figure figure_of_reading(const struct reading *reading)
{
    return (struct thread_figure){ reading->rate, reading->clock_hz, reading->per_cycle,
                                   reading->doubt, MOST_LOST_BY_SHARING };
}

struct figure judge_one_round(const struct team *team, const struct workload *workload,
                              const struct reading *readings)
{
    g_autofree struct thread_figure *threads = g_new(struct thread_figure, team->members.count);
    for (size_t t = 0; t < team->members.count; t++)
        threads[t] = figure_of_reading(&readings[t]);
    return figure_add_up(team, workload, threads);
}

/* Interference only ever lowers a rate, so a lower one was held back. The work per cycle decides,
 * since the clock may move. But a bad clock reading changes that too, so the rate a second must
 * show at least half of the difference. */
static bool is_held_back(double rate, double per_cycle, double best_rate, double best_per_cycle,
                         double tolerance)
{
    const double shortfall = 1 - per_cycle / best_per_cycle;
    return shortfall > tolerance && 1 - rate / best_rate > shortfall / 2;
}

/* Some of one thread's readings. */
struct choice {
    const struct reading *readings[MOST_ROUNDS];
    size_t count;
};

static struct choice readings_with(const struct rounds *rounds, size_t thread, enum reason doubt)
{
    struct choice choice;
    choice.count = 0;
    EACH (readings, rounds->taken)
        if ((*readings)[thread].doubt == doubt)
            choice.readings[choice.count++] = &(*readings)[thread];
    return choice;
}

static enum reason commonest_doubt(const struct rounds *rounds, size_t thread)
{
    size_t counts[REASON_COUNT] = {};
    enum reason commonest = REASON_NONE;
    EACH (readings, rounds->taken) {
        const enum reason doubt = (*readings)[thread].doubt;
        if (doubt && ++counts[doubt] > counts[commonest])
            commonest = doubt;
    }
    return commonest;
}

static bool shows_up(const struct reading *other, const struct reading *own, double tolerance)
{
    return !other->doubt &&
           is_held_back(own->rate, own->per_cycle, other->rate, other->per_cycle, tolerance);
}

/* The readings that no other undisturbed reading, nor the one from tuning, shows up as too low. */
static struct choice not_held_back(const struct choice *undisturbed, const struct reading *tuning,
                                   double tolerance)
{
    struct choice choice;
    choice.count = 0;
    for (size_t i = 0; i < undisturbed->count; i++) {
        const struct reading *own = undisturbed->readings[i];
        bool held_back = tuning && shows_up(tuning, own, tolerance);
        for (size_t j = 0; j < undisturbed->count && !held_back; j++)
            held_back = shows_up(undisturbed->readings[j], own, tolerance);
        if (!held_back)
            choice.readings[choice.count++] = own;
    }
    return choice;
}

/* A thread's figure, and what is known about its quality. */
struct thread_summary {
    struct thread_figure figure;
    double spread;        /* of the rates in all its rounds */
    double sample_spread; /* of the work per cycle within a round */
    size_t trusted_rounds;
};

static struct thread_summary summarise(const struct choice *choice)
{
    double rates[MOST_ROUNDS], clocks_hz[MOST_ROUNDS], per_cycle[MOST_ROUNDS], spreads[MOST_ROUNDS];
    double samples[MOST_ROUNDS * READING_RATES];
    size_t sample_count = 0;

    for (size_t i = 0; i < choice->count; i++) {
        const struct reading *reading = choice->readings[i];
        rates[i] = reading->rate;
        clocks_hz[i] = reading->clock_hz;
        per_cycle[i] = reading->per_cycle;
        spreads[i] = reading->spread;
        for (int s = 0; s < reading->rate_count; s++)
            samples[sample_count++] = reading->rates[s];
    }
    return (
        struct thread_summary){ .figure = { .rate = stats_median(rates, choice->count),
                                            .clock_hz = stats_median(clocks_hz, choice->count),
                                            .per_cycle = stats_median(per_cycle, choice->count) },
                                .spread = stats_spread(samples, sample_count),
                                .sample_spread = stats_median(spreads, choice->count) };
}

/* `tolerance` is infinite where a thread may rightly be faster in one round than in another. */
static struct thread_summary judge_thread(const struct rounds *rounds, size_t thread,
                                          double tolerance)
{
    const struct choice undisturbed = readings_with(rounds, thread, REASON_NONE);
    const struct choice trusted =
        not_held_back(&undisturbed, rounds->tuning ? &rounds->tuning[thread] : nullptr, tolerance);
    struct thread_summary summary;

    if (trusted.count >= FEWEST_ROUNDS) {
        summary = summarise(&trusted);
    } else if (undisturbed.count > 0) {
        summary = summarise(trusted.count ? &trusted : &undisturbed);
        summary.figure.doubt = commonest_doubt(rounds, thread);
        if (undisturbed.count > trusted.count || !summary.figure.doubt)
            summary.figure.doubt = REASON_UNSTEADY;
    } else {
        const enum reason doubt = commonest_doubt(rounds, thread);
        const struct choice doubtful = readings_with(rounds, thread, doubt);
        summary = summarise(&doubtful);
        summary.figure.doubt = doubt;
    }
    summary.figure.error = MOST_LOST_BY_SHARING;
    summary.trusted_rounds = trusted.count;
    return summary;
}

/* The rates of the whole team in its undisturbed rounds. */
struct team_rates {
    size_t count;
    double median, per_cycle, spread, highest;
};

static struct team_rates team_rates_of(const struct team *team, const struct workload *workload,
                                       const struct rounds *rounds)
{
    double rates[MOST_ROUNDS], per_cycle[MOST_ROUNDS];
    size_t count = 0;

    EACH (readings, rounds->taken) {
        const struct figure figure = judge_one_round(team, workload, *readings);
        rates[count] = figure.rate;
        per_cycle[count] = figure.per_cycle;
        count += !figure.doubt;
    }
    return (struct team_rates){ count, stats_median(rates, count), stats_median(per_cycle, count),
                                stats_spread(rates, count), stats_quantile(rates, count, 1) };
}

/* Where threads trade rate with each other, only their sum can be steady. That is so in L3 and
 * DRAM, and for virtual CPUs that take turns on the fast cores. */
static void judge_as_team(const struct team *team, const struct workload *workload,
                          const struct rounds *rounds, struct row_judgement *row)
{
    const struct team_rates rates = team_rates_of(team, workload, rounds);
    const double tolerance = MAX(figure_tolerance(workload).figure,
                                 team_mixes_hidden_core_types(team) ? MOVING_CPUS_TOLERANCE : 0);
    /* DRAM drifts from second to second, and a sweep's size may lie between two levels. */
    const bool may_drift = workload->memory && (workload->level == LEVEL_DRAM || workload->bytes);

    if (rates.count < FEWEST_ROUNDS)
        return;
    if (team_mixes_hidden_core_types(team)) {
        row->figure.rate = rates.median;
        row->figure.per_cycle = rates.per_cycle;
    }
    if (rates.spread > tolerance)
        row->is_settled = false;
    if (!row->figure.doubt && !may_drift && rates.median < (1 - tolerance) * rates.highest)
        row->figure.doubt = REASON_UNSTEADY;
}

static bool has_separate_adders(const struct team *team, const struct compute_kernel *kernel)
{
    const struct core_type *type = team_core_type(team, 0);
    return cores_flops_per_cycle(type, OP_FMA_ADD, kernel->precision, kernel->vector_bits) >
           cores_flops_per_cycle(type, OP_FMA, kernel->precision, kernel->vector_bits);
}

struct row_judgement judge_rounds(const struct team *team, const struct workload *workload,
                                  const struct rounds *rounds)
{
    const double threads = (double)team->members.count;
    const struct tolerance tolerance = figure_tolerance(workload);
    const bool as_team =
        workload_is_beyond_core(workload) || workload->bytes || team_mixes_hidden_core_types(team);
    g_autofree struct thread_figure *figures = g_new(struct thread_figure, team->members.count);
    double spread = 0, sample_spread = 0, unsettled = 0;

    g_assert(rounds->taken.count > 0 && rounds->taken.count <= MOST_ROUNDS);
    for (size_t t = 0; t < team->members.count; t++) {
        const struct thread_summary thread =
            judge_thread(rounds, t, as_team ? INFINITY : tolerance.figure);
        figures[t] = thread.figure;
        spread += thread.spread / threads;
        sample_spread += thread.sample_spread / threads;
        unsettled += (thread.trusted_rounds < ROUNDS_TO_SETTLE) / threads;
    }
    struct row_judgement row = { .figure = figure_add_up(team, workload, figures) };
    row.figure.spread = spread;
    /* Most threads need all their rounds. The others' errors count for little in the sum. */
    row.is_settled = unsettled < 0.5 && !figure_falls_short(team, workload, &row.figure);
    if (as_team) {
        judge_as_team(team, workload, rounds, &row);
    } else if (rounds->tuning) {
        const struct figure tuned = judge_one_round(team, workload, rounds->tuning);
        row.doubts_tuning = is_held_back(tuned.rate, tuned.per_cycle, row.figure.rate,
                                         row.figure.per_cycle, tolerance.figure);
        /* Nothing shows that a variant which lost was held back, except a winner far below the
         * limit. Without separate adders, every add takes an FMA's place and no mix comes near. */
        row.doubts_tuning |= workload->compute && has_separate_adders(team, workload->compute) &&
                             row.figure.per_cycle < USUAL_MIXED_REACH * row.figure.limit_per_cycle;
    }
    if (!row.figure.doubt && !workload->bytes && sample_spread > tolerance.spread)
        row.figure.doubt = REASON_SAMPLES_DIFFER;
    row.is_settled =
        !row.figure.doubt && (row.is_settled || rounds->taken.count >= ROUNDS_WITHOUT_A_MARK);
    return row;
}

static bool has_own_caches(const struct team *team, enum level level)
{
    const struct member *first = team->members.items;
    if (level >= LEVEL_L3 || team->type < 0 || team->cores < (int)team->members.count ||
        team->topology->hidden_smt || team->topology->hidden_core_types)
        return false;
    EACH (member, team->members)
        if (member != first && member->cpu->cache[level] == first->cpu->cache[level])
            return false;
    return true;
}

/* A cache that each core has to itself must be as fast, per core and cycle, as on one core. */
static struct mark judge_scaling(const struct team *team, const struct workload *workload,
                                 const struct figure *figure, const struct result *result)
{
    if (!workload->memory || workload->bytes || !has_own_caches(team, workload->level))
        return NO_MARK;
    EACH (one, result->memory) {
        const bool is_like =
            one->run.threads == 1 && one->run.quality == QUALITY_CLEAN &&
            one->level == workload->level && one->kernel == workload->memory->pattern &&
            (!one->run.core_type || text_equal(one->run.core_type, team_core_type(team, 0)->name));
        if (is_like && figure->per_cycle / team->cores <
                           LEAST_CACHE_SCALING * one->bytes_per_second / one->run.clock_hz)
            return (struct mark){ REASON_CACHE_SCALING,
                                  "each core's own cache was slower than with one core running" };
    }
    return NO_MARK;
}

struct mark judge_row(const struct team *team, const struct workload *workload,
                      const struct figure *figure, const struct evidence *evidence,
                      const struct result *result)
{
    struct mark mark = judge_evidence(evidence, team, workload_is_beyond_core(workload));
    if (mark.reason)
        return mark;
    /* The samples of a core that is half taken are right, but it is not the core that was asked
     * about: a program there would run at half the rate. */
    if (team->scope == SCOPE_PER_CORE && evidence->paused_fraction > HARMLESS_SHARE_OF_TIME)
        return evidence_time_lost(evidence, evidence->paused_fraction);
    mark = figure_mark(figure->doubt);
    if (mark.reason == REASON_NOT_TOGETHER)
        mark.text = evidence_add_cause(evidence, mark.text);
    return mark.reason ? mark : judge_scaling(team, workload, figure, result);
}

struct mark judge_plateau(enum level level, double full_size_rate, double half_size_rate)
{
    if (half_size_rate <= MOST_PLATEAU_SLOPE * full_size_rate)
        return NO_MARK;
    return (struct mark){ REASON_NO_PLATEAU,
                          text_format("arrays of half the size were much faster, so the %s arrays "
                                      "lie between two levels of memory",
                                      level_names[level]) };
}
