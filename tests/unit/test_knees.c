#include "analysis/knees.h"
#include "unit.h"

TEST(knees_are_found_through_noise_spikes_and_a_tlb_step)
{
    static const double sizes[] = { 32 << 10, 512 << 10, 24 << 20 },
                        nanoseconds[] = { 1, 3.5, 12, 90 };
    for (unsigned seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        AUTO_RESULT result = {};
        for (int step = 0; step <= 64; step++) {
            const double bytes = 4096 * exp2(step / 4.0);
            double latency = nanoseconds[0] * (step == 20 ? 9 : 1) + (bytes > 4 << 20 ? 3 : 0);
            for (int level = 0; level < 3; level++)
                latency += (nanoseconds[level + 1] - nanoseconds[level]) *
                           CLAMP(2.5 * (1 - sizes[level] / bytes), 0, 1);
            *LIST_ADD(result.sweep) =
                (struct sweep_row){ .series = SERIES_LATENCY,
                                    .working_set_bytes = (size_t)bytes,
                                    .latency_seconds =
                                        1e-9 * latency * g_rand_double_range(random, 0.97, 1.03) };
        }
        knees_find(&result);
        assert_int_equal(result.knees.count, 3);
        for (size_t level = 0; level < result.knees.count; level++)
            assert_near(result.knees.items[level].size_bytes, sizes[level], 0.25);
    }
}

TEST(saturation_is_the_first_count_near_the_best)
{
    static const double rates[] = { 12, 24, 44, 58, 61, 60 };
    AUTO_RESULT result = {};
    for (int i = 0; i < 6; i++)
        *LIST_ADD(result.sweep) = (struct sweep_row){ .series = SERIES_THREADS,
                                                      .bytes_per_second = rates[i],
                                                      .run.threads = 1 << i };
    knees_find(&result);
    assert_int_equal(result.saturating_threads, 8);
}

RUN_TESTS(CASE(knees_are_found_through_noise_spikes_and_a_tlb_step),
          CASE(saturation_is_the_first_count_near_the_best))
