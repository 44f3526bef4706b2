#include "profile/history.h"

#include <math.h>

/* A short look at a loop may catch only one end of a sweep. So neighbouring windows are pooled
 * until they have this many accesses, where a miss counts as several, as it does for a window's
 * length. */
constexpr double ACCESSES_IN_A_POOL = 1 << 20;
constexpr double ACCESSES_PER_MISS = 4;
/* A shared core or a lower clock can halve a loop's speed, so only a larger change says that its
 * data has moved to another level. A speed needs this much time, which is ten samples or more. */
constexpr double CHANGE_OF_SPEED = 2.5;
constexpr double SECONDS_FOR_A_SPEED = 0.1;
/* The windows no longer speak for a loop if this share of its time came after such a change. */
constexpr double MUCH_OF_THE_TIME = 0.1;

/* Functions get their tracing copies one by one, and until then their misses are charged to
 * whatever touches the same data next. So a window in this first part of a loop's work gives way to
 * later ones with more functions traced. It keeps a slight weight, in case only it warmed L3. */
constexpr double EARLY_PART = 0.25;
constexpr double SLIGHT_WEIGHT = 1e-4;

/* Neighbouring observations, summed. */
struct pool {
    struct observation sum;
    size_t first, end; /* in the history */
    double position;   /* the share of the loop's instructions that had run, on average */
};

typedef LIST(struct pool) pool_list;

static double size_of(const struct observation *observation)
{
    return observation->accesses + ACCESSES_PER_MISS * observation->misses;
}

static void add_to_pool(struct pool *pool, const struct observation *seen, double position)
{
    pool->sum.accesses += seen->accesses;
    pool->sum.misses += seen->misses;
    pool->sum.bytes += seen->bytes;
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        pool->sum.low[level] += seen->low[level];
        pool->sum.high[level] += seen->high[level];
    }
    pool->position += (position - pool->position) * seen->accesses / pool->sum.accesses;
    pool->end++;
}

/* The number of early windows that give way. */
static size_t count_replaced(const struct loop_history *history, struct progress end)
{
    const struct observation *seen = history->windows.items;
    size_t replaced = 0;
    double left = 0;

    for (size_t i = 1; i < history->windows.count; i++)
        left += size_of(&seen[i]);
    for (size_t i = 1; i < history->windows.count && left >= ACCESSES_IN_A_POOL; i++) {
        if (seen[i].follows_a_change ||
            seen[i - 1].progress.instructions > EARLY_PART * end.instructions)
            break;
        replaced = seen[i].traced_functions > seen[i - 1].traced_functions ? i : replaced;
        left -= size_of(&seen[i]);
    }
    return replaced;
}

static pool_list pools_of(const struct loop_history *history, struct progress end)
{
    const size_t first = count_replaced(history, end);
    pool_list pools = {};
    struct pool *pool = nullptr;
    double left = 0, position = 0;

    for (size_t i = first; i < history->windows.count; i++)
        left += size_of(&history->windows.items[i]);
    for (size_t i = first; i < history->windows.count; i++) {
        const struct observation *seen = &history->windows.items[i];
        if (!pool || (size_of(&pool->sum) >= ACCESSES_IN_A_POOL && left >= ACCESSES_IN_A_POOL)) {
            pool = LIST_ADD(pools);
            pool->first = pool->end = i;
        }
        /* Counts that were read while threads ran are not exact, and may even go back. */
        position = fmax(position, fmin(seen->progress.instructions / end.instructions, 1));
        add_to_pool(pool, seen, position);
        left -= size_of(seen);
    }
    return pools;
}

void history_weights(const struct loop_history *history, struct progress end, double *weights)
{
    const pool_list pools = pools_of(history, end);
    double accesses = 0, from = 0;

    EACH (seen, history->windows)
        weights[seen->window] = SLIGHT_WEIGHT;
    EACH (pool, pools)
        accesses += pool->sum.accesses;
    EACH (pool, pools) {
        const bool is_last = pool + 1 == pools.items + pools.count;
        const double to = is_last ? 1 : (pool->position + pool[1].position) / 2;
        for (size_t i = pool->first; i < pool->end; i++)
            weights[history->windows.items[i].window] = (to - from) * accesses / pool->sum.accesses;
        from = to;
    }
    g_free(pools.items);
}

double history_variation(const struct loop_history *history, struct progress end, enum level level)
{
    const pool_list pools = pools_of(history, end);
    double variation = 0;

    for (size_t i = 1; i < pools.count; i++) {
        const struct observation *a = &pools.items[i - 1].sum, *b = &pools.items[i].sum;
        const double gap = fmax(a->low[level] / a->bytes - b->high[level] / b->bytes,
                                b->low[level] / b->bytes - a->high[level] / a->bytes);
        variation += (pools.items[i].position - pools.items[i - 1].position) * fmax(gap, 0) / 2;
    }
    g_free(pools.items);
    return variation;
}

void history_add(struct loop_history *history, struct observation seen)
{
    seen.follows_a_change = history->changed_seconds > 0;
    *LIST_ADD(history->windows) = seen;
    if (seen.follows_a_change) {
        history->checked = seen.progress;
        history->usual_speed = history->changed_seconds = 0;
    }
}

bool history_check_speed(struct loop_history *history, struct progress now)
{
    const double seconds = now.cpu_seconds - history->checked.cpu_seconds;

    if (history->windows.count && seconds >= SECONDS_FOR_A_SPEED) {
        const double speed = (now.instructions - history->checked.instructions) / seconds;
        if (history->usual_speed == 0)
            history->usual_speed = speed;
        if (speed > CHANGE_OF_SPEED * history->usual_speed ||
            history->usual_speed > CHANGE_OF_SPEED * speed)
            history->changed_seconds += seconds;
        history->checked = now;
    }
    return history->changed_seconds > 0;
}

bool history_misses_a_change(const struct loop_history *history, struct progress end)
{
    return history->changed_seconds > MUCH_OF_THE_TIME * end.cpu_seconds;
}
