#include "measure/sustained.h"

#include "machine/sensors.h"
#include "measure/bins.h"
#include "measure/mixed_load.h"
#include "measure/runner.h"
#include "measure/sibling.h"
#include "measure/timer.h"
#include "measure/watch.h"
#include "model/text.h"

#include <math.h>

/* A reading is a short sample with its clock. So many in a bin cost about 0.2% of the work. */
constexpr double READINGS_PER_BIN = 5;
/* Between readings the kernel runs on in stretches, which are short enough to answer Ctrl-C. */
constexpr double LONGEST_STRETCH_SECONDS = 10e-3;
constexpr double WARM_SECONDS = 3e-3;
constexpr double HOUSEKEEPING_SECONDS = 0.25;
/* A chip may go wrong only once it is hot, so the kernel is checked again this often. */
constexpr double CHECK_INTERVAL_SECONDS = 1;
constexpr double WIDEST_FIRST_BIN_SECONDS = 0.06;
enum { FEWEST_BINS = 12 };

/* What the threads of a run have in common. */
struct common {
    const struct sustained_run *run;
    struct bins *bins;             /* for each thread */
    struct window_thread *threads; /* likewise */
    struct sensors sensors;        /* the first thread's alone */
    struct gate warm;
    _Atomic double seconds; /* when to stop */
    atomic_bool invalid;
    double *dram_bytes; /* that each thread moved under the mixed load */
};

/* One thread's state. Its times are seconds since the window began. */
struct worker {
    struct common *common;
    size_t thread;
    struct runner runner;
    struct mixed_load mixed; /* if the workload has traffic */
    struct bins *bins;
    bool watches_sibling, watches_core_type;
    double now, last_housekeeping, last_check;
};

static void record_work(struct worker *worker, double work)
{
    const double now = timer_now() - worker->common->warm.opened_seconds;
    bins_add_work(worker->bins, worker->now, now, work);
    worker->now = now;
}

static double run_for(struct worker *worker, double seconds)
{
    return worker->common->run->workload.has_traffic ? mixed_load_run_for(&worker->mixed, seconds)
                                                     : runner_run_for(&worker->runner, seconds);
}

/* Under the mixed load, the rate is that of one turn. The clock is read just after it. */
static struct sample take_sample(struct worker *worker)
{
    if (!worker->common->run->workload.has_traffic)
        return runner_sample(&worker->runner, true);
    const double start = timer_now(), work = mixed_load_run_for(&worker->mixed, 0);
    const double seconds = fmax(timer_now() - start, timer_step());
    struct sample sample = runner_sample(&worker->runner, true);

    worker->mixed.register_rate = sample.rate;
    sample.rate = work / seconds;
    sample.work += work;
    return sample;
}

static void check_results(struct worker *worker)
{
    const bool is_due = worker->now - worker->last_check >= CHECK_INTERVAL_SECONDS;

    if (is_due)
        worker->last_check = worker->now;
    /* A memory kernel's check takes long enough to lower its rate, so it waits for the end. */
    if (worker->mixed.is_wrong ||
        (is_due && worker->runner.workload.compute && !runner_check(&worker->runner)))
        worker->common->invalid = true;
}

static void take_reading(struct worker *worker)
{
    const struct sample sample = take_sample(worker);
    const double clock_hz = sample.clock_hz > 0 ? sample.clock_hz : probe_hz(&worker->runner.probe);
    struct core_checks *checks = &worker->common->threads[worker->thread].checks;

    checks->all++;
    if (worker->watches_sibling) {
        const struct sibling sibling =
            sibling_watch(worker->common->run->team, worker->thread, clock_hz);
        checks->shared += sibling_is_busy(&sibling);
    }
    if (worker->watches_core_type)
        checks->slower += probe_is_on_slower_core(&worker->runner.probe);
    record_work(worker, sample.work);
    bins_add_reading(worker->bins, QUANTITY_RATE, sample.rate);
    bins_add_reading(worker->bins, QUANTITY_CLOCK_HZ, clock_hz);
}

/* The first thread reads the sensors, shows the progress, and ends the run after Ctrl-C. */
static void keep_house(struct worker *worker)
{
    struct common *common = worker->common;
    const struct sustained_run *run = common->run;
    const double interval = worker->now - worker->last_housekeeping;

    if (*run->control->interrupted)
        common->seconds = fmin(worker->now, common->seconds);
    if (interval < HOUSEKEEPING_SECONDS)
        return;
    worker->last_housekeeping = worker->now;
    bins_add_reading(worker->bins, QUANTITY_CELSIUS, sensors_celsius(&common->sensors));
    bins_add_reading(worker->bins, QUANTITY_WATTS, sensors_joules(&common->sensors) / interval);
    control_report(run->control, text_format("Running %s", workload_name(&run->workload)),
                   run->progress_from + fmin(worker->now / run->seconds, 1) *
                                            (run->progress_to - run->progress_from));
}

