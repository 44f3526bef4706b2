#include "machine/placement.h"

#include "model/text.h"

#include <math.h>

enum {
    /* Three arrays, each four times all the cache in use. */
    DRAM_TIMES_CACHE = 12,
    /* For a machine that may not be telling the size of its last cache. */
    DRAM_FLOOR_BYTES = 384 << 20,
};

/* A member's part of its cache at that level, when the team divides it evenly. */
static size_t share(const struct team *team, const struct cpu *cpu, int level)
{
    size_t sharing = 0;
    EACH (other, team->members)
        sharing += other->cpu->cache[level] == cpu->cache[level];
    return cpu->cache_bytes[level] / MAX(sharing, 1);
}

/* Well inside the level, and well past the one below; 0 if no size is both. */
static size_t working_set(size_t below, size_t own, bool last)
{
    if (!last || !below)
        return own / 2 >= 2 * below ? own / 2 : 0;
    /* Eight times L2 is enough, and stays inside what a virtual machine really gets of an L3.
     * An L3 hardly larger than the L2s is a victim cache, so the two add up. */
    const size_t bytes = MAX(MIN(own / 2, 8 * below), MIN(2 * below, (below + own) * 3 / 4));
    return bytes >= below * 7 / 5 ? bytes : 0;
}

static void size_arrays(struct team *team)
{
    size_t all_cache = 0;
    bool doubtful = team->topology->virtual_machine;

    EACH (member, team->members) {
        for (size_t level = 0, below = 0; level < CACHE_LEVELS; level++) {
            const size_t own = share(team, member->cpu, (int)level);
            member->bytes[level] = own ? working_set(below, own, level == LEVEL_L3) : 0;
            member->share_bytes[level] = own;
            member->cache_bytes += own;
            below = MAX(below, own);
        }
        all_cache += member->cache_bytes;
        doubtful = doubtful || !member->cpu->cache_bytes[LEVEL_L3];
    }
    const size_t even = MAX(DRAM_TIMES_CACHE * all_cache, doubtful ? DRAM_FLOOR_BYTES : 0) /
                        MAX(team->members.count, 1);
    EACH (member, team->members)
        member->bytes[LEVEL_DRAM] = MAX(even, DRAM_TIMES_CACHE * member->cache_bytes);
}

/* 0 for the first usable CPU of a core, 1 for the next, and so on. */
static int rank_in_core(const struct topology *topology, const struct cpu *cpu)
{
    int rank = 0;
    for (const struct cpu *other = topology->cpus.items; other < cpu; other++)
        rank += other->core == cpu->core;
    return rank;
}

static void member(struct team *team, const struct cpu *cpu)
{
    team->type = team->members.count == 0 || team->type == cpu->type ? cpu->type : -1;
    team->cores += rank_in_core(team->topology, cpu) == 0;
    LIST_ADD(team->members)->cpu = cpu;
}

struct team placement_all_cores(const struct topology *topology)
{
    struct team team = { .scope = SCOPE_ALL, .topology = topology };
    EACH (cpu, topology->cpus)
        if (rank_in_core(topology, cpu) == 0)
            member(&team, cpu);
    size_arrays(&team);
    return team;
}

int placement_usable_cores(const struct topology *topology)
{
    int cores = 0;
    for (int p = 0; p < topology->chip.part_count; p++)
        cores += topology->chip.parts[p].cores;
    return cores;
}

/* The faster types of core are used first, unless the user has chosen the order. */
static int turn_of(const struct topology *topology, const struct cpu *cpu)
{
    return topology->in_given_order ? 0 : cpu->type;
}

struct team placement_threads(const struct topology *topology, int threads)
{
    if (threads == placement_usable_cores(topology))
        return placement_all_cores(topology);

    struct team team = { .topology = topology };
    team.scope = threads == 1                              ? SCOPE_CORE
                 : (size_t)threads == topology->cpus.count ? SCOPE_SMT
                                                           : SCOPE_THREADS;
    for (int rank = 0; rank < threads && team.members.count < (size_t)threads; rank++)
        for (int type = 0; type < topology->chip.part_count; type++)
            EACH (cpu, topology->cpus)
                if (team.members.count < (size_t)threads && turn_of(topology, cpu) == type &&
                    rank_in_core(topology, cpu) == rank)
                    member(&team, cpu);
    size_arrays(&team);
    return team;
}

static bool belongs(const struct cpu *cpu, const struct cpu *first, enum scope scope)
{
    switch (scope) {
    case SCOPE_CORE: return cpu == first;
    case SCOPE_L3:
        return cpu == first ||
               (first->cache[LEVEL_L3] >= 0 && cpu->cache[LEVEL_L3] == first->cache[LEVEL_L3]);
    case SCOPE_CORE_TYPE: return cpu->type == first->type;
    case SCOPE_SOCKET: return cpu->package == first->package;
    default: return cpu->node == first->node;
    }
}

