#include "analysis/limit.h"

#include "analysis/roofs.h"
#include "model/text.h"

#include <math.h>

const char *const model_names[] = { "levels", "classic", "cache-aware", nullptr };

/* A loop's time and the roofs each vary by a few percent from run to run. */
constexpr double BEATS_ROOF = 1.1;
/* Traffic below these shares of the loop's own bytes and of the roof is none to speak of. */
constexpr double NEGLIGIBLE_BYTES = 0.005;
constexpr double NEGLIGIBLE_ROOF = 0.02;
/* At this share of a roof, a level whose traffic is unknown could not be much nearer. */
constexpr double SURELY_NEAREST = 0.7;

enum precision limit_precision(const struct region *region)
{
    const bool is_double = !region->precision || text_equal(region->precision, "fp64") ||
                           text_equal(region->precision, "x87");
    return is_double ? FP64 : FP32;
}

/* Gathers one kernel's rates on the measured teams into its rate for `threads`: that team's own,
 * or else a smaller team's scaled up and capped by a larger team's. */
struct scaling {
    double threads;
    bool is_shared; /* between cores, so that fewer threads may have all of it */
    double exact, least;
};

static void scale_from(struct scaling *scaling, const struct conditions *team, double rate)
{
    const double ratio = scaling->threads / MAX(team->threads, 1);
    const double scaled = rate * (ratio > 1 || !scaling->is_shared ? ratio : 1);
    if (rate > 0 && ratio == 1 && scaling->exact == 0)
        scaling->exact = rate;
    if (rate > 0 && (scaling->least == 0 || scaled < scaling->least))
        scaling->least = scaled;
}

/* Where the system puts a program's threads is not known, so the teams that are slow by their
 * placement are left out: remote memory, two threads on a core, the slower kind of core. */
static team_rows usual_teams(const struct result *result)
{
    team_rows teams = roofs_teams(result);
    const char *fastest_type = teams.count ? teams.items[0]->core_type : nullptr;
    size_t kept = 0;
    EACH (team, teams)
        if ((*team)->scope != SCOPE_REMOTE && (*team)->scope != SCOPE_SMT &&
            (!(*team)->core_type || text_equal((*team)->core_type, fastest_type)))
            teams.items[kept++] = *team;
    teams.count = kept;
    return teams;
}

/* One L3 or NUMA node says nothing of what more threads get from several. */
static bool speaks_for(const struct conditions *team, double threads)
{
    return team->threads <= threads ||
           (team->scope != SCOPE_L3 && team->scope != SCOPE_NUMA && team->scope != SCOPE_SOCKET);
}

double limit_bandwidth(const struct result *result, double threads, enum level level,
                       enum pattern kernel, bool nontemporal)
{
    const team_rows teams = usual_teams(result);
    struct scaling scaling = { .threads = threads, .is_shared = level >= LEVEL_L3 };
    EACH (team, teams) {
        double best = 0;
        EACH (row, result->memory)
            if (row->level == level && row->kernel == kernel && row->nontemporal == nontemporal &&
                result_same_team(&row->run, *team))
                best = fmax(best, row->bytes_per_second);
        if (speaks_for(*team, threads))
            scale_from(&scaling, *team, best);
    }
    g_free(teams.items);
    return scaling.exact > 0 ? scaling.exact : scaling.least;
}

double limit_flop_rate(const struct result *result, double threads, enum precision precision,
                       enum op op, int vector_bits)
{
    const team_rows teams = usual_teams(result);
    struct scaling scaling = { .threads = threads };
    EACH (team, teams) {
        const struct roofs roofs = roofs_of_team(result, *team, precision);
        const struct compute_row *row = roofs_compute_row(&roofs, op, vector_bits);
        scale_from(&scaling, *team, row ? row->flops_per_second : 0);
    }
    g_free(teams.items);
    return scaling.exact > 0 ? scaling.exact : scaling.least;
}

static double threads_of(const struct result *result, const struct region *region)
{
    const double running = region->running_threads > 0 ? region->running_threads : region->threads;
    const double threads = fmin(fmax(running, 1), MAX(result->machine.cores_used, 1));
    return fabs(threads - round(threads)) < 0.1 * threads ? round(threads) : threads;
}

/* Loads and stores have ports of their own in L1, so whichever takes longer decides. */
static double l1_roof(const struct result *result, const struct region *region, double threads)
{
    const double stored = (region->stored_bytes + region->local_stored_bytes) / region->bytes;
    const double load = limit_bandwidth(result, threads, LEVEL_L1, PATTERN_LOAD, false),
                 store = limit_bandwidth(result, threads, LEVEL_L1, PATTERN_STORE, false);
    return load > 0 && store > 0 ? 1 / fmax((1 - stored) / load, stored / store) : load;
}

