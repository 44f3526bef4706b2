#include "machine/core_facts.h"

#include "machine/hardware.h"
#include "machine/sysfile.h"
#include "model/text.h"

#include <string.h>

/* From the CPU's kind, or else from the objects above it. Empty if there is none. */
static const char *info(hwloc_topology_t hardware, hwloc_obj_t pu, const char *name)
{
    const int kind = hwloc_cpukinds_get_by_cpuset(hardware, pu->cpuset, 0);
    struct hwloc_info_s *infos = nullptr;
    unsigned count = 0;

    if (kind >= 0)
        hwloc_cpukinds_get_info(hardware, (unsigned)kind, nullptr, nullptr, &count, &infos, 0);
    for (unsigned i = 0; i < count; i++)
        if (strcmp(infos[i].name, name) == 0)
            return infos[i].value;
    for (hwloc_obj_t object = pu; object; object = object->parent)
        if (hwloc_obj_get_info_by_name(object, name))
            return hwloc_obj_get_info_by_name(object, name);
    return "";
}

static int info_number(hwloc_topology_t hardware, hwloc_obj_t pu, const char *name)
{
    const long number = strtol(info(hardware, pu, name), nullptr, 0);
    return number > 0 && number <= G_MAXINT ? (int)number : 0;
}

static int cores_on_l2(hwloc_topology_t hardware, hwloc_obj_t pu)
{
    const struct hwloc_obj *l2 = hwloc_get_ancestor_obj_by_type(hardware, HWLOC_OBJ_L2CACHE, pu);
    return l2 ? hardware_cores_in(l2) : 0;
}

static unsigned threads_of_core(hwloc_obj_t pu)
{
    return pu->parent->type == HWLOC_OBJ_CORE ? pu->parent->arity : 1;
}

/* Older versions of hwloc do not name the kinds of a hybrid Intel chip. Its first CPU is a P core,
 * and an E core differs from that: it shares its L2, has one thread, and has a lower clock. */
static bool looks_like_an_e_core(hwloc_topology_t hardware, hwloc_obj_t pu)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(hardware, HWLOC_OBJ_PU, 0);
    const int mhz = info_number(hardware, pu, "FrequencyMaxMHz");

    if (cores_on_l2(hardware, first) == 1 && cores_on_l2(hardware, pu) > 0)
        return cores_on_l2(hardware, pu) > 1;
    return threads_of_core(pu) < threads_of_core(first) ||
           (mhz > 0 && info_number(hardware, first, "FrequencyMaxMHz") > CORE_SPEED_GAP * mhz);
}

static struct cpu_identity recorded_identity(hwloc_topology_t hardware, hwloc_obj_t pu)
{
    const bool arm = *info(hardware, pu, "CPUImplementer");
    const char *kind = info(hardware, pu, "CoreType");
    struct cpu_identity identity = {
        .family = info_number(hardware, pu, arm ? "CPUImplementer" : "CPUFamilyNumber"),
        .model = info_number(hardware, pu, arm ? "CPUPart" : "CPUModelNumber"),
    };

    g_strlcpy(identity.vendor, arm ? "" : info(hardware, pu, "CPUVendor"), sizeof identity.vendor);
    if (*kind) {
        identity.efficiency_core = text_index((const char *const[]){ "IntelAtom", "IntelLowPower",
                                                                     "AMDEfficiency", nullptr },
                                              kind) >= 0;
    } else if (cores_model_is_hybrid(identity)) {
        identity.efficiency_core = looks_like_an_e_core(hardware, pu);
    }
    return identity;
}

/* CPUID describes the core that executes it. */
static struct cpu_identity identify_on(hwloc_topology_t hardware, hwloc_obj_t pu)
{
    hwloc_bitmap_t before = hwloc_bitmap_alloc();
    const bool moved = hwloc_get_cpubind(hardware, before, HWLOC_CPUBIND_THREAD) == 0 &&
                       hwloc_set_cpubind(hardware, pu->cpuset, HWLOC_CPUBIND_THREAD) == 0;
    const struct cpu_identity identity = moved ? cpu_identify() : recorded_identity(hardware, pu);
    if (moved)
        hwloc_set_cpubind(hardware, before, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(before);
    return identity;
}

static struct cpu_identity own_identity(hwloc_topology_t hardware, hwloc_obj_t pu,
                                        const char *folder, struct cpu_identity own)
{
    if (!*own.vendor) { /* Each core of an Arm chip has its own MIDR register. */
        const double midr = sysfile_number(folder, "regs/identification/midr_el1", "");
        return midr > 0 ? cpu_of_midr((uint64_t)midr) : own;
    }
    if (own.hybrid)
        return identify_on(hardware, pu);
    /* In a guest, the answer would depend on where the host was running this thread. */
    own.efficiency_core = false;
    return own;
}

/* A clock that is no clock, such as NaN or 4 THz, is unknown. */
static double plausible_hz(double hz) { return hz >= 1e7 && hz <= 2e10 ? hz : 0; }

static void offer_base_clock(struct core_facts *facts, double hz, const char *source)
{
    if (facts->base_hz == 0) {
        facts->base_hz = plausible_hz(hz);
        facts->base_source = source;
    }
}

const char *core_facts_brand(const struct topology *topology, const struct cpu_identity *own)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(topology->hardware, HWLOC_OBJ_PU, 0);
    g_autofree char *name =
        g_strdup(own && *own->brand ? own->brand : info(topology->hardware, first, "CPUModel"));
    return *g_strstrip(name) ? text_of(name) : nullptr;
}

struct core_facts core_facts_of(const struct topology *topology, const struct cpu *cpu,
                                const struct cpu_identity *own)
{
    hwloc_topology_t hardware = topology->hardware;
    hwloc_obj_t pu = hwloc_get_pu_obj_by_os_index(hardware, (unsigned)cpu->number);
    g_autofree char *folder = g_strdup_printf("/sys/devices/system/cpu/cpu%d", cpu->number);
    const char *brand = core_facts_brand(topology, own),
               *rating = brand ? strstr(brand, "@ ") : nullptr;
    struct core_facts facts = {
        .identity =
            own ? own_identity(hardware, pu, folder, *own) : recorded_identity(hardware, pu),
        .capacity = info_number(hardware, pu, "LinuxCapacity"),
        .boost_hz = plausible_hz(1e6 * info_number(hardware, pu, "FrequencyMaxMHz")),
    };

    facts.identity.outside_l3 = facts.identity.efficiency_core && cpu->cache[LEVEL_L3] < 0;
    offer_base_clock(&facts, 1e6 * info_number(hardware, pu, "FrequencyBaseMHz"),
                     "cpufreq's base frequency");
    if (rating && strstr(rating, "GHz"))
        offer_base_clock(&facts, 1e9 * g_ascii_strtod(rating + 2, nullptr), "the processor's name");
    if (own)
        offer_base_clock(&facts, 1e6 * sysfile_number(folder, "acpi_cppc/nominal_freq", ""),
                         "ACPI's nominal frequency");
    return facts;
}
