/* How long the kernels take on the simulated cores and memory. Nothing is really computed. */
#include "sim.h"

#include "kernels/check.h"
#include "measure/arena.h"
#include "measure/execute.h"
#include "measure/workers.h"

#include <math.h>
#include <sys/mman.h>

/* Every scenario. */
constexpr double CLOCK_JITTER = 0.003;
constexpr double MEMORY_NOISE = 0.01;
constexpr double BAD_CHAIN_CHANCE = 0.005;
constexpr double SLOW_DRAM_CHANCE = 0.01;
constexpr double L3_BYTES_PER_CYCLE = 10;
constexpr double DRAM_BYTES_PER_CYCLE = 4;
constexpr double CORE_DRAM_RATE = 12e9;
constexpr double REMOTE_SHARE = 0.6;
constexpr double FIRST_TOUCH_RATE = 2e9;
static const double LATENCY_CYCLES[LEVEL_COUNT] = { 4, 14, 50, 300 };
constexpr double SAME_L3_HANDOVER_SECONDS = 45e-9;
constexpr double OTHER_L3_HANDOVER_SECONDS = 220e-9;
/* Two hardware threads of one core. */
constexpr double SHARE_BESIDE_OTHER_PROGRAM = 0.8;
constexpr double ADD_CHAIN_DELAY = 1.08;
/* The single scenarios. */
static const double WIDE_HZ[2] = { 2.7e9, 2.4e9 }, WIDE_LASTS_SECONDS = 2e-3, PORT_DELAY = 0.25;
constexpr double SHORT_REACH = 0.94;
constexpr double THROTTLE_AFTER_SECONDS = 30;
constexpr double THROTTLED_CLOCK = 0.8;
constexpr double SHORTEST_STAY_SECONDS = 0.01;
constexpr double LONGEST_STAY_SECONDS = 0.5;

/* In hidden-hybrid the host moves all CPUs at once, each by the same number of cores. So the team
 * of all CPUs has every core at all times, and a true rate that does not change. */
static int cores_moved_by(double now)
{
    static real_list moves;
    static size_t stay;

    while (moves.count == 0 || moves.items[moves.count - 1] <= now) {
        const double last = moves.count ? moves.items[moves.count - 1] : 0,
                     dice = sim_random(RANDOM_STAY, moves.count, 0);
        *LIST_ADD(moves) =
            last + SHORTEST_STAY_SECONDS + dice * (LONGEST_STAY_SECONDS - SHORTEST_STAY_SECONDS);
    }
    while (stay > 0 && moves.items[stay - 1] > now)
        stay--;
    while (moves.items[stay] <= now)
        stay++;
    return (int)(sim_random(RANDOM_MOVE, stay, 0) * machine.cores);
}

static const struct core_kind *kind_now(void)
{
    if (settings.scenario != SCENARIO_HIDDEN_HYBRID)
        return &machine.kinds[self->cpu->kind];
    const int core = (self->cpu->core + cores_moved_by(self->now)) % machine.cores;
    return &machine.kinds[machine.kind_of_core[core]];
}

/* From -1 to 1, and the same for a millisecond. */
static double wobble(uint64_t purpose)
{
    return 2 * sim_random(purpose, (uint64_t)self->cpu->core,
                          (uint64_t)(int64_t)(self->now * 1e3)) -
           1;
}

static double clock_hz(const struct core_kind *kind)
{
    double hz = kind->clock_hz;
    for (int i = 0; i < 2; i++)
        if (self->now < self->cpu->wide_until_seconds[i])
            hz = MIN(hz, WIDE_HZ[i]);
    if (settings.scenario == SCENARIO_THROTTLE && self->now > THROTTLE_AFTER_SECONDS)
        hz *= THROTTLED_CLOCK;
    return hz * (self->cpu->is_slow ? 0.5 : 1) * (1 + CLOCK_JITTER * wobble(RANDOM_JITTER));
}

/* Call before and after floating-point work on vectors of that width. */
static void hold_clock_down(int vector_bits)
{
    if (settings.scenario == SCENARIO_LICENCE && vector_bits >= 256)
        self->cpu->wide_until_seconds[vector_bits >= 512] = self->now + WIDE_LASTS_SECONDS;
}

static bool other_program_on_core(void)
{
    return sim_other_program_runs(self->cpu->sibling_with_program, self->now);
}

/* The part of a unit that this thread gets, if that many of its team use the unit. */
static double share_of_unit(int threads)
{
    const int running = threads - sim_other_program_runs(self->sibling, self->now);
    return (other_program_on_core() ? SHARE_BESIDE_OTHER_PROGRAM : 1) / MAX(running, 1);
}