static void run_thread(void *context, size_t thread)
{
    struct common *common = context;
    const struct sustained_run *run = common->run;
    struct worker worker = { .common = common,
                             .thread = thread,
                             .bins = &common->bins[thread],
                             .watches_sibling = sibling_can_be_watched(run->team, thread) };
    struct runner *runner = &worker.runner;

    /* All cores together are the same machine wherever the host puts each CPU. A part is not. */
    worker.watches_core_type = run->team->topology->hidden_core_types &&
                               run->team->cores < run->team->topology->chip.parts[0].cores;
    runner_start(runner, &run->workload, run->team, thread, run->arena);
    if (run->workload.has_traffic)
        mixed_load_start(&worker.mixed, run->workload.compute, run->team, thread, run->arena);
    for (const double until = timer_now() + WARM_SECONDS; timer_now() < until;)
        runner_warm(runner);
    runner_weave(runner, run->team, thread);
    for (gate_arrive(&common->warm); !gate_is_open(&common->warm);)
        runner_warm(runner);

    /* Threads take their readings at different moments, so that each sees the others at work. */
    double next_reading = worker.bins->width_seconds / READINGS_PER_BIN * (double)thread /
                          (double)run->team->members.count;
    while (worker.now < common->seconds && !common->invalid) {
        const double wait = MIN(next_reading - worker.now, LONGEST_STRETCH_SECONDS);
        if (wait > 0)
            record_work(&worker, run_for(&worker, wait));
        if (wait < LONGEST_STRETCH_SECONDS) {
            take_reading(&worker);
            next_reading = MAX(next_reading, worker.now - LONGEST_STRETCH_SECONDS) +
                           worker.bins->width_seconds / READINGS_PER_BIN;
        }
        check_results(&worker);
        if (thread == 0)
            keep_house(&worker);
    }
    if (!runner_check(runner) || (run->workload.has_traffic && !mixed_load_check(&worker.mixed)))
        common->invalid = true;
    common->dram_bytes[thread] = worker.mixed.dram_bytes;
}

/* A thread that was stopped at the very end may have gone on to wider bins than the others. Gives
 * the number of bins in the window, once all have the same width. */
static size_t close_bins(struct common *common)
{
    const size_t threads = common->run->team->members.count;
    const double seconds = common->seconds * (1 + 1e-9); /* so that rounding loses no bin */
    double end = seconds;

    for (size_t t = 0; t < threads; t++)
        end = fmax(end, (double)common->bins[t].count * common->bins[t].width_seconds);
    for (size_t t = 0; t < threads; t++)
        bins_advance(&common->bins[t], end);
    return MIN(common->bins->count, (size_t)(seconds / common->bins->width_seconds));
}

/* However often this width doubles, a multiple of three bins ends the run. */
static double first_width(double seconds)
{
    double width = seconds / FEWEST_BINS;
    while (width > WIDEST_FIRST_BIN_SECONDS)
        width /= 2;
    return width;
}

bool sustained_measure(const struct sustained_run *run, struct sustained_outcome *outcome,
                       struct error *err)
{
    const struct team *team = run->team;
    const size_t count = team->members.count;
    g_autofree struct bins *bins = g_new0(struct bins, count);
    g_autofree struct window_thread *threads = g_new0(struct window_thread, count);
    g_autofree double *dram_bytes = g_new0(double, count);
    struct common common = { .run = run,
                             .dram_bytes = dram_bytes,
                             .bins = bins,
                             .threads = threads,
                             .sensors = sensors_open("/"),
                             .warm.threads = count,
                             .seconds = run->seconds };
    struct handover_range handover = {};

    for (size_t t = 0; t < count; t++) {
        bins[t].width_seconds = first_width(run->seconds);
        threads[t].bins = bins[t].items;
    }
    bool ok = !run->workload.memory || handover_add(team, &handover, err);
    AUTO_WATCH watch = watch_read("/", team);
    ok = ok && workers_run(team, run_thread, &common, err) &&
         (!common.invalid || runner_check_failed(&run->workload, err));
    const struct evidence evidence = watch_since(&watch, team);
    ok = ok && (!run->workload.memory || handover_add(team, &handover, err));
    workers_dismiss();
    sensors_close(&common.sensors);
    if (!ok)
        return false;

    const size_t bin_count = close_bins(&common);
    const struct window_judgement judged = judge_window(&(struct window){
        team, &run->workload, threads, bin_count, bins->width_seconds, run->is_brief, evidence });
    *outcome = (struct sustained_outcome){ common.seconds,
                                           { team, &run->workload, judged.figure, judged.mark,
                                             run->arena, handover },
                                           judged.undisturbed,
                                           judged.samples,
                                           0 };
    for (size_t t = 0; t < count; t++)
        outcome->dram_bytes += dram_bytes[t];
    return true;
}

struct clock_row sustained_clock_row(const struct sustained_outcome *outcome)
{
    const struct workload *workload = outcome->measured.workload;
    const struct team *team = outcome->measured.team;
    const char *fastest = team->topology->chip.parts[team_fastest_type(team)].type.name;
    return (struct clock_row){ .load = workload->has_traffic ? "mixed"
                                       : workload->compute   ? isa_names[workload->compute->isa]
                                       : workload->memory    ? "memory"
                                                             : "light",
                               .clock_core_type = team->type < 0 ? text_of(fastest) : nullptr,
                               .seconds = outcome->seconds,
                               .flops_per_second =
                                   workload->compute ? outcome->measured.figure.rate : 0,
                               .samples = outcome->samples,
                               .run = rows_conditions(&outcome->measured) };
}
