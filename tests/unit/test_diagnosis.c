/* The diagnosis, on the saved profiles of the programs in tests/loops. */
#include "analysis/diagnosis.h"
#include "model/text.h"
#include "store/load.h"
#include "unit.h"

static struct result saved_profile(const char *program)
{
    struct result result = {};
    AUTO_RESULT profiled = {};
    struct error err;

    assert_true(load_result(TESTS_FOLDER "/data/evidence/machine.json", &result, &err));
    assert_true(
        load_result(text_format(TESTS_FOLDER "/data/evidence/%s.json", program), &profiled, &err));
    result.profile = profiled.profile;
    profiled.profile = (struct profile){};
    return result;
}

/* Its longest region, which is the first. */
static struct region *hot_loop(struct result *result) { return result->profile.regions.items; }

static const struct region *diagnosed(struct result *result)
{
    diagnosis_give(result);
    return hot_loop(result);
}

TEST(each_loop_of_the_first_set_gets_its_cause_and_most_their_gain)
{
    enum { PROGRAM, FLAGS, THREADS, CAUSE, GAIN };
    g_autofree char *table = nullptr;
    int fixes = 0, foreseen = 0;

    assert_true(
        g_file_get_contents(TESTS_FOLDER "/loops/first/expected.csv", &table, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(table), "\n", -1);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        AUTO_RESULT result = saved_profile(cells[PROGRAM]);
        const struct region *loop = diagnosed(&result);
        const double measured = g_ascii_strtod(cells[GAIN], nullptr);

        if (!text_equal(loop->cause, cells[CAUSE]))
            fail_msg("%s is not %s: %s", cells[PROGRAM], cells[CAUSE], loop->advice);
        assert_true(measured > 0 ? loop->program_gain <= loop->gain * 1.0001 : loop->gain == 0);
        fixes += measured > 0;
        foreseen += measured > 0 && loop->gain >= measured / 2 && loop->gain <= 2 * measured;
    }
    assert_true(fixes > 10 && 4 * foreseen >= 3 * fixes);
}

TEST(time_that_nothing_explains_is_unknown)
{
    AUTO_RESULT result = saved_profile("smoothstep");
    hot_loop(&result)->cpu_seconds *= 5;
    hot_loop(&result)->seconds *= 5;
    const struct region *loop = diagnosed(&result);
    assert_string_equal(loop->cause, "unknown");
    assert_contains(loop->advice, "for arithmetic");
    assert_true(loop->gain == 0);
}

TEST(a_stream_without_traffic_is_not_called_scalar)
{
    AUTO_RESULT result = saved_profile("daxpy");
    hot_loop(&result)->traffic = (struct traffic){};
    const struct region *loop = diagnosed(&result);
    assert_string_equal(loop->cause, "unknown");
    assert_contains(loop->advice, "could not be ruled out");
    assert_null(loop->bound);
}

TEST(a_gain_that_memory_could_undo_is_not_given_as_one_figure)
{
    AUTO_RESULT result = saved_profile("smoothstep");
    struct region *loop = hot_loop(&result);
    assert_true(diagnosed(&result)->gain > 3);

    loop->traffic.bytes[LEVEL_DRAM] = NAN;
    loop->traffic.high[LEVEL_DRAM] = 30e9 * loop->seconds;
    assert_true(diagnosed(&result)->gain == 0);
    assert_contains(loop->advice, "known only as a range");

    loop->traffic = (struct traffic){};
    assert_true(diagnosed(&result)->gain == 0);
    assert_contains(loop->advice, "If memory keeps up");
}

/* Makes the loop's chain of adds a little longer than its measured time. */
static const struct region *with_a_chain(struct result *result)
{
    struct region *loop = hot_loop(result);
    loop->evidence.chain.adds =
        1.02 * loop->cpu_seconds * result->costs.clock_hz / result->costs.add_latency;
    return diagnosed(result);
}

TEST(sums_that_fill_the_widest_units_are_not_told_to_vectorise)
{
    AUTO_RESULT result = saved_profile("uneven_tasks");
    struct region *loop = hot_loop(&result);
    loop->waiting_seconds = 0;
    assert_string_equal(with_a_chain(&result)->cause, "compute");
    /* With half the work in the same time, the chain is the limit, but wider vectors are no cure.
     */
    loop->cpu_seconds *= 2;
    loop->seconds *= 2;
    assert_string_equal(with_a_chain(&result)->cause, "dependency");
    assert_null(strstr(loop->advice, "Summing in vectors"));
}

TEST(one_slow_sweep_over_new_memory_may_be_page_faults_whatever_its_footprint_seems)
{
    AUTO_RESULT result = saved_profile("smoothstep");
    struct region *loop = hot_loop(&result);
    loop->cpu_seconds *= 5;
    loop->seconds *= 5;
    loop->evidence.is_unoptimised = true;
    loop->entries = 1;
    loop->stored_bytes = loop->traffic.written[LEVEL_DRAM] = 1e9 * loop->seconds;
    loop->footprint_bytes = loop->stored_bytes / 3;
    assert_contains(diagnosed(&result)->advice, "page faults");
    assert_true(loop->gain == 0);
}

TEST(the_advice_quotes_the_saved_percentage)
{
    AUTO_RESULT result = saved_profile("daxpy");
    const struct region *loop = diagnosed(&result);
    assert_string_equal(loop->bound, "DRAM");
    assert_contains(loop->advice,
                    text_format("%.0f%% of the one-core DRAM", 100 * loop->roof_fraction));
}

