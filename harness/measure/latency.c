#include "measure/latency.h"

#include "judge/figure.h"
#include "measure/arena.h"
#include "measure/execute.h"
#include "measure/probe.h"
#include "measure/sibling.h"
#include "measure/timer.h"
#include "measure/watch.h"
#include "model/stats.h"
#include "model/text.h"

enum { SAMPLES = 15, HOPS = 4096, MOST_WARM_HOPS = 1 << 20 };

struct line {
    alignas(KERNEL_LINE_BYTES) void *next;
};

struct chase {
    const struct team *team;
    const size_list *sizes;
    const struct control *control;
    struct line *lines;
    struct result *result;
    struct core_checks checks;
};

static void add_row(const struct chase *chase, size_t bytes)
{
    const size_t count = bytes / sizeof(struct line);
    const struct probe probe = probe_for(chase->team, 0);
    const bool began_on_slower_core = probe_is_on_slower_core(&probe);
    void *at = execute_chase(chase->lines, MIN(2 * count, MOST_WARM_HOPS), bytes);
    double seconds[SAMPLES];

    for (int i = 0; i < SAMPLES; i++) {
        const double start = timer_now();
        at = execute_chase(at, HOPS, bytes);
        seconds[i] = (timer_now() - start - probe.overhead_seconds) / HOPS;
    }
    struct sweep_row *row = LIST_ADD(chase->result->sweep);
    *row = (struct sweep_row){ .series = SERIES_LATENCY,
                               .kernel = "latency",
                               .level = team_level_of(chase->team->members.items, bytes),
                               .working_set_bytes = bytes,
                               .latency_seconds = stats_median(seconds, SAMPLES),
                               .run = team_conditions(chase->team) };
    row->run.clock_hz = probe_best_hz(&probe);
    row->run.spread = stats_spread(seconds, SAMPLES);
    if (began_on_slower_core || probe_is_on_slower_core(&probe))
        result_mark(&row->run, figure_mark(REASON_SLOWER_CORE));
}

static void run(void *context, size_t thread)
{
    struct chase *chase = context;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct line *lines = chase->lines;
    size_t count = 1;

    lines[0].next = lines;
    EACH (bytes, *chase->sizes) {
        if (*chase->control->interrupted)
            return;
        control_report(chase->control, "Measuring latency",
                       (double)(bytes - chase->sizes->items) / (double)chase->sizes->count);
        /* Each new line goes in after a random one, so the ring grows and stays a random one. */
        for (; count < *bytes / sizeof *lines; count++) {
            struct line *before = &lines[(uint64_t)g_rand_int(random) * count >> 32];
            lines[count].next = before->next;
            before->next = &lines[count];
        }
        add_row(chase, *bytes);
        sibling_check(chase->team, thread, &chase->checks);
    }
}

bool latency_sweep(const struct team *team, const size_list *sizes, const struct control *control,
                   struct result *result, struct error *err)
{
    const size_t first = result->sweep.count;
    struct arena arena;

    if (arena_deepest_level(team, err) != LEVEL_DRAM ||
        !arena_open(team, LEVEL_DRAM, FP64, &arena, err))
        return false;
    struct chase chase = { .team = team,
                           .sizes = sizes,
                           .control = control,
                           .lines = (struct line *)arena.regions->base,
                           .result = result };
    AUTO_WATCH watch = watch_read("/", team);
    const bool ok =
        workers_run(team, run, &chase, err) && (!*control->interrupted || INTERRUPTED(err));
    const struct evidence evidence = watch_since(&watch, team);
    for (size_t i = first; i < result->sweep.count; i++) {
        struct sweep_row *row = &result->sweep.items[i];
        result_mark(&row->run, judge_evidence(&evidence, team, row->level >= LEVEL_L2));
        if (row->level >= LEVEL_L2)
            result_mark(&row->run, judge_core_checks(&chase.checks));
    }
    workers_dismiss();
    arena_close(&arena);
    return ok;
}
