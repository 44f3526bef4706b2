#include "measure/round.h"

#include "judge/thresholds.h"
#include "measure/sibling.h"
#include "measure/timer.h"
#include "measure/workers.h"

enum {
    FIRST_WARM_RUNS = 2, /* find the length of a sample */
    /* Over arrays that fit in a cache. With three, an L3 that is filled by L2's victims still ran
     * up to 15% below its final rate. */
    WARM_PASSES = 8,
    /* The last cache may be larger than is reported, but not larger than this. */
    LARGEST_CACHE_BYTES = 256 << 20,
};

/* What the threads of a round have in common. */
struct common {
    const struct round_plan *plan;
    struct trace *traces;
    struct gate warm, finished;
    atomic_int shared_cores; /* that have another guest on them now */
    atomic_bool invalid;
};

/* Until the caches hold only this workload's lines. Otherwise a kernel that writes would be spared
 * its write-backs, and one that reads would pay for those of the last kernel. */
static double warm_bytes(const struct round_plan *plan, const struct member *member)
{
    const struct workload *workload = &plan->workload;
    if (!workload->memory)
        return 0;
    const struct pattern_cost *cost = &pattern_costs[workload->memory->pattern];
    const size_t own = runner_working_set(workload, member);
    /* Arrays that might be in a cache after all must have been through it. */
    const bool might_fit =
        (workload->bytes || workload->halved) &&
        own <= MAX(3 * member->cache_bytes, LARGEST_CACHE_BYTES / plan->team->members.count);
    const size_t span = workload->level < LEVEL_DRAM ? WARM_PASSES * own
                        : might_fit                  ? own
                                                     : member->cache_bytes * 3 / 2;
    return (double)span * (cost->loads + cost->stores) / cost->arrays;
}

/* One thread's state in a round. */
struct sampler {
    struct common *common;
    struct runner runner;
    struct trace *trace;
    /* Whether the clock is read after each sample. Where threads compete, that pause would leave
     * the others more than they get when all are working, so it is read after the round. */
    bool probes_each_sample;
    struct sibling sibling;
    bool core_was_shared;
    int clear_checks; /* in a row */
};

/* Whether another guest may have slowed the sample that just ended. A thread that is held back
 * leaves the others more of L3 and DRAM, so there too many such threads spoil everyone's samples.
 */
static bool check_core(struct sampler *sampler)
{
    struct common *common = sampler->common;
    const struct workload *workload = &common->plan->workload;
    const bool is_shared = sibling_is_busy(&sampler->sibling);

    if (is_shared != sampler->core_was_shared)
        common->shared_cores += is_shared ? 1 : -1;
    sampler->core_was_shared = is_shared;

    const bool others_are_shared =
        workload_is_beyond_core(workload) &&
        common->shared_cores > DOUBT_ALLOWANCE * MEMORY_TOLERANCE[workload->level].figure *
                                   (double)common->warm.threads;
    sampler->clear_checks = is_shared || others_are_shared ? 0 : sampler->clear_checks + 1;
    return sampler->clear_checks < CLEAR_CHECKS;
}

static struct sample take_sample(struct sampler *sampler)
{
    struct sample sample = runner_sample(&sampler->runner, sampler->probes_each_sample);
    sample.core_shared = check_core(sampler);
    return sample;
}

static void warm_up(struct sampler *sampler, size_t thread)
{
    const struct round_plan *plan = sampler->common->plan;
    const double until = timer_now() + plan->warm_seconds;
    struct runner *runner = &sampler->runner;
    double left = warm_bytes(plan, &plan->team->members.items[thread]);

    for (int i = 0; i < FIRST_WARM_RUNS; i++)
        runner_warm(runner);
    if (!plan->may_share_cores) {
        runner_weave(runner, plan->team, thread);
        if (sibling_can_be_watched(plan->team, thread))
            sampler->sibling = sibling_watch(plan->team, thread, probe_best_hz(&runner->probe));
    }
    do {
        left -= runner_warm(runner);
        check_core(sampler);
    } while (left > 0 || timer_now() < until);
}

/* Threads keep working at both gates, so that nobody is timed on a half-idle chip. */
static void fill_trace(struct sampler *sampler)
{
    struct common *common = sampler->common;
    const struct round_plan *plan = common->plan;
    struct trace *trace = sampler->trace;
    size_t taken = 0, unshared = 0;
    bool has_enough = false;

    /* The last sample from the wait is kept, to show that the thread ran when the round began. */
    trace->count = 0;
    for (gate_arrive(&common->warm); !gate_is_open(&common->warm); trace->count = 1)
        trace->samples[0] = take_sample(sampler);

    while (!has_enough || !gate_is_open(&common->finished)) {
        const struct sample sample = take_sample(sampler);
        if (trace->count < TRACE_CAPACITY)
            trace->samples[trace->count++] = sample;
        taken++;
        unshared += !sample.core_shared;
        if (!has_enough && taken >= plan->samples &&
            (!plan->waits || unshared > FEWEST_FOR_A_MEDIAN || trace->count == TRACE_CAPACITY)) {
            has_enough = true;
            gate_arrive(&common->finished);
        }
    }
}

