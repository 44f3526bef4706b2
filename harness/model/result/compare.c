#include "model/result/compare.h"

#include "model/result/describe.h"

const char *const figure_names[] = { "flops", "clock", "bandwidth", nullptr };

#define OWNER ratio
const struct field ratio_fields[] = {
    VALUE(figure, REQUIRED, "What is compared."),
    VALUE(unit, REQUIRED, "The unit of the two values."),
    VALUE(first_threads, OPTIONAL, "The threads that ran in the first result."),
    VALUE(second_threads, OPTIONAL, "The threads that ran in the second result."),
    VALUE(first, POSITIVE, "The value in the first result."),
    VALUE(second, POSITIVE, "The value in the second result."),
    VALUE(ratio, REQUIRED, "The second value divided by the first."),
    VALUE(spread, ALWAYS, "The sum of the two figures' spreads."),
    VALUE(exceeds_spread, ALWAYS, "Whether they differ by more than that sum, and by over 1%."),
    VALUE(disturbed, ALWAYS, "Whether either figure is marked as disturbed."),
    VALUE(placed_differently, OPTIONAL,
          "A DRAM figure of two guests whose CPUs the host had not placed equally far apart."),
    VALUE(is_judged, OPTIONAL,
          "It is a main roof of two like machines, so it can be a regression."),
    END,
};
#undef OWNER

#define OWNER host
const struct field host_fields[] = {
    VALUE(host, REQUIRED, "Its name, or else its path."),
    VALUE(path, OPTIONAL, "The path of its result."),
    VALUE(group, OPTIONAL, "The processor, and the cores used and present."),
    VALUE(flops_per_second, OPTIONAL, "The compute roof."),
    VALUE(clock_hz, OPTIONAL, "The clock while that roof was measured."),
    VALUE(bytes_per_second, OPTIONAL, "The DRAM roof."),
    VALUE(least_handover_seconds, OPTIONAL, "As in the DRAM roof's row."),
    VALUE(most_handover_seconds, OPTIONAL, "As in the DRAM roof's row."),
    VALUE(skipped, OPTIONAL, "Why it was not judged."),
    VALUE(partly_skipped, OPTIONAL, "Why one of its figures was not judged."),
    END,
};
#undef OWNER

#define OWNER host_group
const struct field host_group_fields[] = {
    VALUE(name, REQUIRED, "What its hosts have in common."),
    VALUE(hosts, POSITIVE, "How many undisturbed results it has."),
    VALUE(flops_per_second, OPTIONAL, "The median of their compute roofs."),
    VALUE(clock_hz, OPTIONAL, "The median of their clocks."),
    VALUE(bytes_per_second, OPTIONAL, "The median of their DRAM roofs."),
    END,
};
#undef OWNER

#define OWNER outlier
const struct field outlier_fields[] = {
    VALUE(host, REQUIRED, "The host's name."),
    VALUE(path, OPTIONAL, "The path of its result."),
    CHOICE(figure, figure_names, REQUIRED, "The figure that falls short."),
    VALUE(ratio, REQUIRED, "That figure divided by its group's median."),
    END,
};
#undef OWNER
