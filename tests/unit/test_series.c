#include "analysis/series.h"
#include "analysis/slow_cores.h"
#include "unit.h"

/* Ninety seconds at 4 GHz that fall to `end_ghz` between two times, with noise and rare dips. */
static struct clock_row analysed(unsigned seed, double from, double until, double end_ghz,
                                 double noise)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct clock_row row = {};
    for (int i = 1; i <= 360; i++) {
        const double seconds = i / 4.0, fallen = CLAMP((seconds - from) / (until - from), 0, 1);
        const double dip = g_rand_int_range(random, 0, 50) == 0 ? 0.7 : 1;
        const double ghz =
            (4 + fallen * (end_ghz - 4)) * dip * (1 + g_rand_double_range(random, -noise, noise));
        *LIST_ADD(row.samples) = (struct clock_sample){ .seconds = seconds, .clock_hz = ghz * 1e9 };
    }
    series_analyse(&row);
    g_free(row.samples.items);
    return row;
}

TEST(a_step_is_found_where_it_is)
{
    for (unsigned seed = 0; seed < 50; seed++) {
        const double at = 2 + seed;
        const struct clock_row row = analysed(seed, at, at + 0.01, 3.2, 0.01);
        assert_near(row.boost_hz, 4e9, 0.011);
        assert_near(row.sustained_hz, 3.2e9, 0.005);
        assert_true(fabs(row.fell_seconds - at) <= 1 && fabs(row.settled_seconds - at) <= 1);
    }
}

TEST(a_slow_droop_has_a_beginning_and_an_end)
{
    for (unsigned seed = 0; seed < 50; seed++) {
        const struct clock_row row = analysed(seed, 10, 55, 3.6, 0.005);
        assert_near(row.sustained_hz, 3.6e9, 0.005);
        assert_in_range(row.fell_seconds, 10, 25);
        assert_in_range(row.settled_seconds, 40, 55);
    }
}

TEST(noise_alone_is_no_fall)
{
    for (unsigned seed = 0; seed < 200; seed++) {
        const struct clock_row row = analysed(seed, 0, 1, 4, 0.0004 * seed);
        assert_near(row.fell_seconds, 0, 0);
        assert_near(row.sustained_hz, 4e9, 0.03);
    }
}

TEST(a_slow_core_is_named_among_its_own_type)
{
    AUTO_RESULT result = {};
    static const double rates[] = { 100, 101, 85, 99, 40, 41 };
    static const char *const types[] = { "P", "E" };
    for (int cpu = 0; cpu < 6; cpu++) {
        struct compute_row *row = LIST_ADD(result.compute);
        *row =
            (struct compute_row){ .flops_per_second = rates[cpu],
                                  .run = { .scope = SCOPE_PER_CORE, .core_type = types[cpu / 4] } };
        *LIST_ADD(row->run.cpus) = cpu;
    }
    slow_cores_find(&result);
    assert_int_equal(result.slow_cores.count, 1);
    assert_int_equal(result.slow_cores.items[0].cpu, 2);
    assert_contains(result.warnings.items[0], "CPU 2 is slow: 85%");
}

RUN_TESTS(CASE(a_step_is_found_where_it_is), CASE(a_slow_droop_has_a_beginning_and_an_end),
          CASE(noise_alone_is_no_fall), CASE(a_slow_core_is_named_among_its_own_type))
