#include "model/result/rows.h"

#include "model/result/describe.h"

const char *const level_names[] = { "L1", "L2", "L3", "DRAM", nullptr };
const char *const quality_names[] = { "clean", "disturbed", nullptr };
const char *const reason_names[] = { "none",           "cpu_quota",      "steal",
                                     "busy_sibling",   "other_programs", "shared_core",
                                     "slower_core",    "not_together",   "time_lost",
                                     "samples_differ", "unsteady",       "cache_scaling",
                                     "no_plateau",     "clock_probe",    "above_limit",
                                     "level_order",    "other_tool",     nullptr };
const char *const scope_names[] = { "threads", "core", "l3",     "numa",     "socket", "core_type",
                                    "all",     "smt",  "remote", "per_core", nullptr };

#define OWNER conditions
const struct field conditions_fields[] = {
    VALUE(threads, OPTIONAL, "How many threads ran. Another tool may not say."),
    VALUES(cpus, OPTIONAL, "The CPUs that the threads were pinned to."),
    VALUES(memory_nodes, OPTIONAL,
           "The NUMA nodes of the arrays, if they were not the threads' own."),
    VALUE(cores, OPTIONAL, "How many cores those CPUs belong to."),
    CHOICE(scope, scope_names, ALWAYS, "The part of the machine that those CPUs are."),
    VALUE(core_type, OPTIONAL, "On a hybrid chip, the type of the cores, if all are of one type."),
    VALUE(clock_hz, OPTIONAL,
          "The measured core clock, averaged over the threads. For compute, each thread counts by "
          "its "
          "flops per cycle."),
    { AT(spread, ALWAYS, "The samples' interquartile range over their median."), .type = FIELD_REAL,
      .known_with = offsetof(struct OWNER, cores) },
    CHOICE(quality, quality_names, ALWAYS, "A disturbed figure should not be quoted."),
    CHOICE(reason_code, reason_names, OPTIONAL, "Why it is disturbed, as a name for scripts."),
    VALUE(reason, OPTIONAL, "Why it is disturbed, in words."),
    VALUE(least_handover_seconds, OPTIONAL,
          "For DRAM in a virtual machine: the shortest time that a cache line took to pass between "
          "the CPUs, of the readings taken before, during and after the measurement."),
    VALUE(most_handover_seconds, OPTIONAL, "The longest of those times."),
    END,
};
#undef OWNER

#define OWNER compute_row
const struct field compute_fields[] = {
    CHOICE(op, op_names, REQUIRED, "The instructions in the loop."),
    { AT(isa, ALWAYS, "The instruction set."), .type = FIELD_ENUM, .names = isa_names,
      .known_with = offsetof(struct OWNER, vector_bits) },
    VALUE(label, OPTIONAL, "Another tool's own name for the figure."),
    CHOICE(precision, precision_names, REQUIRED, "The number format."),
    VALUE(vector_bits, OPTIONAL, "The width of an instruction."),
    VALUE(fmas_per_add, OPTIONAL, "For fma_add: the FMAs for each add in the faster mix, 1 or 2."),
    VALUE(flops_per_second, POSITIVE, "The rate of all threads together."),
    VALUE(flops_per_cycle, OPTIONAL, "The measured flops in a cycle of one core."),
    VALUE(peak_flops_per_cycle, OPTIONAL,
          "The most that one core can do with this operation and width."),
    INLINE(run, conditions_fields),
    END,
};
#undef OWNER

#define OWNER memory_row
const struct field memory_fields[] = {
    CHOICE(kernel, pattern_names, REQUIRED, "The access pattern."),
    CHOICE(level, level_names, REQUIRED, "Where the arrays lie."),
    VALUE(nontemporal, ALWAYS, "Whether stores bypass the caches."),
    { AT(isa, ALWAYS, "The instruction set of the fastest variant."), .type = FIELD_ENUM,
      .names = isa_names, .known_with = offsetof(struct OWNER, streams) },
    VALUE(label, OPTIONAL, "Another tool's own name for the figure."),
    CHOICE(precision, precision_names, ALWAYS, "The arrays' number format."),
    VALUE(streams, OPTIONAL, "Parts of each array that the fastest variant walks side by side."),
    VALUE(working_set_bytes, OPTIONAL, "The size of all arrays of all threads."),
    VALUE(bytes_per_second, POSITIVE, "What the instructions of all threads loaded and stored."),
    VALUE(peak_bytes_per_second, OPTIONAL,
          "The limit of the L1 or L2 ports at the measured clock; for DRAM, the pin rate."),
    VALUE(huge_page_fraction, UNLESS_NAN, "How much of the arrays' memory was in huge pages."),
    INLINE(run, conditions_fields),
    END,
};
#undef OWNER

#define OWNER slow_core
const struct field slow_core_fields[] = {
    VALUE(cpu, REQUIRED, "The CPU's number."),
    VALUE(ratio, REQUIRED, "Its rate over the median of the other cores of its type."),
    END,
};
#undef OWNER

#define OWNER clock_sample
static const struct field clock_sample_fields[] = {
    VALUE(seconds, REQUIRED, "When the interval ended, since the run began."),
    VALUE(clock_hz, POSITIVE, "The clock, averaged over the threads."),
    VALUE(flops_per_second, OPTIONAL, "All the interval's work over its time."),
    VALUE(celsius, OPTIONAL, "The temperature of the hottest package."),
    VALUE(watts, OPTIONAL, "The power of all packages together."),
    END,
};
#undef OWNER

#define OWNER clock_row
const struct field clock_fields[] = {
    VALUE(load, REQUIRED, "'light', 'memory' or an instruction set."),
    VALUE(seconds, ALWAYS, "How long the load ran."),
    VALUE(clock_core_type, OPTIONAL,
          "Where several types of core ran: the one whose clock boost_hz, sustained_hz and the "
          "samples give."),
    VALUE(boost_hz, POSITIVE, "The highest median of five successive samples."),
    VALUE(sustained_hz, POSITIVE,
          "The median clock of the last third. It is called sustained only if the run took 60 s."),
    VALUE(flops_per_second, OPTIONAL, "The rate over the last third of the run."),
    VALUE(fell_seconds, OPTIONAL, "When the clock began to fall, if it did."),
    VALUE(settled_seconds, OPTIONAL, "When most of the fall was over."),
    INLINE(run, conditions_fields),
    ROWS(samples, clock_sample_fields, "The run in at most 512 equal intervals."),
    END,
};
#undef OWNER

#define OWNER plan_step
const struct field plan_fields[] = {
    VALUE(l1_bytes, OPTIONAL, "The size of all threads' arrays for the L1 rows."),
    VALUE(l2_bytes, OPTIONAL, "The same for the L2 rows."),
    VALUE(l3_bytes, OPTIONAL, "The same for the L3 rows."),
    VALUE(dram_bytes, OPTIONAL, "The same for the DRAM rows."),
    VALUE(estimated_seconds, ALWAYS,
          "How long the team would take if memory is slow and nothing disturbs it."),
    INLINE(run, conditions_fields),
    END,
};
#undef OWNER
