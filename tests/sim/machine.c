/* Builds the simulated machine from a topology file, and shows the program what the scenario's
 * operating system would show. */
#include "sim.h"

#include "machine/allowance.h"
#include "machine/detect.h"
#include "machine/firmware.h"
#include "machine/sensors.h"
#include "model/text.h"

#include <math.h>

struct sim_machine machine;

constexpr double FAST_CORE_HZ = 3e9;
constexpr double OTHER_CORE_HZ = 2.25e9;

static bool is_guest(void)
{
    return settings.scenario == SCENARIO_HIDDEN_SMT || settings.scenario == SCENARIO_HIDDEN_HYBRID;
}

static struct core_kind kind_of(const struct peak_part *part, bool fastest)
{
    struct core_kind kind = { part->type, fastest ? FAST_CORE_HZ : OTHER_CORE_HZ, 1,
                              part->type.flags & CORE_EFFICIENCY ? 5 : 3 };
    struct error unused;
    if (part->type.rates.mul[WIDTH_SCALAR] == 0) /* The table does not know this core. */
        cores_find("nehalem", &kind.type, &unused);
    return kind;
}

static uint32_t features_of(const struct core_type *type)
{
    const struct core_rates *rates = &type->rates;
    const bool has_fma = rates->fma[WIDTH_256] > 0 && !text_equal(type->name, "Bulldozer");
    const bool has_512 = rates->mul[WIDTH_512] > 0;
    uint32_t features = 0;

    if (rates->mul[WIDTH_256] > 0)
        features |= CPU_AVX;
    if (has_fma)
        features |= CPU_FMA | (type->flags & CORE_SHARED_FPU ? 0 : CPU_AVX2);
    if (has_512)
        features |= CPU_AVX512 | (type->low_ratio[BF16] > 0 ? CPU_AVX512_BF16 : 0);
    if (type->low_ratio[INT8] > 0)
        features |= has_512 ? CPU_AVX512_VNNI : CPU_AVX_VNNI;
    return features;
}

/* Neighbours in the hardware are neighbours in a topology, so a change begins the next unit. */
static void place_cpus(const struct topology *whole)
{
    int core = -1, fpu = -1, node = -1;

    EACH (cpu, whole->cpus) {
        const ptrdiff_t index = cpu - whole->cpus.items;
        const bool new_core = settings.scenario == SCENARIO_HIDDEN_SMT
                                  ? index % 2 == 0 || cpu[-1].type != cpu->type
                                  : index == 0 || cpu[-1].core != cpu->core;
        const bool same_module = index > 0 && cpu[-1].cache[1] == cpu->cache[1] &&
                                 machine.kinds[cpu->type].type.flags & CORE_SHARED_FPU;
        core += new_core;
        fpu += new_core && !same_module;
        node += index == 0 || cpu[-1].node != cpu->node;
        machine.cpus[cpu->number] = (struct sim_cpu){ .exists = true,
                                                      .core = core,
                                                      .fpu = fpu,
                                                      .node = node,
                                                      .l3 = cpu->cache[LEVEL_L3],
                                                      .kind = cpu->type,
                                                      .sibling_with_program = -1 };
        machine.kind_of_core[core] = cpu->type;
        machine.cores_in_node[node] += new_core;
    }
    machine.cores = core + 1;
}

/* On a quarter of the CPUs, chosen at random. */
static void start_other_program(const struct topology *whole)
{
    size_t wanted = (whole->cpus.count + 3) / 4, left = whole->cpus.count;
    EACH (cpu, whole->cpus) {
        const uint64_t number = (uint64_t)cpu->number;
        if (sim_random(RANDOM_BUSY_CPUS, number, 0) * (double)left-- >= (double)wanted)
            continue;
        wanted--;
        machine.cpus[number].has_other_program = true;
        machine.cpus[number].slice_offset = sim_random(RANDOM_SLICE, number, 0);
        EACH (sibling, cpu->siblings)
            if (*sibling < machine.cpu_limit)
                machine.cpus[*sibling].sibling_with_program = cpu->number;
    }
}

/* A chip that has one kind of core gets a second, for half of its cores. */
static void add_efficiency_cores(void)
{
    machine.kinds[1] = (struct core_kind){ machine.kinds[0].type, OTHER_CORE_HZ, 0.5, 5 };
    for (int core = (machine.cores + 1) / 2; core < machine.cores; core++)
        machine.kind_of_core[core] = 1;
}

