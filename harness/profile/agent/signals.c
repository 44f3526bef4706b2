/* Stands between the kernel and the program's signal handlers. A handler must see the thread where
 * it would be without the profiler, and the sampling signal must stay ours whatever the program
 * blocks or resets. */
#include "profile/agent/agent.h"

#include <pthread.h>

/* The C library's own sigaction. A sanitizer replaces the usual name, and would delay samples. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

typedef void (*full_handler)(int, siginfo_t *, void *);

static _Atomic full_handler handlers[NSIG];
static int sample_signal; /* 0 until the agent has started */
static struct sigaction programs_sample_action;

static bool is_function(sighandler_t action)
{
    return action != SIG_DFL && action != SIG_IGN && action != SIG_ERR && action != SIG_HOLD;
}

/* The kernel passes all three arguments on x86-64 whatever the flags say. Elsewhere there are no
 * copies, so the context is not read. */
static void call_handler(int number, siginfo_t *info, void *context)
{
    const bool in_counted_process = copies_are_allowed() && context;
    const struct position position =
        in_counted_process ? position_of(context) : (struct position){};

    channel->signal_handled_ns[number] = shared_nanoseconds(CLOCK_MONOTONIC);
    if (position.is_exact)
        position_leave(&position, context);
    const bool was_in_agent = is_in_agent;
    is_in_agent = false; /* The handler is the program's, and may never return. */
    handlers[number](number, info, context);
    is_in_agent = was_in_agent;
    if (position.is_exact && *cpu_instruction_pointer(context) == position.address)
        position_return(&position, context);
}

static void on_sample_signal(int number, siginfo_t *info, void *context)
{
    if (sampling_take(info, context))
        return;
    if (is_function(programs_sample_action.sa_handler)) {
        call_handler(number, info, context);
    } else if (programs_sample_action.sa_handler == SIG_DFL) {
        __sigaction(number, &programs_sample_action, nullptr);
        raise(number);
    }
}

static void handle_samples(bool on_alternate_stack)
{
    struct sigaction action = { .sa_sigaction = on_sample_signal,
                                .sa_flags = SA_SIGINFO | SA_RESTART |
                                            (on_alternate_stack ? SA_ONSTACK : 0) };
    sigfillset(&action.sa_mask); /* A handler that never returned would keep the lock. */
    __sigaction(SAMPLE_SIGNAL, &action, nullptr);
}

void signals_start(void)
{
    __sigaction(SAMPLE_SIGNAL, nullptr, &programs_sample_action);
    handle_samples(true);
    sample_signal = SAMPLE_SIGNAL;
}

void signals_unblock_samples(void)
{
    const uint64_t ours = (uint64_t)1 << (sample_signal - 1);
    SYSTEM_CALL(rt_sigprocmask, SIG_UNBLOCK, &ours, 0, sizeof ours);
}

static const sigset_t *sparing_ours(int how, const sigset_t *set, sigset_t *copy)
{
    if (!set || how == SIG_UNBLOCK || !sample_signal)
        return set;
    *copy = *set;
    sigdelset(copy, sample_signal);
    return copy;
}

EXPORT int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask)
{
    sigset_t copy;
    return NEXT(pthread_sigmask)(how, sparing_ours(how, newmask, &copy), oldmask);
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *oset)
{
    sigset_t copy;
    return NEXT(sigprocmask)(how, sparing_ours(how, set, &copy), oset);
}

/* Notes the program's handler, and gives the one that the kernel gets in its place. */
static sighandler_t wrap(int number, sighandler_t action)
{
    if (!is_function(action) || (void *)action == (void *)call_handler)
        return action;
    handlers[number] = (full_handler)(void *)action;
    return (sighandler_t)(void *)call_handler;
}

static sighandler_t unwrap(sighandler_t action, full_handler programs)
{
    return (void *)action == (void *)call_handler ? (sighandler_t)(void *)programs : action;
}

static bool is_watched(int number) { return sample_signal && number > 0 && number < NSIG; }

EXPORT int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    if (!is_watched(sig))
        return NEXT(sigaction)(sig, act, oact);
    const full_handler before = handlers[sig];
    struct sigaction wrapped, old = programs_sample_action;
    if (act) {
        wrapped = *act;
        wrapped.sa_handler = wrap(sig, act->sa_handler);
    }
    if (sig == sample_signal && act)
        programs_sample_action = wrapped;
    else if (sig != sample_signal && NEXT(sigaction)(sig, act ? &wrapped : nullptr, &old) != 0)
        return -1;
    old.sa_handler = unwrap(old.sa_handler, before);
    if (oact)
        *oact = old;
    return 0;
}

static sighandler_t set_handler(sighandler_t (*next)(int, sighandler_t), int number,
                                sighandler_t action)
{
    if (!is_watched(number))
        return next(number, action);
    if (number == sample_signal) {
        struct sigaction old;
        sigaction(number, &(struct sigaction){ .sa_handler = action }, &old);
        return old.sa_handler;
    }
    const full_handler before = handlers[number];
    return unwrap(next(number, wrap(number, action)), before);
}

EXPORT sighandler_t signal(int sig, sighandler_t handler)
{
    return set_handler(NEXT(signal), sig, handler);
}

/* What signal is called in a program compiled as strict ISO C. */
EXPORT sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
    return set_handler(NEXT(__sysv_signal), sig, handler);
}

/* Runtimes with tiny stacks need handlers on their alternate one; but the classic 2 KiB there will
 * not hold the vector registers. */
EXPORT int sigaltstack(const stack_t *ss, stack_t *oss)
{
    enum { ENOUGH_BYTES = 16 << 10 };
    if (ss && !(ss->ss_flags & SS_DISABLE) && ss->ss_size < ENOUGH_BYTES && sample_signal)
        handle_samples(false);
    return NEXT(sigaltstack)(ss, oss);
}
