#include "profile/windows.h"

#include "profile/plan.h"
#include "profile/tallies.h"

#include <math.h>

enum {
    SAMPLES_FOR_COPY = 2,     /* A function gets a tracing copy at this many samples, */
    SAMPLES_FOR_WINDOW = 4,   /* and a loop its first window at this many. */
    SAMPLES_OF_PATIENCE = 12, /* It waits this long for the code around it to get copies too. */
    SAMPLES_FOR_CLOSER_WINDOWS = 32,
    EVENTS_PER_CHUNK = CHUNK_BYTES / sizeof(uint64_t),
    EVENTS_PER_LOOK = 61, /* One event in this many is traced back to its loop. */
    EVENTS_TO_COVER = 20000,
    RECENT_SAMPLES = 16, /* over which the share of untraced code is averaged */
};

/* A profile with traffic may take 0.5 s more than 1.5 times the program's time, and from 10 s on,
 * 1.25 times. The windows get part of that. Their allowance starts here and grows quickly, but only
 * as far as a run that turns out to be a long one can afford. */
constexpr double FIRST_ALLOWANCE_SECONDS = 0.4;
constexpr double SHORT_RUN_SHARE = 0.3;
constexpr double SHORT_RUN_LIMIT_SECONDS = 1.6;
constexpr double LONG_RUN_SHARE = 0.15;
/* A window needs this much to be worth opening; or if the last one ended before the model was warm,
 * this many times what that one had. */
constexpr double LEAST_SECONDS = 0.1;
constexpr double GROWTH_IF_COLD = 1.5;
/* It stays open this long at most for loops that have not had their turn. */
constexpr double LINGERING_SECONDS = 0.25;
/* Threads start tracing at their next tick, which is at most 10 ms away. */
constexpr double GATHERING_SECONDS = 0.012;
constexpr double IDLE_SECONDS = 0.04;
/* A loop is worth a window from this share of the samples. It holds one open for its turn if it was
 * seen this recently. */
constexpr double HOT_SHARE = 0.01;
constexpr double RECENT_SECONDS = 0.25;
/* A loop's next window comes when its samples have grown by one of these factors. With the factor
 * 2, at most half of its time comes after its last window, if the allowance lasts. */
constexpr double GROWTH_AT_FIRST = 4;
constexpr double GROWTH_IF_COVERED = 2;
constexpr double GROWTH_IF_MISSED = 1.5;
constexpr double ACCEPTABLE_UNTRACED_SHARE = 0.15;
/* The loops' speeds are checked this often, or in a long run each time that it has grown by this
 * share. */
constexpr double CHECKING_SECONDS = 0.1;
constexpr double CHECKING_SHARE = 0.02;

struct chunk {
    uint32_t index, cpu;
};

/* A thread that has sent events in this window. */
struct source {
    struct thread_block *block;
    unsigned thread;                   /* the number of its block */
    struct chunk waiting[CHUNK_COUNT]; /* a ring */
    unsigned received, fed;
};

struct windows {
    struct server *server;
    bool is_endless;
    struct simulation *simulation;
    struct site sites[SITE_LIMIT];
    struct part *owners[SITE_LIMIT];
    uint32_t site_count;
    LIST(struct part *) parts; /* all that have sites */
    LIST(struct unit *) units; /* likewise */

    double started, spent_seconds; /* of the run, and in its windows */
    int samples;
    double untraced_share, next_check;
    /* The threads that were sampled in the latest stretch of time, and in the one before. */
    GHashTable *working;
    double working_since;
    unsigned working_before;

    /* The open window, or the last. */
    bool is_open;
    struct part *trigger;
    double opened, closed, deadline, first_chunk, latest_chunk, unfinished_until;
    unsigned expected_threads;
    size_t traced_functions; /* when it opened */
    enum window_state state;
    LIST(struct source) sources;
};

struct windows *windows_new(struct server *server, const struct topology *topology,
                            int sharing_processes, bool is_endless)
{
    struct windows *windows = g_new0(struct windows, 1);
    windows->server = server;
    windows->is_endless = is_endless;
    windows->started = channel_now();
    windows->working = g_hash_table_new(nullptr, nullptr);
    windows->simulation = simulation_new(topology, windows->sites, sharing_processes);
    if (!windows->simulation)
        g_clear_pointer(&windows, windows_free);
    return windows;
}

void windows_free(struct windows *windows)
{
    if (!windows)
        return;
    simulation_free(windows->simulation);
    g_hash_table_unref(windows->working);
    g_free(windows->parts.items);
    g_free(windows->units.items);
    g_free(windows->sources.items);
    g_free(windows);
}

static bool holds_work(const struct unit *unit)
{
    for (size_t loop = 0; loop < unit->routine->loops.count; loop++)
        if (!unit->parts[loop].is_waiting && unit->parts[loop].times.samples)
            return true;
    return false;
}

