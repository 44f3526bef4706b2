#include "machine/detect.h"

#include "machine/allowance.h"
#include "machine/hardware.h"
#include "machine/identify.h"
#include "machine/platform.h"
#include "machine/sysfile.h"
#include "model/text.h"

#include <string.h>
#include <sys/utsname.h>

/* Adds the CPUs of one item of a list, such as "0-3", that have not been named before. */
static bool add_range(const char *range, hwloc_bitmap_t named, int_list *numbers)
{
    /* hwloc would read "010" as octal, and "4-" as all CPUs from 4 on. */
    g_autoptr(GRegex) zeros = g_regex_new("\\s|\\b0+(?=\\d)", 0, 0, nullptr);
    g_autofree char *plain = g_regex_replace_literal(zeros, range, -1, 0, "", 0, nullptr);
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    const bool ok =
        g_regex_match_simple("^\\s*[0-9]{1,5}\\s*(-\\s*[0-9]{1,5}\\s*)?$", range, 0, 0) &&
        hwloc_bitmap_list_sscanf(cpus, plain) == 0 && !hwloc_bitmap_iszero(cpus);

    hwloc_bitmap_andnot(cpus, cpus, named);
    hwloc_bitmap_or(named, named, cpus);
    for (int cpu = hwloc_bitmap_first(cpus); ok && cpu >= 0; cpu = hwloc_bitmap_next(cpus, cpu))
        *LIST_ADD(*numbers) = cpu;
    hwloc_bitmap_free(cpus);
    return ok;
}

/* Narrows `usable` to the CPUs of a list, and gives their numbers in its order. */
static bool narrow(const struct detect_request *request, hwloc_bitmap_t usable, int_list *numbers,
                   struct error *err)
{
    const char *list = request->cpus;
    hwloc_bitmap_t named = hwloc_bitmap_alloc();
    g_auto(GStrv) ranges = g_strsplit(text_of(list), ",", 0);
    g_autofree char *allowed = nullptr;
    bool ok = *ranges;

    for (char **range = ranges; ok && *range; range++)
        ok = add_range(*range, named, numbers);
    hwloc_bitmap_list_asprintf(&allowed, usable);
    if (!ok)
        ok = BAD_INPUT(err, "--cpus: '%s' is not a list of CPUs such as 0-3,8", list);
    else if (!hwloc_bitmap_isincluded(named, usable))
        ok = request->xml_path
                 ? BAD_INPUT(
                       err,
                       "--cpus: '%s' names a CPU that %s does not offer; its CPU numbers are %s",
                       list, request->xml_path, allowed)
                 : BAD_INPUT(err,
                             "--cpus: '%s' names a CPU that this process may not use; the CPU "
                             "numbers that it may use are %s",
                             list, allowed);
    else
        hwloc_bitmap_copy(usable, named);
    hwloc_bitmap_free(named);
    return ok;
}

static int index_above(hwloc_topology_t hardware, hwloc_obj_type_t type, hwloc_obj_t pu,
                       int otherwise)
{
    const struct hwloc_obj *object = hwloc_get_ancestor_obj_by_type(hardware, type, pu);
    return object ? (int)object->logical_index : otherwise;
}

/* The first of the nearest nodes: later ones there are GPU, HBM or CXL memory. */
static int local_node(hwloc_topology_t hardware, hwloc_obj_t pu)
{
    hwloc_obj_t object = pu;
    while (object && !object->memory_arity)
        object = object->parent;
    while (object && object->type != HWLOC_OBJ_NUMANODE)
        object = object->memory_first_child;
    return object && hwloc_bitmap_isset(hwloc_topology_get_allowed_nodeset(hardware),
                                        object->os_index)
               ? (int)object->os_index
               : -1;
}

static const hwloc_obj_type_t cache_types[CACHE_LEVELS] = { HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                                            HWLOC_OBJ_L3CACHE };

static void add_cpu(hwloc_topology_t hardware, hwloc_obj_t pu, struct topology *topology)
{
    const struct hwloc_obj *core = hwloc_get_ancestor_obj_by_type(hardware, HWLOC_OBJ_CORE, pu);
    struct cpu *cpu = LIST_ADD(topology->cpus);
    bool new_node = true;

    cpu->number = (int)pu->os_index;
    cpu->core = core ? (int)core->logical_index : -1 - cpu->number;
    cpu->package = index_above(hardware, HWLOC_OBJ_PACKAGE, pu, 0);
    cpu->node = local_node(hardware, pu);
    for (int level = 0; level < CACHE_LEVELS; level++) {
        const struct hwloc_obj *cache =
            hwloc_get_ancestor_obj_by_type(hardware, cache_types[level], pu);
        cpu->cache[level] = cache ? (int)cache->logical_index : -1;
        cpu->cache_bytes[level] = cache ? cache->attr->cache.size : 0;
    }
    for (int way = 0; core && way < 2; way++)
        for (hwloc_obj_t other = pu;
             (other = way ? other->next_cousin : other->prev_cousin) &&
             hwloc_get_ancestor_obj_by_type(hardware, HWLOC_OBJ_CORE, other) == core;)
            *LIST_ADD(cpu->siblings) = (int)other->os_index;
    EACH (node, topology->nodes)
        new_node = new_node && *node != cpu->node;
    if (new_node && cpu->node >= 0)
        *LIST_ADD(topology->nodes) = cpu->node;
}

