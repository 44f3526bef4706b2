/* The profiled program's code, as far as it has been seen to run: its modules, their functions, and
 * the time that has been spent in each loop. */
#ifndef PROFILE_CODE_H
#define PROFILE_CODE_H

#include "profile/history.h"
#include "profile/isa.h"

/* A sample that is kept for the addresses in its registers. */
struct hit {
    uint32_t process;
    uint64_t address; /* in the module */
    uint64_t registers[REGISTER_COUNT];
};

struct call_time {
    uint32_t call;
    double cpu_seconds;
};

/* The time of one region: a loop without the loops inside it, or the rest of a function. Time in
 * which a thread was being traced is left out. */
struct times {
    int samples;
    double seconds, cpu_seconds;
    double waiting_seconds, slept_seconds; /* of threads, after they had run it */
    GHashTable *by_thread;                 /* each thread's CPU seconds, as a double * */
    LIST(struct call_time) by_call;
    LIST(struct hit) hits; /* a random choice of its samples */
};

struct part {
    struct times times;
    bool is_waiting; /* its time is spent waiting for other threads, and is no work */
    bool is_caller;  /* of sampled code in another module */
    /* Its CPU time with and without counters, in the run that counted. */
    double counted_seconds, uncounted_seconds;
    struct work work; /* of the whole run, once the regions are built; NaN if it was not counted */

    /* What decides when it needs a trace window. */
    int visits;            /* how often a thread came to it from another region */
    double latest_sample;  /* on the channel's clock */
    int samples_due;       /* it gets a window once it has this many */
    double seconds_needed; /* and only a window that can last this long */
    uint64_t events_seen;  /* in the open window, after the model was warm */
    bool was_traced;
    double untraced_fraction; /* of the time around its best window */
    struct loop_history history;
};

/* A function, with the copies that have been planned for it. */
struct unit {
    struct module *module;
    struct routine *routine;
    struct part *parts; /* for each loop */
    int *samples;       /* for each instruction */
    int sample_count;
    struct counting_plan counting;
    struct tracing_plan tracing;
    uint64_t counting_copy, tracing_copy; /* in the heap; 0 until they are planned */
    bool cannot_trace;
};

struct module {
    char *path;
    uint64_t stamp;  /* tells a file from an earlier one of the same name */
    bool is_runtime; /* for threads or MPI, or the agent: its time is waiting, and it is not read */
    bool is_program;
    struct places *places;
    struct image image;
    struct unit **units; /* for each function; nullptr until it is decoded */
    bool is_planned;     /* all at once, before the program started */
    struct part stray;   /* the time that is in no known function */
};

/* A call whose callee cannot be told from the code: it leaves the module, or goes through a
 * pointer.
 */
struct call {
    struct unit *unit;
    int loop;
    bool may_stay_in_module;
};

struct code {
    LIST(struct module *) modules;
    LIST(struct call) calls; /* The one numbered N is at N - 1. */
    struct part fileless;
};

struct module *code_module(struct code *code, const char *path);

/* Decodes the function that holds an address, unless that is done. nullptr if there is none. */
struct unit *code_unit_at(struct module *module, uint64_t address);

/* Decodes all of a module's functions. */
void code_decode_module(struct module *module);

/* Whether a program is the user's own, and small enough to rewrite before it starts. */
bool code_is_own_program(const struct module *module);

/* Keeps the counts and forgets the times, before a run that is only timed. */
void code_forget_times(struct code *code);

void code_free(struct code *code);

#define EACH_UNIT(unit, module)                                              \
    for (struct unit **slot_ = (module)->units, *unit;                       \
         slot_ < (module)->units + (module)->image.functions.count; slot_++) \
        if ((unit = *slot_))

#endif
