#include "profile/profile.h"

#include "machine/cpu_times.h"
#include "model/text.h"
#include "profile/family.h"
#include "profile/launch.h"
#include "profile/marked.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

/* The rates are marked once other programs have taken this share of the program's CPU time. */
constexpr double NOTICEABLE_THEFT = 0.05;

struct run {
    struct recording *recording;
    struct ending ending;
    double others_seconds; /* the CPU time that other programs and guests got on our CPUs */
};

struct session {
    const struct profile_request *request;
    const char *agent_path;
    struct result *result;
    enum status *status;
    struct code code;
    struct run first, second;
};

/* The time that the program's CPUs have given to anything but roofline itself. */
static double taken_seconds(const struct topology *topology)
{
    const struct system_times times = cpu_times_read("/");
    double seconds = -(double)clock() / CLOCKS_PER_SEC;
    EACH (cpu, topology->cpus)
        if ((size_t)cpu->number < times.by_number.count)
            seconds +=
                times.by_number.items[cpu->number].busy + times.by_number.items[cpu->number].stolen;
    g_free(times.by_number.items);
    return seconds;
}

/* roofline wakes between the kernel's ticks. If it preempted the program each time, the program's
 * threads could miss the ticks that sample them. A batch process waits for its turn instead. */
static bool stop_preempting(void)
{
    return sched_getscheduler(0) == SCHED_OTHER &&
           sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}) == 0;
}

static bool run_program(struct session *session, bool counts, struct run *run, struct error *err)
{
    const struct profile_request *request = session->request;
    struct recording *recording = run->recording = recording_new(&session->code, counts, err);
    if (!recording)
        return false;
    recording->spares_libraries = !request->libraries;
    if (counts && request->traffic)
        recording->windows = windows_new(&recording->server, request->topology,
                                         request->sharing_processes, request->full_trace);

    const struct launch launch = { request->arguments, session->agent_path,
                                   recording->server.descriptor, request->output_to_stderr };
    const double others_before = taken_seconds(request->topology);
    struct family family = family_begin(recording->server.channel);
    const bool started = launch_start(&launch, &family.program, err);
    const bool was_normal = stop_preempting();
    while (started && family_is_running(&family))
        recording_follow(recording);
    if (was_normal)
        sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
    family_end(&family);
    recording_finish(recording);
    run->ending = family.ending;
    run->others_seconds =
        taken_seconds(request->topology) - others_before - family.ending.cpu_seconds;
    return started &&
           (recording->server.channel->processes > 0 ||
            UNMEASURABLE(err, "the agent could not be loaded into %s", request->arguments[0]));
}

static void spoil(struct session *session, const char *sentence)
{
    if (*session->status == STATUS_DONE)
        *session->status = STATUS_UNMEASURABLE;
    result_warn(session->result, sentence);
}

static void report_ending(struct session *session, const struct ending *ending, const char *which)
{
    const int status = ending->status;

    if (ending->was_interrupted)
        *session->status = STATUS_INTERRUPTED;
    if (WIFSIGNALED(status))
        spoil(session, text_format("%s was killed by signal %d (%s). The profile covers the time "
                                   "until then.",
                                   which, WTERMSIG(status), g_strsignal(WTERMSIG(status))));
    else if (status != 0)
        spoil(session, text_format("%s exited with status %d.", which, WEXITSTATUS(status)));
    if (ending->left_processes)
        spoil(session,
              text_format("%s left processes running, and the rest of their work is not in "
                          "the profile. Make it wait for them.",
                          which));
}

static const char *why_uncounted(const struct session *session)
{
    if (isa_obstacle)
        return isa_obstacle;
    return session->first.recording->server.channel->troubles & TROUBLE_REGISTER
               ? "the program uses the %gs register, which the counters need, or had threads "
                 "before the profiler could start"
               : nullptr;
}

/* Gives the time that the work in trace windows would have taken, over the time that it took. */
static double add_times(const struct run *run, struct restored_time restored,
                        struct profile *profile)
{
    const struct recording *recording = run->recording;
    const double traced = recording->windows ? windows_seconds(recording->windows) : 0,
                 instead = fmin(restored.seconds + recording->untraced_window_seconds, traced);
    double sampled = recording->waiting_seconds, uncounted = 0;

    EACH (region, profile->regions) {
        sampled += region->cpu_seconds;
        uncounted += region->uncounted ? region->cpu_seconds : 0;
    }
    profile->samples = recording->samples;
    profile->seconds = run->ending.seconds - recording->planning_seconds - traced + instead;
    profile->cpu_seconds =
        fmax(run->ending.cpu_seconds - recording->profilers_seconds, 0) + restored.cpu_seconds;
    profile->waiting_seconds = recording->waiting_seconds;
    /* Static programs, and those that drop the environment, run without the agent. */
    profile->unsampled_seconds = fmax(profile->cpu_seconds - sampled, 0);
    const double working = sampled + profile->unsampled_seconds - profile->waiting_seconds;
    profile->uncounted_time_fraction =
        working > 0 ? fmin((uncounted + profile->unsampled_seconds) / working, 1) : 1;
    return traced > 0 ? instead / traced : 1;
}

/* A program's own threads preempt each other too, and other programs may run on CPUs that it does
 * not want. So it takes both kinds of evidence. */