static void count_cache(const struct hwloc_obj *object, int level, struct machine *machine)
{
    const struct cache cache = { level, object->attr->cache.size, 1, hardware_cores_in(object) };
    EACH (same, machine->caches) {
        if (same->level == cache.level && same->size_bytes == cache.size_bytes &&
            same->cores_sharing == cache.cores_sharing) {
            same->count++;
            return;
        }
    }
    if (cache.size_bytes)
        *LIST_ADD(machine->caches) = cache;
}

/* Counts what is inside the cpuset, as lstopo does. */
static void describe_allowed(hwloc_topology_t hardware, struct machine *machine)
{
    machine->packages = MAX(1, hwloc_get_nbobjs_by_type(hardware, HWLOC_OBJ_PACKAGE));
    machine->cores = hardware_cores_in(hwloc_get_root_obj(hardware));
    machine->hardware_threads = hwloc_get_nbobjs_by_type(hardware, HWLOC_OBJ_PU);
    machine->numa_nodes = hwloc_get_nbobjs_by_type(hardware, HWLOC_OBJ_NUMANODE);
    for (int level = 0; level < CACHE_LEVELS; level++)
        for (hwloc_obj_t cache = nullptr;
             (cache = hwloc_get_next_obj_by_type(hardware, cache_types[level], cache));)
            count_cache(cache, level + 1, machine);
}

static void describe_system(const struct topology *topology, struct machine *machine)
{
    g_autofree char *folder =
        g_strdup_printf("/sys/devices/system/cpu/cpu%d", topology->cpus.items[0].number);
    g_autofree char *governor = sysfile_text(folder, "cpufreq/scaling_governor");
    g_autofree char *choices = sysfile_text("/sys/kernel/mm/transparent_hugepage", "enabled");
    const char *chosen = choices ? strchr(choices, '[') : nullptr;
    struct utsname system;

    if (uname(&system) == 0)
        machine->system = text_format("%s %s %s", system.sysname, system.release, system.machine);
    machine->host = text_of(g_get_host_name());
    machine->governor = text_of(governor);
    platform_describe("/", machine);
    if (chosen)
        machine->transparent_huge_pages =
            text_format("%.*s", (int)strcspn(chosen + 1, "]"), chosen + 1);
    machine->virtual_machine = topology->virtual_machine;
    machine->cpu_quota = allowance_cpu_quota("/");
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (kernel_isa_runs((enum isa)isa, topology->features))
            *LIST_ADD(machine->instruction_sets) = isa_names[isa];
}

static bool read_cpus(const struct detect_request *request, struct topology *topology,
                      struct error *err)
{
    hwloc_topology_t hardware = topology->hardware;
    hwloc_bitmap_t usable = hwloc_bitmap_alloc(), bound = hwloc_bitmap_alloc();
    int_list given = {};

    for (hwloc_obj_t pu = nullptr; (pu = hwloc_get_next_obj_by_type(hardware, HWLOC_OBJ_PU, pu));)
        hwloc_bitmap_set(usable, pu->os_index);
    hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(hardware));
    if (!request->xml_path && hwloc_get_cpubind(hardware, bound, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_bitmap_and(usable, usable, bound);
    const bool ok = !request->cpus || narrow(request, usable, &given, err);

    /* A list in ascending order only says which CPUs to use. */
    for (size_t i = 1; ok && i < given.count; i++)
        topology->in_given_order |= given.items[i] < given.items[i - 1];
    if (topology->in_given_order) {
        EACH (number, given)
            add_cpu(hardware, hwloc_get_pu_obj_by_os_index(hardware, (unsigned)*number), topology);
    } else {
        for (hwloc_obj_t pu = nullptr;
             ok && (pu = hwloc_get_next_obj_by_type(hardware, HWLOC_OBJ_PU, pu));)
            if (hwloc_bitmap_isset(usable, pu->os_index))
                add_cpu(hardware, pu, topology);
    }
    g_free(given.items);
    hwloc_bitmap_free(usable);
    hwloc_bitmap_free(bound);
    return ok &&
           (topology->cpus.count > 0 || BAD_INPUT(err, "the topology has no CPU that may be used"));
}

/* On Apple's M2 the matrix instructions are slower than the dot products, so they are no roof. */
static uint32_t useful_features(const struct chip *chip)
{
    const struct core_type *type = &chip->parts[0].type;
    const bool slower = type->matrix_ops[INT8] > 0 && cores_roof_op(type, INT8, 128) == OP_DOT;
    return cpu_features() & ~(uint32_t)(slower ? CPU_NEON_I8MM : 0);
}

bool detect_machine(const struct detect_request *request, struct topology *topology,
                    struct machine *machine, struct error *err)
{
    struct hardware hardware;
    bool ok = hardware_load(request, &hardware, err);

    *topology = (struct topology){ .hardware = hardware.whole };
    ok = ok && read_cpus(request, topology, err);
    if (ok) {
        machine->cpu = identify_cores(topology);
        machine->cores_present = hardware_cores_in(hwloc_get_root_obj(hardware.whole));
        describe_allowed(hardware.allowed ? hardware.allowed : hardware.whole, machine);
    }
    if (ok && !request->xml_path) {
        topology->features = useful_features(&topology->chip);
        describe_system(topology, machine);
    }
    if (hardware.allowed)
        hwloc_topology_destroy(hardware.allowed);
    if (!ok)
        detect_free(topology);
    return ok;
}

void detect_free(struct topology *topology)
{
    EACH (cpu, topology->cpus)
        g_free(cpu->siblings.items);
    g_free(topology->cpus.items);
    g_free(topology->nodes.items);
    if (topology->hardware)
        hwloc_topology_destroy(topology->hardware);
    *topology = (struct topology){};
}
