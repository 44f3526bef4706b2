#include "measure/runner.h"

#include "kernels/check.h"
#include "measure/execute.h"
#include "measure/timer.h"

#include <math.h>

/* Short enough to escape most interrupts, long enough that entering the loop costs under 0.05%. */
constexpr double SAMPLE_SECONDS = 60e-6;
/* Refresh and the turns between reading and writing need longer to average out. */
constexpr double DRAM_SAMPLE_SECONDS = 150e-6;
/* A woven step that is no longer than this, over a plain one, had its pace set by the vector work.
 * Its "clock" would then only repeat the rate. */
constexpr double LEAST_WOVEN_STEP = 1.02;

enum {
    STEP_BYTES = 1024, /* the longest step of any memory loop */
    PAGE_BYTES = 4096,
    /* A load waits for an earlier store to the same address modulo 4 KiB. With each source this
     * far ahead of the last array, that store is almost a page behind. */
    ALIAS_OFFSET_BYTES = 256,
    /* A sample walks on through large arrays by pieces of about this size, over all of them. */
    PIECE_BYTES = 3 << 20,
    LARGEST_WHOLE_BYTES = 5 * PIECE_BYTES,
    FMAS_FOR_A_WHOLE_PIECE = 64, /* with more of them, the mixed kernel takes smaller pieces */
    FIRST_STEPS = 256,
    MOST_STEPS = 1000000, /* for which check_seed keeps the operands bounded */
};

static size_t arrays_of(const struct workload *workload)
{
    return (size_t)pattern_costs[workload->memory->pattern].arrays;
}

/* How each array is cut into equal pieces. */
struct layout {
    size_t piece_bytes, pieces;
};

static struct layout layout_of(const struct workload *workload, const struct member *member)
{
    const size_t bytes =
        workload->bytes ? workload->bytes : member->bytes[workload->level] >> workload->halved;
    const size_t wanted = PIECE_BYTES / (size_t)MAX(workload->fmas / FMAS_FOR_A_WHOLE_PIECE, 1);
    const bool is_cut = workload->level == LEVEL_DRAM || bytes > LARGEST_WHOLE_BYTES;
    const size_t pieces = is_cut ? MAX((bytes + wanted / 2) / wanted, 1) : 1;
    size_t steps = MAX(bytes / arrays_of(workload) / pieces / STEP_BYTES, 1);

    /* An odd number of steps, once that costs little, so that streams fall in different sets. Many
     * pieces must be rounded down, or they would not fit in the thread's memory. */
    if (steps >= 32 && steps % 2 == 0)
        steps = pieces == 1 ? steps + 1 : steps - 1;
    return (struct layout){ steps * STEP_BYTES, pieces };
}

size_t runner_working_set(const struct workload *workload, const struct member *member)
{
    const struct layout layout = layout_of(workload, member);
    return layout.piece_bytes * layout.pieces * arrays_of(workload);
}

