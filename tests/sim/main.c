/* Reads the simulator's own options, then runs roofline's main function on the rest. */
#include "sim.h"

#include "model/text.h"

#include <stdio.h>

struct settings settings;

static const char *const scenario_names[] = { "quiet",         "licence",   "short",
                                              "throttle",      "slow-core", "hidden-smt",
                                              "hidden-hybrid", "busy",      nullptr };

double sim_random(uint64_t purpose, uint64_t a, uint64_t b)
{
    /* The mixing steps of SplitMix64. */
    uint64_t x = settings.seed * 0x9e3779b97f4a7c15U + purpose * 0xd1b54a32d192ed03U +
                 a * 0x8cb92ba72f3d8dd7U + b * 0xdb4f0b9175ae2165U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return (double)(int64_t)((x ^ x >> 31) >> 11) * 0x1p-53;
}

static int refuse(const char *why)
{
    fprintf(stderr,
            "roofline-sim: %s\n"
            "Usage: roofline-sim --topology FILE.xml --scenario NAME --seed N -- ARG...\n"
            "Scenarios: %s\n",
            why, text_join(scenario_names));
    return STATUS_BAD_INPUT;
}

int REAL(main)(int count, char **arguments, char **environment);
int STAND_IN(main)(int count, char **arguments, char **environment);

int STAND_IN(main)(int count, char **arguments, char **environment)
{
    g_autofree char *topology = nullptr, *scenario = nullptr;
    gint64 seed = 1;
    const GOptionEntry entries[] = {
        { "topology", 0, 0, G_OPTION_ARG_FILENAME, &topology, "An hwloc topology", "FILE.xml" },
        { "scenario", 0, 0, G_OPTION_ARG_STRING, &scenario, text_join(scenario_names), "NAME" },
        { "seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Chooses the random events", "N" },
        {},
    };
    g_autoptr(GOptionContext) context =
        g_option_context_new("-- ARG... runs 'roofline ARG...' on a simulated machine");
    g_autoptr(GError) error = nullptr;

    g_option_context_add_main_entries(context, entries, nullptr);
    if (!g_option_context_parse(context, &count, &arguments, &error))
        return refuse(error->message);
    const int index = scenario ? text_index(scenario_names, scenario) : SCENARIO_QUIET;
    if (!topology || index < 0)
        return refuse(topology ? "unknown scenario" : "--topology is missing");
    if (count > 1 && text_equal(arguments[1], "--")) {
        arguments[1] = arguments[0];
        arguments++;
        count--;
    }
    for (int i = 1; i < count; i++)
        if (text_equal(arguments[i], i == 1 ? "profile" : "--measure"))
            return refuse("real programs and libraries cannot run in virtual time");
    settings = (struct settings){ topology, (enum scenario)index, (uint64_t)seed };
    return REAL(main)(count, arguments, environment);
}
