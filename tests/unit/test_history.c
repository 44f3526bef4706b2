#include "profile/history.h"
#include "unit.h"

enum { MANY = 4000000, FEW = 50000 };
static const struct progress RUN_END = { 1e9, 1 };

/* A window at this share of a steady run, which saw this much DRAM traffic for each byte. */
static struct observation window_at(unsigned number, double share, double accesses, double traffic)
{
    struct observation seen = { .window = number,
                                .progress = { share * RUN_END.instructions, share },
                                .accesses = accesses,
                                .bytes = 8 * accesses };
    seen.low[LEVEL_DRAM] = seen.high[LEVEL_DRAM] = traffic * seen.bytes;
    return seen;
}

static double mean_of(const struct loop_history *history)
{
    double weights[16], moved = 0, bytes = 0;
    history_weights(history, RUN_END, weights);
    EACH (seen, history->windows) {
        moved += weights[seen->window] * seen->high[LEVEL_DRAM];
        bytes += weights[seen->window] * seen->bytes;
    }
    return moved / bytes;
}

TEST(a_long_early_window_speaks_only_for_the_start_of_the_run)
{
    struct observation seen[] = { window_at(0, 0.02, 10 * MANY, 0), window_at(1, 0.08, MANY, 1),
                                  window_at(3, 0.5, MANY, 1) };
    const struct loop_history history = { .windows = { seen, 3 } };
    assert_near(mean_of(&history), 0.95, 1e-9);
    assert_near(history_variation(&history, RUN_END, LEVEL_DRAM), 0.03, 1e-9);
}

TEST(short_looks_are_pooled_rather_than_compared)
{
    struct observation seen[] = { window_at(0, 0.1, FEW, 0), window_at(1, 0.2, MANY, 1),
                                  window_at(2, 0.9, FEW, 0) };
    const struct loop_history history = { .windows = { seen, 3 } };
    assert_near(mean_of(&history), (double)MANY / (MANY + 2 * FEW), 1e-9);
    assert_true(history_variation(&history, RUN_END, LEVEL_DRAM) == 0);
}

TEST(an_early_window_gives_way_to_those_with_more_functions_traced)
{
    struct observation seen[] = { window_at(0, 0.1, MANY, 1), window_at(1, 0.4, MANY, 0.1),
                                  window_at(2, 0.8, MANY, 0.1) };
    const struct loop_history history = { .windows = { seen, 3 } };
    seen[1].traced_functions = seen[2].traced_functions = 1;
    assert_near(mean_of(&history), 0.1, 0.001);
    assert_true(history_variation(&history, RUN_END, LEVEL_DRAM) == 0);
    /* With a change of speed between them, the loop itself did something else at first. */
    seen[1].follows_a_change = true;
    assert_near(mean_of(&history), 0.25 + 0.75 * 0.1, 1e-9);
}

TEST(a_window_that_is_unsure_disagrees_with_none)
{
    struct observation seen[] = { window_at(0, 0.1, MANY, 0.2), window_at(1, 0.6, MANY, 1) };
    seen[1].low[LEVEL_DRAM] = 0;
    assert_true(history_variation(&(struct loop_history){ .windows = { seen, 2 } }, RUN_END,
                                  LEVEL_DRAM) == 0);
}

TEST(the_range_holds_the_truth_wherever_a_change_falls_between_the_windows)
{
    GRand *random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 1000; trial++) {
        const double before = g_rand_double(random), after = g_rand_double(random);
        const double change = g_rand_double_range(random, 0.05, 0.8);
        struct observation seen[5];
        for (unsigned i = 0; i < 5; i++) {
            const double share = 0.05 * (1 << i);
            seen[i] = window_at(i, share, MANY * g_rand_double_range(random, 1, 10),
                                share <= change ? before : after);
        }
        const struct loop_history history = { .windows = { seen, 5 } };
        const double truth = change * before + (1 - change) * after;
        assert_true(fabs(mean_of(&history) - truth) <=
                    history_variation(&history, RUN_END, LEVEL_DRAM) + 1e-9);
    }
    g_rand_free(random);
}

/* Lets the loop run on for a while, and says whether it then needs a window. */
static bool run_on(struct loop_history *history, struct progress *now, double seconds, double speed)
{
    now->cpu_seconds += seconds;
    now->instructions += speed * seconds;
    return history_check_speed(history, *now);
}

TEST(a_large_change_of_speed_asks_for_a_window)
{
    struct loop_history history = {};
    struct progress now = {};

    history_add(&history, window_at(0, 0, MANY, 0));
    assert_false(run_on(&history, &now, 1, 8e9));
    assert_false(run_on(&history, &now, 1, 4e9));    /* A shared core could explain that. */
    assert_false(run_on(&history, &now, 0.01, 1e9)); /* This has too few samples for a speed. */
    assert_true(run_on(&history, &now, 0.15, 1e9));
    assert_false(history_misses_a_change(&history, now));
    assert_true(run_on(&history, &now, 0.5, 1e9));
    assert_true(history_misses_a_change(&history, now));

    history_add(&history, (struct observation){ .window = 1, .progress = now });
    assert_false(run_on(&history, &now, 1, 1e9));
    assert_false(history_misses_a_change(&history, now));
    assert_true(run_on(&history, &now, 1, 8e9));
    g_free(history.windows.items);
}

RUN_TESTS(CASE(a_long_early_window_speaks_only_for_the_start_of_the_run),
          CASE(short_looks_are_pooled_rather_than_compared),
          CASE(an_early_window_gives_way_to_those_with_more_functions_traced),
          CASE(a_window_that_is_unsure_disagrees_with_none),
          CASE(the_range_holds_the_truth_wherever_a_change_falls_between_the_windows),
          CASE(a_large_change_of_speed_asks_for_a_window))