static void place_arrays(struct runner *runner, const struct member *member)
{
    const struct workload *workload = &runner->workload;
    const struct layout layout = layout_of(workload, member);
    const size_t pages = (layout.piece_bytes * layout.pieces + PAGE_BYTES - 1) / PAGE_BYTES;

    runner->piece_bytes = layout.piece_bytes;
    runner->pieces = layout.pieces;
    runner->array_stride = pages * PAGE_BYTES + ALIAS_OFFSET_BYTES;
    const size_t span = arrays_of(workload) * runner->array_stride,
                 room = runner->region->bytes - MIN(span, runner->region->bytes);
    runner->arrays = runner->region->base +
                     (size_t)(workload->place * (double)room) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

void runner_start(struct runner *runner, const struct workload *workload, const struct team *team,
                  size_t thread, const struct arena *arena)
{
    runner->workload = *workload;
    runner->probe = probe_for(team, thread);
    runner->amount = workload->memory ? 1 : FIRST_STEPS;
    runner->best_unit_seconds = INFINITY;
    if (workload->compute)
        check_seed(workload->compute, &runner->in);
    if (workload->memory) {
        runner->region = &arena->regions[thread];
        place_arrays(runner, &team->members.items[thread]);
    }
}

static struct memory_args memory_args(const struct runner *runner, size_t piece, uint64_t passes)
{
    const struct workload *workload = &runner->workload;
    struct memory_args args = { .count = runner->piece_bytes * 8 /
                                         (size_t)precision_bits[workload->memory->precision],
                                .passes = passes,
                                .scalar = CHECK_TIMED_SCALAR,
                                .streams = workload->streams,
                                .fmas = workload->fmas,
                                .nontemporal = workload->nontemporal };
    for (size_t array = 0; array < arrays_of(workload); array++)
        args.array[array] =
            runner->arrays + array * runner->array_stride + piece * runner->piece_bytes;
    return args;
}

static double run_memory(struct runner *runner, uint64_t amount)
{
    const struct memory_kernel *kernel = runner->workload.memory;
    const struct pattern_cost *cost = &pattern_costs[kernel->pattern];
    const size_t pieces = runner->pieces,
                 working_set = pieces * runner->piece_bytes * (size_t)cost->arrays;

    if (pieces == 1) {
        const struct memory_args args = memory_args(runner, 0, amount);
        execute_memory(kernel, &args, working_set);
    } else {
        size_t piece = (size_t)(runner->region->position * (double)pieces + 0.5) % pieces;
        for (uint64_t i = 0; i < amount; i++, piece = (piece + 1) % pieces) {
            const struct memory_args args = memory_args(runner, piece, 1);
            execute_memory(kernel, &args, working_set);
        }
        runner->region->position = (double)piece / (double)pieces;
    }
    return (double)amount * (double)runner->piece_bytes * (cost->loads + cost->stores);
}

static double run_compute(struct runner *runner, uint64_t steps, int links)
{
    const struct compute_kernel *kernel = runner->workload.compute;
    execute_compute(kernel, &(struct compute_args){ &runner->in, &runner->out, steps, links });
    return (double)steps * kernel->flops_per_step;
}

static double run(struct runner *runner, uint64_t amount)
{
    if (runner->workload.compute)
        return run_compute(runner, MIN(amount, MOST_STEPS), 0);
    if (runner->workload.memory)
        return run_memory(runner, amount);
    kernel_multiply_chain(amount);
    return (double)amount * KERNEL_CHAIN_LINKS;
}

static uint64_t amount_for(const struct runner *runner, double seconds)
{
    return (uint64_t)(seconds / runner->best_unit_seconds) + 1;
}

double runner_warm(struct runner *runner)
{
    const double start = timer_now(), work = run(runner, runner->amount),
                 seconds = timer_now() - start;
    const bool is_dram = runner->workload.memory && runner->workload.level == LEVEL_DRAM;

    /* A coarse timer may show no time at all. */
    runner->best_unit_seconds =
        MIN(runner->best_unit_seconds, MAX(seconds, timer_step()) / (double)runner->amount);
    runner->amount = amount_for(runner, is_dram ? DRAM_SAMPLE_SECONDS : SAMPLE_SECONDS);
    return work;
}

double runner_run_for(struct runner *runner, double seconds)
{
    return run(runner, amount_for(runner, seconds));
}

void runner_weave(struct runner *runner, const struct team *team, size_t thread)
{
    /* A thread that slowed down for its probe would leave its sibling more than half of the core.
     */
    if (runner->workload.compute && team->topology->probe_under_full_load &&
        !runner->probe.uses_adds && !team_shares_core(team, thread))
        probe_weave(&runner->probe, runner->workload.compute,
                    &(struct compute_args){ .in = &runner->in, .out = &runner->out },
                    runner->best_unit_seconds);
}

static void add_woven_probe(struct runner *runner, double plain_step_seconds, struct sample *sample)
{
    const uint64_t steps = runner->amount * 3 / 4 + 1; /* which take about as long as the sample */
    const double start = sample->end;

    sample->work += run_compute(runner, steps, runner->probe.links);
    sample->end = timer_now();
    const double step_seconds =
        (sample->end - start - runner->probe.overhead_seconds) / (double)steps;
    if (step_seconds > LEAST_WOVEN_STEP * plain_step_seconds)
        sample->clock_hz = probe_woven_hz(&runner->probe, step_seconds);
}

struct sample runner_sample(struct runner *runner, bool probe)
{
    struct sample sample = { .start = timer_now() };

    sample.work = run(runner, runner->amount);
    sample.end = timer_now();
    const double seconds = MAX(sample.end - sample.start - runner->probe.overhead_seconds, 1e-9);
    sample.rate = sample.work / seconds;
    if (probe && runner->probe.links) {
        add_woven_probe(runner, seconds / (double)runner->amount, &sample);
    } else if (probe) {
        sample.clock_hz = probe_hz(&runner->probe);
        sample.end = timer_now();
    }
    return sample;
}

double runner_sample_seconds(const struct workload *workload, const struct member *member,
                             double bytes_per_second)
{
    if (!workload->memory)
        return 2 * SAMPLE_SECONDS; /* with its probe */
    const size_t bytes = layout_of(workload, member).piece_bytes * arrays_of(workload);
    return fmax(SAMPLE_SECONDS, (double)bytes / bytes_per_second);
}

bool runner_check(struct runner *runner)
{
    const struct workload *workload = &runner->workload;
    if (workload->memory) {
        const struct memory_args args = memory_args(runner, 0, 1);
        return check_memory(workload->memory, &args);
    }
    return !workload->compute ||
           (check_live(workload->compute, &runner->out) && check_compute(workload->compute, 3, 0) &&
            check_compute(workload->compute, 3, runner->probe.links));
}

bool runner_check_failed(const struct workload *workload, struct error *err)
{
    return UNMEASURABLE(err,
                        "the %s kernel failed validation: it computed wrong results, so the "
                        "processor, the memory or this build is faulty",
                        workload_name(workload));
}
