#include "model/result/guest.h"

#include "model/result/describe.h"

const char *const finding_names[] = { "unknown", "no", "yes", nullptr };

#define OWNER guest
const struct field guest_fields[] = {
    VALUE(cpus, POSITIVE,
          "The CPUs that were examined: one for each core that the guest is shown."),
    CHOICE(hidden_smt, finding_names, ALWAYS,
           "Whether some of those CPUs are really hardware threads of the same core."),
    VALUE(paired_cpus, OPTIONAL, "How many of them share a core with another."),
    VALUE(rate_together, OPTIONAL,
          "A CPU's flops per cycle while all of them run, as a fraction of what it does alone."),
    CHOICE(hidden_core_types, finding_names, ALWAYS,
           "Whether they run on both fast and slow cores, although the guest is shown one type."),
    CHOICE(shared_l3, finding_names, ALWAYS,
           "Whether they all shared one L3 cache at the start. The host may move them later."),
    VALUE(handover_seconds, OPTIONAL,
          "The time that a cache line took to pass from one CPU to another, averaged over pairs."),
    END,
};
#undef OWNER
