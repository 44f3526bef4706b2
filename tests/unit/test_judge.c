/* What the system's counters, the survey's readings and the finished rows show. */
#include "analysis/faults.h"
#include "judge/guest.h"
#include "machine/detect.h"
#include "machines.h"
#include "measure/watch.h"
#include "tree.h"

/* One second of a machine with one core of two threads, of which we use the first. */
static const char *reason_after(const char *stat, bool beyond_core)
{
    TREE(root);
    struct topology topology = made_topology(1, 2);
    struct team team = placement_all_cores(&topology);

    tree_put(
        root, "proc/stat",
        "cpu 0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0\ncpu1 0 0 0 0 0 0 0 0\ncpu2 0 0 0 0 0 0 0 0\n");
    AUTO_WATCH before = watch_read(root, &team);
    tree_put(root, "proc/stat", stat);
    AUTO_WATCH after = watch_read(root, &team);
    after.wall = before.wall + 1;
    after.own_cpu = before.own_cpu + 1;
    const struct evidence evidence = watch_compare(&before, &after, &team);
    const char *reason = judge_evidence(&evidence, &team, beyond_core).text;
    placement_free(&team);
    detect_free(&topology);
    return reason;
}

TEST(the_rest_of_the_machine_is_judged_from_its_counters)
{
    const char *quiet = "cpu 102 0 1 197 0 0 0 0\ncpu0 100 0 0 0\ncpu1 2 0 1 97\ncpu2 0 0 0 100\n";
    const char *elsewhere =
        "cpu 200 0 0 100 0 0 0 0\ncpu0 100 0 0 0\ncpu1 0 0 0 100\ncpu2 100 0 0 0\n";
    assert_null(reason_after(quiet, true));
    assert_null(reason_after(elsewhere, false));
    assert_contains(reason_after(elsewhere, true), "other programs kept 1.0 CPUs busy");
    assert_contains(
        reason_after("cpu 200 0 0 100\ncpu0 100 0 0 0\ncpu1 100 0 0 0\ncpu2 0 0 0 100\n", false),
        "other hardware threads");
    assert_contains(
        reason_after(
            "cpu 70 0 0 200 0 0 0 30\ncpu0 70 0 0 0 0 0 0 30\ncpu1 0 0 0 100\ncpu2 0 0 0 100\n",
            false),
        "steal");
}

TEST(a_continuous_measurement_is_marked_from_a_quarter_of_enough_checks)
{
    assert_null(judge_core_checks(&(struct core_checks){ .all = 100, .shared = 25 }).text);
    assert_null(judge_core_checks(&(struct core_checks){ .all = 2, .shared = 2 }).text);
    assert_contains(judge_core_checks(&(struct core_checks){ .all = 100, .shared = 60 }).text,
                    "60% of the time");
}

TEST(the_latency_of_a_multiply_is_put_to_a_vote)
{
    assert_int_equal(judge_multiply_cycles((double[]){ 3.01, 4.4, 2.99, 2.6, 1.9 }, 5), 3);
    assert_int_equal(judge_multiply_cycles((double[]){ 5.02, 4.97, 3.0 }, 3), 5);
    assert_int_equal(judge_multiply_cycles((double[]){ 2, 3, 4 }, 3), 0);
}

/* Four CPUs, of which the last so many get that rate beside the others, and that multiply ratio. */
static struct guest guest_of(int odd_cpus, double rate, double ratio)
{
    struct topology topology = made_topology(4, 1);
    struct team team = placement_all_cores(&topology);
    struct guest_cpu cpus[4];

    for (int t = 0; t < 4; t++) {
        for (int pass = 0; pass < GUEST_PASSES; pass++) {
            cpus[t].rates_together[pass] = t < 4 - odd_cpus ? 1 : rate;
            cpus[t].multiply_ratios[pass] = t < 4 - odd_cpus ? 3 : ratio;
        }
        cpus[t].rates_together[t % GUEST_PASSES] *= 1.6; /* a bad clock reading */
    }
    const struct guest guest = judge_guest(&team, cpus, 90e-9);
    placement_free(&team);
    detect_free(&topology);
    return guest;
}

