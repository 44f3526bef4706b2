#include "profile/timeline.h"

#include <math.h>

/* Slots are short, so that a thread which works alone for a part of one hardly matters. */
constexpr double SLOT_SECONDS = 0.001;
constexpr double SETTLING_SECONDS = 2;
constexpr double LONGEST_SECONDS = 8;

struct interval {
    double start, end;
    double density; /* CPU seconds for each of its seconds */
    double *total;
};

static gint64 slot_of(double time) { return (gint64)floor(time / SLOT_SECONDS); }

static double *working_in(struct timeline *timeline, gint64 slot)
{
    return &timeline->working[(guint64)slot % TIMELINE_SLOTS];
}

static double overlap(const struct interval *interval, gint64 slot)
{
    return fmin(interval->end, (double)(slot + 1) * SLOT_SECONDS) -
           fmax(interval->start, (double)slot * SLOT_SECONDS);
}

static void settle_oldest(struct timeline *timeline)
{
    g_autofree struct interval *interval = g_queue_pop_head(&timeline->unsettled);
    for (gint64 slot = slot_of(interval->start); slot <= slot_of(interval->end); slot++)
        *interval->total += interval->density * overlap(interval, slot) /
                            fmax(*working_in(timeline, slot) / SLOT_SECONDS, 1);
}

void timeline_add(struct timeline *timeline, double end, double cpu_seconds,
                  double preempted_seconds, double *total)
{
    const double length = fmin(cpu_seconds + preempted_seconds, LONGEST_SECONDS);
    const struct interval interval = { end - length, end, cpu_seconds / length, total };

    if (!(length > 0))
        return;
    for (const struct interval *oldest; (oldest = g_queue_peek_head(&timeline->unsettled)) &&
                                        oldest->end < end - SETTLING_SECONDS - length;)
        settle_oldest(timeline);
    timeline->newest_slot = MAX(timeline->newest_slot, slot_of(end) - TIMELINE_SLOTS);
    while (timeline->newest_slot < slot_of(end))
        *working_in(timeline, ++timeline->newest_slot) = 0;
    for (gint64 slot = slot_of(interval.start); slot <= slot_of(end); slot++)
        *working_in(timeline, slot) += fmin(interval.density, 1) * overlap(&interval, slot);

    struct interval *kept = g_new(struct interval, 1);
    *kept = interval;
    g_queue_push_tail(&timeline->unsettled, kept);
}

void timeline_finish(struct timeline *timeline)
{
    while (timeline->unsettled.length)
        settle_oldest(timeline);
}
