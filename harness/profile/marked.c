#include "profile/marked.h"

#include "model/text.h"

#include <math.h>

/* A thread takes part in a marked region if it has this share of the longest one's time. The
 * region's work is rough if this share of its time was in code that could not be counted. */
constexpr double NOTICEABLE_SHARE = 0.1;

typedef LIST(struct thread_mark) mark_list;

/* Threads that took turns: their times add up. */
struct lane {
    double seconds, last;
};

static int by_first_use(const void *a, const void *b)
{
    const double x = ((const struct thread_mark *)a)->totals->first_seconds,
                 y = ((const struct thread_mark *)b)->totals->first_seconds;
    return (x > y) - (x < y);
}

/* The region's time is that of the longest lane. */
static void add_time(mark_list *marks, double window_factor, int cpus, struct region *region)
{
    LIST(struct lane) lanes = {};

    LIST_SORT(*marks, by_first_use);
    EACH (mark, *marks) {
        const struct mark_totals *totals = mark->totals;
        struct lane *lane = nullptr;
        EACH (other, lanes)
            if (other->last <= totals->first_seconds + NOTICEABLE_SHARE * totals->seconds &&
                (!lane || other->seconds < lane->seconds))
                lane = other;
        lane = lane ? lane : LIST_ADD(lanes);
        lane->seconds +=
            totals->seconds - (1 - window_factor) * fmin(totals->window_seconds, totals->seconds);
        lane->last = totals->last_seconds;
        region->seconds = fmax(region->seconds, lane->seconds);
        region->entries += (double)totals->calls;
    }
    EACH (lane, lanes)
        region->threads += lane->seconds >= NOTICEABLE_SHARE * region->seconds;
    region->threads = CLAMP(region->threads, 1, cpus);
    g_free(lanes.items);
}

/* Adds each region's work in proportion to its time inside the marker; or only for the time before
 * it had counters. Gives the CPU time in regions whose work is not known. */
static double add_sampled_work(GHashTable *times, bool only_uncounted, struct region *region)
{
    double unknown_seconds = 0;
    GHashTableIter parts;
    void *key, *value;

    g_hash_table_iter_init(&parts, times);
    while (g_hash_table_iter_next(&parts, &key, &value)) {
        const struct part *part = key;
        const struct marked_time *time = value;
        const double share = only_uncounted ? time->uncounted_seconds /
                                                  (part->counted_seconds + part->uncounted_seconds)
                                            : time->seconds / part->times.cpu_seconds;
        if (!isfinite(part->work.flops)) {
            unknown_seconds += time->seconds;
        } else if (share > 0) {
            region->flops += round(share * part->work.flops);
            region->bytes += round(share * part->work.bytes);
        }
    }
    return unknown_seconds;
}

/* `counted` and `timed` are the marks of the run that counted, and of the one that was timed. */
static void add_counted_work(const mark_list *counted, const mark_list *timed,
                             struct region *region)
{
    bool only_main_threads = true; /* Such a region holds what the other threads did meanwhile. */
    bool all_read = true, was_left_out = false;
    double unknown_seconds = 0;

    EACH (mark, *counted) {
        only_main_threads &= mark->totals->is_main_thread;
        all_read &= mark->totals->read_calls == mark->totals->unstated_calls;
        was_left_out |= mark->totals->was_left_out;
    }
    if (!all_read)
        region->flops = region->bytes = 0; /* The samples cover the calls that stated work too. */
    EACH (mark, *(all_read ? counted : timed)) {
        const struct work *work = only_main_threads ? &mark->totals->process : &mark->totals->own;
        region->flops += all_read ? fmax(round(work->flops), 0) : 0;
        region->bytes += all_read ? fmax(round(work->bytes), 0) : 0;
        unknown_seconds += add_sampled_work(mark->own, all_read, region);
        unknown_seconds += only_main_threads ? add_sampled_work(mark->others, all_read, region) : 0;
    }
    if (!all_read)
        region->rough =
            "it has too many calls to count each, so its work is estimated from samples";
    else if (unknown_seconds > NOTICEABLE_SHARE * region->seconds * region->threads)
        region->rough = text_format("%.2g s of CPU time in it was not counted", unknown_seconds);
    if (region->rough && (region->flops == 0 || (!all_read && was_left_out))) {
        region->uncounted =
            all_read ? region->rough
                     : "it has too many calls to count each, and the samples show no work in it";
        region->rough = nullptr;
    }
}

static void add_work(const struct region_sources *sources, const mark_list *marks,
                     const mark_list *timed, struct region *region)
{
    bool all_stated = true;

    EACH (mark, *marks) {
        region->flops += mark->totals->stated.flops;
        region->bytes += mark->totals->stated.bytes;
        all_stated &= mark->totals->unstated_calls == 0;
    }
    if (!all_stated && sources->why_uncounted)
        region->uncounted = "its work was neither stated nor counted";
    else if (!all_stated)
        add_counted_work(marks, timed, region);
    if (region->uncounted)
        region->flops = region->bytes = NAN;
}

static void free_marks(void *marks)
{
    g_free(((mark_list *)marks)->items);
    g_free(marks);
}

static const char *name_of(const struct thread_mark *mark)
{
    g_autofree char *written = g_strndup(mark->totals->name, MARK_NAME_BYTES);
    return text_of(written);
}

/* The marks that were ended at least once, in a list for each name. */
static GHashTable *group_by_name(const struct recording *recording)
{
    GHashTable *groups = g_hash_table_new_full(nullptr, nullptr, nullptr, free_marks);
    GHashTableIter all;
    void *value;

    g_hash_table_iter_init(&all, recording->marks);
    while (g_hash_table_iter_next(&all, nullptr, &value)) {
        const struct thread_mark *mark = value;
        void *name = (void *)name_of(mark);
        mark_list *marks = g_hash_table_lookup(groups, name);
        if (!mark->totals->calls)
            continue;
        if (!marks)
            g_hash_table_insert(groups, name, marks = g_new0(mark_list, 1));
        *LIST_ADD(*marks) = *mark;
    }
    return groups;
}

void marked_add(const struct region_sources *sources, double window_factor, struct profile *profile)
{
    g_autoptr(GHashTable) counted = group_by_name(sources->counting),
                          timed = group_by_name(sources->timing);
    GHashTableIter names;
    void *name, *marks;

    g_hash_table_iter_init(&names, timed);
    while (g_hash_table_iter_next(&names, &name, &marks)) {
        const mark_list *with_counts = g_hash_table_lookup(counted, name);
        struct region *region = LIST_ADD(profile->marked);
        region->function = name;
        add_time(marks, window_factor, sources->cpus, region);
        add_work(sources, with_counts ? with_counts : marks, marks, region);
    }
    regions_finish(&profile->marked);
}

void marked_warn(const struct recording *recording, struct result *result)
{
    enum { MOST_WARNINGS = 10 };
    GHashTableIter all;
    void *value;

    g_hash_table_iter_init(&all, recording->marks);
    while (g_hash_table_iter_next(&all, nullptr, &value) &&
           result->warnings.count < MOST_WARNINGS) {
        const struct thread_mark *mark = value;
        if (mark->totals->had_stray_end)
            result_warn(
                result,
                text_format("The marker '%s' was ended without having begun in the same thread.",
                            name_of(mark)));
        if (mark->totals->is_open)
            result_warn(
                result,
                text_format("The marker '%s' began and was never ended, so that call is left out.",
                            name_of(mark)));
    }
}
