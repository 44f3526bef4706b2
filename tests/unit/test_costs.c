#include "costs/costs.h"
#include "kernels/cpu.h"
#include "unit.h"

#include <sched.h>

TEST(every_cost_is_measured_and_the_thread_is_free_again)
{
    struct cpu cpu = { .number = sched_getcpu(), .cache_bytes = { 32 << 10, 1 << 20, 16 << 20 } };
    struct costs costs = {};
    cpu_set_t before, after;

    sched_getaffinity(0, sizeof before, &before);
    costs_measure(&(struct topology){ .cpus = { &cpu, 1 }, .features = cpu_features() }, &costs);
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after));
    assert_true(costs.clock_hz > 0 && costs.add_latency > 0 && costs.latency[LEVEL_L3] > 0);
    assert_near(costs_no_ilp_flops_per_second(&costs, 3), 3 * costs.clock_hz / costs.add_latency,
                1e-12);
    EACH (width, costs.widths) {
        assert_int_equal(width->vector_bits, 64 << (width - costs.widths.items));
        assert_true(width->load > 0 && width->store > 0 && width->square_root_fp32 > 0);
        assert_true(isfinite(width->add) && isfinite(width->divide_fp64));
    }
    g_free(costs.widths.items);
}

RUN_TESTS(CASE(every_cost_is_measured_and_the_thread_is_free_again))