TEST(a_guests_cpus_are_described_only_as_far_as_the_readings_go)
{
    assert_int_equal(guest_of(0, 1, 3).hidden_smt, FINDING_NO);
    assert_int_equal(guest_of(0, 1, 3).shared_l3, FINDING_UNKNOWN);
    assert_int_equal(guest_of(2, 0.5, 2.6).paired_cpus, 2);
    assert_int_equal(guest_of(2, 0.5, 2.6).hidden_core_types, FINDING_NO);
    assert_int_equal(guest_of(1, 0.5, 3).hidden_smt, FINDING_UNKNOWN); /* another guest's thread */
    assert_int_equal(guest_of(1, 0, 3).hidden_smt, FINDING_UNKNOWN);
    assert_int_equal(guest_of(2, 0.5, 5).hidden_core_types, FINDING_YES);
    assert_int_equal(guest_of(2, 0.5, 5).hidden_smt, FINDING_UNKNOWN);
}

TEST(a_pin_rate_that_the_memory_beats_is_dropped_with_a_note)
{
    AUTO_RESULT result = { .dram_peak.bytes_per_second = 40e9 };
    *LIST_ADD(result.memory) = (struct memory_row){ .level = LEVEL_DRAM, .bytes_per_second = 35e9 };
    faults_drop_disproved_pin_rate(&result);
    assert_near(result.dram_peak.bytes_per_second, 40e9, 0);
    result.memory.items->bytes_per_second = 60e9;
    faults_drop_disproved_pin_rate(&result);
    assert_near(result.dram_peak.bytes_per_second, 0, 0);
    assert_int_equal(result.notes.count, 1);
}

TEST(impossible_bandwidths_are_marked_and_kept)
{
    AUTO_RESULT result = {};
    const double rates[LEVEL_COUNT] = { 210e9, 100e9, 20e9, 30e9 };
    for (int level = 0; level < LEVEL_COUNT; level++)
        *LIST_ADD(result.memory) = (struct memory_row){ .kernel = PATTERN_LOAD,
                                                        .level = (enum level)level,
                                                        .bytes_per_second = rates[level],
                                                        .peak_bytes_per_second = 200e9,
                                                        .run.threads = 1 };
    faults_mark(&result);
    assert_contains(result.memory.items[LEVEL_L1].run.reason, "faster than its peak");
    assert_int_equal(result.memory.items[LEVEL_L2].run.quality, QUALITY_CLEAN);
    assert_contains(result.memory.items[LEVEL_L3].run.reason, "L3 came out slower than DRAM");
    assert_near(result.memory.items[LEVEL_L1].bytes_per_second, 210e9, 0);
}

TEST(cpus_that_stop_sharing_a_core_during_the_run_mark_the_rows_of_several_threads)
{
    for (int per_cycle = 16; per_cycle <= 24; per_cycle += 8) {
        AUTO_RESULT result = { .guest = {
                                   .cpus = 2, .hidden_smt = FINDING_YES, .rate_together = 0.5 } };
        *LIST_ADD(result.compute) = (struct compute_row){ .flops_per_cycle = 32,
                                                          .peak_flops_per_cycle = 32,
                                                          .run.threads = 1 };
        *LIST_ADD(result.compute) = (struct compute_row){ .flops_per_cycle = per_cycle,
                                                          .peak_flops_per_cycle = 32,
                                                          .run.threads = 2 };
        *LIST_ADD(result.memory) = (struct memory_row){ .run.threads = 2 };
        faults_mark(&result);
        const enum reason expected = per_cycle == 24 ? REASON_SHARED_CORE : REASON_NONE;
        assert_int_equal(result.compute.items[0].run.reason_code, REASON_NONE);
        assert_int_equal(result.compute.items[1].run.reason_code, expected);
        assert_int_equal(result.memory.items[0].run.reason_code, expected);
    }
}

RUN_TESTS(CASE(cpus_that_stop_sharing_a_core_during_the_run_mark_the_rows_of_several_threads),
          CASE(the_rest_of_the_machine_is_judged_from_its_counters),
          CASE(a_continuous_measurement_is_marked_from_a_quarter_of_enough_checks),
          CASE(the_latency_of_a_multiply_is_put_to_a_vote),
          CASE(a_guests_cpus_are_described_only_as_far_as_the_readings_go),
          CASE(a_pin_rate_that_the_memory_beats_is_dropped_with_a_note),
          CASE(impossible_bandwidths_are_marked_and_kept))