static void report_theft(struct session *session, const struct run *run)
{
    struct profile *profile = &session->result->profile;
    const double stolen = fmin(run->recording->preempted_seconds, run->others_seconds);

    if (!(stolen > 0) || profile->samples < FEWEST_SAMPLES)
        return;
    profile->stolen_fraction = stolen / (stolen + profile->cpu_seconds);
    if (profile->stolen_fraction <= NOTICEABLE_THEFT)
        return;
    profile->disturbed = text_format("other programs took %.0f%% of the program's CPU time",
                                     100 * profile->stolen_fraction);
    result_warn(session->result, text_format("The rates are unreliable: %s. Profile it again on a "
                                             "quiet machine.",
                                             profile->disturbed));
}

static void report_coverage(struct session *session, const struct ending *ending)
{
    struct profile *profile = &session->result->profile;
    const char *obstacle = why_uncounted(session);
    const bool mostly_uncounted = profile->uncounted_time_fraction >= 0.5;

    /* Unknown is not zero. */
    if (obstacle || (mostly_uncounted && profile->flops == 0))
        profile->flops = profile->bytes = NAN;
    if (obstacle && profile->marked.count == 0)
        spoil(session, text_format("The program was timed, but not counted: %s. To get rates, mark "
                                   "regions with roofline.h and state their work.",
                                   obstacle));
    else if (obstacle)
        result_warn(
            session->result,
            text_format("Only marked regions that state their work have rates: %s.", obstacle));
    if (profile->unsampled_seconds > 0.1 + 0.2 * profile->cpu_seconds)
        spoil(session, "Much of the time was not sampled, so the rates may be too high. That "
                       "happens with static programs, programs started without the environment, "
                       "and threads that run for less than a tick at a time.");
    else if (profile->samples < FEWEST_SAMPLES && profile->marked.count == 0 && ending->status == 0)
        spoil(session, text_format("The program ran too briefly to sample: %s. Make it work for a "
                                   "second or so.",
                                   text_count(profile->samples, "sample")));
    else if (profile->flops == 0 && ending->status == 0)
        result_warn(session->result, "The program did no floating-point work that could be "
                                     "counted, so it has no place on the chart.");
    if (ending->system_seconds > 0.1 + 0.3 * profile->cpu_seconds &&
        ending->page_faults > 5e4 * ending->system_seconds)
        result_warn(
            session->result,
            text_format("%.0f%% of the time was in the kernel, with %.0f page faults. Loops "
                        "that touch fresh memory are charged for those; reuse their arrays.",
                        100 * ending->system_seconds / ending->cpu_seconds, ending->page_faults));
    if (session->first.recording->server.channel->troubles & TROUBLE_NO_BLOCK)
        spoil(session, "Some threads could not get counters of their own, so the counts may be too "
                       "low. The program may have run out of descriptors or of address space.");
}

static void report_mangled_names(struct session *session)
{
    EACH (region, session->result->profile.regions)
        if (!image_can_demangle && region->samples && g_str_has_prefix(region->function, "_Z"))
            result_warn(
                session->result,
                "C++ names are shown as the linker has them, because this roofline was built "
                "without a demangler. Use the bundle, or install libiberty-dev or "
                "binutils-devel and build in a new folder.");
}

static void build_profile(struct session *session, const struct run *timed)
{
    struct profile *profile = &session->result->profile;
    const struct region_sources sources = { session->first.recording, timed->recording,
                                            why_uncounted(session),
                                            (int)session->request->topology->cpus.count,
                                            session->request->source };

    profile->counting_seconds = session->first.ending.seconds;
    marked_add(&sources, add_times(timed, regions_build(&sources, profile), profile), profile);
    report_coverage(session, &timed->ending);
    report_theft(session, timed);
    report_mangled_names(session);
    marked_warn(timed->recording, session->result);
}

static bool run_session(struct session *session, struct error *err)
{
    if (!run_program(session, !isa_obstacle, &session->first, err))
        return false;
    report_ending(session, &session->first.ending, "The program");
    if (!session->request->rerun || session->first.ending.was_interrupted ||
        session->first.ending.left_processes) {
        build_profile(session, &session->first);
        return true;
    }
    code_forget_times(&session->code);
    if (!run_program(session, false, &session->second, err))
        return false;
    report_ending(session, &session->second.ending, "The second run");
    if (session->second.ending.status != session->first.ending.status)
        session->result->profile.disturbed =
            "the second run ended differently from the one that was counted";
    build_profile(session, &session->second);
    return true;
}

bool profile_program(const struct profile_request *request, struct result *result,
                     enum status *status, struct error *err)
{
    const int agent = open(request->agent_path, O_RDONLY | O_CLOEXEC);
    struct session session = { .request = request, .result = result, .status = status };
    g_autofree char *command = g_strjoinv(" ", (char **)request->arguments);

    if (agent < 0)
        return UNMEASURABLE(err, "cannot open the profiling agent %s: %s", request->agent_path,
                            g_strerror(errno));
    /* The loader would split a path at a space or a colon. */
    session.agent_path =
        strpbrk(request->agent_path, " :") ? launch_path_of(agent) : request->agent_path;
    result->profile.program = text_of(command);
    const bool ok = run_session(&session, err);
    recording_free(session.first.recording);
    recording_free(session.second.recording);
    code_free(&session.code);
    close(agent);
    return ok;
}
