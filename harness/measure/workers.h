/* Runs a team's threads, each pinned to its CPU. The only user of OpenMP. */
#ifndef MEASURE_WORKERS_H
#define MEASURE_WORKERS_H

#include "model/team.h"

#include <signal.h>
#include <stdatomic.h>

/* How the caller follows a measurement, and ends it early. */
struct control {
    const volatile sig_atomic_t *interrupted;
    void (*progress)(const char *what, double fraction); /* may be nullptr */
};

void control_report(const struct control *control, const char *what, double fraction);

/* Makes the OpenMP runtime read its settings now. */
void workers_initialise(void);

/* Calls `work` on every member at once. Fails, without calling it, if a thread cannot be had or
 * pinned; and afterwards if one was moved. The caller stays pinned until workers_dismiss. */
bool workers_run(const struct team *team, void (*work)(void *context, size_t member), void *context,
                 struct error *err);

/* Ends the threads, which would otherwise spin, and gives the caller its CPUs back. */
void workers_dismiss(void);

/* Whether threads are being started. libgomp calls exit(1) if it cannot start one. */
bool workers_are_starting(void);

/* A barrier that threads keep working at, so that nobody is ever timed on a half-idle chip. It
 * opens when all threads have arrived. Set `threads`, and leave the rest zero. */
struct gate {
    size_t threads;
    atomic_size_t arrived;
    _Atomic double opened_seconds; /* as timer_now gives it */
};

void gate_arrive(struct gate *gate);

/* A thread may ask only after it has arrived itself. */
bool gate_is_open(const struct gate *gate);

#endif