REPLACES(execute_compute);
void STAND_IN(execute_compute)(const struct compute_kernel *kernel, const struct compute_args *args)
{
    const struct core_kind *kind = kind_now();
    const double limit =
        cores_flops_per_cycle(&kind->type, kernel->op, kernel->precision, kernel->vector_bits);
    /* A mix of FMAs and adds cannot have more FMAs a cycle than a loop of FMAs alone. */
    const double fmas = kernel->op == OP_FMA_ADD ? kernel->chains * kernel->rounds : 0,
                 fma_rate = cores_instructions_per_cycle(&kind->type, OP_FMA, kernel->precision,
                                                         kernel->vector_bits);
    const double reach = kind->rate_factor * share_of_unit(self->threads_on_fpu) *
                         (settings.scenario == SCENARIO_SHORT ? SHORT_REACH : 1);
    const double vector_cycles =
        MAX(kernel->flops_per_step / limit, fmas > 0 ? fmas / fma_rate : 0) / reach;
    double chain_cycles = args->links * kind->multiply_cycles;

    if (settings.scenario == SCENARIO_LICENCE && args->links)
        chain_cycles += PORT_DELAY * vector_cycles;
    hold_clock_down(kernel->vector_bits);
    sim_spend((double)args->steps * MAX(vector_cycles, chain_cycles) / clock_hz(kind));
    hold_clock_down(kernel->vector_bits);
}

static enum level level_of(size_t bytes)
{
    const size_t *shares = self->member->share_bytes;
    return bytes <= shares[LEVEL_L1]                      ? LEVEL_L1
           : bytes <= shares[LEVEL_L2]                    ? LEVEL_L2
           : bytes <= shares[LEVEL_L2] + shares[LEVEL_L3] ? LEVEL_L3
                                                          : LEVEL_DRAM;
}

/* Bytes a second. A quarter of a node's cores saturate its memory. */
static double dram_rate(const struct core_kind *kind)
{
    const double node_rate = CORE_DRAM_RATE * MAX(machine.cores_in_node[self->cpu->node] / 4.0, 1),
                 core_rate = DRAM_BYTES_PER_CYCLE * kind->clock_hz * (self->cpu->is_slow ? 0.5 : 1);
    const double rate = MIN(core_rate / self->threads_on_core, node_rate / self->threads_on_node);
    return rate * (self->team->scope == SCOPE_REMOTE ? REMOTE_SHARE : 1);
}

static double cache_bytes_per_cycle(const struct core_kind *kind,
                                    const struct memory_kernel *kernel, enum level level)
{
    const double l1_limit = cores_bytes_per_cycle(&kind->type, kernel->pattern, 1),
                 l2_limit = cores_bytes_per_cycle(&kind->type, kernel->pattern, 2);
    const double two_vectors = kernel->vector_bits / 4.0;
    const double l1 = 0.95 * MIN(l1_limit > 0 ? l1_limit : 32, two_vectors),
                 l2 = 0.8 * MIN(l2_limit > 0 ? l2_limit : 20, l1);
    return (level == LEVEL_L1   ? l1
            : level == LEVEL_L2 ? l2
                                : MIN(L3_BYTES_PER_CYCLE, 0.8 * l2)) *
           share_of_unit(self->threads_on_core);
}

REPLACES(execute_memory);
void STAND_IN(execute_memory)(const struct memory_kernel *kernel, const struct memory_args *args,
                              size_t working_set_bytes)
{
    const struct core_kind *kind = kind_now();
    const struct pattern_cost *cost = &pattern_costs[kernel->pattern];
    const enum level level = level_of(working_set_bytes);
    const double elements = (double)args->count * (double)args->passes,
                 bytes = elements * precision_bits[kernel->precision] / 8 *
                         (cost->loads + cost->stores);

    hold_clock_down(cost->flops ? kernel->vector_bits : 0);
    const double hz = clock_hz(kind);
    double seconds =
        bytes /
        (level == LEVEL_DRAM ? dram_rate(kind) : hz * cache_bytes_per_cycle(kind, kernel, level));
    if (args->fmas) {
        const double limit = cores_flops_per_cycle(
            &kind->type, kind->type.rates.fma[WIDTH_128] > 0 ? OP_FMA : OP_MUL_ADD,
            kernel->precision, kernel->vector_bits);
        seconds = MAX(seconds, 2 * elements * args->fmas /
                                   (limit * hz * share_of_unit(self->threads_on_fpu)));
    }
    if (level >= LEVEL_L3)
        seconds *= 1 + MEMORY_NOISE * wobble(RANDOM_MEMORY_NOISE);
    if (level == LEVEL_DRAM && sim_random(RANDOM_SLOW_DRAM, (uint64_t)self->number,
                                          (uint64_t)(self->now * 1e9)) < SLOW_DRAM_CHANCE)
        seconds *= 2;
    sim_spend(seconds);
    hold_clock_down(cost->flops ? kernel->vector_bits : 0);
}

/* In one of 200 spells of 100 microseconds, the add chain, the multiply chain or both are slowed.
 * A spell outlasts a whole calibration, so taking the best of a few tries does not hide it. */