/* A larger team is measured on whatever cores it gets. */
static bool is_on_slower_core(const struct sampler *sampler)
{
    return sampler->common->warm.threads == 1 && probe_is_on_slower_core(&sampler->runner.probe);
}

static void run_thread(void *context, size_t thread)
{
    struct common *common = context;
    const struct round_plan *plan = common->plan;
    struct trace *trace = &common->traces[thread];
    struct sampler sampler;

    sampler.common = common;
    sampler.trace = trace;
    sampler.probes_each_sample = !workload_is_beyond_core(&plan->workload) &&
                                 !plan->may_share_cores && !team_shares_core(plan->team, thread);
    sampler.sibling = (struct sibling){};
    sampler.core_was_shared = false;
    sampler.clear_checks = CLEAR_CHECKS - 1;
    runner_start(&sampler.runner, &plan->workload, plan->team, thread, plan->arena);

    const bool began_on_slower_core = is_on_slower_core(&sampler);
    warm_up(&sampler, thread);
    fill_trace(&sampler);
    trace->clock_after_hz = probe_best_hz(&sampler.runner.probe);
    trace->on_slower_core = began_on_slower_core || is_on_slower_core(&sampler);
    for (size_t i = 0; i < trace->count && !sampler.probes_each_sample; i++)
        trace->samples[i].clock_hz = trace->clock_after_hz;
    if (plan->checks && !runner_check(&sampler.runner))
        common->invalid = true;
}

static struct reading *take_round(const struct round_plan *plan, struct error *err)
{
    const size_t threads = plan->team->members.count;
    g_autofree struct trace *traces = g_new(struct trace, threads);
    struct common common = {
        .plan = plan, .traces = traces, .warm.threads = threads, .finished.threads = threads
    };

    if (!workers_run(plan->team, run_thread, &common, err) ||
        (common.invalid && !runner_check_failed(&plan->workload, err)))
        return nullptr;
    struct reading *readings = g_new(struct reading, threads);
    round_read(&(struct round){ traces, threads, common.warm.opened_seconds,
                                common.finished.opened_seconds },
               &plan->workload, readings);
    return readings;
}

struct core_search {
    const struct team *team;
    bool is_slower;
};

static void check_core_type(void *context, size_t thread)
{
    struct core_search *search = context;
    const struct probe probe = probe_for(search->team, thread);
    search->is_slower = probe_is_on_slower_core(&probe);
}

/* Where the host moves the CPUs between fast and slow cores, a CPU's number means nothing. So a
 * lone thread runs on whichever CPU is on a fast core now. */
static struct reading *take_round_on_fast_core(struct round_plan plan, struct error *err)
{
    const struct topology *topology = plan.team->topology;
    struct member member = *plan.team->members.items;
    struct team moved = *plan.team;
    struct core_search search = { &moved, true };
    const size_t first = (size_t)(member.cpu - topology->cpus.items);

    moved.members.items = &member;
    for (size_t i = 0; search.is_slower && i < topology->cpus.count; i++) {
        member.cpu = &topology->cpus.items[(first + i) % topology->cpus.count];
        if (!workers_run(&moved, check_core_type, &search, err))
            return nullptr;
    }
    plan.team = &moved;
    return take_round(&plan, err);
}

struct reading *round_run(const struct round_plan *plan, struct error *err)
{
    const struct team *team = plan->team;
    const bool may_move = team->topology->hidden_core_types && team->members.count == 1 &&
                          team->scope != SCOPE_PER_CORE;
    return may_move ? take_round_on_fast_core(*plan, err) : take_round(plan, err);
}

double round_seconds(const struct round_plan *plan, double bytes_per_second)
{
    const struct member *member = plan->team->members.items;
    const double sample = runner_sample_seconds(&plan->workload, member, bytes_per_second);
    const double warm = MAX(warm_bytes(plan, member) / bytes_per_second, plan->warm_seconds);
    /* Each gate takes about one more sample. */
    return MAX(warm, (FIRST_WARM_RUNS + 1) * sample) + (double)(plan->samples + 2) * sample;
}