/* The traffic is split into parts that each look like one kernel, and their times are added. Only
 * kernels whose bytes equal their traffic serve: load, update, and the non-temporal ones. */
static double traffic_roof(const struct result *result, const struct region *region,
                           enum level level, double threads)
{
    const struct traffic *traffic = &region->traffic;
    const double load = limit_bandwidth(result, threads, level, PATTERN_LOAD, false),
                 update = limit_bandwidth(result, threads, level, PATTERN_UPDATE, false),
                 copy = limit_bandwidth(result, threads, level, PATTERN_COPY, true),
                 store = limit_bandwidth(result, threads, level, PATTERN_STORE, true);
    if (load == 0 || !(traffic->high[level] > 0))
        return load;
    const double written = fmin(traffic->written[level] / traffic->high[level], 1);
    const double bypassing =
        copy > 0 && store > 0 ? fmin(region->nontemporal_bytes / traffic->high[level], written) : 0;
    const double updated = update > 0 ? fmin(2 * (written - bypassing), 1 - bypassing) : 0;
    const double copied = 2 * fmin(bypassing, 1 - bypassing - updated);
    const double only_stored = bypassing - copied / 2;

    double seconds_per_byte = fmax(1 - updated - copied - only_stored, 0) / load;
    seconds_per_byte += updated > 0 ? updated / update : 0;
    seconds_per_byte += bypassing > 0 ? copied / copy + only_stored / store : 0;
    return 1 / seconds_per_byte;
}

static struct level_use use_of(const struct result *result, const struct region *region,
                               enum level level, double threads)
{
    const struct traffic *traffic = &region->traffic;
    struct level_use use = {};

    if (level == LEVEL_L1 && region->bytes > 0)
        use = (struct level_use){ TRAFFIC_VALUE, region->bytes, region->bytes,
                                  l1_roof(result, region, threads), 0 };
    else if (level == LEVEL_L1 && region->bytes == 0)
        use.kind = TRAFFIC_NEGLIGIBLE;
    if (level > LEVEL_L1 && region_has_traffic(region)) {
        const bool is_range = isnan(traffic->bytes[level]);
        use = (struct level_use){ is_range ? TRAFFIC_RANGE : TRAFFIC_VALUE,
                                  is_range ? traffic->low[level] : traffic->bytes[level],
                                  is_range ? traffic->high[level] : traffic->bytes[level],
                                  traffic_roof(result, region, level, threads), 0 };
        const double allowed = use.roof_bytes_per_second * region->seconds;
        if (use.most_bytes <= NEGLIGIBLE_BYTES * region->bytes &&
            (allowed == 0 || use.most_bytes <= NEGLIGIBLE_ROOF * allowed))
            use.kind = TRAFFIC_NEGLIGIBLE;
    } else if (level > LEVEL_L1 && region->bytes <= region->local_bytes) {
        use.kind = TRAFFIC_NEGLIGIBLE; /* It works in registers and on its stack. */
    }
    if (use.roof_bytes_per_second > 0 && region->seconds > 0)
        use.fraction = use.bytes / region->seconds / use.roof_bytes_per_second;
    return use;
}

static const char *cores_words(double threads)
{
    if (threads != round(threads))
        return text_format("%.1f-core (on average)", threads);
    return threads == 1 ? "one-core" : text_format("%.0f-core", threads);
}

/* The ceiling for the loop's own kind of instructions. Returns its name. */
static const char *find_ceiling(const struct result *result, const struct region *region,
                                struct limit *limit)
{
    int bits = 64;
    EACH (share, region->flops_by)
        if (share->flops > 0.1 * region->flops)
            bits = MAX(bits, share->vector_bits);
    bits = MAX(bits, region->vector_bits);

    double adds = 0, multiplies = 0;
    EACH (counts, region->evidence.widths) {
        adds += counts->adds;
        multiplies += counts->multiplies + counts->fmas;
    }
    enum op op = region->fma_flops > 0.2 * region->flops                 ? OP_FMA
                 : multiplies < 0.01 * adds && region->divide_flops == 0 ? OP_ADD
                                                                         : OP_MUL_ADD;
    double rate = limit_flop_rate(result, limit->threads, limit->precision, op, bits);
    if (rate == 0) {
        op = op == OP_FMA ? OP_MUL_ADD : OP_FMA;
        rate = limit_flop_rate(result, limit->threads, limit->precision, op, bits);
    }
    /* Some cores have adders beside their FMA units, which a loop with separate adds can use. */
    const double beside =
        limit_flop_rate(result, limit->threads, limit->precision, OP_FMA_ADD, bits);
    if (op == OP_FMA && region->fma_flops < 0.9 * region->flops &&
        region->flops_per_second > rate && beside > rate) {
        op = OP_FMA_ADD;
        rate = beside;
    }
    limit->compute_flops_per_second = rate;
    return text_format("the %s compute roof for %s %s %s", cores_words(limit->threads),
                       bits <= 64 ? "scalar" : text_format("%d-bit", bits),
                       precision_names[limit->precision],
                       op == OP_FMA       ? "FMAs"
                       : op == OP_FMA_ADD ? "FMAs and adds"
                       : op == OP_ADD     ? "adds"
                                          : "adds and multiplies");
}

