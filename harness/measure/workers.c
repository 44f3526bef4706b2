#include "measure/workers.h"

#include "measure/timer.h"

#include <omp.h>
#include <sched.h>

/* Linux's largest NR_CPUS; a cpu_set_t alone holds 1024. */
struct mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

static struct mask callers_mask;
static size_t worker_count; /* 0 when dismissed */
static atomic_bool starting;

void control_report(const struct control *control, const char *what, double fraction)
{
    if (control->progress)
        control->progress(what, fraction);
}

void workers_initialise(void)
{
    omp_set_dynamic(0);
    omp_set_max_active_levels(1);
    omp_get_max_threads();
}

static bool pin(const struct member *members, size_t count)
{
    struct mask mask = {};
    for (size_t i = 0; i < count; i++)
        CPU_SET_S((size_t)members[i].cpu->number, sizeof mask, mask.sets);
    return sched_setaffinity(0, sizeof mask, mask.sets) == 0;
}

bool workers_run(const struct team *team, void (*work)(void *context, size_t member), void *context,
                 struct error *err)
{
    const int wanted = (int)team->members.count;
    atomic_int started = 0, refused = -1, moved = -1;

    if (worker_count != team->members.count) {
        workers_dismiss();
        sched_getaffinity(0, sizeof callers_mask, callers_mask.sets);
        pin(team->members.items, team->members.count); /* New threads inherit this. */
        worker_count = team->members.count;
    }
    starting = true;
#pragma omp parallel num_threads(wanted)
    {
        const size_t member = (size_t)omp_get_thread_num();
        const int cpu = team->members.items[member].cpu->number;
        if (member == 0) {
            starting = false;
            started = omp_get_num_threads();
        }
        if (!pin(&team->members.items[member], 1))
            refused = cpu;
#pragma omp barrier
        if (started == wanted && refused < 0)
            work(context, member);
        if (sched_getcpu() != cpu)
            moved = cpu;
    }
    if (started != wanted)
        return UNMEASURABLE(err, "OpenMP started %d of %d threads", (int)started, wanted);
    if (refused >= 0)
        return UNMEASURABLE(err, "cannot pin a thread to CPU %d", (int)refused);
    return moved < 0 ||
           UNMEASURABLE(err, "something moved the thread that was pinned to CPU %d", (int)moved);
}

void workers_dismiss(void)
{
    if (worker_count == 0)
        return;
    omp_pause_resource_all(omp_pause_soft);
    sched_setaffinity(0, sizeof callers_mask, callers_mask.sets);
    worker_count = 0;
}

bool workers_are_starting(void) { return starting; }

void gate_arrive(struct gate *gate)
{
    if (++gate->arrived == gate->threads)
        gate->opened_seconds = timer_now();
}

bool gate_is_open(const struct gate *gate) { return gate->opened_seconds > 0; }
