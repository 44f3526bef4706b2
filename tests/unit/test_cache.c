#include "profile/cache/lru.h"
#include "streams.h"
#include "unit.h"

static const double ONE_WINDOW[] = { 1 };

/* The tallies of all sites, scaled to one execution each. */
static struct site_tally per_pass(struct simulation *simulation)
{
    struct site_tally sum = {};
    for (unsigned site = 0; site < SITES; site++) {
        const struct site_tally tally = simulation_tally(simulation, site, ONE_WINDOW);
        if (tally.accesses + tally.branches > 0)
            site_tally_add_scaled(&sum, &tally, 1 / (tally.accesses + tally.branches));
    }
    simulation_free(simulation);
    return sum;
}

static struct site_tally simulate(loop_body *body, int threads)
{
    struct simulation *simulation = simulation_of(32 * MIB, 1);
    run_window(simulation, body, threads, UINT64_MAX);
    return per_pass(simulation);
}

static double bytes_at(const struct site_tally *tally, enum level level)
{
    return LINE_BYTES * (level_tally_filled(&tally->levels[level]) + tally->levels[level].written);
}

static void assert_traffic(struct site_tally tally, double l2, double l3, double dram)
{
    assert_near(bytes_at(&tally, LEVEL_L2), l2, 0.02);
    assert_near(bytes_at(&tally, LEVEL_L3), l3, 0.02);
    assert_near(bytes_at(&tally, LEVEL_DRAM), dram, 0.02);
    assert_true(LINE_BYTES * tally.levels[LEVEL_DRAM].unsure_filled <= 0.03 * dram);
}

static int add_over(uint64_t index, unsigned store, uint64_t *events)
{
    events[0] = element(LOAD_A, 0, index);
    events[1] = element(LOAD_B, 1, index);
    events[2] = element(store, 2, index);
    return 3;
}

#define BODY(name) static int name(uint64_t pass, [[maybe_unused]] int thread, uint64_t *events)

BODY(add) { return add_over(pass + (uint64_t)thread * 100000000, STORE, events); }
BODY(streaming_add) { return add_over(pass, STREAMING_STORE, events); }
BODY(add_in_l2) { return add_over(pass % 16384, STORE, events); }
BODY(add_of_24_mib) { return add_over(pass % MIB + (uint64_t)thread * MIB, STORE, events); }

TEST(a_store_fetches_its_line_and_writes_it_back)
{
    assert_traffic(simulate(add, 1), 32, 32, 32);
    assert_traffic(simulate(add, 2), 32, 32, 32);
}

TEST(a_nontemporal_store_goes_only_to_dram)
{
    assert_traffic(simulate(streaming_add, 1), 16, 16, 24);
}

TEST(a_loop_that_fits_l2_has_no_traffic_below_it)
{
    assert_traffic(simulate(add_in_l2, 1), 32, 0, 0);
}

TEST(threads_and_processes_share_the_l3)
{
    assert_traffic(simulate(add_of_24_mib, 1), 32, 32, 0);
    assert_traffic(simulate(add_of_24_mib, 2), 32, 32, 32);

    struct simulation *half = simulation_of(32 * MIB, 2);
    run_window(half, add_of_24_mib, 1, UINT64_MAX);
    assert_traffic(per_pass(half), 32, 32, 32);
}

TEST(without_an_l3_the_misses_of_l2_go_to_dram)
{
    struct simulation *simulation = simulation_of(0, 1);
    run_window(simulation, add, 1, UINT64_MAX);
    assert_traffic(per_pass(simulation), 32, 0, 32);
}

TEST(unknown_cache_sizes_give_no_simulation)
{
    struct cpu cpu = {};
    assert_null(simulation_new(&(struct topology){ .cpus = { &cpu, 1 } }, sites, 1));
}

static int jacobi(uint64_t index, uint64_t row, uint64_t *events)
{
    events[0] = element(LOAD_A, 0, index);
    events[1] = element(LOAD_B, 0, index + row - 1);
    events[2] = element(LOAD_C, 0, index + row + 1);
    events[3] = element(LOAD_D, 0, index + 2 * row);
    events[4] = element(STORE, 1, index + row);
    return 5;
}

