/* Every threshold that decides whether a figure is trusted. docs/method.md explains the rules.
 *
 * Each comment ends with where the value comes from:
 *   [promise]   the accuracy that roofline promises; it holds for any machine
 *   [derived]   it follows from the reason given
 *   [published] from documented behaviour of processors or of Linux
 *   [Zen 5]     measured on one Zen 5 guest, so another core may need another value */
#ifndef JUDGE_THRESHOLDS_H
#define JUDGE_THRESHOLDS_H

#include "model/result/rows.h"

/* Each kind of row */

struct tolerance {
    double figure; /* how far an unmarked figure may be from the undisturbed one [promise] */
    double spread; /* the widest interquartile range of undisturbed samples [Zen 5] */
};
static const struct tolerance COMPUTE_TOLERANCE = { 0.02, 0.03 };
static const struct tolerance MEMORY_TOLERANCE[LEVEL_COUNT] = {
    [LEVEL_L1] = { 0.04, 0.10 },
    [LEVEL_L2] = { 0.10, 0.20 },
    [LEVEL_L3] = { 0.14, 0.30 },
    [LEVEL_DRAM] = { 0.10, 0.30 },
};
/* The part of a tolerance that doubtful threads may use up. The rest is for noise. [derived] */
constexpr double DOUBT_ALLOWANCE = 0.5;
/* Two hardware threads get at least half of their core each, so a thread that shared its core
 * might have done this much more alone, as a multiple of what it did. [derived] */
constexpr double MOST_LOST_BY_SHARING = 1;

/* Samples and rounds */

/* A thread has stalled if a sample takes this many times its usual length, plus the time of an
 * interrupt. A memory refresh or a timer tick stays below that. [published] */
constexpr double STALL_FACTOR = 1.5;
constexpr double INTERRUPT_SECONDS = 30e-6;
enum {
    FEWEST_FOR_A_MEDIAN = 3,   /* the fewest whose median survives one bad sample [derived] */
    ROUNDS_TO_SETTLE = 3,      /* likewise for rounds [derived] */
    FEWEST_ROUNDS = 2,         /* one to give the figure, and one to confirm it [derived] */
    ROUNDS_WITHOUT_A_MARK = 6, /* twice as many show that a drift or shortfall is real [derived] */
    MOST_ROUNDS = 48,          /* for a row that stays disturbed; it bounds the memory [derived] */
};

/* The clock */

/* The clock under load, over the clock just afterwards. Load can lower it at once, but not by
 * much, and cannot raise it by more than its jitter. [Zen 5] */
constexpr double LEAST_LOADED_CLOCK = 0.85;
constexpr double MOST_LOADED_CLOCK = 1.05;
/* How far the measured latency of a multiply may be above a whole number of cycles. [derived from
 * the jitter above] */
constexpr double LATENCY_SLACK = 0.05;
/* The P cores of Intel's and Apple's hybrid chips multiply in 3 cycles; Intel's E cores take 4 or
 * 5. [published] */
enum { FAST_CORE_MULTIPLY_CYCLES = 3 };
/* NTP corrects the timer by at most 0.05%, so ten times that is a fault. [published] */
constexpr double MOST_TIMER_DISAGREEMENT = 0.005;

/* The hardware's limits */

/* A compute figure may pass its limit by the error of the clock. [promise] */
constexpr double MOST_OVER_COMPUTE_LIMIT = 1.02;
/* For bandwidth over the ports' or the pins' rate. Part of the arrays of L2 stays in L1. [Zen 5] */
static const double MOST_OVER_MEMORY_LIMIT[LEVEL_COUNT] = { 1.03, 1.1, 1.1, 1 };
/* A cache over the next level. Narrow loads are as fast from one cache as from the next. [Zen 5] */
constexpr double LEAST_OVER_NEXT_CACHE = 0.9;
constexpr double LEAST_OVER_DRAM = 0.97;
/* Below this part of its limit, a roof gets a note: for FMAs on a core of their own; for a mix of
 * instructions or two threads on a core; and on cores that no known loop saturates. [published] */
constexpr double USUAL_REACH = 0.98;
constexpr double USUAL_MIXED_REACH = 0.9;
constexpr double USUAL_POOR_REACH = 0.6;
/* A core's own cache with all cores running, over the same with one running, per cycle. [Zen 5] */
constexpr double LEAST_CACHE_SCALING = 0.8;
/* Loads from arrays of half the size, over loads at the full size. Neighbouring levels of memory
 * differ by a factor of two or more, and this is halfway there. [derived] */
