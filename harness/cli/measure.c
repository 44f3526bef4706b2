#include "cli/commands.h"
#include "cli/job.h"
#include "cli/teams.h"
#include "machine/placement.h"

static bool read_selection(const struct options *options, struct selection *selection,
                           struct error *err)
{
    static const char *const kinds[] = { "compute", "memory", nullptr };
    int only = -1;
    if (!option_choice(options, OPT_ONLY, kinds, &only, err))
        return false;
    selection->skip_memory = only == 0;
    selection->skip_compute = only == 1;
    return option_choices(options, OPT_ISA, isa_names, &selection->isas, err) &&
           option_choices(options, OPT_PRECISION, precision_names, &selection->precisions, err);
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("measure", options);
    AUTO_TEAMS teams = {};
    struct selection selection = {};

    if (!read_selection(options, &selection, err) || !job_detect(&job, err) ||
        !teams_from_option(options, &job.topology, &teams, err) ||
        !tasks_check(&selection, job.topology.features, err))
        return false;
    if (teams.count == 0)
        teams = placement_default(&job.topology);
    if (option_given(options, OPT_PER_CORE))
        placement_add_each_core(&job.topology, &teams);
    return job_open_folder(&job, true, err) && job_survey(&job, err) &&
           job_measure(&job, &selection, &teams, err) && job_finish(&job, status, err);
}

const struct command command_measure = {
    .name = "measure",
    .summary = "Measure this machine: a table, a saved result and a chart",
    .example = "roofline measure --only compute --threads 1,all -o 'results/{host}'",
    .accepted = (const enum option[]){ OPT_ONLY, OPT_ISA, OPT_PRECISION, OPT_THREADS, OPT_PER_CORE,
                                       MACHINE_OPTIONS, OUTPUT_OPTIONS, OPT_END },
    .run = run,
};
