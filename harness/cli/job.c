#include "cli/job.h"

#include "analysis/faults.h"
#include "analysis/roofs.h"
#include "analysis/series.h"
#include "analysis/slow_cores.h"
#include "cli/console.h"
#include "cli/described.h"
#include "cli/drawn.h"
#include "cli/named.h"
#include "costs/costs.h"
#include "judge/thresholds.h"
#include "machine/detect.h"
#include "machine/firmware.h"
#include "machine/placement.h"
#include "measure/survey.h"
#include "measure/timer.h"
#include "report/charts.h"
#include "report/sections.h"
#include "store/json.h"
#include "store/load.h"

#include <math.h>

struct job job_start(const char *command, const struct options *options)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return (struct job){ .options = options,
                         .control = console_control(),
                         .started = timer_now(),
                         .started_uncorrected = timer_uncorrected(),
                         .result = { .format = RESULT_FORMAT,
                                     .command = command,
                                     .version = VERSION,
                                     .compiler = COMPILER,
                                     .date = text_of(date) } };
}

void job_free(struct job *job)
{
    folder_close(&job->folder);
    detect_free(&job->topology);
    result_free(&job->result);
}

static bool read_rated_clock(struct job *job, enum option option, enum clock_kind kind,
                             struct error *err)
{
    struct peak_part *fastest = &job->topology.chip.parts[0];
    if (option_given(job->options, option))
        fastest->clock_source[kind] = option_name(option);
    return option_clock(job->options, option, &fastest->clock_hz[kind], err);
}

bool job_detect(struct job *job, struct error *err)
{
    const struct detect_request request = { option_text(job->options, OPT_TOPOLOGY),
                                            option_text(job->options, OPT_CPUS) };
    struct machine *machine = &job->result.machine;
    struct dram dram;

    if (!detect_machine(&request, &job->topology, machine, err) ||
        !named_rate_machine(job->options, &job->topology.chip, &job->result, err) ||
        !read_rated_clock(job, OPT_BASE_GHZ, CLOCK_BASE, err) ||
        !read_rated_clock(job, OPT_BOOST_GHZ, CLOCK_BOOST, err))
        return false;
    if (!request.xml_path && !machine->virtual_machine && firmware_read_dram(&dram))
        job->result.dram_peak = peak_of_dram(&dram, 1);
    return described_memory(job->options, machine->packages, &job->result, err);
}

#define SWAP(a, b)                  \
    do {                            \
        const typeof(a) held = (a); \
        (a) = (b);                  \
        (b) = held;                 \
    } while (0)

bool job_load_machine(struct job *job, struct error *err)
{
    const char *path = option_text(job->options, OPT_MACHINE), *here = job->result.machine.cpu;
    AUTO_RESULT saved = {};
    struct roofs roofs;

    if (!load_result(path, &saved, err))
        return false;
    if (saved.peak.count == 0 && !roofs_select(&saved, VIEW_DEFAULT, &roofs, err))
        return FAILED_IN(err, path);
    SWAP(job->result.machine, saved.machine);
    SWAP(job->result.guest, saved.guest);
    SWAP(job->result.peak, saved.peak);
    SWAP(job->result.dram_peak, saved.dram_peak);
    SWAP(job->result.compute, saved.compute);
    SWAP(job->result.memory, saved.memory);
    SWAP(job->result.costs, saved.costs);
    job->result.roofs_date = saved.roofs_date ? saved.roofs_date
                             : saved.date     ? saved.date
                                              : "earlier";
    faults_warn_of_saved_roofs(&job->result);
    if (here && job->result.machine.cpu && !text_equal(here, job->result.machine.cpu))
        result_warn(&job->result,
                    text_format("The roofs are those of another processor: %s, not %s.",
                                job->result.machine.cpu, here));
    return described_memory(job->options, MAX(job->result.machine.packages, 1), &job->result, err);
}

bool job_open_folder(struct job *job, bool by_default, struct error *err)
{
    const char *pattern = option_text(job->options, OPT_OUTPUT);
    if (!pattern && (!by_default || option_given(job->options, OPT_JSON)))
        return true;

    text_list files = chart_files_of(job->result.command);
    *LIST_ADD(files) = "report.html";
    const bool ok =
        folder_open(pattern, &files, option_given(job->options, OPT_FORCE), &job->folder, err);
    g_free(files.items);
    return ok;
}

bool job_survey(struct job *job, struct error *err)
{
    const struct machine *machine = &job->result.machine;
    if (!survey_chip(&job->topology, &job->result.guest, err))
        return false;
    placement_describe(&job->topology, &job->result.machine);
    if (machine->caches.count == 0)
        result_warn(&job->result, "The system reports no cache sizes, so only DRAM is measured; "
                                  "roofline sweep finds them.");
    if (machine->cores_used < machine->cores_present)
        result_warn(&job->result,
                    text_format("Only %d of this machine's %d cores may be used here (CPUs %s).",
                                machine->cores_used, machine->cores_present,
                                text_cpus(&machine->placement)));
    return true;
}

