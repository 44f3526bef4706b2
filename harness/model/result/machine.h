/* What was found out about a machine. */
#ifndef MODEL_RESULT_MACHINE_H
#define MODEL_RESULT_MACHINE_H

#include "model/fields.h"
#include "model/list.h"

struct cache {
    int level;
    size_t size_bytes;
    int count, cores_sharing;
};

struct core_group {
    const char *name;
    int cores;
    double base_hz, boost_hz;
};

struct machine {
    const char *host, *cpu, *microarchitecture, *product;
    const char *model, *bios, *microcode;
    size_t memory_bytes;
    int packages, cores, hardware_threads, numa_nodes, cores_present, cores_used;
    LIST(struct cache) caches;
    LIST(struct core_group) core_types;
    int_list placement;
    text_list instruction_sets;
    const char *system, *governor, *transparent_huge_pages;
    bool virtual_machine, simulated;
    double cpu_quota;
};

extern const struct field machine_fields[];

#endif
