/* The machine that an estimate is for: this one, a saved one, or processors that the user names or
 * describes. */
#ifndef CLI_ESTIMATE_MACHINE_H
#define CLI_ESTIMATE_MACHINE_H

#include "cli/job.h"
#include "model/lengths.h"

/* What the estimate does not hold about its machine. */
struct estimated_machine {
    const char *name, *clock;
    int cores, machine_cores; /* those of the peaks, and all that it has; 0 if unknown */
    const char *matrix_unit;  /* that the weights' products would use, or nullptr */
};

/* Gives the job's estimate its peaks and bandwidth, and says where they are from among its
 * assumptions. `teams` gets the one team that --measure is to run on. */
bool estimate_machine_find(struct job *job, team_list *teams, struct estimated_machine *machine,
                           struct error *err);

/* Adds the row of that machine to the complete estimate, and one for each further --product. */
bool estimate_machine_add_rows(struct job *job, const struct estimated_machine *machine,
                               const struct lengths *lengths, struct error *err);

/* Adds to the estimate's assumptions. */
void estimate_assume(struct estimate *estimate, const char *name, const char *value,
                     const char *option);

#endif