void job_add_peaks(struct job *job, enum precision precision)
{
    struct chip chip = job->topology.chip;
    for (int p = 0; p < chip.part_count;
         p++) /* Low precision may not come at the widest vectors. */
        chip.parts[p].vector_bits = kernel_roof(precision, job->topology.features)->vector_bits;
    peak_add_rows(&chip, precision, &job->result);
}

void job_add_dram_peaks(struct job *job)
{
    struct result *result = &job->result;
    if (!option_given(job->options, OPT_MEMORY))
        faults_drop_disproved_pin_rate(result);
    EACH (row, result->memory)
        if (row->level == LEVEL_DRAM)
            row->peak_bytes_per_second = result->dram_peak.bytes_per_second;
}

void job_measure_costs(struct job *job)
{
    if (job->result.costs.clock_hz == 0 && !job->result.machine.simulated)
        costs_measure(&job->topology, &job->result.costs);
}

bool job_measure(struct job *job, const struct selection *selection, const team_list *teams,
                 struct error *err)
{
    struct result *result = &job->result;
    int most_cores = 0;

    EACH (team, *teams) {
        const double index = (double)(team - teams->items), count = (double)teams->count;
        struct burst burst = { job->control,
                               tasks_narrow(selection, team->scope),
                               index / count,
                               (index + 1) / count,
                               team->cores > most_cores ? &job->topology.chip : nullptr,
                               false };
        most_cores = MAX(most_cores, team->cores);
        if (!burst_measure(&burst, team, result, err))
            return false;
        job->incomplete = job->incomplete || burst.incomplete;
    }
    job_add_dram_peaks(job);
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (selection->precisions ? selection->precisions >> precision & 1 : precision <= FP32)
            job_add_peaks(job, (enum precision)precision);
    if (!selection->skip_compute && !selection->skip_memory)
        job_measure_costs(job);
    slow_cores_find(result);
    faults_mark(result);
    faults_warn(result);
    return true;
}

bool job_read_seconds(const struct job *job, double *seconds, struct error *err)
{
    *seconds = 90;
    return option_number(job->options, OPT_SECONDS, "s", 366 * 86400, seconds, err) &&
           (*seconds >= 0.1 || BAD_INPUT(err, "--seconds: the shortest run is 0.1"));
}

bool job_add_clock_row(struct job *job, const struct sustained_outcome *outcome)
{
    if (outcome->samples.count == 0)
        return false;
    struct clock_row *row = LIST_ADD(job->result.clock);
    *row = sustained_clock_row(outcome);
    series_analyse(row);
    return true;
}

bool job_print(const struct result *result, const struct options *options, struct error *err)
{
    AUTO_DOCUMENT document = {};
    bool ok;

    if (option_given(options, OPT_JSON)) {
        g_autofree char *text = json_from_result(result);
        ok = console_write(text, err);
    } else {
        sections_of_result(result, option_given(options, OPT_VERBOSE), &document);
        ok = console_print(&document, err);
    }
    EACH (warning, result->warnings)
        console_say("warning: %s", *warning);
    return ok;
}

/* Every rate is only as right as the timer. */
static void record_time(struct job *job)
{
    constexpr double SHORTEST_SECONDS = 0.1; /* or the gap between the readings would count */
    const double seconds = timer_now() - job->started,
                 error = fabs((timer_uncorrected() - job->started_uncorrected) / seconds - 1);

    job->result.seconds = seconds;
    if (seconds > SHORTEST_SECONDS && error > MOST_TIMER_DISAGREEMENT)
        result_warn(&job->result,
                    text_format("The system's two timers differ by %.1f%%, so every rate and clock "
                                "may be off by that much. Figures per cycle are not affected.",
                                100 * error));
}

bool job_finish(struct job *job, enum status *status, struct error *err)
{
    struct error unsaved;

    record_time(job);
    /* If the result cannot be saved, it is at least printed. */
    const bool saved =
        !job->folder.path || folder_save_result(&job->folder, &job->result, &unsaved);
    const bool printed = job_print(&job->result, job->options, err);
    if (!saved) {
        *err = unsaved;
        return false;
    }
    if (job->folder.path) {
        const char *files =
            drawn_save(&job->result, &job->folder, !option_given(job->options, OPT_NO_SOURCE));
        console_say("Saved in %s: %s", job->folder.path, files);
    }
    if (job->incomplete && *status == STATUS_DONE)
        *status = STATUS_UNMEASURABLE;
    return printed;
}
