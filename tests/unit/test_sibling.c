/* Really takes rounds, on a core that is said to be so wide that it always looks shared. */
#include "judge/thresholds.h"
#include "machine/detect.h"
#include "machines.h"
#include "measure/round.h"
#include "measure/timer.h"
#include "measure/workers.h"

#include <sched.h>

enum { ROUNDS = 20, SAMPLES = 4 };

struct outcome {
    int shared, undisturbed; /* rounds */
    int most_samples;
};

static struct outcome take_rounds(bool virtual_machine, bool waits)
{
    struct topology topology = made_topology(1, 1);
    struct outcome outcome = {};
    struct error err;

    topology.cpus.items->number = sched_getcpu();
    topology.virtual_machine = virtual_machine;
    topology.chip.parts[0].type.least_nops = 1e6;
    struct member member = { .cpu = topology.cpus.items };
    const struct team team = { .topology = &topology, .members = { &member, 1 }, .cores = 1 };
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree struct reading *reading = round_run(
            &(struct round_plan){ .team = &team, .samples = SAMPLES, .waits = waits }, &err);
        assert_non_null(reading);
        outcome.shared += reading->doubt == REASON_SHARED_CORE;
        outcome.undisturbed += reading->doubt == REASON_NONE;
        outcome.most_samples = MAX(outcome.most_samples, reading->rate_count);
    }
    workers_dismiss();
    detect_free(&topology);
    return outcome;
}

TEST(real_hardware_is_not_watched)
{
    const struct outcome outcome = take_rounds(false, true);
    assert_int_equal(outcome.shared, 0);
    assert_int_equal(outcome.most_samples, SAMPLES);
}

TEST(a_guest_is_watched_and_only_some_rounds_wait)
{
    if (timer_step() > COARSEST_TIMER_SECONDS)
        skip();
    const struct outcome hasty = take_rounds(true, false), waiting = take_rounds(true, true);
    assert_int_equal(hasty.undisturbed + waiting.undisturbed, 0);
    assert_true(hasty.shared > 0 && waiting.shared > 0);
    assert_true(hasty.most_samples == SAMPLES && waiting.most_samples > SAMPLES);
}

RUN_TESTS(CASE(real_hardware_is_not_watched), CASE(a_guest_is_watched_and_only_some_rounds_wait))
