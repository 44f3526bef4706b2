/* Loads hwloc's description of a machine. Private to the machine module. */
#ifndef MACHINE_HARDWARE_H
#define MACHINE_HARDWARE_H

#include "machine/detect.h"

#include <hwloc.h>

/* The most CPUs that Linux can be built for. */
enum { HARDWARE_MOST_CPUS = 8192 };

struct hardware {
    /* With the CPUs outside the process's cpuset, to show who shares a core or a cache. */
    hwloc_topology_t whole;
    hwloc_topology_t allowed; /* without them; nullptr if that would be the same */
};

/* The caller destroys whichever of the two is not nullptr, after a failure too. */
bool hardware_load(const struct detect_request *request, struct hardware *hardware,
                   struct error *err);

/* The cores in an object, or 1 for a part of a core. A CPU without a core counts as one. */
int hardware_cores_in(const struct hwloc_obj *object);

#endif