BODY(short_rows) { return jacobi(pass, 10000, events); }
BODY(long_rows) { return jacobi(pass, 100000, events); }

TEST(a_stencil_fetches_its_rows_again_where_they_do_not_fit)
{
    assert_traffic(simulate(short_rows, 1), 40, 24, 24);
    const struct site_tally tally = simulate(long_rows, 1);
    assert_traffic(tally, 40, 40, 24);
    assert_near(LINE_BYTES * tally.levels[LEVEL_L3].refetched, 16, 0.02);
    assert_true(tally.levels[LEVEL_DRAM].refetched == 0);
}

BODY(transpose)
{
    events[0] = element(LOAD_A, 0, pass % 4001 * 4001 + pass / 4001);
    events[1] = element(STORE, 1, pass);
    return 2;
}

TEST(a_column_walk_uses_an_eighth_of_each_line)
{
    struct simulation *simulation = simulation_of(32 * MIB, 1);
    run_window(simulation, transpose, 1, UINT64_MAX);
    const struct site_tally column = simulation_tally(simulation, LOAD_A, ONE_WINDOW);
    assert_near(column.used_bytes / column.evicted_lines, 8, 0.01);
    assert_near(column.levels[LEVEL_L2].filled[STRIDE_CONSTANT], column.accesses, 0.01);
    assert_traffic(per_pass(simulation), 80, 24, 24);
}

BODY(gather)
{
    events[0] = element(LOAD_A, 0, pass);
    events[1] = element(LOAD_B, 1, scramble(pass) % (8 * MIB));
    return 2;
}

TEST(random_reads_are_scattered_and_partly_found_in_l3)
{
    const struct site_tally tally = simulate(gather, 1);
    assert_traffic(tally, 72, 71, 45);
    assert_near(tally.levels[LEVEL_L2].filled[STRIDE_SCATTERED], 1, 0.01);
}

BODY(unaligned_vectors)
{
    events[0] = element(WIDE_LOAD, 0, 32 * pass + 1);
    return 1;
}

TEST(an_access_across_two_lines_fetches_both)
{
    assert_traffic(simulate(unaligned_vectors, 1), 128, 128, 128);
}

TEST(a_window_that_ends_cold_leaves_its_misses_unsure)
{
    struct simulation *simulation = simulation_of(32 * MIB, 1);
    run_window(simulation, add, 1, 1000000);
    const struct site_tally tally = per_pass(simulation);
    assert_near(LINE_BYTES * tally.levels[LEVEL_DRAM].unsure_filled, 24, 0.02);
    assert_true(LINE_BYTES * tally.levels[LEVEL_L3].unsure_filled < 1);
}

TEST(a_window_that_ends_before_l3_is_warm_still_counts_for_the_levels_above)
{
    struct simulation *simulation = simulation_of(32 * MIB, 1);
    run_window(simulation, add_in_l2, 1, UINT64_MAX);
    run_window(simulation, add, 1, 1000000);
    const struct site_tally last = simulation_last_window(simulation, LOAD_A);
    const struct site_tally both = simulation_tally(simulation, LOAD_A, (double[]){ 1e-6, 1 });

    assert_near(bytes_at(&last, LEVEL_L3), last.bytes, 0.02);
    assert_near(LINE_BYTES * last.levels[LEVEL_DRAM].unsure_filled, last.bytes, 0.02);
    assert_near(bytes_at(&both, LEVEL_L3), both.bytes, 0.02);
    /* The first window never went to L3, so it cannot tell whether these lines came from DRAM. */
    assert_near(LINE_BYTES * both.levels[LEVEL_DRAM].unsure_filled, both.bytes, 0.02);
    simulation_free(simulation);
}

static int update(uint64_t index, uint64_t *events)
{
    events[0] = element(UPDATE, 0, index);
    return 1;
}

BODY(neighbours) { return update(pass % 64 * 2 + (uint64_t)thread, events); }
BODY(one_total) { return update(pass * 0, events); }
BODY(own_lines) { return update(pass % 64 + (uint64_t)thread * 1024, events); }
BODY(one_after_the_other) { return update(pass + (uint64_t)thread * BATCH, events); }