static const char *level_roof_name(const struct region *region, const struct limit *limit)
{
    const enum level level = limit->level;
    const double written = level == LEVEL_L1
                               ? (region->stored_bytes + region->local_stored_bytes) / region->bytes
                               : region->traffic.written[level] / region->traffic.high[level];
    return text_format("the %s %s roof for %s", cores_words(limit->threads), level_names[level],
                       written > 0.02 ? "its mix of reads and writes" : "reads");
}

/* Whether a level whose traffic is unknown, or is a range, could be nearer than `fraction`. */
static bool could_be_nearer(const struct limit *limit, const struct region *region, double fraction)
{
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const struct level_use *use = &limit->levels[level];
        if (use->kind == TRAFFIC_UNKNOWN ||
            (use->kind == TRAFFIC_RANGE && (limit->is_compute || level != limit->level) &&
             use->most_bytes > fraction * use->roof_bytes_per_second * region->seconds))
            return true;
    }
    return false;
}

/* A result of 0.1.0 has no traffic, but it has the roof that its advice speaks of. */
static void take_saved_roof(const struct region *region, struct limit *limit)
{
    const int level = text_index(level_names, region->bound);
    limit->bound = region->bound;
    limit->is_compute = level < 0;
    limit->level = (enum level)MAX(level, 0);
    limit->name = text_format("the %s %s roof", cores_words(limit->threads), region->bound);
    limit->flops_per_second = region->roof_flops_per_second;
    limit->fraction = region->flops_per_second / region->roof_flops_per_second;
}

static const char *why_beaten(const struct limit *limit)
{
    if (limit->is_compute || limit->level == LEVEL_L1)
        return "It beats that roof: the clock may have been higher than when the roof was "
               "measured, masked lanes, which count as work, may have been idle, or a short loop "
               "may run beside the code around it.";
    return "It beats that roof: the real caches may keep more of its data than the simulated ones, "
           "the CPU may skip reading lines that it overwrites, or the machine may have been busier "
           "when the roof was measured.";
}

struct limit limit_of(const struct result *result, const struct region *region)
{
    struct limit limit = { .threads = threads_of(result, region),
                           .precision = limit_precision(region) };

    for (enum level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        limit.levels[level] = use_of(result, region, level, limit.threads);
        if (limit.levels[level].kind != TRAFFIC_NEGLIGIBLE &&
            limit.levels[level].fraction > limit.levels[limit.level].fraction)
            limit.level = level;
    }
    const char *ceiling = find_ceiling(result, region, &limit);
    if (region->bound && region->roof_flops_per_second > 0 && region->roof_fraction == 0) {
        take_saved_roof(region, &limit);
        return limit;
    }
    const struct level_use *nearest = &limit.levels[limit.level];
    const double of_compute = limit.compute_flops_per_second > 0
                                  ? region->flops_per_second / limit.compute_flops_per_second
                                  : 0;
    const double fraction = fmax(of_compute, nearest->fraction);

    limit.is_compute = of_compute > nearest->fraction;
    if (fraction == 0 || (fraction < SURELY_NEAREST && could_be_nearer(&limit, region, fraction))) {
        limit.is_compute = false;
        return limit;
    }
    limit.bound = limit.is_compute ? "compute" : level_names[limit.level];
    limit.name = limit.is_compute ? ceiling : level_roof_name(region, &limit);
    limit.fraction = fraction;
    limit.flops_per_second = region->flops_per_second / fraction;
    limit.bytes_per_second = limit.is_compute ? 0 : nearest->roof_bytes_per_second;
    limit.beaten = fraction > BEATS_ROOF ? why_beaten(&limit) : nullptr;
    return limit;
}

const char *limit_words(const struct limit *limit)
{
    if (!limit->bound)
        return nullptr;
    return text_format("%.*f%% of %s", limit->fraction < 0.01, 100 * limit->fraction, limit->name);
}

enum level limit_level_drawn(const struct limit *limit, enum model model)
{
    return model == MODEL_CLASSIC ? LEVEL_DRAM : model == MODEL_LEVELS ? limit->level : LEVEL_L1;
}

enum model limit_default_model(const struct profile *profile)
{
    EACH (region, profile->regions)
        if (region_has_traffic(region))
            return MODEL_LEVELS;
    return MODEL_CACHE_AWARE;
}
