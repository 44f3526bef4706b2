/* A function's instructions, decoded once for all who look at one of its loops. */
#ifndef PROFILE_EVIDENCE_BODY_H
#define PROFILE_EVIDENCE_BODY_H

#include "profile/loop_view.h"
#include "profile/operation.h"

/* An instruction of the loop, or of a loop inside it. */
struct step {
    const struct instruction *instruction;
    const unsigned char *bytes;
    struct operation operation;
    bool is_own; /* not in an inner loop */
    int loop;
    bool is_fixed; /* its address never changes: a variable, a spill or a constant */
    bool has_fixed_divisor;
    double executions;
    int samples;
    const struct site_tally *tally; /* nullptr if the simulation never saw it */
};

struct body {
    const struct loop_view *view;
    LIST(struct step) steps; /* by address */
};

struct body body_of(const struct loop_view *view);
void body_free(struct body *body);
#define AUTO_BODY __attribute__((cleanup(body_free))) struct body

/* nullptr if no step starts at the address. */
const struct step *body_step_at(const struct body *body, uint64_t address);

#endif
