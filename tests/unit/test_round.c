/* Which samples of a round count. */
#include "judge/round.h"
#include "unit.h"

enum { MOST_THREADS = 256, SAMPLES = 8 };
constexpr double SAMPLE_SECONDS = 100e-6;
constexpr double CLOCK_HZ = 3e9;

static const struct workload compute = { .compute = &(struct compute_kernel){} };
static const struct workload dram = { .memory = &(struct memory_kernel){}, .level = LEVEL_DRAM };

static struct trace traces[MOST_THREADS];
static struct reading readings[MOST_THREADS];

static void start_trace(size_t thread)
{
    traces[thread] = (struct trace){ .clock_after_hz = CLOCK_HZ };
}

/* Every sample does one unit of work. */
static struct sample *add_sample(size_t thread, double seconds)
{
    struct trace *trace = &traces[thread];
    const double start = trace->count ? trace->samples[trace->count - 1].end : 0;
    trace->samples[trace->count] =
        (struct sample){ start, start + seconds, 1, 1 / seconds, CLOCK_HZ, false };
    return &trace->samples[trace->count++];
}

static void make_trace(size_t thread, int paused_sample, double pause_seconds)
{
    start_trace(thread);
    for (int i = 0; i < SAMPLES; i++)
        add_sample(thread, SAMPLE_SECONDS + (i == paused_sample ? pause_seconds : 0));
}

/* Gives the number of threads whose reading is in doubt. */
static size_t read_round(size_t threads, const struct workload *workload)
{
    struct round round = { traces, threads, 0, INFINITY };
    size_t doubtful = 0;

    for (size_t t = 0; t < threads; t++)
        round.end = fmin(round.end, traces[t].samples[traces[t].count - 1].end);
    round_read(&round, workload, readings);
    for (size_t t = 0; t < threads; t++)
        doubtful += readings[t].doubt != REASON_NONE;
    return doubtful;
}

TEST(a_stalled_sample_is_left_out)
{
    make_trace(0, 2, 290e-6);
    make_trace(1, -1, 0);
    assert_int_equal(read_round(2, &compute), 0);
    assert_near(readings[0].rate, 1 / SAMPLE_SECONDS, 1e-9);
    assert_int_equal(readings[1].rate_count, SAMPLES - 4);
}

TEST(threads_that_take_turns_are_in_doubt)
{
    make_trace(0, SAMPLES - 1, 3e-3);
    make_trace(1, 0, 0.7e-3);
    assert_int_equal(read_round(2, &compute), 2);
    assert_int_equal(readings[0].doubt, REASON_NOT_TOGETHER);
}

TEST(one_stalled_thread_does_not_spoil_a_large_team)
{
    for (size_t t = 0; t < MOST_THREADS; t++)
        make_trace(t, t == 7 ? 0 : -1, 4e-3);
    assert_int_equal(read_round(MOST_THREADS, &compute), 1);
    for (size_t t = 0; t < MOST_THREADS; t++)
        make_trace(t, t % 8 == 0 ? 0 : -1, 4e-3);
    assert_int_equal(read_round(MOST_THREADS, &compute), MOST_THREADS);
}

TEST(rare_slow_samples_leave_a_team_of_any_size_its_readings)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t threads = 1; threads <= MOST_THREADS; threads *= 2) {
        size_t doubtful = 0;
        for (int round = 0; round < 20; round++) {
            for (size_t t = 0; t < threads; t++) {
                start_trace(t);
                for (int i = 0; i < SAMPLES; i++)
                    add_sample(t, SAMPLE_SECONDS * (g_rand_double(random) < 0.005 ? 2 : 1));
            }
            doubtful += read_round(threads, &dram);
        }
        assert_int_equal(doubtful, 0);
    }
}

TEST(a_reading_is_that_of_the_unshared_samples_though_they_are_fewer)
{
    for (int unshared = 2; unshared <= 3; unshared++) {
        start_trace(0);
        for (int i = 0; i < SAMPLES; i++)
            add_sample(0, SAMPLE_SECONDS * (i < unshared ? 1 : 1.25))->core_shared = i >= unshared;
        read_round(1, &compute);
        assert_int_equal(readings[0].doubt, unshared == 3 ? REASON_NONE : REASON_SHARED_CORE);
        assert_near(readings[0].rate, (unshared == 3 ? 1 : 0.8) / SAMPLE_SECONDS, 1e-9);
    }
}

TEST(a_bad_clock_reading_concerns_only_its_own_thread)
{
    make_trace(0, -1, 0);
    make_trace(1, -1, 0);
    traces[1].clock_after_hz = 0.7 * CLOCK_HZ;
    assert_int_equal(read_round(2, &compute), 1);
    assert_int_equal(readings[1].doubt, REASON_CLOCK_PROBE);
}

RUN_TESTS(CASE(a_stalled_sample_is_left_out), CASE(threads_that_take_turns_are_in_doubt),
          CASE(one_stalled_thread_does_not_spoil_a_large_team),
          CASE(rare_slow_samples_leave_a_team_of_any_size_its_readings),
          CASE(a_reading_is_that_of_the_unshared_samples_though_they_are_fewer),
          CASE(a_bad_clock_reading_concerns_only_its_own_thread))
