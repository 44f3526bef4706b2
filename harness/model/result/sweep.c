#include "model/result/sweep.h"

#include "model/result/describe.h"

const char *const series_names[] = { "none", "size", "latency", "threads", "mixed", nullptr };

#define OWNER sweep_row
const struct field sweep_fields[] = {
    CHOICE(series, series_names, ALWAYS, "What varies: the size, the threads, or the intensity."),
    VALUE(kernel, REQUIRED, "An access pattern, 'latency' or 'mixed'."),
    CHOICE(level, level_names, ALWAYS, "That the reported cache sizes put the arrays in."),
    VALUE(nontemporal, ALWAYS, "Whether stores bypass the caches."),
    VALUE(working_set_bytes, POSITIVE, "All arrays of all threads."),
    VALUE(bytes_per_second, OPTIONAL, "Over all threads."),
    VALUE(latency_seconds, OPTIONAL, "Of one dependent load."),
    VALUE(intensity, OPTIONAL, "The mixed kernel's flops a byte."),
    VALUE(flops_per_second, OPTIONAL, "Its rate."),
    VALUE(roof_flops_per_second, OPTIONAL, "What the FMA and DRAM update rows allow it."),
    INLINE(run, conditions_fields),
    END,
};
#undef OWNER

#define OWNER knee
const struct field knee_fields[] = {
    CHOICE(level, level_names, REQUIRED, "By its order."),
    VALUE(size_bytes, POSITIVE, "Where latency is a third of the way up to the next plateau."),
    VALUE(latency_seconds, OPTIONAL, "Before it."),
    END,
};
#undef OWNER
