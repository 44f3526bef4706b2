/* The figure, mark and interval of a sustained run, on two Zen 3 cores at 16 flops a cycle. */
#include "judge/window.h"
#include "machine/detect.h"
#include "machines.h"

enum { BINS = 12 };
constexpr double CLOCK_HZ = 3e9;
constexpr double FULL_RATE = 2 * 16 * 3e9;

struct scene {
    bool is_memory;
    double reach, lost; /* fractions of the limit, and of the time */
    int shared_checks;  /* of 100 */
    struct evidence evidence;
};

static struct window_judgement judge(struct scene scene)
{
    static const struct compute_kernel fused = { .op = OP_FMA,
                                                 .precision = FP64,
                                                 .vector_bits = 256 };
    static const struct memory_kernel load = { .pattern = PATTERN_LOAD };
    const struct workload workload = scene.is_memory
                                         ? (struct workload){ .memory = &load, .level = LEVEL_DRAM }
                                         : (struct workload){ .compute = &fused };
    struct topology topology = made_topology(2, 1);
    struct team team = placement_all_cores(&topology);
    const double rate = scene.reach * FULL_RATE / 2;
    struct bin bins[BINS];

    topology.multiply_cycles[0] = 3;
    topology.chip.parts[0].clock_hz[CLOCK_BOOST] = 1.5 * CLOCK_HZ;
    for (int i = 0; i < BINS; i++)
        bins[i] = (struct bin){ rate * (1 - scene.lost),
                                { [QUANTITY_CLOCK_HZ] = CLOCK_HZ, [QUANTITY_RATE] = rate } };
    const struct window_thread thread = { bins, { .all = 100, .shared = scene.shared_checks } };
    const struct window_judgement judged =
        judge_window(&(struct window){ &team, &workload, (struct window_thread[]){ thread, thread },
                                       BINS, 1, false, scene.evidence });
    assert_int_equal(judged.samples.count, BINS);
    assert_near(judged.undisturbed.low * (1 + scene.evidence.timer_error),
                scene.reach * (1 - scene.lost) * FULL_RATE, 1e-9);
    g_free(judged.samples.items);
    placement_free(&team);
    detect_free(&topology);
    return judged;
}

TEST(a_steady_shortfall_is_no_disturbance)
{
    const struct window_judgement judged = judge((struct scene){ .reach = 0.9 });
    assert_int_equal(judged.mark.reason, REASON_NONE);
    assert_near(judged.undisturbed.high, 0.9 * FULL_RATE, 0.01);
}

TEST(lost_time_is_given_back)
{
    const struct window_judgement judged = judge((struct scene){ .reach = 0.9, .lost = 0.04 });
    assert_int_equal(judged.mark.reason, REASON_TIME_LOST);
    assert_near(judged.undisturbed.high, 0.9 * FULL_RATE, 0.01);
    assert_contains(judged.undisturbed.why, "4.0% of the time");
}

TEST(interference_that_takes_no_time_leaves_only_the_cores_limit)
{
    const struct scene scenes[] = { { .reach = 0.6, .shared_checks = 80 },
                                    { .reach = 0.6, .evidence.other_cpus = 1 },
                                    { .reach = 0.6, .evidence.busy_sibling_fraction = 0.5 } };
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        assert_int_not_equal(judge(scenes[i]).mark.reason, REASON_NONE);
        assert_near(judge(scenes[i]).undisturbed.high, 1.5 * FULL_RATE, 1e-9);
    }
}

TEST(another_programs_cpu_may_have_taken_three_times_a_threads_bandwidth)
{
    const struct scene scene = { .is_memory = true, .reach = 1, .evidence.other_cpus = 1 };
    assert_near(judge(scene).undisturbed.high, (2 + 3) * FULL_RATE / 2, 1e-9);
}

TEST(cores_at_their_limit_have_lost_nothing_by_sharing)
{
    assert_int_equal(judge((struct scene){ .reach = 0.998, .shared_checks = 80 }).mark.reason,
                     REASON_NONE);
}

TEST(timers_that_disagree_widen_the_interval_both_ways)
{
    const struct interval interval =
        judge((struct scene){ .reach = 1, .evidence.timer_error = 0.04 }).undisturbed;
    assert_near(interval.high, 1.04 * FULL_RATE, 0.01);
    assert_contains(interval.why, "timers");
}

RUN_TESTS(CASE(a_steady_shortfall_is_no_disturbance), CASE(lost_time_is_given_back),
          CASE(interference_that_takes_no_time_leaves_only_the_cores_limit),
          CASE(another_programs_cpu_may_have_taken_three_times_a_threads_bandwidth),
          CASE(cores_at_their_limit_have_lost_nothing_by_sharing),
          CASE(timers_that_disagree_widen_the_interval_both_ways))
