/* A vendor's claim, and the verdict on it. */
#ifndef MODEL_RESULT_CLAIM_H
#define MODEL_RESULT_CLAIM_H

#include "model/fields.h"
#include "model/list.h"

enum verdict { VERDICT_MET, VERDICT_NOT_MET, VERDICT_INCONCLUSIVE };
enum claim_kind { CLAIM_FLOPS, CLAIM_PIN, CLAIM_MEASURED, CLAIM_HPL, CLAIM_DATASHEET };
enum check_outcome { CHECK_PASSED, CHECK_FAILED, CHECK_INCONCLUSIVE, CHECK_NOT_JUDGED };

/* The names that a saved result uses. Each list ends with nullptr. */
extern const char *const verdict_names[], *const claim_kind_names[], *const check_outcome_names[];

struct factor {
    const char *name;
    double ratio;
    const char *detail;
};

/* One line of a datasheet, set against the machine. */
struct check {
    const char *name;
    enum check_outcome outcome;
    const char *rated, *found, *detail;
};

struct claim {
    enum verdict verdict;
    enum claim_kind kind;
    const char *text, *source, *precision;
    double stated, claimed, required, measured, upper, seconds;
    int stated_cores;
    const char *clock;
    double efficiency;
    LIST(struct factor) factors;
    LIST(struct check) checks;
    const char *likely_cause, *reason;
    text_list remarks;
    const char *command_line;
};

static inline bool claim_is_bandwidth(enum claim_kind kind)
{
    return kind == CLAIM_PIN || kind == CLAIM_MEASURED;
}

extern const struct field claim_fields[];

#endif
