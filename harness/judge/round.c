#include "judge/round.h"

#include "judge/figure.h"
#include "judge/thresholds.h"
#include "model/stats.h"

#include <math.h>

/* A moment at which the number of stalled threads changes. */
struct change {
    double time, step;
    double stalled;         /* threads, from this moment on */
    double stalled_seconds; /* of all threads together, up to this moment */
};
typedef LIST(struct change) timeline;

static int earliest_first(const void *a, const void *b)
{
    const double x = ((const struct change *)a)->time, y = ((const struct change *)b)->time;
    return (x > y) - (x < y);
}

/* `weight` is the part of that time for which the thread did no work. */
static void add_stall(timeline *stalls, double start, double end, double weight)
{
    *LIST_ADD(*stalls) = (struct change){ .time = start, .step = weight };
    *LIST_ADD(*stalls) = (struct change){ .time = end, .step = -weight };
}

static void add_up_stalls(timeline *stalls)
{
    struct change last = {};
    LIST_SORT(*stalls, earliest_first);
    EACH (change, *stalls) {
        change->stalled = last.stalled + change->step;
        change->stalled_seconds = last.stalled_seconds + last.stalled * (change->time - last.time);
        last = *change;
    }
}

static double stalled_seconds_until(const timeline *stalls, double time)
{
    size_t low = 0, high = stalls->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (stalls->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return 0;
    const struct change *last = &stalls->items[low - 1];
    return last->stalled_seconds + last->stalled * (time - last->time);
}

/* A stall is a sample far longer than the thread's usual one, or a pause before it. Gives a bit for
 * each sample that has one. */
static uint64_t find_stalls(const struct round *round, const struct trace *trace, timeline *stalls)
{
    double lengths[TRACE_CAPACITY], since = MIN(round->start, trace->samples[0].start);
    uint64_t stalled = 0;

    G_STATIC_ASSERT(TRACE_CAPACITY <= 64);
    for (size_t i = 0; i < trace->count; i++)
        lengths[i] = trace->samples[i].end - trace->samples[i].start;
    const double usual = stats_quantile(lengths, trace->count, 0.25);

    for (size_t i = 0; i < trace->count; i++) {
        const double end = trace->samples[i].end;
        if (end - since > STALL_FACTOR * usual + INTERRUPT_SECONDS) {
            add_stall(stalls, since, end, 1 - usual / (end - since));
            stalled |= UINT64_C(1) << i;
        }
        since = end;
    }
    if (since + INTERRUPT_SECONDS < round->end) /* The trace was full, so the rest is unknown. */
        add_stall(stalls, since, round->end, 1);
    return stalled;
}

/* From worst to best. A reading uses the best samples that it has enough of. */
enum grade { GRADE_STALLED, GRADE_NOT_TOGETHER, GRADE_NO_CLOCK, GRADE_SHARED, GRADE_UNDISTURBED };
static const enum reason doubt_of_grade[] = { REASON_NOT_TOGETHER, REASON_NOT_TOGETHER,
                                              REASON_CLOCK_PROBE, REASON_SHARED_CORE, REASON_NONE };

struct grading {
    const struct round *round;
    const timeline *stalls;
    double most_stalled_threads;
};

static enum grade grade_of(const struct grading *grading, const struct sample *sample)
{
    const double stalled_threads = (stalled_seconds_until(grading->stalls, sample->end) -
                                    stalled_seconds_until(grading->stalls, sample->start)) /
                                   (sample->end - sample->start);
    if (sample->start < grading->round->start || sample->end > grading->round->end ||
        stalled_threads > grading->most_stalled_threads)
        return GRADE_NOT_TOGETHER;
    if (!(sample->clock_hz > 0))
        return GRADE_NO_CLOCK;
    return sample->core_shared ? GRADE_SHARED : GRADE_UNDISTURBED;
}

static struct reading read_samples(const struct trace *trace, const enum grade *grades,
                                   enum grade least)
{
    double rates[TRACE_CAPACITY], clocks_hz[TRACE_CAPACITY], per_cycle[TRACE_CAPACITY];
    struct reading reading = { .doubt = doubt_of_grade[least] };
    size_t count = 0;

    for (size_t i = 0; i < trace->count; i++) {
        const struct sample *sample = &trace->samples[i];
        if (grades[i] < least)
            continue;
        rates[count] = sample->rate;
        clocks_hz[count] = sample->clock_hz > 0 ? sample->clock_hz : trace->clock_after_hz;
        per_cycle[count] = rates[count] / clocks_hz[count];
        count++;
        if (reading.rate_count < READING_RATES)
            reading.rates[reading.rate_count++] = (float)sample->rate;
    }
    reading.rate = stats_median(rates, count);
    reading.clock_hz = stats_median(clocks_hz, count);
    reading.per_cycle = stats_median(per_cycle, count);
    reading.spread = stats_spread(per_cycle, count);
    return reading;
}

static struct reading read_trace(const struct grading *grading, const struct trace *trace,
                                 uint64_t stalled)
{
    enum grade grades[TRACE_CAPACITY], least = GRADE_UNDISTURBED;
    size_t of_grade[GRADE_UNDISTURBED + 1] = {};

    for (size_t i = 0; i < trace->count; i++) {
        grades[i] = stalled >> i & 1 ? GRADE_STALLED : grade_of(grading, &trace->samples[i]);
        of_grade[grades[i]]++;
    }
    for (size_t usable = of_grade[least]; usable < FEWEST_FOR_A_MEDIAN && least > GRADE_STALLED;)
        usable += of_grade[--least];

    struct reading reading = read_samples(trace, grades, least);
    const double loaded_clock = reading.clock_hz / trace->clock_after_hz;
    if (trace->on_slower_core)
        reading.doubt = REASON_SLOWER_CORE;
    else if (!reading.doubt &&
             (loaded_clock < LEAST_LOADED_CLOCK || loaded_clock > MOST_LOADED_CLOCK))
        reading.doubt = REASON_CLOCK_PROBE;
    return reading;
}

void round_read(const struct round *round, const struct workload *workload,
                struct reading *readings)
{
    g_autofree uint64_t *stalled = g_new0(uint64_t, round->threads);
    timeline stalls = {};
    /* A thread that stalls leaves at most its own share of the machine to the others. */
    const struct grading grading = {
        round, &stalls, DOUBT_ALLOWANCE * figure_tolerance(workload).figure * (double)round->threads
    };

    for (size_t t = 0; t < round->threads; t++)
        stalled[t] = find_stalls(round, &round->traces[t], &stalls);
    add_up_stalls(&stalls);
    for (size_t t = 0; t < round->threads; t++)
        readings[t] = read_trace(&grading, &round->traces[t], stalled[t]);
    g_free(stalls.items);
}
