/* What a virtual machine's CPUs really are. The topology that a guest is shown is made up, so
 * these facts are measured. */
#ifndef MODEL_RESULT_GUEST_H
#define MODEL_RESULT_GUEST_H

#include "model/fields.h"

enum finding { FINDING_UNKNOWN, FINDING_NO, FINDING_YES };

/* The names that a saved result uses. The list ends with nullptr. */
extern const char *const finding_names[];

struct guest {
    int cpus; /* that were examined; 0 outside a virtual machine */
    enum finding hidden_smt, hidden_core_types, shared_l3;
    int paired_cpus;
    double rate_together, handover_seconds;
};

extern const struct field guest_fields[];

#endif
