#include "analysis/faults.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/teams.h"
#include "machine/placement.h"
#include "measure/timer.h"
#include "model/text.h"

#include <math.h>

/* The loads that are not instruction sets. */
enum { LIGHT = ISA_COUNT, MIXED, LOAD_COUNT };

/* The brief runs take at most this share of the time together, and this long each. */
constexpr double BRIEF_SHARE = 0.2;
constexpr double LONGEST_BRIEF_SECONDS = 0.4;

typedef LIST(struct workload) load_list;

static const struct compute_kernel *roof_of(const struct job *job, enum isa isa,
                                            enum precision precision)
{
    return tasks_roof(&(struct selection){ .isas = 1U << isa, .precisions = 1U << precision },
                      job->topology.features, precision);
}

/* Lightest first: the light load, and the last instruction set of each vector width. The mixed
 * load comes last, and only if it is asked for. */
static bool read_loads(const struct job *job, load_list *loads, struct error *err)
{
    const char *names[LOAD_COUNT + 1] = { [LIGHT] = "light", [MIXED] = "mixed" };
    int precision = FP64;
    unsigned chosen = 0;

    memcpy(names, isa_names, ISA_COUNT * sizeof *names);
    if (!option_choices(job->options, OPT_ISA, names, &chosen, err) ||
        !option_choices(job->options, OPT_LOAD, names, &chosen, err) ||
        !option_choice(job->options, OPT_PRECISION, precision_names, &precision, err) ||
        !tasks_check(&(struct selection){ .isas = chosen & ((1U << ISA_COUNT) - 1),
                                          .precisions = 1U << precision },
                     job->topology.features, err))
        return false;
    if (!chosen || chosen >> LIGHT & 1)
        *LIST_ADD(*loads) = (struct workload){};
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        const struct compute_kernel *kernel =
            roof_of(job, (enum isa)isa, (enum precision)precision);
        if (!kernel || (chosen ? !(chosen >> isa & 1) : isa == ISA_SCALAR))
            continue;
        if (!chosen && loads->count > 1 &&
            loads->items[loads->count - 1].compute->vector_bits == kernel->vector_bits)
            loads->count--;
        *LIST_ADD(*loads) = (struct workload){ .compute = kernel };
    }
    if (chosen >> MIXED & 1) {
        if (precision > FP32)
            return BAD_INPUT(err, "--load mixed runs in fp64 or fp32");
        *LIST_ADD(*loads) = (struct workload){ .compute = kernel_roof((enum precision)precision,
                                                                      job->topology.features),
                                               .has_traffic = true };
    }
    return true;
}

/* Gives the mixed load its arrays for the length of the run. */
static bool run_load(struct job *job, struct sustained_run *window,
                     struct sustained_outcome *outcome, struct error *err)
{
    struct arena arena = {};

    if (!window->workload.has_traffic)
        return sustained_measure(window, outcome, err);
    window->arena = &arena;
    const bool ok =
        arena_deepest_level(window->team, err) == LEVEL_DRAM &&
        arena_open(window->team, LEVEL_DRAM, window->workload.compute->precision, &arena, err) &&
        sustained_measure(window, outcome, err);
    window->arena = nullptr;
    arena_close(&arena);
    if (ok && !window->is_brief && outcome->seconds > 0)
        result_note(&job->result,
                    text_format("The mixed load also moved %s to and from DRAM. Its results were "
                                "checked throughout, and none was wrong.",
                                units_rate(outcome->dram_bytes / outcome->seconds, "B/s")));
    return ok;
}

/* Every load on every team briefly, but the heaviest on the largest for most of the time. */
static bool run_loads(struct job *job, const load_list *loads, const team_list *teams,
                      double seconds, struct error *err)
{
    const size_t runs = loads->count * teams->count;
    const double probe_seconds = fmin(LONGEST_BRIEF_SECONDS, BRIEF_SHARE * seconds / (double)runs),
                 start = timer_now();

    for (size_t i = 0; i < runs && !*job->control->interrupted; i++) {
        const double used = timer_now() - start;
        const double length = i + 1 < runs ? probe_seconds
                              : runs == 1  ? seconds
                                           : fmax(seconds - used, seconds / 2);
        struct sustained_run window = { .control = job->control,
                                        .team = &teams->items[i / loads->count],
                                        .workload = loads->items[i % loads->count],
                                        .seconds = length,
                                        .progress_from = fmin(used / seconds, 1),
                                        .progress_to = fmin((used + length) / seconds, 1),
                                        .is_brief = i + 1 < runs };
        struct sustained_outcome outcome;
        if (!run_load(job, &window, &outcome, err))
            return false;
        if (!job_add_clock_row(job, &outcome) && !*job->control->interrupted) {
            job->incomplete = true;
            result_warn(&job->result,
                        "A load was left out, since most of its threads did not get to run.");
        }
    }
    faults_warn(&job->result);
    return job->result.clock.count > 0 ||
           (*job->control->interrupted ? INTERRUPTED(err)
                                       : UNMEASURABLE(err, "the threads never ran together"));
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("clock", options);
    AUTO_TEAMS teams = {};
    load_list loads = {};
    double seconds;

    bool ok = job_read_seconds(&job, &seconds, err) && job_detect(&job, err) &&
              teams_from_option(options, &job.topology, &teams, err) &&
              read_loads(&job, &loads, err);
    if (ok && teams.count == 0 && loads.count == 1)
        *LIST_ADD(teams) = placement_all_cores(&job.topology);
    else if (ok && teams.count == 0)
        teams = placement_ladder(&job.topology, 6);
    ok = ok && job_open_folder(&job, true, err) && job_survey(&job, err) &&
         run_loads(&job, &loads, &teams, seconds, err);
    g_free(loads.items);
    if (ok && *job.control->interrupted) {
        *status = STATUS_INTERRUPTED;
        result_warn(&job.result, "The run was interrupted; this is what had been measured.");
    }
    return ok && job_finish(&job, status, err);
}

const struct command command_clock = {
    .name = "clock",
    .summary = "Follow the clock under each vector width, from boost to sustained",
    .example = "roofline clock --load mixed --seconds 3600",
    .accepted =
        (const enum option[]){ OPT_SECONDS, OPT_LOAD, OPT_ISA, OPT_PRECISION, OPT_THREADS, OPT_CPUS,
                               OPT_BASE_GHZ, OPT_BOOST_GHZ, OUTPUT_OPTIONS, OPT_END },
    .run = run,
};
