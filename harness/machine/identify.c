#include "machine/identify.h"

#include "machine/core_facts.h"
#include "machine/firmware.h"
#include "machine/hardware.h"
#include "model/products.h"
#include "model/text.h"

#include <string.h>

/* Apple's implementer number in the MIDR register. */
enum { APPLE = 0x61 };

/* A usable core. Its first usable CPU speaks for all its hardware threads. */
struct core {
    const struct cpu *cpu;
    struct core_facts facts;
    const struct core_type *listed; /* nullptr if the table does not know it */
    double speed;                   /* in any one unit; 0 if unknown */
    int type;
};
typedef LIST(struct core) core_list;

static core_list read_cores(const struct topology *topology, const struct cpu_identity *own)
{
    core_list cores = {};
    bool capacities_differ = false;

    EACH (cpu, topology->cpus) {
        bool seen = false;
        EACH (core, cores)
            seen = seen || core->cpu->core == cpu->core;
        if (seen)
            continue;
        struct core *core = LIST_ADD(cores);
        *core = (struct core){ .cpu = cpu, .facts = core_facts_of(topology, cpu, own) };
        core->listed = cores_identify(&core->facts.identity);
        capacities_differ |= core->facts.capacity != cores.items[0].facts.capacity;
    }
    EACH (core, cores)
        core->speed = capacities_differ ? core->facts.capacity : core->facts.boost_hz;
    return cores;
}

static bool is_efficiency(const struct core *core)
{
    return core->facts.identity.efficiency_core ||
           (core->listed && core->listed->flags & CORE_EFFICIENCY);
}

static bool has_l3(const struct core *core) { return core->cpu->cache_bytes[LEVEL_L3] > 0; }

static double vector_pipes(const struct core *core)
{
    return core->listed ? core->listed->rates.mul[WIDTH_128] : 0;
}

/* Negative if the design of `a` is the stronger, and 0 only if the two designs are the same. */
static int compare_designs(const struct core *a, const struct core *b)
{
    const double keys[][2] = {
        { !is_efficiency(a), !is_efficiency(b) },
        { has_l3(a), has_l3(b) },
        { vector_pipes(a), vector_pipes(b) },
        { (double)a->cpu->cache_bytes[LEVEL_L1], (double)b->cpu->cache_bytes[LEVEL_L1] },
        { a->facts.identity.model, b->facts.identity.model },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] > keys[i][1] ? -1 : 1;
    return 0;
}

static int fastest_first(const void *left, const void *right)
{
    const struct core *a = left, *b = right;
    const int design = compare_designs(a, b);
    return design ? design : (a->speed < b->speed) - (a->speed > b->speed);
}

/* hwloc's kinds are not used for this, since they split a uniform chip by its favoured cores. */
static bool starts_a_type(const struct core *core, const struct core *before)
{
    return compare_designs(core, before) != 0 ||
           (core->speed > 0 && before->speed > CORE_SPEED_GAP * core->speed);
}

static bool name_is_taken(const struct chip *chip, const char *name)
{
    for (int p = 0; p < chip->part_count; p++)
        if (text_equal(chip->parts[p].type.name, name))
            return true;
    return false;
}

static void add_part(struct chip *chip, const struct core *core, const struct core *before)
{
    struct core_type type =
        core->listed ? *core->listed
                     : (struct core_type){ .name = "unlisted core", .flags = CORE_UNCONFIRMED };
    const char *design = type.name;

    if (before && name_is_taken(chip, design)) {
        const bool compact =
            strcmp(core->facts.identity.vendor, "AuthenticAMD") == 0 && is_efficiency(core);
        const char *remark = has_l3(before) && !has_l3(core) ? "no L3"
                             : compact                       ? "compact"
                                                             : "slower";
        if (!core->listed && core->facts.identity.model != before->facts.identity.model)
            remark = text_format("model 0x%x", (unsigned)core->facts.identity.model);
        type.name = text_format("%s (%s)", design, remark);
    }
    if (name_is_taken(chip, type.name))
        type.name = text_format("%s (group %d)", design, chip->part_count + 1);
    chip->parts[chip->part_count++] = (struct peak_part){ .type = type,
                                                          .cores_source = "usable cores",
                                                          .vector_bits = cores_widest_bits(&type),
                                                          .bits_source = "the widest" };
}

static void raise_clock(struct peak_part *part, enum clock_kind kind, double hz, const char *source)
{
    if (hz > part->clock_hz[kind]) {
        part->clock_hz[kind] = hz;
        part->clock_source[kind] = source;
    }
}

static void add_core(struct peak_part *part, const struct core_facts *facts)
{
    part->cores++;
    raise_clock(part, CLOCK_BASE, facts->base_hz, facts->base_source);
    /* Some cpufreq drivers do not know about boost, and give the base clock as the maximum. */
    if (facts->boost_hz > 1.001 * part->clock_hz[CLOCK_BASE])
        raise_clock(part, CLOCK_BOOST, facts->boost_hz, "cpufreq's maximum");
}

/* The model number does not tell one 512-bit FMA unit from two, but the product's name does. This
 * is for a replayed topology, where the number cannot be measured. */
static void count_units_by_name(const char *brand, struct core_type *type)
{
    struct product product;
    struct chip rated;
    struct error unused;

    if (type->flags & CORE_UNITS_VARY && products_identify(brand, &product) &&
        products_chip(&product, &rated, &unused) && rated.parts[0].type.rates.fma[WIDTH_512] > 0)
        cores_set_units(type, 512, rated.parts[0].type.rates.fma[WIDTH_512], "datasheet");
}

const char *identify_cores(struct topology *topology)
{
    const struct cpu_identity here = cpu_identify();
    const struct cpu_identity *own =
        hwloc_topology_is_thissystem(topology->hardware) ? &here : nullptr;
    struct chip *chip = &topology->chip;
    core_list cores = read_cores(topology, own);
    const struct core *before = nullptr;
    const char *brand = core_facts_brand(topology, own);

    LIST_SORT(cores, fastest_first);
    EACH (core, cores) {
        if (!before || (starts_a_type(core, before) && chip->part_count < PEAK_MAX_PARTS))
            add_part(chip, core, before);
        core->type = chip->part_count - 1;
        add_core(&chip->parts[core->type], &core->facts);
        before = core;
    }
    EACH (cpu, topology->cpus)
        EACH (core, cores)
            if (core->cpu->core == cpu->core)
                cpu->type = core->type;
    g_free(cores.items);
    for (int p = 0; !own && p < chip->part_count; p++)
        count_units_by_name(brand, &chip->parts[p].type);

    /* Arm has no instruction that reveals a hypervisor. */
    topology->virtual_machine =
        own && (*own->vendor ? own->virtual_machine : firmware_is_virtual("/"));
    topology->may_hide_core_types =
        topology->virtual_machine && chip->part_count == 1 &&
        (cores_model_is_hybrid(here) || (!*here.vendor && here.family == APPLE));
    topology->probe_under_full_load = own && strcmp(own->vendor, "AuthenticAMD") == 0;
    return brand;
}
