#include "profile/profile.h"
#include "analysis/diagnosis.h"
#include "analysis/roofs.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "machine/placement.h"
#include "model/launcher.h"
#include "profile/launch.h"

#include <math.h>

/* Beside the program in a build folder, and at a fixed place relative to it once installed. */
static char *find_agent(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    char *beside = g_build_filename(folder, AGENT_NAME, nullptr);
    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        return beside;
    g_free(beside);
    return g_build_filename(folder, AGENT_FROM_BINDIR, AGENT_NAME, nullptr);
}

static bool measure_roofs(struct job *job, struct error *err)
{
    AUTO_TEAMS teams = placement_default(&job->topology);
    return job_survey(job, err) && job_measure(job, &(struct selection){}, &teams, err);
}

/* Ranks that each have a profiler of their own are taken to be spread evenly over the machine. The
 * description has only the caches of the cores that this process may use. */
static int ranks_on_each_l3(const struct machine *machine)
{
    int cores_sharing = machine->cores_present;
    EACH (cache, machine->caches)
        if (cache->level == 3 && cache->cores_sharing > 0)
            cores_sharing = cache->cores_sharing;
    const double share = (double)cores_sharing / MAX(machine->cores_present, 1);
    return (int)MAX(lround(share * launcher_local_ranks()), 1);
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("profile", options);
    g_autofree char *agent = find_agent();
    const bool has_roofs = option_given(options, OPT_MACHINE);

    if (options->operand_count == 0)
        return BAD_INPUT(err, "name the program, as in: roofline profile -- ./a.out ARG...");
    if (option_given(options, OPT_NO_TRAFFIC) &&
        !options_refuse(options, (const enum option[]){ OPT_FULL_TRACE, OPT_END },
                        "cannot be given with --no-traffic", err))
        return false;
    if (!launch_check(options->operands[0], err) || !job_detect(&job, err))
        return false;
    const int sharing = ranks_on_each_l3(&job.result.machine);
    if ((has_roofs && !job_load_machine(&job, err)) || !job_open_folder(&job, true, err))
        return false;
    if (!has_roofs && !measure_roofs(&job, err))
        return false;
    job_measure_costs(&job);
    console_clear_progress();

    const struct profile_request request = { .arguments = options->operands,
                                             .agent_path = agent,
                                             .topology = &job.topology,
                                             .sharing_processes = sharing,
                                             .traffic = !option_given(options, OPT_NO_TRAFFIC),
                                             .full_trace = option_given(options, OPT_FULL_TRACE),
                                             .libraries = !option_given(options, OPT_NO_LIBRARIES),
                                             .source = !option_given(options, OPT_NO_SOURCE),
                                             .rerun = option_given(options, OPT_RERUN),
                                             .output_to_stderr = option_given(options, OPT_JSON) };
    if (!profile_program(&request, &job.result, status, err))
        return false;
    job.result.profile.rank = launcher_rank();
    diagnosis_give(&job.result);
    return job_finish(&job, status, err);
}

const struct command command_profile = {
    .name = "profile",
    .operands = "-- PROGRAM [ARG...]",
    .summary = "Run a program once, and put its loops on the chart",
    .example = "roofline profile --machine results/node1 -- ./a.out 1000",
    .accepted =
        (const enum option[]){ OPT_MACHINE, OPT_NO_TRAFFIC, OPT_FULL_TRACE, OPT_NO_LIBRARIES,
                               OPT_NO_SOURCE, OPT_RERUN, OUTPUT_OPTIONS, OPT_END },
    .run = run,
    .runs_operands = true,
};