bool windows_prepare(struct windows *windows, struct unit *unit)
{
    if (unit->tracing_copy || unit->cannot_trace || !unit->counting_copy ||
        unit->sample_count < SAMPLES_FOR_COPY || !holds_work(unit))
        return unit->tracing_copy;

    plan_tracing(windows->server, unit, windows->site_count);
    if (unit->tracing_copy)
        *LIST_ADD(windows->units) = unit;
    for (size_t site = 0; site < unit->tracing.sites.count; site++) {
        struct part *part = &unit->parts[tallies_loop_of(unit, site)];
        windows->owners[windows->site_count] = part;
        windows->sites[windows->site_count++] = unit->tracing.sites.items[site].site;
        if (!part->samples_due) {
            part->samples_due = SAMPLES_FOR_WINDOW;
            *LIST_ADD(windows->parts) = part;
        }
    }
    return unit->tracing_copy;
}

/* Opening */

static double seconds_left(const struct windows *windows, double now)
{
    const double run = now - windows->started - windows->spent_seconds;
    const double short_run =
        fmin(FIRST_ALLOWANCE_SECONDS + SHORT_RUN_SHARE * run, SHORT_RUN_LIMIT_SECONDS);
    return fmax(short_run, LONG_RUN_SHARE * run) - windows->spent_seconds;
}

static bool is_hot(const struct windows *windows, const struct part *part)
{
    return part->times.samples >= HOT_SHARE * windows->samples;
}

static void open_window(struct windows *windows, struct part *trigger, double now)
{
    struct channel *channel = windows->server->channel;

    simulation_begin_window(windows->simulation);
    EACH (part, windows->parts)
        (*part)->events_seen = 0;
    windows->is_open = true;
    windows->trigger = trigger;
    windows->traced_functions = windows->units.count;
    windows->opened = windows->latest_chunk = channel_now();
    windows->deadline = windows->opened + seconds_left(windows, now);
    windows->first_chunk = 0;
    windows->expected_threads = windows->working_before;
    windows->state = WINDOW_WARMING;
    channel->window_deadline_ns =
        windows->is_endless ? UINT64_MAX : (uint64_t)(1e9 * windows->deadline);
    channel->window++;
}

static void count_working_threads(struct windows *windows, uint32_t thread, double time)
{
    if (time > windows->working_since + GATHERING_SECONDS) {
        windows->working_before = g_hash_table_size(windows->working);
        windows->working_since = time;
        g_hash_table_remove_all(windows->working);
    }
    g_hash_table_add(windows->working, GUINT_TO_POINTER(thread));
}

static void check_speeds(struct windows *windows, double time)
{
    g_autofree uint64_t *totals = channel_totals(windows->server);

    EACH (unit, windows->units)
        if ((*unit)->sample_count >= HOT_SHARE * windows->samples)
            tallies_check_speeds(totals, *unit);
    windows->next_check = time + fmax(CHECKING_SECONDS, CHECKING_SHARE * (time - windows->started));
}

void windows_take_sample(struct windows *windows, struct part *part, const struct record *record)
{
    const bool is_traceable = record->sample.flags & SAMPLE_TRACEABLE;
    const double time = 1e-9 * (double)record->sample.wall_ns;

    part->latest_sample = time;
    if (windows_cover(windows, time))
        return;
    windows->samples++;
    windows->untraced_share += (!is_traceable - windows->untraced_share) / RECENT_SAMPLES;
    count_working_threads(windows, record->thread, time);
    if (!windows->is_open && time >= windows->next_check)
        check_speeds(windows, time);
    if (windows->is_open || !is_traceable || !part->samples_due || !is_hot(windows, part))
        return;

    const int patience = windows->untraced_share > ACCEPTABLE_UNTRACED_SHARE
                             ? SAMPLES_OF_PATIENCE * (int)MAX(windows->working_before, 1)
                             : 0;
    /* A loop that has had a warm window takes a short one, rather than none for the rest of the
     * run. That still shows whether its traffic with L2 and L3 has changed. */
    const bool is_overdue =
        part->was_traced && part->times.samples >= GROWTH_IF_COVERED * part->samples_due;
    const double now = channel_now();
    if (part->times.samples >= part->samples_due + patience && now - time < GATHERING_SECONDS &&
        seconds_left(windows, now) >= fmax(LEAST_SECONDS, is_overdue ? 0 : part->seconds_needed))
        open_window(windows, part, now);
}

/* Simulating */

void windows_take_chunk(struct windows *windows, const struct record *record)
{
    struct channel *channel = windows->server->channel;
    struct thread_block *block = channel_block(windows->server, record->chunk.block);
    struct source *source = nullptr;

    if (!block)
        return;
    EACH (other, windows->sources)
        source = other->block == block ? other : source;
    if (!windows->is_open || record->chunk.window != channel->window ||
        (source && source->received - source->fed == CHUNK_COUNT)) {
        channel_release_chunk(block);
        return;
    }
    if (!source)
        *(source = LIST_ADD(windows->sources)) =
            (struct source){ .block = block, .thread = record->chunk.block };
    source->waiting[source->received++ % CHUNK_COUNT] =
        (struct chunk){ record->chunk.index % CHUNK_COUNT, record->chunk.cpu };
    if (windows->first_chunk == 0)
        windows->first_chunk = windows->latest_chunk = channel_now();
}