static struct team team_around(const struct topology *topology, const struct cpu *first,
                               enum scope scope)
{
    struct team team = { .scope = scope, .topology = topology };
    EACH (cpu, topology->cpus)
        if (rank_in_core(topology, cpu) == 0 && belongs(cpu, first, scope))
            member(&team, cpu);
    size_arrays(&team);
    return team;
}

/* Preferring one with memory of its own. */
static const struct cpu *first_of_type(const struct topology *topology, int type)
{
    const struct cpu *first = nullptr;
    EACH (cpu, topology->cpus)
        if (cpu->type == type && rank_in_core(topology, cpu) == 0 &&
            (!first || (first->node < 0 && cpu->node >= 0 && !topology->in_given_order)))
            first = cpu;
    return first;
}

/* Of two names for the same cores the larger stays, except that one core stays one core. */
static void add_if_new(team_list *teams, struct team team)
{
    EACH (other, *teams) {
        if (other->members.count != team.members.count ||
            other->members.items->cpu != team.members.items->cpu)
            continue;
        if (other->scope != SCOPE_CORE || team.scope == SCOPE_ALL)
            other->scope = team.scope;
        placement_free(&team);
        return;
    }
    *LIST_ADD(*teams) = team;
}

/* The next node and the last, which are usually the nearest and the farthest. */
static void add_remote(const struct topology *topology, const struct cpu *first, team_list *teams)
{
    int others = 0;
    EACH (node, topology->nodes) {
        if (*node == first->node || first->node < 0 ||
            (others++ > 0 && others + 1 < (int)topology->nodes.count))
            continue;
        *LIST_ADD(*teams) = team_around(topology, first, SCOPE_REMOTE);
        teams->items[teams->count - 1].memory_node = *node;
    }
}

int placement_fewest_first(const void *a, const void *b)
{
    return (int)((const struct team *)a)->members.count -
           (int)((const struct team *)b)->members.count;
}

team_list placement_default(const struct topology *topology)
{
    const struct cpu *first = first_of_type(topology, 0);
    const bool hybrid = topology->chip.part_count > 1;
    team_list teams = {};

    for (int type = 0; type < topology->chip.part_count; type++) {
        add_if_new(&teams, team_around(topology, first_of_type(topology, type), SCOPE_CORE));
        if (hybrid)
            add_if_new(&teams,
                       team_around(topology, first_of_type(topology, type), SCOPE_CORE_TYPE));
    }
    for (enum scope scope = SCOPE_L3; scope <= SCOPE_SOCKET && !hybrid; scope++)
        add_if_new(&teams, team_around(topology, first, scope));
    add_if_new(&teams, placement_all_cores(topology));
    if (!hybrid)
        LIST_SORT(teams, placement_fewest_first);
    if (topology->cpus.count > (size_t)placement_usable_cores(topology))
        *LIST_ADD(teams) = placement_threads(topology, (int)topology->cpus.count);
    add_remote(topology, first, &teams);
    return teams;
}

team_list placement_ladder(const struct topology *topology, int most)
{
    const int cores = placement_usable_cores(topology);
    const double ratio = fmax(2, pow(cores, 1.0 / (most - 1)));
    team_list teams = {};

    for (int rung = 0; lround(pow(ratio, rung)) < cores; rung++)
        *LIST_ADD(teams) = placement_threads(topology, (int)lround(pow(ratio, rung)));
    *LIST_ADD(teams) = placement_all_cores(topology);
    return teams;
}

void placement_add_each_core(const struct topology *topology, team_list *teams)
{
    EACH (cpu, topology->cpus) {
        if (rank_in_core(topology, cpu) > 0)
            continue;
        struct team *team = LIST_ADD(*teams);
        *team = (struct team){ .scope = SCOPE_PER_CORE, .topology = topology };
        member(team, cpu);
    }
}

void placement_free(struct team *team)
{
    g_free(team->members.items);
    *team = (struct team){};
}

void placement_free_list(team_list *teams)
{
    EACH (team, *teams)
        placement_free(team);
    g_free(teams->items);
    *teams = (team_list){};
}

void placement_describe(const struct topology *topology, struct machine *machine)
{
    struct team all = placement_all_cores(topology);
    EACH (member, all.members)
        *LIST_ADD(machine->placement) = member->cpu->number;
    machine->cores_used = all.cores;
    placement_free(&all);

    for (int p = 0; p < topology->chip.part_count; p++) {
        const struct peak_part *part = &topology->chip.parts[p];
        *LIST_ADD(machine->core_types) =
            (struct core_group){ text_of(part->type.name), part->cores, part->clock_hz[CLOCK_BASE],
                                 part->clock_hz[CLOCK_BOOST] };
        machine->microarchitecture =
            text_append(machine->microarchitecture, " + ", part->type.name);
    }
}
