/* Measured rates, each with the conditions that it was measured under. */
#ifndef MODEL_RESULT_ROWS_H
#define MODEL_RESULT_ROWS_H

#include "kernels/names.h"
#include "model/fields.h"
#include "model/list.h"

enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_DRAM, LEVEL_COUNT };
enum quality { QUALITY_CLEAN, QUALITY_DISTURBED };

/* Why a figure is marked as disturbed. docs/method.md explains each. */
enum reason {
    REASON_NONE,
    REASON_CPU_QUOTA,      /* a cgroup allows fewer CPUs than there are threads */
    REASON_STEAL,          /* the hypervisor took time away */
    REASON_BUSY_SIBLING,   /* another program ran on the cores' other hardware threads */
    REASON_OTHER_PROGRAMS, /* they may have used the same L3, memory or power budget */
    REASON_SHARED_CORE,    /* the host ran another virtual CPU on the same core */
    REASON_SLOWER_CORE,    /* the host ran the virtual CPU on a slower type of core */
    REASON_NOT_TOGETHER,   /* too few samples were taken while all threads were running */
    REASON_TIME_LOST,      /* the threads were paused for part of the time */
    REASON_SAMPLES_DIFFER, /* within a round */
    REASON_UNSTEADY,       /* from one round to the next */
    REASON_CACHE_SCALING,  /* a core's own cache was slower than with one core running */
    REASON_NO_PLATEAU,     /* the arrays' size lies between two levels of memory */
    REASON_CLOCK_PROBE,    /* the ways of measuring the clock disagree */
    REASON_ABOVE_LIMIT,    /* faster than the hardware can be */
    REASON_LEVEL_ORDER,    /* a cache came out slower than the level beyond it */
    REASON_OTHER_TOOL,     /* the tool that measured it reported a failure */
    REASON_COUNT
};

/* A reason, and its description for the user: a clause in lower case without a full stop. */
struct mark {
    enum reason reason;
    const char *text;
};
#define NO_MARK ((struct mark){ REASON_NONE, nullptr })

/* Which CPUs a row ran on. */
enum scope {
    SCOPE_THREADS,   /* a number that the user chose */
    SCOPE_CORE,      /* one core */
    SCOPE_L3,        /* the cores that share one L3 */
    SCOPE_NUMA,      /* one NUMA node */
    SCOPE_SOCKET,    /* one package */
    SCOPE_CORE_TYPE, /* all cores of one type of a hybrid chip */
    SCOPE_ALL,       /* one thread on every core */
    SCOPE_SMT,       /* every hardware thread */
    SCOPE_REMOTE,    /* one NUMA node, with its arrays on another */
    SCOPE_PER_CORE,  /* each core in turn */
};

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const level_names[], *const quality_names[], *const reason_names[],
                                                                    *const scope_names[];

/* How a row was measured, and how well. */
struct conditions {
    int threads, cores;
    int_list cpus, memory_nodes;
    enum scope scope;
    const char *core_type;
    double clock_hz, spread;
    enum quality quality;
    enum reason reason_code;
    const char *reason;
    /* In a virtual machine, how far apart the host had put the CPUs: see analysis/distance.h. */
    double least_handover_seconds, most_handover_seconds;
};

struct compute_row {
    enum op op;
    enum isa isa;
    enum precision precision;
    int vector_bits, fmas_per_add;
    const char *label;
    double flops_per_second, flops_per_cycle, peak_flops_per_cycle;
    struct conditions run;
};

struct memory_row {
    enum pattern kernel;
    enum level level;
    bool nontemporal;
    enum isa isa;
    enum precision precision;
    int streams;
    const char *label;
    size_t working_set_bytes;
    double bytes_per_second, peak_bytes_per_second;
    double huge_page_fraction; /* NaN if unknown */
    struct conditions run;
};

struct slow_core {
    int cpu;
    double ratio;
};

struct clock_sample {
    double seconds, clock_hz, flops_per_second, celsius, watts;
};
typedef LIST(struct clock_sample) clock_samples;

struct clock_row {
    const char *load, *clock_core_type;
    double seconds, boost_hz, sustained_hz, flops_per_second, fell_seconds, settled_seconds;
    struct conditions run;
    clock_samples samples;
};

struct plan_step {
    size_t l1_bytes, l2_bytes, l3_bytes, dram_bytes;
    double estimated_seconds;
    struct conditions run;
};

extern const struct field conditions_fields[], compute_fields[], memory_fields[],
    slow_core_fields[], clock_fields[], plan_fields[];

#endif
