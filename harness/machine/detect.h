/* Finds what a machine is, and which of its CPUs may be used. */
#ifndef MACHINE_DETECT_H
#define MACHINE_DETECT_H

#include "model/topology.h"

struct detect_request {
    const char *xml_path; /* an hwloc topology to replay; nullptr for this machine */
    const char *cpus;     /* a list such as "0-3,8" or "3,1"; nullptr for all that are allowed */
};

/* Fills the topology, for detect_free, and the description that goes into a result. On this
 * machine the calling thread's affinity mask limits the CPUs, so call it before pinning. */
bool detect_machine(const struct detect_request *request, struct topology *topology,
                    struct machine *machine, struct error *err);

void detect_free(struct topology *topology);

#endif
