#include "analysis/limit.h"
#include "unit.h"

constexpr double GIGA = 1e9;

static void add_row(struct result *result, int threads, enum level level, enum pattern kernel,
                    bool nontemporal, double gigabytes)
{
    *LIST_ADD(result->memory) = (struct memory_row){
        .kernel = kernel,
        .level = level,
        .nontemporal = nontemporal,
        .bytes_per_second = gigabytes * GIGA,
        .run = { .threads = threads, .scope = threads == 1 ? SCOPE_CORE : SCOPE_ALL },
    };
}

/* Eight cores, measured alone and together. The add kernel is there to be ignored. */
static struct result machine(void)
{
    struct result result = { .machine.cores_used = 8 };
    for (int threads = 1; threads <= 8; threads *= 8) {
        add_row(&result, threads, LEVEL_L1, PATTERN_LOAD, false, 400 * threads);
        add_row(&result, threads, LEVEL_L1, PATTERN_STORE, false, 200 * threads);
        add_row(&result, threads, LEVEL_L2, PATTERN_LOAD, false, 200 * threads);
        add_row(&result, threads, LEVEL_L3, PATTERN_LOAD, false, 100 * threads);
        add_row(&result, threads, LEVEL_DRAM, PATTERN_LOAD, false, threads == 1 ? 20 : 60);
        add_row(&result, threads, LEVEL_DRAM, PATTERN_UPDATE, false, threads == 1 ? 30 : 60);
        add_row(&result, threads, LEVEL_DRAM, PATTERN_ADD, false, 1000);
        add_row(&result, threads, LEVEL_DRAM, PATTERN_COPY, true, 40);
        add_row(&result, threads, LEVEL_DRAM, PATTERN_STORE, true, 10);
        for (int bits = 64; bits <= 256; bits *= 4)
            *LIST_ADD(result.compute) = (struct compute_row){
                .op = OP_FMA,
                .isa = bits == 64 ? ISA_SCALAR : ISA_AVX2,
                .vector_bits = bits,
                .flops_per_second = 10 * GIGA * threads * bits / 64,
                .run = result.memory.items[result.memory.count - 1].run,
            };
    }
    return result;
}

/* One second on one thread, with the same traffic at every level. */
static struct region stream(double read_gigabytes, double written_gigabytes)
{
    const double bytes = (read_gigabytes + written_gigabytes) * GIGA;
    struct region region = { .flops = GIGA,
                             .flops_per_second = GIGA,
                             .fma_flops = GIGA,
                             .bytes = bytes,
                             .seconds = 1,
                             .threads = 1,
                             .traffic.accesses = 1e6 };
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        region.traffic.bytes[level] = region.traffic.low[level] = region.traffic.high[level] =
            bytes;
        region.traffic.written[level] = written_gigabytes * GIGA;
    }
    return region;
}

static struct limit limit_on_machine(struct region region)
{
    AUTO_RESULT result = machine();
    return limit_of(&result, &region);
}

TEST(the_roof_follows_the_mix_of_reads_and_writes)
{
    const struct limit reads = limit_on_machine(stream(18, 0));
    assert_string_equal(limit_words(&reads), "90% of the one-core DRAM roof for reads");
    assert_near(reads.flops_per_second, GIGA / 0.9, 1e-9);
    assert_near(limit_on_machine(stream(12, 12)).bytes_per_second, 30 * GIGA, 1e-9);
    /* Half of a triad's traffic is like the load kernel's, and half like the update's. */
    assert_near(limit_on_machine(stream(15, 5)).bytes_per_second, 24 * GIGA, 1e-9);

    struct region copy = stream(10, 10);
    copy.nontemporal_bytes = 10 * GIGA;
    assert_near(limit_on_machine(copy).bytes_per_second, 40 * GIGA, 1e-9);
}

TEST(unmeasured_numbers_of_threads_lie_between_the_measured_ones)
{
    AUTO_RESULT result = machine();
    assert_near(limit_bandwidth(&result, 2, LEVEL_DRAM, PATTERN_LOAD, false), 40 * GIGA, 1e-9);
    assert_near(limit_bandwidth(&result, 4, LEVEL_DRAM, PATTERN_LOAD, false), 60 * GIGA, 1e-9);
    assert_near(limit_bandwidth(&result, 2.5, LEVEL_L2, PATTERN_LOAD, false), 500 * GIGA, 1e-9);
    assert_near(limit_flop_rate(&result, 3, FP64, OP_FMA, 64), 30 * GIGA, 1e-9);
}

TEST(a_loop_that_beats_its_roof_stays_at_that_level)
{
    const struct limit limit = limit_on_machine(stream(30, 0));
    assert_string_equal(limit.bound, "DRAM");
    assert_near(limit.fraction, 1.5, 1e-9);
    assert_contains(limit.beaten, "beats");
}

TEST(a_scalar_loop_has_the_scalar_ceiling)
{
    struct region region = stream(0, 0);
    region.bytes = GIGA;
    region.flops = region.fma_flops = region.flops_per_second = 9 * GIGA;
    const struct limit limit = limit_on_machine(region);
    assert_string_equal(limit_words(&limit),
                        "90% of the one-core compute roof for scalar fp64 FMAs");
    assert_int_equal(limit.levels[LEVEL_DRAM].kind, TRAFFIC_NEGLIGIBLE);
}

TEST(traffic_that_is_in_doubt_leaves_the_roof_unknown)
{
    struct region region = stream(18, 0);
    region.traffic.bytes[LEVEL_DRAM] = NAN;
    region.traffic.low[LEVEL_DRAM] = 0;
    assert_int_equal(limit_on_machine(region).levels[LEVEL_DRAM].kind, TRAFFIC_RANGE);
    assert_null(limit_on_machine(region).bound);
    region.traffic = (struct traffic){};
    assert_null(limit_on_machine(region).bound);
}

RUN_TESTS(CASE(the_roof_follows_the_mix_of_reads_and_writes),
          CASE(unmeasured_numbers_of_threads_lie_between_the_measured_ones),
          CASE(a_loop_that_beats_its_roof_stays_at_that_level),
          CASE(a_scalar_loop_has_the_scalar_ceiling),
          CASE(traffic_that_is_in_doubt_leaves_the_roof_unknown))
