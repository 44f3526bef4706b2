/* A row's figure and mark, from made-up rounds on Zen 3 cores, which do 16 flops a cycle. */
#include "judge/row.h"
#include "machine/detect.h"
#include "machines.h"

constexpr double CLOCK_HZ = 3e9;
static const struct compute_kernel fused = { .op = OP_FMA, .precision = FP64, .vector_bits = 256 };
static const struct workload compute = { .compute = &fused };

struct bench {
    struct topology topology;
    struct team team;
    struct rounds rounds;
};

static void bench_open(struct bench *bench, int cores)
{
    *bench = (struct bench){ .topology = made_topology(cores, 1) };
    bench->topology.multiply_cycles[0] = 3;
    bench->team = placement_all_cores(&bench->topology);
}

static void bench_close(struct bench *bench)
{
    rounds_free(&bench->rounds);
    placement_free(&bench->team);
    detect_free(&bench->topology);
}
#define BENCH(name, cores)                                   \
    __attribute__((cleanup(bench_close))) struct bench name; \
    bench_open(&(name), cores)

static struct reading reading_of(double per_cycle, enum reason doubt)
{
    return (struct reading){ .rate = per_cycle * CLOCK_HZ,
                             .clock_hz = CLOCK_HZ,
                             .per_cycle = per_cycle,
                             .doubt = doubt,
                             .rate_count = 1,
                             .rates = { (float)(per_cycle * CLOCK_HZ) } };
}

static struct reading *add_round(struct bench *bench, double per_cycle)
{
    struct reading *readings = g_new(struct reading, bench->team.members.count);
    for (size_t t = 0; t < bench->team.members.count; t++)
        readings[t] = reading_of(per_cycle, REASON_NONE);
    return *LIST_ADD(bench->rounds.taken) = readings;
}

static struct row_judgement judge(const struct bench *bench)
{
    return judge_rounds(&bench->team, &compute, &bench->rounds);
}

TEST(three_like_rounds_settle_a_row)
{
    BENCH(bench, 2);
    add_round(&bench, 15.99);
    add_round(&bench, 16);
    assert_false(judge(&bench).is_settled);
    add_round(&bench, 15.98);
    assert_true(judge(&bench).is_settled);
    assert_near(judge(&bench).figure.rate, 2 * 15.99 * CLOCK_HZ, 1e-9);
}

TEST(rounds_that_were_held_back_are_left_out_though_they_are_more)
{
    BENCH(bench, 1);
    for (int i = 0; i < 4; i++)
        add_round(&bench, i == 1 ? 16 : 12);
    assert_int_equal(judge(&bench).figure.doubt, REASON_UNSTEADY);
    add_round(&bench, 16);
    assert_int_equal(judge(&bench).figure.doubt, REASON_NONE);
    assert_near(judge(&bench).figure.per_cycle, 16, 1e-9);
}

TEST(a_round_with_a_bad_clock_does_not_show_up_the_others)
{
    BENCH(bench, 1);
    add_round(&bench, 16);
    add_round(&bench, 16)->per_cycle = 20;
    add_round(&bench, 16);
    assert_true(judge(&bench).is_settled);
    assert_near(judge(&bench).figure.per_cycle, 16, 1e-9);
}

TEST(tuning_must_agree_with_the_rounds)
{
    BENCH(bench, 1);
    for (int i = 0; i < 3; i++)
        add_round(&bench, 14);
    bench.rounds.tuning = g_new(struct reading, 1);
    *bench.rounds.tuning = reading_of(16, REASON_NONE);
    assert_int_equal(judge(&bench).figure.doubt, REASON_UNSTEADY);
    *bench.rounds.tuning = reading_of(12, REASON_NONE);
    assert_true(judge(&bench).doubts_tuning);
}

TEST(a_steady_winner_far_below_the_limit_is_tuned_again)
{
    for (int per_cycle = 13; per_cycle <= 16; per_cycle += 3) {
        BENCH(bench, 1);
        for (int round = 0; round < 3; round++)
            add_round(&bench, per_cycle);
        bench.rounds.tuning = g_new(struct reading, 1);
        *bench.rounds.tuning = reading_of(per_cycle, REASON_NONE);
        assert_int_equal(judge(&bench).doubts_tuning, per_cycle == 13);
    }
}