constexpr double MOST_PLATEAU_SLOPE = 1.4;
/* A core is slow below this part of the median of its type. Healthy cores of one chip differ by a
 * few percent in clock. [published] */
constexpr double SLOW_CORE = 0.95;
/* With all cores running, one gets a note below this part of the others' clock. The dies and
 * sockets of a healthy machine differ by up to about 15%. [published] */
constexpr double VERY_SLOW_CLOCK = 0.75;

/* The rest of the machine */

/* Something that is there for less than a quarter of the time moves neither the median of the
 * samples nor their quartiles. [derived] */
constexpr double HARMLESS_SHARE_OF_TIME = 0.25;
/* The CPUs that other programs may keep busy: the quarter above, or this part of a large machine,
 * which can take about that part of its memory bandwidth. [derived] */
constexpr double HARMLESS_SHARE_OF_CPUS = 0.01;
/* Time taken by the hypervisor. Beyond this the host is full, so its cores are shared. [Zen 5] */
constexpr double MOST_STEAL = 0.1;
/* Below these, the system's counters cannot be told from their own error. [Zen 5] */
constexpr double LEAST_NAMED_CPUS = 0.05;
constexpr double LEAST_NAMED_STEAL = 0.01;

/* Another guest on the core */

/* A core keeps 93% of its best NOP rate when alone, and at most 85% when shared. [Zen 5] */
constexpr double UNSHARED_NOP_RATE = 0.87;
/* The best NOP rate is one that this part of all readings reached. That is ten times the part that
 * a bad clock reading inflates. [derived] */
constexpr double BEST_NOP_RATE_QUORUM = 0.05;
/* The NOP loop takes a microsecond, so a coarser timer cannot see it slow down. [derived] */
constexpr double COARSEST_TIMER_SECONDS = 150e-9;
enum {
    /* A sample needs a clear check on both sides, and one more before that, since two checks can
     * both fall in pauses and the caches must be refilled. [Zen 5] */
    CLEAR_CHECKS = 3,
    FEWEST_CHECKS = 10, /* to tell a quarter of the time from none [derived] */
};

/* Sustained runs */

/* Time that may be lost in the last third. A quiet machine loses 1% to interrupts and the probes,
 * and memory's mean and median rates differ by up to 5% more. [promise; Zen 5] */
constexpr double MOST_LOST_IN_COMPUTE = 0.03;
constexpr double MOST_LOST_IN_MEMORY = 0.08;
/* Time that may be lost in the whole run. A longer pause lets the chip cool. [published] */
constexpr double MOST_LOST_OVERALL = 0.1;
/* The noise of a mean is this many standard errors, and at least the probes' error. [derived] */
constexpr double STANDARD_ERRORS = 2;
constexpr double LEAST_NOISE = 0.005;
/* The bandwidth that another program's CPU can take from the team, over what one of the team's
 * threads gets. A core can wait for only so many cache misses at once, and the kernels use them
 * all. The factor allows for write-backs, and for scattered accesses that cost DRAM more. [derived]
 */
constexpr double MOST_TRAFFIC_OF_ANOTHER_CPU = 3;
/* A fall of the clock must pass this part of the clock, and this many times the noise. Hosts and
 * governors move a steady clock by a percent or two. [Zen 5] */
constexpr double LEAST_FALL = 0.03;
constexpr double FALL_OVER_NOISE = 4;
/* A shorter run sees only the clock's first response to the load, not a fall. [published] */
constexpr double LEAST_SECONDS_FOR_A_FALL = 1;

/* What a guest's CPUs really are */

/* Two threads of a core get half of its FMAs each, and separate cores get all. [derived] */
constexpr double PAIRED_BELOW = 0.7;
/* On a core that is not known to have SMT, this part of the CPUs must behave as pairs. [derived] */
constexpr double PAIRED_QUORUM = 0.75;
/* A second type of core is there if this part of the readings shows it; and this many. [derived
 * from the 0.5% of readings that are wrong] */
constexpr double CORE_TYPE_QUORUM = 0.05;
enum { FEWEST_CORE_TYPE_READINGS = 3 };
/* The sum of all CPUs changes as the host moves them from core to core. [promise] */
constexpr double MOVING_CPUS_TOLERANCE = 0.1;
/* On AMD's chips a cache line passes between cores in under 50 ns within an L3, and takes over
 * 150 ns between dies. [Zen 5] */
constexpr double SAME_L3_BELOW_SECONDS = 70e-9;
constexpr double OTHER_L3_ABOVE_SECONDS = 110e-9;
/* Hand-over times that differ by less than this factor show the same placement. [derived] */
constexpr double SAME_PLACEMENT_FACTOR = 1.6;

#endif