/* The time since the last call belongs to the window. */
static void advance_clock(struct windows *windows)
{
    const double now = channel_now();
    windows->spent_seconds += now - windows->latest_chunk;
    windows->latest_chunk = now;
    windows->server->channel->window_total_ns = (uint64_t)(1e9 * windows->spent_seconds);
}

static void feed(struct windows *windows, struct source *source)
{
    const struct chunk chunk = source->waiting[source->fed++ % CHUNK_COUNT];
    const uint64_t *events = source->block->chunks[chunk.index];

    for (size_t i = 0; windows->state != WINDOW_WARMING && i < EVENTS_PER_CHUNK;
         i += EVENTS_PER_LOOK)
        if (windows->owners[event_site(events[i])])
            windows->owners[event_site(events[i])]->events_seen += EVENTS_PER_LOOK;
    windows->state = simulation_feed(windows->simulation, source->thread, (int)chunk.cpu, events,
                                     EVENTS_PER_CHUNK);
    channel_release_chunk(source->block);
}

static bool is_covered(const struct part *part) { return part->events_seen >= EVENTS_TO_COVER; }

/* A program that goes round several loops in turn needs a window long enough to reach each. */
static bool awaits_a_loop(const struct windows *windows)
{
    EACH (entry, windows->parts) {
        const struct part *part = *entry;
        const bool comes_back =
            part->visits > 1 && part->latest_sample > windows->opened - RECENT_SECONDS;
        if (comes_back && !part->was_traced && !is_covered(part) && is_hot(windows, part) &&
            part->times.samples >= SAMPLES_FOR_WINDOW)
            return true;
    }
    return false;
}

bool windows_work(struct windows *windows)
{
    const double now = channel_now();
    const bool is_gathering = windows->sources.count < windows->expected_threads &&
                              now < windows->first_chunk + GATHERING_SECONDS;
    bool fed = false;

    if (!windows->is_open)
        return false;
    EACH (source, windows->sources) {
        if (!is_gathering && source->fed < source->received) {
            feed(windows, source);
            fed = true;
        }
    }
    if (windows->state != WINDOW_ENOUGH)
        windows->unfinished_until = now;
    if (fed)
        advance_clock(windows);
    const bool is_idle = !fed && now > windows->latest_chunk + IDLE_SECONDS,
               is_done =
                   windows->state == WINDOW_ENOUGH &&
                   (now > windows->unfinished_until + LINGERING_SECONDS || !awaits_a_loop(windows));
    if (!windows->is_endless && (now > windows->deadline || is_idle || is_done))
        windows_close(windows);
    return fed;
}

void windows_close(struct windows *windows)
{
    if (!windows->is_open)
        return;
    windows->server->channel->window++;
    windows->is_open = false;
    windows->closed = channel_now();
    EACH (source, windows->sources)
        for (; source->fed < source->received; source->fed++)
            channel_release_chunk(source->block);
    windows->sources.count = 0;
    simulation_end_window(windows->simulation);
    g_autofree uint64_t *totals = channel_totals(windows->server);
    EACH (unit, windows->units)
        tallies_note_window(windows->simulation, totals, windows->traced_functions, *unit);

    /* A shorter window than this one would add nothing, so its loops wait for enough allowance. */
    const bool ended_cold = windows->state == WINDOW_WARMING && windows->closed > windows->deadline;
    const double seconds_needed =
        (ended_cold ? GROWTH_IF_COLD : 1) * (windows->unfinished_until - windows->opened);
    EACH (entry, windows->parts) {
        struct part *part = *entry;
        const double growth = !is_covered(part) ? GROWTH_IF_MISSED
                              : part->times.samples < SAMPLES_FOR_CLOSER_WINDOWS
                                  ? GROWTH_AT_FIRST
                                  : GROWTH_IF_COVERED;
        if (is_covered(part) || (ended_cold && part == windows->trigger))
            part->seconds_needed = seconds_needed;
        if (is_covered(part) || part == windows->trigger)
            part->samples_due =
                (int)fmin(growth * MAX(part->times.samples, SAMPLES_FOR_WINDOW), G_MAXINT / 2);
        if (is_covered(part))
            part->untraced_fraction = part->was_traced
                                          ? fmin(part->untraced_fraction, windows->untraced_share)
                                          : windows->untraced_share;
        part->was_traced |= is_covered(part);
    }
}

bool windows_cover(const struct windows *windows, double time)
{
    return windows->first_chunk > 0 && time >= windows->first_chunk &&
           (windows->is_open || time <= windows->closed);
}

double windows_seconds(const struct windows *windows) { return windows->spent_seconds; }

const struct simulation *windows_simulation(const struct windows *windows)
{
    return windows->simulation;
}
