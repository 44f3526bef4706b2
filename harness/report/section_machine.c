/* What was detected. */
#include "analysis/fleet.h"
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

static void add_line(struct document *document, const char *name, const char *value)
{
    if (value && *value)
        DOCUMENT_CELLS(document, name, value);
}

/* A vendor who reads a verdict will ask for these, so there their absence is stated. */
static void add_setting(const struct result *result, const char *name, const char *value,
                        struct document *document)
{
    const bool must_be_stated = result->claim.command_line != nullptr;
    add_line(document, name, value || !must_be_stated ? value : "not reported by the system");
}

static const char *memory_text(const struct result *result)
{
    const struct dram_peak *dram = &result->dram_peak;
    const char *text =
        result->machine.memory_bytes ? units_size((double)result->machine.memory_bytes) : nullptr;
    if (dram->channels == 0)
        return text;
    return text_append(text, ", ",
                       text_format("%s at %g MT/s", text_count(dram->channels, "channel"),
                                   dram->transfers_per_second / 1e6));
}

static const char *core_group(const struct core_group *group)
{
    const char *text = text_format("%d x %s", group->cores, group->name);
    if (group->base_hz)
        text = text_format("%s, base %s GHz", text, words_ghz(group->base_hz));
    return group->boost_hz ? text_format("%s, boost %s GHz", text, words_ghz(group->boost_hz))
                           : text;
}

static const char *cache_text(const struct cache *cache)
{
    const char *size = text_format("%d x %s", cache->count, units_size((double)cache->size_bytes));
    return cache->cores_sharing > 1
               ? text_format("%s, %sshared by %d cores", size, cache->count > 1 ? "each " : "",
                             cache->cores_sharing)
               : text_format("%s, one for each core", size);
}

static const char *huge_pages_text(const char *setting)
{
    return text_equal(setting, "madvise") ? "for programs that ask for them (madvise)" : setting;
}

void section_machine(const struct result *result, struct document *document)
{
    const struct machine *machine = &result->machine;
    const char *sets = nullptr;

    if (!machine->cores && !machine->host)
        return;
    document_add(document, BLOCK_HEADING, "Machine");
    document_table(document, "ll", 0);
    add_line(document, "Processor", words_machine(machine));
    add_line(document, "Datasheet", machine->product);
    add_line(document, "Host", machine->host);
    add_line(document, "Model", machine->model);
    if (machine->cores)
        add_line(document, "Topology",
                 text_format("%s, %s, %s, %s", text_count(machine->packages, "package"),
                             text_count(machine->cores, "core"),
                             text_count(machine->hardware_threads, "hardware thread"),
                             text_count(machine->numa_nodes, "NUMA node")));
    EACH (group, machine->core_types)
        add_line(document, "Usable cores", core_group(group));
    EACH (cache, machine->caches)
        add_line(document, text_format("L%d", cache->level),
                 text_format("%s%s", cache_text(cache),
                             cache->level == 3 && result->guest.shared_l3 == FINDING_NO
                                 ? ", or so the host says"
                                 : ""));
    add_line(document, "Memory", memory_text(result));
    add_line(document, "CPUs used",
             machine->placement.count
                 ? text_format("%s, for a run on all cores", text_cpus(&machine->placement))
                 : nullptr);
    EACH (set, machine->instruction_sets)
        sets = text_append(sets, ", ", *set);
    add_line(document, "Instruction sets", sets);
    add_line(document, "System",
             machine->system && machine->virtual_machine
                 ? text_format("%s, in a virtual machine", machine->system)
                 : machine->system);
    add_setting(result, "BIOS", machine->bios, document);
    add_setting(result, "Microcode", machine->microcode, document);
    add_setting(result, "Governor", machine->governor, document);
    add_line(document, "Huge pages", huge_pages_text(machine->transparent_huge_pages));
    add_line(document, "CPU quota",
             machine->cpu_quota ? text_count(machine->cpu_quota, "CPU") : nullptr);
    if (result->version && result->compiler && result->date)
        add_line(
            document, "Made by",
            text_format("roofline %s (%s), %s", result->version, result->compiler, result->date));
}

static bool has_traffic(const struct profile *profile)
{
    EACH (region, profile->regions)
        if (region_has_traffic(region))
            return true;
    return false;
}

#define CLOCK_METHOD                                                                             \
    "The clock was measured inside the same loop, by timing a chain of multiplies whose cycles " \
    "are known."

void section_method(const struct result *result, struct document *document)
{
    if (result->source || (!result->compute.count && !result->memory.count &&
                           !result->clock.count && !result->hosts.count))
        return;
    document_add(document, BLOCK_HEADING, "Method");
    if (result->hosts.count)
        document_add(document, BLOCK_TEXT, "%s", fleet_rule());
    else if (result->clock.count)
        document_add(document, BLOCK_TEXT,
                     "Each thread was pinned to a CPU, and ran one loop without a pause. A rate is "
                     "all the work of the run's last third, divided by its time. " CLOCK_METHOD);
    else
        document_add(document, BLOCK_TEXT,
                     "Each thread was pinned to a CPU. A roof is the median of short samples that "
                     "all the threads took at once. A memory roof is the fastest kernel at its "
                     "level, and counts the bytes that instructions load and store. " CLOCK_METHOD);
    if (result->profile.program)
        document_add(document, BLOCK_TEXT,
                     "A loop's time comes from sampling the running program. Its flops and bytes "
                     "come from counters that were added to the machine code.%s",
                     has_traffic(&result->profile)
                         ? " Its traffic is not measured: it comes from a simulation of the caches."
                         : "");
}
