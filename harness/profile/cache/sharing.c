#include "profile/cache/sharing.h"

#include "profile/cache/lru.h"

#include <glib.h>

/* Of each PERIOD rounds, the first few learn who writes which line, and the next few count. A line
 * that one thread fills and another then reads changes hands once, and must not be counted. */
enum { PERIOD = 48, LEARNING_ROUNDS = 3, WATCHED_ROUNDS = 6, LEAST_TURNS = 3 };
enum { INDEX_BITS = 13, MOST_THREADS = 4096 };

struct writer {
    uint32_t thread, core, round; /* the core and the round are those of its last write */
    uint64_t bytes;
};

struct shared_line {
    line_number line;
    uint32_t turns;           /* the batches that wrote it since it was last left alone */
    struct writer writers[2]; /* the latest, and the latest other thread */
};

struct sharing {
    uint32_t round, threads_in_round;
    bool has_several_threads; /* in the last round */
    uint32_t last_round[MOST_THREADS];
    struct shared_line lines[1 << INDEX_BITS];
};

struct sharing *sharing_new(void)
{
    struct sharing *sharing = g_new0(struct sharing, 1);
    sharing->round = PERIOD;
    return sharing;
}

static bool is_recent(const struct sharing *sharing, const struct writer *writer)
{
    return writer->round + 1 >= sharing->round;
}

static void note_write(const struct sharing *sharing, struct shared_line *entry, line_number line,
                       unsigned thread, unsigned core, uint64_t bytes)
{
    struct writer *latest = &entry->writers[0];
    if (entry->line != line || !is_recent(sharing, latest)) {
        /* A line that keeps being written is not pushed out by a stream. */
        if (entry->turns < 2 || !is_recent(sharing, latest))
            *entry = (struct shared_line){ line, 1, { { thread, core, sharing->round, bytes } } };
        return;
    }
    entry->turns += latest->thread != thread || latest->round != sharing->round;
    if (latest->thread != thread) {
        const struct writer own = entry->writers[1];
        entry->writers[1] = *latest;
        *latest =
            (struct writer){ .thread = thread, .bytes = own.thread == thread ? own.bytes : 0 };
    }
    latest->core = core;
    latest->round = sharing->round;
    latest->bytes |= bytes;
}

static void begin_batch(struct sharing *sharing, unsigned thread)
{
    uint32_t *last_round = &sharing->last_round[thread % MOST_THREADS];
    if (*last_round == sharing->round) {
        sharing->has_several_threads = sharing->threads_in_round > 1;
        sharing->threads_in_round = 0;
        /* Rounds of one thread alone are not watched, and do not use up the watched ones. */
        sharing->round += sharing->has_several_threads || sharing->round % PERIOD >= WATCHED_ROUNDS;
    }
    *last_round = sharing->round;
    sharing->threads_in_round++;
}

void sharing_watch(struct sharing *sharing, struct counts *counts, unsigned thread, unsigned core,
                   const uint64_t *events, size_t count)
{
    begin_batch(sharing, thread);
    const uint32_t phase = sharing->round % PERIOD;
    if (phase >= WATCHED_ROUNDS ||
        (!sharing->has_several_threads && sharing->threads_in_round == 1))
        return;

    for (const uint64_t *event = events; event < events + count; event++) {
        struct site_counts *site = &counts->sites[event_site(*event)];
        if (site->kind == SITE_BRANCH || site->kind == SITE_NONTEMPORAL_STORE)
            continue;
        const line_number line = (line_number)(event_value(*event) / LINE_BYTES);
        const uint64_t bytes = site->byte_mask << (*event % LINE_BYTES);
        struct shared_line *entry = &sharing->lines[line * 0x9e3779b1U >> (32 - INDEX_BITS)];

        if (site->kind != SITE_LOAD)
            note_write(sharing, entry, line, thread, core, bytes);
        if (phase < LEARNING_ROUNDS)
            continue;
        const struct writer *other = &entry->writers[entry->writers[0].thread == thread];
        site->watched_accesses++;
        if (entry->line == line && entry->turns >= LEAST_TURNS && is_recent(sharing, other) &&
            other->core != core) {
            site->truly_shared += (other->bytes & bytes) != 0;
            site->falsely_shared += (other->bytes & bytes) == 0;
        }
    }
}
