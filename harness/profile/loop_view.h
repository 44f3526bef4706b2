/* Everything that one run showed of one loop, for those who gather the evidence on it. */
#ifndef PROFILE_LOOP_VIEW_H
#define PROFILE_LOOP_VIEW_H

#include "profile/cache/tally.h"
#include "profile/routine.h"

struct loop_view {
    const char *module; /* the path of the program or library, as a text */
    struct places *places;
    const struct routine *routine;
    int loop; /* from 1; 0 for the function's code that is in no loop */

    /* Each has an entry for every instruction of the routine. */
    const double *executions; /* nullptr if the routine was not counted */
    const int *samples;
    const struct site_tally *const
        *tallies; /* nullptr, or nullptr entries, where nothing was traced */

    const double *traffic_variation; /* for each level, as history_variation gives it */
};

#endif
