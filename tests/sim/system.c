/* The simulated operating system: its time, its threads and its counters.
 *
 * The threads are coroutines, each with a virtual time of its own. One runs until it needs to know
 * whether a gate is open, which is the only way in which threads depend on each other. */
#include "sim.h"

#include "machine/sysfile.h"
#include "measure/workers.h"
#include "model/text.h"

#include <math.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

constexpr double TICKS_PER_SECOND = 1000;
constexpr double TICK_COST_SECONDS = 2.5e-6;
constexpr double TIMER_COST_SECONDS = 20e-9;
constexpr double SLICE_SECONDS = 4e-3;
constexpr double LONGEST_WAKE_SECONDS = 20e-6; /* until the last thread of a team has begun */
enum { STACK_BYTES = 128 << 10 };

static struct sim_cpu main_cpu;
static struct sim_thread main_thread = { .cpu = &main_cpu };
struct sim_thread *self = &main_thread;

/* In periods of two slices, of which roofline gets the first. */
static double periods_at(const struct sim_cpu *cpu, double now)
{
    return now / (2 * SLICE_SECONDS) + cpu->slice_offset;
}

bool sim_other_program_runs(int cpu, double now)
{
    return cpu >= 0 && machine.cpus[cpu].has_other_program &&
           fmod(periods_at(&machine.cpus[cpu], now), 1) >= 0.5;
}

static double end_beside_other_program(double seconds)
{
    const double periods = periods_at(self->cpu, self->now), whole = floor(periods);
    const double slices = whole + fmin(2 * (periods - whole), 1) + seconds / SLICE_SECONDS;
    const double end_periods = floor(slices) + (slices - floor(slices)) / 2;
    return (end_periods - self->cpu->slice_offset) * 2 * SLICE_SECONDS;
}

void sim_spend(double seconds)
{
    g_assert(seconds < INFINITY); /* or the core cannot run the kernel at all */
    const int64_t ticks = (int64_t)((self->now + seconds) * TICKS_PER_SECOND) -
                          (int64_t)(self->now * TICKS_PER_SECOND);
    seconds += (double)ticks * TICK_COST_SECONDS;
    self->cpu->own_seconds += seconds;
    self->now =
        self->cpu->has_other_program ? end_beside_other_program(seconds) : self->now + seconds;
}

static double own_seconds(void)
{
    double total = 0;
    for (int number = 0; number < machine.cpu_limit; number++)
        total += machine.cpus[number].own_seconds;
    return total;
}

REPLACES(clock_gettime);
int STAND_IN(clock_gettime)(clockid_t clock, struct timespec *time)
{
    sim_spend(TIMER_COST_SECONDS);
    const double seconds = clock == CLOCK_PROCESS_CPUTIME_ID ? own_seconds() : self->now;
    time->tv_sec = (time_t)seconds;
    time->tv_nsec = (long)((seconds - (double)time->tv_sec) * 1e9);
    return 0;
}

static char *proc_stat(void)
{
    const double ticks = (double)sysconf(_SC_CLK_TCK);
    GString *text = g_string_new(nullptr);
    double all_busy = 0, all_idle = 0;

    for (int number = 0; number < machine.cpu_limit; number++) {
        const struct sim_cpu *cpu = &machine.cpus[number];
        const double busy = cpu->own_seconds + (cpu->has_other_program ? self->now / 2 : 0),
                     idle = fmax(self->now - busy, 0);
        if (!cpu->exists)
            continue;
        g_string_append_printf(text, "cpu%d %ld 0 0 %ld 0 0 0 0\n", number, (long)(busy * ticks),
                               (long)(idle * ticks));
        all_busy += busy;
        all_idle += idle;
    }
    g_autofree char *total = g_strdup_printf("cpu  %ld 0 0 %ld 0 0 0 0\n", (long)(all_busy * ticks),
                                             (long)(all_idle * ticks));
    return g_string_free(g_string_prepend(text, total), FALSE);
}

REPLACES(sysfile_text);
char *STAND_IN(sysfile_text)(const char *folder G_GNUC_UNUSED, const char *name)
{
    return text_equal(name, "proc/stat") ? proc_stat() : nullptr;
}

