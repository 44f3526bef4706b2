/* The loops take turns in many short rounds, and each keeps its best time, since interference only
 * slows a loop down. A chain of integer adds, at one cycle each, turns the times into cycles. */
#include "costs/costs.h"

#include "costs/levels.h"
#include "costs/operations.h"
#include "kernels/kernel.h"
#include "measure/timer.h"

#include <math.h>
#include <sched.h>

enum { FEWEST_ROUNDS = 3 };
constexpr double SAMPLE_SECONDS = 20e-6;
constexpr double ALL_ROUNDS_SECONDS = 0.04;

struct timed_loop {
    struct operation_loop loop;
    uint64_t steps;
    double step_seconds; /* the best so far */
};
typedef LIST(struct timed_loop) timed_list;

static double time_steps(const struct timed_loop *timed)
{
    /* A core wakes its wide units when it meets the first instruction for them. */
    timed->loop.run(timed->steps / 2 + 1);
    const double started = timer_now();
    timed->loop.run(timed->steps);
    return timer_now() - started;
}

static void add_loop(timed_list *loops, struct operation_loop loop)
{
    const double sample_seconds = fmax(SAMPLE_SECONDS, 100 * timer_step());
    struct timed_loop timed = { loop, 16, INFINITY };
    while (timed.steps < 1 << 20 &&
           fmin(time_steps(&timed), time_steps(&timed)) < sample_seconds / 1.5)
        timed.steps *= 2;
    *LIST_ADD(*loops) = timed;
}

static void add_loops(timed_list *loops, const struct operation_loop *list, uint32_t features)
{
    for (; list->run; list++)
        if (cpu_has(features, list->features))
            add_loop(loops, *list);
}

static double *member_for(struct costs *costs, const struct operation_loop *loop)
{
    if (!loop->vector_bits)
        return (double *)((char *)costs + loop->offset);
    if (!costs->widths.count ||
        costs->widths.items[costs->widths.count - 1].vector_bits != loop->vector_bits)
        LIST_ADD(costs->widths)->vector_bits = loop->vector_bits;
    return (double *)((char *)&costs->widths.items[costs->widths.count - 1] + loop->offset);
}

static void measure_operations(uint32_t features, struct costs *costs)
{
    enum { CLOCK, PREDICTABLE, NOPS, FIRST_COST };
    timed_list loops = {};

    add_loop(&loops, (struct operation_loop){ .run = kernel_add_chain });
    add_loop(&loops, (struct operation_loop){ .run = operations_predictable });
    add_loop(&loops, (struct operation_loop){ .run = kernel_nops });
    add_loops(&loops, portable_loops, features);
    add_loops(&loops, native_loops, features);
    const double end = timer_now() + ALL_ROUNDS_SECONDS, overhead = timer_overhead();
    for (int round = 0; round < FEWEST_ROUNDS || timer_now() < end; round++)
        EACH (timed, loops)
            timed->step_seconds =
                fmin(timed->step_seconds, (time_steps(timed) - overhead) / (double)timed->steps);

    costs->clock_hz = KERNEL_CHAIN_LINKS / loops.items[CLOCK].step_seconds;
    costs->instruction = loops.items[NOPS].step_seconds * costs->clock_hz / KERNEL_NOPS;
    const double cycles_per_step_second = costs->clock_hz / OPERATIONS_PER_STEP;
    for (size_t i = FIRST_COST; i < loops.count; i++)
        *member_for(costs, &loops.items[i].loop) =
            loops.items[i].step_seconds * cycles_per_step_second;
    const double predictable = loops.items[PREDICTABLE].step_seconds * cycles_per_step_second;
    costs->misprediction = fmax(2 * (costs->misprediction - predictable), 0);
    costs->square_root_latency = fmax(costs->square_root_latency - costs->multiply_latency, 0);
    g_free(loops.items);
}

void costs_measure(const struct topology *topology, struct costs *costs)
{
    enum { MOST_CPUS = 8192 };
    cpu_set_t allowed[MOST_CPUS / CPU_SETSIZE], only[MOST_CPUS / CPU_SETSIZE] = {};
    const struct cpu *fastest = topology->cpus.items;

    EACH (cpu, topology->cpus)
        if (cpu->type < fastest->type)
            fastest = cpu;
    if (!fastest)
        return;
    CPU_SET_S((size_t)fastest->number, sizeof only, only);
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0 ||
        sched_setaffinity(0, sizeof only, only) != 0)
        return;
    measure_operations(topology->features, costs);
    levels_measure(fastest, costs);
    sched_setaffinity(0, sizeof allowed, allowed);
}
