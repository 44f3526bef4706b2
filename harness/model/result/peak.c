#include "model/result/peak.h"

#include "model/result/describe.h"

const char *const clock_kind_names[] = { "given",           "boost",    "base", "all_core_boost",
                                         "avx512_all_core", "measured", nullptr };

#define OWNER peak_term
static const struct field peak_term_fields[] = {
    VALUE(name, REQUIRED, "What the factor counts."),
    VALUE(value, POSITIVE, "The factor."),
    VALUE(source, REQUIRED, "Where it came from."),
    VALUE(core_type, OPTIONAL, "Terms multiply within a core type, and the types add up."),
    END,
};
#undef OWNER

#define OWNER peak_row
const struct field peak_fields[] = {
    CHOICE(precision, precision_names, REQUIRED, "The number format."),
    CHOICE(op, op_names, ALWAYS, "The instructions counted."),
    CHOICE(clock, clock_kind_names, ALWAYS, "Which clock the row uses."),
    VALUE(flops_per_second, POSITIVE, "The theoretical peak."),
    ROWS(terms, peak_term_fields, "The formula."),
    END,
};
#undef OWNER

#define OWNER dram_peak
const struct field dram_peak_fields[] = {
    VALUE(bytes_per_second, POSITIVE, "Channels x transfers a second x 8 bytes."),
    VALUE(channels, OPTIONAL, "Of 64 bits, over all sockets."),
    VALUE(transfers_per_second, OPTIONAL, "On each channel."),
    VALUE(source, OPTIONAL, "Where these came from."),
    END,
};
#undef OWNER