struct coroutine {
    struct sim_thread thread; /* first, so that `self` points to the coroutine too */
    ucontext_t context;
    char stack[STACK_BYTES];
    bool finished;
};

static struct {
    LIST(struct coroutine *) coroutines; /* kept from one team to the next */
    ucontext_t context;
    void (*work)(void *context, size_t member);
    void *argument;
} scheduler;

static void run_coroutine(void)
{
    struct coroutine *coroutine = (struct coroutine *)self;
    scheduler.work(scheduler.argument, (size_t)(self->member - self->team->members.items));
    coroutine->finished = true;
}

static void prepare_context(struct coroutine *coroutine)
{
    if (!coroutine->context.uc_link)
        getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){ .ss_sp = coroutine->stack, .ss_size = STACK_BYTES };
    coroutine->context.uc_link = &scheduler.context;
    coroutine->finished = false;
    makecontext(&coroutine->context, run_coroutine, 0);
}

static void start_threads(const struct team *team)
{
    struct users {
        int core, fpu, node, first_cpu, last_cpu;
    };
    g_autofree struct users *users = g_new0(struct users, machine.cpu_limit);

    EACH (member, team->members) {
        const struct sim_cpu *cpu = &machine.cpus[member->cpu->number];
        if (users[cpu->core].core++ == 0)
            users[cpu->core].first_cpu = member->cpu->number;
        users[cpu->core].last_cpu = member->cpu->number;
        users[cpu->fpu].fpu++;
        users[cpu->node].node++;
    }
    for (size_t t = 0; t < team->members.count; t++) {
        if (t == scheduler.coroutines.count)
            *LIST_ADD(scheduler.coroutines) = g_new0(struct coroutine, 1);
        const int number = team->members.items[t].cpu->number;
        struct sim_cpu *cpu = &machine.cpus[number];
        const struct users *core = &users[cpu->core];
        const int other = core->first_cpu == number ? core->last_cpu : core->first_cpu;
        const double wake = sim_random(RANDOM_START, t, (uint64_t)(main_thread.now * 1e6));

        scheduler.coroutines.items[t]->thread =
            (struct sim_thread){ .now = main_thread.now + wake * LONGEST_WAKE_SECONDS,
                                 .number = number,
                                 .cpu = cpu,
                                 .member = &team->members.items[t],
                                 .team = team,
                                 .threads_on_core = core->core,
                                 .threads_on_fpu = users[cpu->fpu].fpu,
                                 .threads_on_node = users[cpu->node].node,
                                 .sibling = other == number ? -1 : other };
        prepare_context(scheduler.coroutines.items[t]);
    }
}

REPLACES(workers_run);
bool STAND_IN(workers_run)(const struct team *team, void (*work)(void *context, size_t member),
                           void *context, struct error *err G_GNUC_UNUSED)
{
    const size_t threads = team->members.count;

    scheduler.work = work;
    scheduler.argument = context;
    start_threads(team);
    for (size_t finished = 0, t = 0; finished < threads; t = (t + 1) % threads) {
        struct coroutine *coroutine = scheduler.coroutines.items[t];
        if (coroutine->finished)
            continue;
        self = &coroutine->thread;
        swapcontext(&scheduler.context, &coroutine->context);
        finished += coroutine->finished;
        main_thread.now = fmax(main_thread.now, self->now);
    }
    /* Threads that finish early spin until the last one has. */
    for (size_t t = 0; t < threads; t++) {
        const struct sim_thread *thread = &scheduler.coroutines.items[t]->thread;
        thread->cpu->own_seconds +=
            (main_thread.now - thread->now) / (thread->cpu->has_other_program ? 2 : 1);
    }
    self = &main_thread;
    return true;
}

REPLACES(gate_arrive);
void STAND_IN(gate_arrive)(struct gate *gate)
{
    gate->arrived++;
    gate->opened_seconds = fmax(gate->opened_seconds, self->now);
}

REPLACES(gate_is_open);
bool STAND_IN(gate_is_open)(const struct gate *gate)
{
    while (gate->arrived < gate->threads)
        swapcontext(&((struct coroutine *)self)->context, &scheduler.context);
    return self->now >= gate->opened_seconds;
}
