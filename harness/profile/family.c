#include "profile/family.h"

#include "machine/sysfile.h"
#include "profile/channel.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long the processes that the program leaves behind may go on. */
constexpr double GRACE_SECONDS = 2;
constexpr double SEARCH_SECONDS = 0.05;
/* A signal that the program has not handled this close to our getting it was sent to us alone. */
constexpr double SAME_SIGNAL_SECONDS = 0.2;

static const int passed_on[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM };

/* Signal handlers can reach nothing else. */
static struct {
    sigset_t inherited_ignores;
    struct channel *channel;
    struct sigaction before[NSIG];
    _Atomic double received[NSIG]; /* when, or 0 once it has been dealt with */
    atomic_bool asked_to_stop;
} signals;

/* Before main installs handlers of its own. */
__attribute__((constructor)) static void note_inherited_ignores(void)
{
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (number != SIGCHLD && sigaction(number, nullptr, &action) == 0 &&
            action.sa_handler == SIG_IGN)
            sigaddset(&signals.inherited_ignores, number);
}

void family_ignore_as_inherited(bool ignore)
{
    static struct sigaction ours[NSIG];
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&signals.inherited_ignores, number) == 1)
            sigaction(number, ignore ? &(struct sigaction){ .sa_handler = SIG_IGN } : &ours[number],
                      ignore ? &ours[number] : nullptr);
}

/* The terminal sends its signals to the program too. */
static void note_signal(int number, siginfo_t *info, void *)
{
    signals.channel->attention++;
    if (number != SIGCHLD && (info->si_code != SI_KERNEL || number == SIGHUP || number == SIGALRM))
        signals.received[number] = channel_now();
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT)
        signals.asked_to_stop = true;
}

static void pass_signals_on(pid_t program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        const int number = passed_on[i];
        const double received = signals.received[number];
        if (received == 0 || channel_now() < received + SAME_SIGNAL_SECONDS)
            continue;
        signals.received[number] = 0;
        if (1e-9 * (double)signals.channel->signal_handled_ns[number] <
            received - SAME_SIGNAL_SECONDS)
            kill(program, number);
    }
}

static bool is_our_child(const char *process)
{
    g_autofree char *folder = g_build_filename("/proc", process, nullptr),
                    *status = sysfile_text(folder, "stat");
    const char *name_end = status ? strrchr(status, ')') : nullptr;
    return name_end && strtol(name_end + strlen(") S "), nullptr, 10) == getpid();
}

/* Zombies too, so a parent that ends during the search does not hide its orphans. */
static int_list list_children(void)
{
    int_list children = {};
    if (waitid(P_ALL, 0, &(siginfo_t){}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return children;

    g_autoptr(GDir) processes = g_dir_open("/proc", 0, nullptr);
    for (const char *name; processes && (name = g_dir_read_name(processes));)
        if (g_ascii_isdigit(*name) && is_our_child(name))
            *LIST_ADD(children) = (int)strtol(name, nullptr, 10);
    return children;
}

static bool is_member(const struct family *family, pid_t child)
{
    EACH (stranger, family->strangers)
        if (*stranger == child)
            return false;
    return true;
}

static bool has_members(const struct family *family)
{
    const int_list children = list_children();
    bool found = false;
    EACH (child, children)
        found |= is_member(family, *child);
    g_free(children.items);
    return found;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* Collects the children that have ended. True if there was one. */
static bool reap(struct family *family)
{
    struct ending *ending = &family->ending;
    struct rusage usage;
    bool found = false;
    int status;

    for (pid_t child; (child = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (!is_member(family, child))
            continue;
        const double elapsed = channel_now() - family->start,
                     cpu_seconds = seconds_of(usage.ru_stime) + seconds_of(usage.ru_utime);
        /* An orphan that only sleeps, as a watchdog does, is no part of the program's time. */
        ending->seconds =
            child == family->program ? elapsed : fmin(elapsed, ending->seconds + cpu_seconds);
        ending->system_seconds += seconds_of(usage.ru_stime);
        ending->cpu_seconds += cpu_seconds;
        ending->page_faults += (double)usage.ru_minflt;
        if (child == family->program) {
            ending->status = status;
            family->ended = channel_now();
        }
        found = true;
    }
    return found;
}

struct family family_begin(struct channel *channel)
{
    const struct sigaction action = { .sa_sigaction = note_signal,
                                      .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP };

    signals.channel = channel;
    /* If SIGCHLD came ignored, the kernel would discard each child's status. */
    sigaction(SIGCHLD, &action, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        sigaction(passed_on[i],
                  sigismember(&signals.inherited_ignores, passed_on[i]) ? nullptr : &action,
                  &signals.before[passed_on[i]]);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const int_list strangers = list_children();
    return (struct family){ .strangers = strangers, .start = channel_now() };
}

bool family_is_running(struct family *family)
{
    const bool reaped = reap(family);
    const double now = channel_now();

    family->ending.was_interrupted = signals.asked_to_stop;
    if (family->ended == 0) {
        pass_signals_on(family->program);
        return true;
    }
    if (!reaped && now < family->last_search + SEARCH_SECONDS)
        return true;
    family->last_search = now;
    family->ending.left_processes = has_members(family);
    return family->ending.left_processes &&
           now < family->ended + (signals.asked_to_stop ? 2 * SEARCH_SECONDS : GRACE_SECONDS);
}

void family_end(struct family *family)
{
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        sigaction(passed_on[i], &signals.before[passed_on[i]], nullptr);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_free(family->strangers.items);
}
