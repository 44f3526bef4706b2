#include "measure/execute.h"

#include "measure/timer.h"

#include <math.h>

void execute_compute(const struct compute_kernel *kernel, const struct compute_args *args)
{
    kernel->run(args);
}

void execute_memory(const struct memory_kernel *kernel, const struct memory_args *args, size_t)
{
    kernel->run(args);
}

void *execute_chase(void *start, uint64_t hops, size_t) { return kernel_chase(start, hops); }

/* False if the other thread has not made that pass by the deadline. */
static bool wait_for_pass(const struct baton *baton, int pass, double deadline)
{
    enum { SPINS_BETWEEN_TIMER_READINGS = 1 << 14 };
    for (unsigned spins = 1; atomic_load_explicit(&baton->passes, memory_order_acquire) != pass;
         spins++)
        if (spins % SPINS_BETWEEN_TIMER_READINGS == 0 && timer_now() > deadline)
            return false;
    return true;
}

double execute_handover(struct baton *baton, bool starts)
{
    enum { BATCHES = 5, PASSES = 200 };
    constexpr double PATIENCE_SECONDS = 10e-3;
    const double deadline = timer_now() + PATIENCE_SECONDS;
    double least = INFINITY;
    int pass = starts ? 0 : 1;

    for (int batch = 1; batch <= BATCHES; batch++) {
        const double start = timer_now();
        for (; pass < batch * PASSES; pass += 2) {
            if (!wait_for_pass(baton, pass, deadline))
                return 0;
            atomic_store_explicit(&baton->passes, pass + 1, memory_order_release);
        }
        least = fmin(least, (timer_now() - start) / PASSES);
    }
    return least;
}
