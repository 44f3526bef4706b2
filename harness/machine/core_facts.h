/* What the processor, the kernel and hwloc say about one core. Private to the machine module. */
#ifndef MACHINE_CORE_FACTS_H
#define MACHINE_CORE_FACTS_H

#include "model/topology.h"

/* Cores whose speeds differ by this factor are of different types. A chip's favoured cores are up
 * to a tenth faster than the rest, and that does not make it a hybrid. AMD's compact cores and
 * Arm's middle cores are slower by a quarter or more. */
constexpr double CORE_SPEED_GAP = 1.2;

struct core_facts {
    struct cpu_identity identity;
    double capacity;          /* Linux's rating of its speed, up to 1024; 0 if unknown */
    double boost_hz, base_hz; /* 0 if unknown */
    const char *base_source;
};

/* `own` describes the processor that this runs on, and is nullptr for a replayed topology. On a
 * hybrid x86 chip, the calling thread visits the CPU and returns. */
struct core_facts core_facts_of(const struct topology *topology, const struct cpu *cpu,
                                const struct cpu_identity *own);

/* The processor's own name; nullptr if it has none. */
const char *core_facts_brand(const struct topology *topology, const struct cpu_identity *own);

#endif