static const char *advice_with_flags(const char *program, const char *flags)
{
    AUTO_RESULT result = saved_profile(program);
    hot_loop(&result)->evidence.flags = flags;
    return diagnosed(&result)->advice;
}

TEST(only_options_that_the_build_lacks_are_suggested)
{
    assert_contains(advice_with_flags("smoothstep", "-O2"), "-O3 -march=native");
    assert_null(strstr(advice_with_flags("smoothstep", "-O3 -march=znver3"), "-O3"));
    assert_null(strstr(advice_with_flags("smoothstep", nullptr), "-march"));
    assert_contains(advice_with_flags("baseline_sse2", "-march=x86-64 -O3"), "-march=native");
    assert_contains(advice_with_flags("baseline_sse2", "-march=znver3 -O2"), "with -O3.");
    assert_null(strstr(advice_with_flags("baseline_sse2", "-march=znver3 -O3"), "-march"));
}

TEST(square_roots_that_check_for_errors_are_told_the_option_that_allows_vectors)
{
    AUTO_RESULT result = saved_profile("smoothstep");
    struct region *loop = hot_loop(&result);
    loop->evidence.widths.items->square_roots_fp64 = loop->divide_flops = loop->iterations;
    loop->evidence.branches += loop->iterations;
    loop->cpu_seconds = loop->seconds = 10 * loop->iterations / result.costs.clock_hz;
    loop->evidence.flags = "-O2";
    assert_string_equal(diagnosed(&result)->cause, "divide");
    assert_contains(loop->advice, "-O3 -march=native -fno-math-errno");
    loop->evidence.flags = "-O2 -fno-math-errno";
    assert_null(strstr(diagnosed(&result)->advice, "errno"));
}

TEST(arithmetic_that_takes_under_half_of_the_time_is_not_the_cause)
{
    AUTO_RESULT result = saved_profile("quadratic_map");
    struct region *loop = hot_loop(&result);
    assert_string_equal(diagnosed(&result)->cause, "compute");
    loop->cpu_seconds = loop->seconds *= 2.5;
    /* Enough other instructions for their issue to explain most of the time. */
    loop->evidence.instructions =
        0.8 * loop->seconds * result.costs.clock_hz / result.costs.integer_operation;
    assert_string_equal(diagnosed(&result)->cause, "unknown");
}

TEST(gathers_are_not_told_to_vectorise)
{
    AUTO_RESULT result = saved_profile("smoothstep");
    hot_loop(&result)->evidence.indirect_accesses = hot_loop(&result)->iterations;
    assert_true(diagnosed(&result)->gain == 0);
    assert_null(strstr(hot_loop(&result)->advice, "Vectorise it"));
}

TEST(the_loop_that_calls_exp_gets_the_advice)
{
    AUTO_RESULT result = saved_profile("gaussian");
    const struct region *caller = profile_caller(&result.profile, diagnosed(&result));
    assert_non_null(caller);
    assert_string_equal(caller->function, "bad");
    assert_string_equal(caller->cause, "calls");
    assert_contains(caller->advice, "libmvec");
}

TEST(the_gain_in_the_whole_program_follows_amdahls_law)
{
    AUTO_RESULT result = saved_profile("normalise");
    result.profile.seconds = 2 * hot_loop(&result)->seconds;
    result.profile.stolen_fraction = 0;
    const struct region *loop = diagnosed(&result);
    assert_near(loop->program_gain, 1 / (0.5 + 0.5 / loop->gain), 1e-9);
}

TEST(a_thread_that_was_never_sampled_in_the_loop_still_waits_for_it)
{
    AUTO_RESULT result = saved_profile("uneven_tasks");
    EACH (region, result.profile.regions) {
        region->threads = 1;
        region->waiting_seconds = 0;
        region->least_thread_seconds = region->mean_thread_seconds =
            region->greatest_thread_seconds;
    }
    result.profile.waiting_seconds = hot_loop(&result)->cpu_seconds;
    result.profile.cpu_seconds = 2 * hot_loop(&result)->cpu_seconds;
    hot_loop(&result)->caller.function = "main._omp_fn.0";
    assert_string_equal(diagnosed(&result)->cause, "imbalance");
    /* Outside a parallel region it is serial code, which the waiting threads have no part in. */
    hot_loop(&result)->caller.function = "main";
    assert_string_equal(diagnosed(&result)->cause, "compute");
}

RUN_TESTS(CASE(a_thread_that_was_never_sampled_in_the_loop_still_waits_for_it),
          CASE(each_loop_of_the_first_set_gets_its_cause_and_most_their_gain),
          CASE(time_that_nothing_explains_is_unknown),
          CASE(a_stream_without_traffic_is_not_called_scalar),
          CASE(a_gain_that_memory_could_undo_is_not_given_as_one_figure),
          CASE(sums_that_fill_the_widest_units_are_not_told_to_vectorise),
          CASE(one_slow_sweep_over_new_memory_may_be_page_faults_whatever_its_footprint_seems),
          CASE(the_advice_quotes_the_saved_percentage),
          CASE(only_options_that_the_build_lacks_are_suggested),
          CASE(square_roots_that_check_for_errors_are_told_the_option_that_allows_vectors),
          CASE(arithmetic_that_takes_under_half_of_the_time_is_not_the_cause),
          CASE(gathers_are_not_told_to_vectorise), CASE(the_loop_that_calls_exp_gets_the_advice),
          CASE(the_gain_in_the_whole_program_follows_amdahls_law))