static double chain_delay(bool multiplies)
{
    const double dice =
        sim_random(RANDOM_BAD_CHAIN, (uint64_t)self->number, (uint64_t)(int64_t)(self->now * 1e4)) /
        BAD_CHAIN_CHANCE;
    return dice < 1 && (multiplies ? dice < 2.0 / 3 : dice > 1.0 / 3) ? 1.15 + dice / 2 : 1;
}

static bool core_is_shared(void) { return self->threads_on_core > 1 || other_program_on_core(); }

REPLACES(kernel_add_chain);
void STAND_IN(kernel_add_chain)(uint64_t steps)
{
    sim_spend((double)steps * KERNEL_CHAIN_LINKS * chain_delay(false) *
              (core_is_shared() ? ADD_CHAIN_DELAY : 1) / clock_hz(kind_now()));
}

REPLACES(kernel_multiply_chain);
void STAND_IN(kernel_multiply_chain)(uint64_t steps)
{
    const struct core_kind *kind = kind_now();
    sim_spend((double)steps * KERNEL_CHAIN_LINKS * kind->multiply_cycles * chain_delay(true) /
              clock_hz(kind));
}

REPLACES(kernel_nops);
void STAND_IN(kernel_nops)(uint64_t steps)
{
    const struct core_kind *kind = kind_now();
    const double width =
        kind->type.least_nops > 0 && kind->rate_factor == 1 ? kind->type.least_nops / 0.6 : 4;
    sim_spend((double)steps * KERNEL_NOPS / width * (core_is_shared() ? 2 : 1) / clock_hz(kind));
}

REPLACES(execute_chase);
void *STAND_IN(execute_chase)(void *start, uint64_t hops, size_t working_set_bytes)
{
    sim_spend((double)hops * LATENCY_CYCLES[level_of(working_set_bytes)] / clock_hz(kind_now()));
    return start;
}

/* Each thread's partner is at the other end of the team. */
REPLACES(execute_handover);
double STAND_IN(execute_handover)(struct baton *baton G_GNUC_UNUSED, bool starts G_GNUC_UNUSED)
{
    const struct member *members = self->team->members.items;
    const struct member *partner =
        &members[self->team->members.count - 1 - (size_t)(self->member - members)];
    const double seconds = machine.cpus[partner->cpu->number].l3 == self->cpu->l3
                               ? SAME_L3_HANDOVER_SECONDS
                               : OTHER_L3_HANDOVER_SECONDS;
    sim_spend(1000 * seconds);
    return seconds;
}

static void touch(void *context, size_t member)
{
    const struct arena *arena = context;
    sim_spend((double)arena->regions[member].bytes / MIN(FIRST_TOUCH_RATE, dram_rate(kind_now())));
}

/* All threads get the same addresses. Only the ring of the latency sweep is ever written there. */
REPLACES(arena_open);
bool STAND_IN(arena_open)(const struct team *team, enum level deepest,
                          enum precision precision G_GNUC_UNUSED, struct arena *arena,
                          struct error *err)
{
    *arena = (struct arena){ .regions = g_new0(struct member_memory, team->members.count),
                             .huge_page_fraction = NAN };
    EACH (member, team->members)
        arena->mapping_bytes = MAX(arena->mapping_bytes, team_member_bytes(member, deepest));
    g_assert(arena->mapping_bytes > 0);
    arena->mapping = mmap(nullptr, arena->mapping_bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    g_assert(arena->mapping != MAP_FAILED);
    for (size_t t = 0; t < team->members.count; t++)
        arena->regions[t] =
            (struct member_memory){ .base = arena->mapping,
                                    .bytes = team_member_bytes(&team->members.items[t], deepest) };
    return workers_run(team, touch, arena, err);
}

/* The simulated kernels have no operands and no results. */

REPLACES(check_seed);
void STAND_IN(check_seed)(const struct compute_kernel *kernel G_GNUC_UNUSED,
                          struct registers *registers G_GNUC_UNUSED)
{
}

REPLACES(check_live);
bool STAND_IN(check_live)(const struct compute_kernel *kernel G_GNUC_UNUSED,
                          const struct registers *registers G_GNUC_UNUSED)
{
    return true;
}

REPLACES(check_compute);
bool STAND_IN(check_compute)(const struct compute_kernel *kernel G_GNUC_UNUSED,
                             uint64_t steps G_GNUC_UNUSED, int links G_GNUC_UNUSED)
{
    return true;
}

REPLACES(check_memory);
bool STAND_IN(check_memory)(const struct memory_kernel *kernel G_GNUC_UNUSED,
                            const struct memory_args *args G_GNUC_UNUSED)
{
    return true;
}

REPLACES(check_fill);
void STAND_IN(check_fill)(enum precision precision G_GNUC_UNUSED, void *array G_GNUC_UNUSED,
                          size_t count G_GNUC_UNUSED)
{
}

REPLACES(check_repeats);
bool STAND_IN(check_repeats)(enum precision precision G_GNUC_UNUSED,
                             const void *array G_GNUC_UNUSED, size_t count G_GNUC_UNUSED)
{
    return true;
}
