/* Joins a run's times and counts into the regions of a profile. */
#ifndef PROFILE_REGIONS_H
#define PROFILE_REGIONS_H

#include "profile/recording.h"

struct region_sources {
    const struct recording *counting;
    const struct recording *timing; /* the same, unless the program was run again */
    const char *why_uncounted;      /* nullptr if the counters can be used */
    int cpus;
    bool keeps_source;
};

/* What the work that was done in trace windows would have taken without them. */
struct restored_time {
    double seconds, cpu_seconds;
};

/* Fills in the profile's regions, and its flops and bytes. */
struct restored_time regions_build(const struct region_sources *sources, struct profile *profile);

/* Fills in each region's intensity and rate, and puts the longest first. */
void regions_finish(region_list *regions);

#endif