TEST(a_mix_is_not_tuned_again_on_a_core_without_separate_adders)
{
    BENCH(bench, 1);
    struct error err;
    assert_true(cores_find("haswell", &bench.topology.chip.parts[0].type, &err));
    for (int round = 0; round < 3; round++)
        add_round(&bench, 13);
    bench.rounds.tuning = g_new(struct reading, 1);
    *bench.rounds.tuning = reading_of(13, REASON_NONE);
    assert_false(judge(&bench).doubts_tuning);
}

/* The first cores are shared in every round, and do so many flops a cycle. */
static enum reason doubt_with_shared_cores(int cores, int shared, double per_cycle)
{
    BENCH(bench, cores);
    for (int i = 0; i < 3; i++) {
        struct reading *readings = add_round(&bench, 16);
        for (int t = 0; t < shared; t++)
            readings[t] = reading_of(per_cycle, REASON_SHARED_CORE);
    }
    return judge(&bench).figure.doubt;
}

TEST(shared_cores_mark_a_row_only_if_they_could_move_it)
{
    assert_int_equal(doubt_with_shared_cores(2, 1, 9), REASON_SHARED_CORE);
    assert_int_equal(doubt_with_shared_cores(64, 1, 9), REASON_NONE);
    assert_int_equal(doubt_with_shared_cores(64, 2, 9), REASON_SHARED_CORE);
    assert_int_equal(doubt_with_shared_cores(2, 2, 15.95), REASON_NONE);
}

TEST(a_rate_above_the_limit_is_a_fault_and_a_steady_one_below_is_not)
{
    for (int above = 0; above < 2; above++) {
        BENCH(bench, 2);
        for (int i = 0; i < ROUNDS_WITHOUT_A_MARK; i++)
            add_round(&bench, above ? 17 : 15);
        assert_int_equal(judge(&bench).figure.doubt, above ? REASON_ABOVE_LIMIT : REASON_NONE);
        assert_int_equal(judge(&bench).is_settled, !above);
    }
}

TEST(samples_must_be_alike)
{
    BENCH(bench, 1);
    for (int i = 0; i < 3; i++)
        add_round(&bench, 16)->spread = 0.2;
    assert_int_equal(judge(&bench).figure.doubt, REASON_SAMPLES_DIFFER);
}

TEST(a_cores_own_cache_must_scale_with_the_cores)
{
    AUTO_RESULT result = {};
    BENCH(bench, 2);
    struct workload workload = { .memory = &(struct memory_kernel){} };

    for (workload.level = LEVEL_L2; workload.level <= LEVEL_L3; workload.level++) {
        *LIST_ADD(result.memory) = (struct memory_row){ .level = workload.level,
                                                        .bytes_per_second = 90e9,
                                                        .run = { .threads = 1, .clock_hz = 3e9 } };
        for (int per_cycle = 40; per_cycle <= 58; per_cycle += 18)
            assert_int_equal(
                judge_row(&bench.team, &workload, &(struct figure){ .per_cycle = per_cycle },
                          &(struct evidence){}, &result)
                    .reason,
                workload.level == LEVEL_L2 && per_cycle == 40 ? REASON_CACHE_SCALING : REASON_NONE);
    }
}

RUN_TESTS(CASE(three_like_rounds_settle_a_row),
          CASE(a_steady_winner_far_below_the_limit_is_tuned_again),
          CASE(a_mix_is_not_tuned_again_on_a_core_without_separate_adders),
          CASE(rounds_that_were_held_back_are_left_out_though_they_are_more),
          CASE(a_round_with_a_bad_clock_does_not_show_up_the_others),
          CASE(tuning_must_agree_with_the_rounds),
          CASE(shared_cores_mark_a_row_only_if_they_could_move_it),
          CASE(a_rate_above_the_limit_is_a_fault_and_a_steady_one_below_is_not),
          CASE(samples_must_be_alike), CASE(a_cores_own_cache_must_scale_with_the_cores))
