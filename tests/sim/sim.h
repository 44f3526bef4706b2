/* roofline-sim is the real program with its lowest layer replaced by a model of a machine: running
 * a kernel, reading the timer, starting threads and reading the system's counters. Time is virtual.
 * The linker's --wrap option makes the replacements; meson.build lists them. */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "model/team.h"

/* Declares the stand-in for a function, with that function's own type. */
#define STAND_IN(name) __wrap_##name
#define REAL(name) __real_##name
#define REPLACES(name) typeof(name) STAND_IN(name), REAL(name)

enum scenario {
    SCENARIO_QUIET,
    SCENARIO_LICENCE,
    SCENARIO_SHORT,
    SCENARIO_THROTTLE,
    SCENARIO_SLOW_CORE,
    SCENARIO_HIDDEN_SMT,
    SCENARIO_HIDDEN_HYBRID,
    SCENARIO_BUSY,
};

struct settings {
    const char *topology_path;
    enum scenario scenario;
    uint64_t seed;
};
extern struct settings settings;

/* A kind of physical core. */
struct core_kind {
    struct core_type type;
    double clock_hz;
    double rate_factor; /* of the type's rates */
    int multiply_cycles;
};

/* A CPU as it really is, whatever the program is shown. */
struct sim_cpu {
    bool exists;
    int core, fpu, node, l3; /* equal for CPUs that share one; counted from 0 */
    int kind;
    bool is_slow;
    bool has_other_program;
    double slice_offset;          /* where that program's time slices begin */
    int sibling_with_program;     /* a CPU of the same core that has one, or -1 */
    double own_seconds;           /* that roofline has run here */
    double wide_until_seconds[2]; /* when the 256-bit and the 512-bit clock limits end */
};

struct sim_machine {
    struct sim_cpu *cpus; /* by number */
    int cpu_limit;        /* one more than the highest number */
    int cores;
    int *kind_of_core, *cores_in_node;
    struct core_kind kinds[PEAK_MAX_PARTS];
};
extern struct sim_machine machine;

/* The thread that is running. */
struct sim_thread {
    double now;
    int number; /* of its CPU */
    struct sim_cpu *cpu;
    const struct member *member; /* nullptr outside a team */
    const struct team *team;
    int threads_on_core, threads_on_fpu, threads_on_node; /* of its team, itself included */
    int sibling; /* the CPU of another of the team's threads on its core, or -1 */
};
extern struct sim_thread *self;

/* Lets the running thread work for that long. Interrupts and other programs make it end later. */
void sim_spend(double seconds);

/* Whether the other program of the `busy` scenario has that CPU at that time. */
bool sim_other_program_runs(int cpu, double now);

/* A number from 0 up to 1 that depends only on the seed and the arguments. */
double sim_random(uint64_t purpose, uint64_t a, uint64_t b);

/* The purposes, so that each has random numbers of its own. */
enum {
    RANDOM_SLOW_CORE,
    RANDOM_BUSY_CPUS,
    RANDOM_SLICE,
    RANDOM_JITTER,
    RANDOM_BAD_CHAIN,
    RANDOM_SLOW_DRAM,
    RANDOM_MEMORY_NOISE,
    RANDOM_STAY,
    RANDOM_MOVE,
    RANDOM_START,
};

#endif
