/* A profiled program and its loops. */
#ifndef MODEL_RESULT_PROFILE_H
#define MODEL_RESULT_PROFILE_H

#include "model/fields.h"
#include "model/list.h"
#include "model/result/evidence.h"
#include "model/result/rows.h"

/* A loop with fewer samples has no rate worth drawing. */
enum { FEWEST_SAMPLES = 5 };

enum number_format { FORMAT_FP64, FORMAT_FP32, FORMAT_FP16, FORMAT_BF16, FORMAT_X87 };

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const number_format_names[];

struct flop_share {
    enum number_format precision;
    int vector_bits;
    double flops;
};

/* The bytes that moved between each level and the one above it. The arrays are indexed by level,
 * and their LEVEL_L1 is unused. All zero if the traffic is unknown. */
struct traffic {
    double bytes[LEVEL_COUNT]; /* NaN where only the range is known */
    double low[LEVEL_COUNT], high[LEVEL_COUNT];
    double written[LEVEL_COUNT]; /* the part of `high` that is write-backs */
    double accesses;             /* the loads and stores that were simulated */
};

/* The loop that calls a function. `module` and `address` are those of that loop's region. */
struct caller {
    const char *function, *file, *module, *address;
    int line;
    double fraction; /* of the function's time that this loop's calls account for */
};

struct source_line {
    int line, samples;
    const char *text;
};

struct assembly_line {
    const char *address, *text;
    int line, samples;
    double executions;
};

struct region {
    const char *function, *file, *module;
    int line;
    const char *address;      /* as "0x1a20" */
    const char *inlined_from; /* as "Redux.h:243" */
    const char *nest_address; /* equal, within a module, for the loops of one nest */
    int nest_line, depth;
    struct caller caller;
    bool is_loop, calls;

    double flops, bytes; /* NaN if they could not be counted */
    double iterations, entries;
    double seconds, cpu_seconds;
    int samples, threads;
    double running_threads;
    double least_thread_seconds, mean_thread_seconds, greatest_thread_seconds, waiting_seconds;
    const char *rough, *uncounted;

    double intensity, flops_per_second;
    const char *precision;
    int vector_bits;
    LIST(struct flop_share) flops_by;
    double fma_flops, divide_flops;
    double local_bytes, local_stored_bytes;
    double stored_bytes, in_place_bytes, nontemporal_bytes, strided_bytes; /* not the local ones */
    double footprint_bytes;
    struct traffic traffic;
    const char *traffic_unknown;
    struct loop_evidence evidence;

    /* The conclusions. */
    const char *bound;
    double roof_flops_per_second, roof_bytes_per_second, roof_fraction;
    double cycles_per_iteration;
    LIST(struct need) needs;
    const char *cause;
    double gain, program_gain;
    const char *advice;

    LIST(struct source_line) source;
    LIST(struct assembly_line) assembly;
};
typedef LIST(struct region) region_list;

struct profile {
    const char *program, *rank;
    double flops, bytes; /* NaN if nothing was counted */
    double seconds, counting_seconds, cpu_seconds, waiting_seconds, unsampled_seconds;
    double uncounted_time_fraction, stolen_fraction;
    int samples;
    const char *mismatch, *disturbed;
    region_list regions, marked;
};

extern const struct field profile_fields[];

/* Whether the cache simulation gave the region a value or a range. */
bool region_has_traffic(const struct region *region);

/* The region of the loop that calls this one; nullptr if none is known. */
struct region *profile_caller(const struct profile *profile, const struct region *region);

/* The region's share of the CPU time in which the program worked, from 0 to 1. */
double profile_share(const struct profile *profile, const struct region *region);

/* Whether a region has enough of the time to matter, and enough samples to judge it by. It need not
 * have flops. */
bool profile_is_hot(const struct profile *profile, const struct region *region);

#endif
