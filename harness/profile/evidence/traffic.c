#include "profile/evidence/traffic.h"

#include "profile/cache/lru.h"

#include <math.h>

/* The simulation must have seen instructions with this share of the loop's moving bytes, and this
 * many of their accesses. */
constexpr double LEAST_COVERAGE = 0.8;
constexpr double FEWEST_ACCESSES = 500;
/* Traffic is given as a value if it can be off by no more than this share of itself, or this share
 * of the bytes that the loop accesses. Otherwise it is a range. */
constexpr double NARROW_RANGE = 0.1;
constexpr double NARROW_OF_ACCESSED = 0.005;
/* A line counts as fetched again within one sweep if it comes back this many times sooner than the
 * lines of the loop's slowest stream do. Sweeping an array again and again is no waste. */
constexpr double MUCH_SOONER = 8;

static double bytes_of(const struct step *step)
{
    return step->executions * (step->instruction->loaded + step->instruction->stored);
}

/* The events until the lines that a site fetches are fetched again: infinite if they are new, and 0
 * if too few were seen to tell. */
static double return_time(const struct site_tally *tally)
{
    enum { FEWEST_LINES = 4 };
    if (tally->new_lines + tally->old_lines < FEWEST_LINES)
        return 0;
    return tally->new_lines > 20 * tally->old_lines ? INFINITY
                                                    : tally->events_since_fetch / tally->old_lines;
}

/* Adds one instruction's waste, given its tally for the whole run. */
static void add_waste(const struct site_tally *whole, bool returns_soon,
                      struct loop_evidence *evidence)
{
    /* Each time that a line is in L1 may use other bytes of it, so this is the most that is used.
     */
    const double used_bytes = whole->evicted_lines > 0
                                  ? level_tally_filled(&whole->levels[LEVEL_L2]) *
                                        whole->used_bytes / whole->evicted_lines
                                  : INFINITY;

    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const struct level_tally *lines = &whole->levels[level];
        const double filled = level_tally_filled(lines);
        if (filled <= 0)
            continue;
        const double sure = fmax(1 - lines->unsure_filled / filled, 0);
        const double used = fmin(used_bytes / (filled * LINE_BYTES), 1);
        evidence->scattered[level] += sure * lines->filled[STRIDE_SCATTERED];
        /* In an unrolled loop each instruction takes long steps, but together they use it all. */
        evidence->strided[level] += used <= 0.5 ? sure * lines->filled[STRIDE_CONSTANT] : 0;
        evidence->unused_bytes[level] += sure * (1 - used) * filled * LINE_BYTES;
        /* The lines that look new to such a site were first fetched before the window began. */
        if (returns_soon)
            evidence->refetched_bytes[level] +=
                used * LINE_BYTES *
                fmin(lines->refetched * (1 + whole->new_lines / whole->old_lines), filled);
    }
}

static void set_traffic(const struct site_tally *sum, const double *variation,
                        struct region *region)
{
    struct traffic *traffic = &region->traffic;
    struct loop_evidence *evidence = &region->evidence;

    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const struct level_tally *lines = &sum->levels[level];
        const double filled = LINE_BYTES * level_tally_filled(lines);
        const double moved = LINE_BYTES * level_tally_moved(lines);
        const double unsure = LINE_BYTES * level_tally_unsure(lines);
        const double allowed = fmax(NARROW_RANGE * moved, NARROW_OF_ACCESSED * sum->bytes);
        const double varied = variation[level] * sum->bytes;
        const bool is_narrow = unsure + varied <= allowed;
        const double margin = is_narrow ? 0 : varied;

        traffic->bytes[level] = is_narrow ? moved : NAN;
        traffic->low[level] = fmax(moved - unsure - margin, 0);
        traffic->high[level] = moved + margin;
        traffic->written[level] =
            moved > 0 ? LINE_BYTES * lines->written * traffic->high[level] / moved : 0;
        /* Lines that are partly used are also written back whole. */
        const double written_back = fmax(moved - region->nontemporal_bytes, filled);
        evidence->unused_bytes[level] *= filled > 0 ? written_back / filled : 0;
    }
}

static void scale_branches(const struct body *body, struct loop_evidence *evidence)
{
    EACH (step, body->steps)
        if (step->is_own && step->tally && step->tally->branches > 0) {
            evidence->simulated_branches += step->executions;
            evidence->mispredictions +=
                step->executions * step->tally->mispredictions / step->tally->branches;
        }
}

void traffic_scale(const struct body *body, double used_of_vectors, struct region *region)
{
    struct loop_evidence *evidence = &region->evidence;
    double moving = 0, seen = 0, accesses = 0, slowest_return = 0;
    struct site_tally sum = {};

    scale_branches(body, evidence);
    EACH (step, body->steps) {
        const bool was_seen = step->tally && step->tally->bytes > 0;
        /* The stack is not traced, and a call in the loop makes its addresses look as if they
         * moved. */
        if (!step->is_own || ((step->is_fixed || step->instruction->is_local) && !was_seen))
            continue;
        moving += bytes_of(step);
        seen += was_seen ? bytes_of(step) : 0;
        accesses += was_seen ? step->tally->accesses : 0;
        slowest_return = fmax(slowest_return, was_seen ? return_time(step->tally) : 0);
    }
    if (!body->view->tallies || moving == 0)
        return;
    if (seen < LEAST_COVERAGE * moving || accesses < FEWEST_ACCESSES) {
        region->traffic_unknown = seen > 0 ? "the cache simulation saw too little of it"
                                           : "it did not run while the caches were simulated";
        return;
    }
    EACH (step, body->steps) {
        if (!step->is_own || !step->tally || step->tally->bytes <= 0)
            continue;
        struct site_tally whole = {};
        const double returns = return_time(step->tally);
        site_tally_add_scaled(&whole, step->tally,
                              bytes_of(step) / step->tally->bytes * moving / seen);
        whole.used_bytes *= step->instruction->loaded > 8 ? used_of_vectors : 1;
        site_tally_add(&sum, &whole);
        /* Where a window ends in a second sweep, all streams have a like share of old lines. The
         * gap between this test and return_time's keeps them from being told apart by chance. */
        const bool often_returns = 2 * whole.old_lines > whole.new_lines;
        add_waste(&whole, often_returns && returns > 0 && MUCH_SOONER * returns < slowest_return,
                  evidence);
        if (whole.watched_accesses > 0) {
            evidence->falsely_shared +=
                whole.accesses * whole.falsely_shared / whole.watched_accesses;
            evidence->truly_shared += whole.accesses * whole.truly_shared / whole.watched_accesses;
        }
    }
    evidence->split_accesses = sum.split_accesses;
    region->traffic.accesses = round(accesses);
    set_traffic(&sum, body->view->traffic_variation, region);
}
