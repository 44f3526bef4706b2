/* Sorts a machine's cores into types. Private to the machine module. */
#ifndef MACHINE_IDENTIFY_H
#define MACHINE_IDENTIFY_H

#include "model/topology.h"

/* Fills in the topology's chip, the type of each CPU, and whether it is a virtual machine. Returns
 * the processor's name, or nullptr. */
const char *identify_cores(struct topology *topology);

#endif