TEST(threads_that_keep_writing_one_line_share_it)
{
    struct site_tally tally = simulate(neighbours, 2);
    assert_true(tally.watched_accesses > 0 && tally.truly_shared == 0);
    assert_near(tally.falsely_shared, tally.watched_accesses, 0.01);
    tally = simulate(one_total, 2);
    assert_near(tally.truly_shared, tally.watched_accesses, 0.01);
    tally = simulate(own_lines, 2);
    assert_true(tally.falsely_shared + tally.truly_shared == 0);
    tally = simulate(one_after_the_other, 2);
    assert_true(tally.falsely_shared + tally.truly_shared == 0);
}

TEST(a_thread_that_moves_between_cores_shares_nothing_with_itself)
{
    struct simulation *simulation = simulation_of(32 * MIB, 1);
    uint64_t events[BATCH + SITES];

    simulation_begin_window(simulation);
    for (int batch = 0; batch < 200; batch++) {
        size_t count = 0;
        while (count < BATCH)
            count += (size_t)one_total(0, 0, events + count);
        simulation_feed(simulation, 0, batch % 2, events, count);
    }
    simulation_end_window(simulation);
    const struct site_tally tally = per_pass(simulation);
    assert_true(tally.accesses > 0 && tally.falsely_shared + tally.truly_shared == 0);
}

static int branch(bool taken, uint64_t *events)
{
    events[0] = (uint64_t)BRANCH << EVENT_VALUE_BITS | taken;
    return 1;
}

BODY(coin) { return branch(scramble(pass) & 1, events); }
BODY(one_in_ten) { return branch(scramble(pass) % 10 == 0, events); }
BODY(every_seventh) { return branch(pass % 7 == 0, events); }
BODY(long_pattern) { return branch(scramble(pass % 1000) & 1, events); }

TEST(only_branches_without_a_pattern_are_mispredicted)
{
    assert_near(simulate(coin, 1).mispredictions, 0.5, 0.02);
    assert_near(simulate(one_in_ten, 1).mispredictions, 0.11, 0.2);
    assert_true(simulate(every_seventh, 1).mispredictions < 0.001);
    assert_true(simulate(long_pattern, 1).mispredictions < 0.02);
}

TEST(the_packed_order_agrees_with_a_plain_list)
{
    for (uint32_t ways = 1; ways <= MOST_WAYS; ways++) {
        struct lru *cache = lru_new(1, ways);
        line_number recent[MOST_WAYS + 1];
        memset(recent, 0xff, sizeof recent);
        for (uint64_t step = 0; step < 5000; step++) {
            const line_number line = (line_number)(scramble(step + ways) % (2 * ways));
            uint32_t age = 0;
            while (age < ways && recent[age] != line)
                age++;
            memmove(recent + 1, recent, age * sizeof *recent);
            recent[0] = line;

            const int slot = lru_find(cache, 0, line);
            assert_int_equal(slot >= 0, age < ways);
            if (slot >= 0)
                lru_touch(cache, (uint32_t)slot);
            else
                lru_fill(cache, 0, line);
        }
        lru_free(cache);
    }
}

RUN_TESTS(CASE(a_store_fetches_its_line_and_writes_it_back),
          CASE(a_nontemporal_store_goes_only_to_dram),
          CASE(a_loop_that_fits_l2_has_no_traffic_below_it),
          CASE(threads_and_processes_share_the_l3), CASE(without_an_l3_the_misses_of_l2_go_to_dram),
          CASE(unknown_cache_sizes_give_no_simulation),
          CASE(a_stencil_fetches_its_rows_again_where_they_do_not_fit),
          CASE(a_column_walk_uses_an_eighth_of_each_line),
          CASE(random_reads_are_scattered_and_partly_found_in_l3),
          CASE(an_access_across_two_lines_fetches_both),
          CASE(a_window_that_ends_cold_leaves_its_misses_unsure),
          CASE(a_window_that_ends_before_l3_is_warm_still_counts_for_the_levels_above),
          CASE(threads_that_keep_writing_one_line_share_it),
          CASE(a_thread_that_moves_between_cores_shares_nothing_with_itself),
          CASE(only_branches_without_a_pattern_are_mispredicted),
          CASE(the_packed_order_agrees_with_a_plain_list))
