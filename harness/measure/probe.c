#include "measure/probe.h"

#include "judge/guest.h"
#include "measure/execute.h"
#include "measure/timer.h"

#include <math.h>

/* The timer's jitter of 10 ns is 0.2% of a chain of this length. The best of a few such chains has
 * the jitter on its side; a single chain does not, so it is made longer. */
enum { CHAIN_CYCLES = 24576, TRIALS = 3, SINGLE_CHAIN_CYCLES = 2 * CHAIN_CYCLES };

/* A woven chain must be this much longer than the loop's step if it is surely to set the pace. */
constexpr double LEAST_CHAIN_OVER_STEP = 1.04;
/* The woven clock over the bare one, below which the vector work is taken to delay the chain. FMAs
 * and matrix products draw enough power that their clock may really be lower. */
constexpr double LEAST_WOVEN_CLOCK = 0.99;
constexpr double LEAST_WOVEN_CLOCK_UNDER_FMA = 0.9;

struct probe probe_for(const struct team *team, size_t thread)
{
    const struct topology *topology = team->topology;
    const int cycles = topology->multiply_cycles[team->members.items[thread].cpu->type];
    return (struct probe){ .overhead_seconds = timer_overhead(),
                           .multiply_cycles = cycles,
                           .uses_adds = cycles == 0 || topology->may_hide_core_types ||
                                        topology->hidden_core_types };
}

static double link_seconds(const struct probe *probe, void (*chain)(uint64_t), int links)
{
    const uint64_t steps = (uint64_t)links / KERNEL_CHAIN_LINKS;
    const double start = timer_now();
    chain(steps);
    return fmax(timer_now() - start - probe->overhead_seconds, 1e-9) /
           (double)(steps * KERNEL_CHAIN_LINKS);
}

static double chain_hz(const struct probe *probe, int length)
{
    const int cycles = probe->multiply_cycles;
    const double by_multiplies =
        cycles ? cycles / link_seconds(probe, kernel_multiply_chain, length / cycles) : 0;
    const double by_adds = probe->uses_adds ? 1 / link_seconds(probe, kernel_add_chain, length) : 0;
    return MAX(by_multiplies, by_adds);
}

double probe_hz(const struct probe *probe) { return chain_hz(probe, SINGLE_CHAIN_CYCLES); }

double probe_best_hz(const struct probe *probe)
{
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        best = fmax(best, chain_hz(probe, CHAIN_CYCLES));
    return best;
}

double probe_multiply_ratio(const struct probe *probe)
{
    enum { MULTIPLIES = CHAIN_CYCLES / 3 }; /* at their usual latency */
    double multiply = INFINITY, add = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        multiply = fmin(multiply, link_seconds(probe, kernel_multiply_chain, MULTIPLIES));
        add = fmin(add, link_seconds(probe, kernel_add_chain, CHAIN_CYCLES));
    }
    return multiply / add;
}

bool probe_is_on_slower_core(const struct probe *probe)
{
    return probe->uses_adds && probe->multiply_cycles &&
           judge_is_slower_core(probe_multiply_ratio(probe), probe->multiply_cycles);
}

double probe_woven_hz(const struct probe *probe, double step_seconds)
{
    return probe->links * probe->multiply_cycles / step_seconds;
}

static bool woven_clock_reaches(const struct probe *probe, const struct compute_kernel *kernel,
                                struct compute_args args, double least_hz)
{
    args.links = probe->links;
    args.steps = (uint64_t)(2 * CHAIN_CYCLES / (probe->links * probe->multiply_cycles));
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = timer_now();
        execute_compute(kernel, &args);
        const double seconds = timer_now() - start - probe->overhead_seconds;
        if (probe_woven_hz(probe, seconds / (double)args.steps) > least_hz)
            return true;
    }
    return false;
}

void probe_weave(struct probe *probe, const struct compute_kernel *kernel,
                 const struct compute_args *args, double step_seconds)
{
    const double bare_hz = probe_best_hz(probe);
    const bool is_light = kernel->op == OP_ADD || kernel->op == OP_MUL || kernel->op == OP_MUL_ADD;
    const double least_hz = bare_hz * (is_light ? LEAST_WOVEN_CLOCK : LEAST_WOVEN_CLOCK_UNDER_FMA);

    for (int i = 0; i < KERNEL_PACE_COUNT; i++) {
        probe->links = kernel_pace_links[i];
        if (probe->links * probe->multiply_cycles >=
                LEAST_CHAIN_OVER_STEP * step_seconds * bare_hz &&
            woven_clock_reaches(probe, kernel, *args, least_hz))
            return;
    }
    probe->links = 0;
}
