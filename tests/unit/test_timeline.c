#include "profile/timeline.h"
#include "unit.h"

constexpr double TICK = 0.004;
constexpr double START = 1e6;

TEST(threads_that_queue_for_two_cpus_take_half_of_their_cpu_time)
{
    g_autofree struct timeline *timeline = g_new0(struct timeline, 1);
    double seconds = 0;

    for (int thread = 0; thread < 200; thread++)
        timeline_add(timeline, START + 0.4, TICK, 0.4 - TICK, &seconds);
    timeline_finish(timeline);
    assert_near(seconds, 0.4, 0.01);
}

TEST(loops_that_run_side_by_side_share_the_time_of_a_long_run)
{
    enum { THREADS = 64, LOOPS = 4, TICKS = 30000 };
    g_autofree struct timeline *timeline = g_new0(struct timeline, 1);
    double seconds[LOOPS] = {};

    for (int tick = 1; tick <= TICKS; tick++)
        for (int thread = 0; thread < THREADS; thread++)
            timeline_add(timeline, START + TICK * (tick + (double)thread / THREADS), TICK, 0,
                         &seconds[(thread + tick / 7) % LOOPS]);
    assert_true(timeline->unsettled.length < THREADS * TICKS / 50);
    timeline_finish(timeline);
    for (int loop = 0; loop < LOOPS; loop++)
        assert_near(seconds[loop], TICK * TICKS / LOOPS, 0.001);
}

TEST(a_loop_that_one_thread_finishes_alone_keeps_its_length)
{
    g_autofree struct timeline *timeline = g_new0(struct timeline, 1);
    double seconds = 0;

    for (int tick = 1; tick <= 1000; tick++)
        for (int thread = 0; thread < (tick <= 60 ? 2 : 1); thread++)
            timeline_add(timeline, START + TICK * tick, TICK, 0, &seconds);
    timeline_finish(timeline);
    assert_near(seconds, 1000 * TICK, 1e-4);
}

TEST(a_sample_after_a_long_system_call_keeps_all_its_time)
{
    g_autofree struct timeline *timeline = g_new0(struct timeline, 1);
    double before = 0, during = 0;

    timeline_add(timeline, START, TICK, 0, &before);
    timeline_add(timeline, START + 100, 100, 0, &during);
    timeline_finish(timeline);
    assert_near(before, TICK, 1e-4);
    assert_near(during, 100, 1e-4);
}

TEST(the_loops_never_add_up_to_more_than_the_run)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int trial = 0; trial < 20; trial++) {
        g_autofree struct timeline *timeline = g_new0(struct timeline, 1);
        const int threads = g_rand_int_range(random, 1, 300), ticks = 200;
        double seconds = 0, cpu_seconds = 0;
        for (int tick = 1; tick <= ticks; tick++) {
            for (int thread = 0; thread < threads; thread++) {
                const double worked = g_rand_double_range(random, 0, TICK);
                timeline_add(timeline, START + TICK * tick, worked, 0, &seconds);
                cpu_seconds += worked;
            }
        }
        timeline_finish(timeline);
        assert_true(seconds <= 1.01 * TICK * ticks && seconds >= 0.999 * cpu_seconds / threads);
    }
}

RUN_TESTS(CASE(threads_that_queue_for_two_cpus_take_half_of_their_cpu_time),
          CASE(loops_that_run_side_by_side_share_the_time_of_a_long_run),
          CASE(a_loop_that_one_thread_finishes_alone_keeps_its_length),
          CASE(a_sample_after_a_long_system_call_keeps_all_its_time),
          CASE(the_loops_never_add_up_to_more_than_the_run))