static void build_machine(const struct topology *whole)
{
    EACH (cpu, whole->cpus)
        machine.cpu_limit = MAX(machine.cpu_limit, cpu->number + 1);
    machine.cpus = g_new0(struct sim_cpu, machine.cpu_limit);
    machine.kind_of_core = g_new0(int, whole->cpus.count);
    machine.cores_in_node = g_new0(int, whole->cpus.count);
    for (int p = 0; p < whole->chip.part_count; p++)
        machine.kinds[p] = kind_of(&whole->chip.parts[p], p == 0);
    /* All cores of a chip have the same instructions, even where the table lacks their rates. */
    for (int p = 1; p < whole->chip.part_count; p++)
        memcpy(machine.kinds[p].type.low_ratio, machine.kinds[0].type.low_ratio,
               sizeof machine.kinds[0].type.low_ratio);
    place_cpus(whole);

    const int slow_core = (int)(sim_random(RANDOM_SLOW_CORE, 0, 0) * machine.cores);
    for (int number = 0; number < machine.cpu_limit; number++)
        machine.cpus[number].is_slow =
            settings.scenario == SCENARIO_SLOW_CORE && machine.cpus[number].core == slow_core;
    if (settings.scenario == SCENARIO_BUSY)
        start_other_program(whole);
    if (settings.scenario == SCENARIO_HIDDEN_HYBRID && whole->chip.part_count == 1)
        add_efficiency_cores();
}

/* The guest is shown each CPU as a core, with an L1 and an L2 of its own. */
static void hide_smt(struct topology *shown, struct machine *description)
{
    for (int p = 0; p < shown->chip.part_count; p++)
        shown->chip.parts[p].cores = 0;
    EACH (cpu, shown->cpus) {
        cpu->core = cpu->cache[LEVEL_L1] = cpu->cache[LEVEL_L2] = cpu->number;
        cpu->siblings.count = 0;
        shown->chip.parts[cpu->type].cores++;
    }
    description->cores = description->cores_present = description->hardware_threads;
}

/* The guest is shown each core as one of the fastest type. */
static void hide_core_types(struct topology *shown)
{
    const struct cpu first = shown->cpus.items[0];
    shown->may_hide_core_types = shown->chip.part_count > 1;
    for (; shown->chip.part_count > 1; shown->chip.part_count--)
        shown->chip.parts[0].cores += shown->chip.parts[shown->chip.part_count - 1].cores;
    shown->chip.parts[0].type = machine.kinds[0].type;
    EACH (cpu, shown->cpus) {
        if (cpu->type == 0)
            continue;
        cpu->type = 0;
        cpu->cache[LEVEL_L2] = machine.cpu_limit + cpu->core;
        cpu->cache[LEVEL_L3] = first.cache[LEVEL_L3];
        memcpy(cpu->cache_bytes, first.cache_bytes, sizeof first.cache_bytes);
    }
}

REPLACES(detect_machine);
bool STAND_IN(detect_machine)(const struct detect_request *request, struct topology *shown,
                              struct machine *description, struct error *err)
{
    struct detect_request replay = { .xml_path = settings.topology_path };
    AUTO_RESULT unused = {};
    struct topology whole;

    if (request->xml_path)
        return REAL(detect_machine)(request, shown, description, err);
    if (!REAL(detect_machine)(&replay, &whole, &unused.machine, err))
        return false;
    build_machine(&whole);
    detect_free(&whole);
    replay.cpus = request->cpus;
    if (!REAL(detect_machine)(&replay, shown, description, err))
        return false;

    shown->features = features_of(&machine.kinds[0].type);
    shown->virtual_machine = description->virtual_machine = is_guest();
    /* The cores of the licence scenario behave as Intel's do, whoever made the topology's. */
    shown->probe_under_full_load = settings.scenario != SCENARIO_LICENCE &&
                                   text_equal(machine.kinds[0].type.vendor, "AuthenticAMD");
    if (settings.scenario == SCENARIO_HIDDEN_SMT)
        hide_smt(shown, description);
    if (settings.scenario == SCENARIO_HIDDEN_HYBRID)
        hide_core_types(shown);
    description->simulated = true;
    description->host = "simulated";
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (kernel_isa_runs((enum isa)isa, shown->features))
            *LIST_ADD(description->instruction_sets) = isa_names[isa];
    return true;
}

/* The machine has memory enough, no cgroup, no sensors and no readable firmware tables. */

REPLACES(allowance_memory);
struct memory_limit STAND_IN(allowance_memory)(const char *root G_GNUC_UNUSED)
{
    return (struct memory_limit){ INFINITY, "" };
}

REPLACES(allowance_node_memory);
struct memory_limit STAND_IN(allowance_node_memory)(const char *root, int node G_GNUC_UNUSED)
{
    return STAND_IN(allowance_memory)(root);
}

REPLACES(allowance_cpu_quota);
double STAND_IN(allowance_cpu_quota)(const char *root G_GNUC_UNUSED) { return 0; }

REPLACES(allowance_throttle_count);
double STAND_IN(allowance_throttle_count)(const char *root G_GNUC_UNUSED) { return 0; }

REPLACES(sensors_open);
struct sensors STAND_IN(sensors_open)(const char *root G_GNUC_UNUSED) { return (struct sensors){}; }

REPLACES(firmware_read_dram);
bool STAND_IN(firmware_read_dram)(struct dram *dram G_GNUC_UNUSED) { return false; }
