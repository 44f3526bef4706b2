/* Takes a sample of each thread at every tick of the kernel in which the thread runs. A sample is
 * also the moment to install copies, and to move the thread into one. */
#include "profile/agent/agent.h"

#include <sys/resource.h>

static const char timer_label; /* Its address tells our timers from the program's. */
static uint64_t tick_ns;
PER_THREAD volatile bool is_in_agent;

/* A thread's clocks, and how often it has given up its CPU or has lost it. */
struct usage {
    uint64_t wall_ns, cpu_ns;
    long sleeps, preemptions;
};

static PER_THREAD struct {
    int timer;
    bool has_timer, was_sampled;
    uint64_t routine;
    struct usage last;
} self;

static struct usage usage_now(void)
{
    struct rusage usage;
    usage.ru_nvcsw = usage.ru_nivcsw = 0;
    SYSTEM_CALL(getrusage, RUSAGE_THREAD, &usage);
    return (struct usage){ shared_nanoseconds(CLOCK_MONOTONIC),
                           shared_nanoseconds(CLOCK_THREAD_CPUTIME_ID), usage.ru_nvcsw,
                           usage.ru_nivcsw };
}

/* A timer of CPU time never interrupts a sleep, but it fires only at the kernel's tick. */
void sampling_begin_thread(uint64_t routine)
{
    struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                              .sigev_signo = SAMPLE_SIGNAL,
                              .sigev_value.sival_ptr = (void *)&timer_label,
                              ._sigev_un._tid = (pid_t)SYSTEM_CALL(gettid) };
    const struct itimerspec always = { { .tv_nsec = 10000 }, { .tv_nsec = 10000 } };
    struct timespec tick = {};

    SYSTEM_CALL(clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
    tick_ns = (uint64_t)tick.tv_nsec;
    signals_unblock_samples();
    self.last = usage_now();
    self.routine = routine;
    self.was_sampled = false;
    self.has_timer = SYSTEM_CALL(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
    if (self.has_timer)
        SYSTEM_CALL(timer_settime, self.timer, 0, &always, 0);
}

/* Divides the time since the last sample into running, waiting for a CPU, and sleeping. */
static void add_times(struct sample_record *sample)
{
    const struct usage now = usage_now();
    const uint64_t wall_ns = now.wall_ns - self.last.wall_ns,
                   cpu_ns = now.cpu_ns - self.last.cpu_ns,
                   idle_ns = wall_ns > cpu_ns ? wall_ns - cpu_ns : 0,
                   /* A thread that did both is taken to have lost a tick at each preemption. */
        lost_ns = (uint64_t)(now.preemptions - self.last.preemptions) * tick_ns;

    sample->wall_ns = now.wall_ns;
    sample->preempted_ns = now.sleeps == self.last.sleeps || lost_ns > idle_ns ? idle_ns : lost_ns;
    sample->slept_ns = idle_ns - sample->preempted_ns;
    sample->cpu_ns = cpu_ns;
    self.last = now;
}

/* The first thread does not report the time after its last sample, so its first sample stands for a
 * whole tick, which on average makes up for that. A thread that works in bursts between sleeps may
 * miss many ticks, and that time does not belong to this address unless a system call held them up.
 */
static void correct_cpu_time(struct sample_record *sample, uint64_t instruction_pointer)
{
    enum { MOST_TICKS = 3 };
    const bool first_is_short =
        !self.routine && !self.was_sampled &&
        sample->cpu_ns<tick_ns, ran_in_bursts = sample->cpu_ns> MOST_TICKS * tick_ns &&
        sample->slept_ns > 0 && sample->preempted_ns < tick_ns &&
        !cpu_follows_system_call(instruction_pointer);
    if (first_is_short || ran_in_bursts)
        sample->cpu_ns = tick_ns;
    self.was_sampled = true;
}

static void report_time(enum record_kind kind, uint32_t flags)
{
    struct record *record = shared_begin_record();
    if (!record)
        return;
    add_times(&record->sample);
    record->sample.address = self.routine;
    record->sample.flags = flags;
    shared_publish(record, kind, false);
}

void sampling_discard(void) { report_time(RECORD_SAMPLE, SAMPLE_PROFILER); }

void sampling_end_thread(void)
{
    if (self.has_timer)
        SYSTEM_CALL(timer_delete, self.timer);
    self.has_timer = false;
    if (self.routine)
        report_time(RECORD_END, 0);
}

/* Whether this is probably the first sample near an address, which roofline should see at once. */
static bool is_new(uint64_t address)
{
    enum { PLACES = 1 << 14, PLACE_BYTES = 256 };
    static atomic_bool seen[PLACES];
    return !atomic_exchange(&seen[address / PLACE_BYTES % PLACES], true);
}

static uint32_t call_under_way(const ucontext_t *context)
{
    const struct thread_block *block = threads_own_block(nullptr);
    return block && *cpu_stack_pointer(context) < block->call_stack_pointer ? block->call : 0;
}

static uint32_t flags_at(const struct position *position)
{
    if (is_in_agent || (position->in && position->in->copy->traces))
        return SAMPLE_PROFILER;
    if (!position->in)
        return 0;
    return SAMPLE_COUNTED | (position->in->tracing ? SAMPLE_TRACEABLE : 0);
}

static void record_sample(uint64_t address, uint32_t flags, const ucontext_t *context)
{
    struct record *record = mappings_report(address) ? shared_begin_record() : nullptr;
    if (!record) /* Its time goes to the next. */
        return;
    struct sample_record *sample = &record->sample;
    sample->address = address;
    for (int i = 0; i < REGISTER_COUNT; i++)
        sample->registers[i] = *cpu_register(context, i);
    add_times(sample);
    if (!(flags & SAMPLE_PROFILER))
        correct_cpu_time(sample, *cpu_instruction_pointer(context));
    sample->flags = flags;
    sample->unloads = unloads;
    marks_name_open_ones(sample);
    sample->call = call_under_way(context);
    shared_publish(record, RECORD_SAMPLE, !flags && channel->counts && is_new(address));
}

bool sampling_take(const siginfo_t *info, ucontext_t *context)
{
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &timer_label)
        return false;
    struct thread_block *block = threads_own_block(nullptr);
    if (block && copies_are_allowed() && cpu_block() != block)
        copies_give_up();

    struct position position = position_of(context);
    uint32_t flags = flags_at(&position);
    copies_follow_orders();
    if (!position.in)
        position = position_of(context);
    /* A thread that was in a long loop when its function was patched has not been counting. */
    if (block && position.in && !position.point && position_enter(position.in, context))
        flags = 0;
    record_sample(position.address, flags, context);

    const bool in_window = tracing_window_is_open();
    copies_set_tracing(in_window);
    if (!block || !position.in || !position.is_exact || position.in->copy->traces)
        return true;
    position_leave(&position, context); /* This saves the counts so far, in case of a crash. */
    if (in_window && position.in->tracing && position_enter(position.in->tracing, context))
        block->tracing = true;
    else
        position_return(&position, context);
    return true;
}
