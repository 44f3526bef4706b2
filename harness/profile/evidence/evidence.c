#include "profile/evidence/evidence.h"

#include "model/text.h"
#include "profile/evidence/flow.h"
#include "profile/evidence/listing.h"
#include "profile/evidence/locate.h"
#include "profile/evidence/traffic.h"

#include <math.h>

static struct width_counts *counts_at(struct loop_evidence *evidence, int vector_bits)
{
    EACH (counts, evidence->widths)
        if (counts->vector_bits == vector_bits)
            return counts;
    struct width_counts *added = LIST_ADD(evidence->widths);
    added->vector_bits = vector_bits;
    return added;
}

static void count_accesses(const struct step *step, struct loop_evidence *evidence)
{
    const struct operation *operation = &step->operation;
    const double loads = step->executions * operation->loads,
                 stores = step->executions * operation->stores;
    const int bytes = step->instruction->loaded + step->instruction->stored;

    if (loads + stores == 0)
        return;
    evidence->fixed_accesses += step->is_fixed ? loads + stores : 0;
    if (!operation->vector_bits) {
        evidence->integer_loads += loads;
        evidence->integer_stores += stores;
        return;
    }
    struct width_counts *counts =
        counts_at(evidence, MAX(8 * bytes / (operation->loads + operation->stores), 64));
    counts->loads += loads;
    counts->stores += stores;
}

/* The count that an operation adds to; nullptr if it needs no arithmetic unit. */
static double *counter_of(const struct operation *operation, struct loop_evidence *evidence)
{
    switch (operation->kind) {
    case OPERATION_MOVE:
    case OPERATION_BRANCH: return nullptr;
    case OPERATION_CALL: return &evidence->calls;
    case OPERATION_INTEGER_DIVIDE: return &evidence->integer_divides;
    case OPERATION_STEP:
    case OPERATION_INTEGER:
    case OPERATION_INTEGER_MULTIPLY: return &evidence->integer_operations;
    default: break;
    }
    struct width_counts *counts = counts_at(evidence, MAX(operation->vector_bits, 64));
    switch (operation->kind) {
    case OPERATION_ADD: return &counts->adds;
    case OPERATION_MULTIPLY: return &counts->multiplies;
    case OPERATION_FMA: return &counts->fmas;
    case OPERATION_DIVIDE:
        return operation->is_fp32 ? &counts->divides_fp32 : &counts->divides_fp64;
    case OPERATION_SQUARE_ROOT:
        return operation->is_fp32 ? &counts->square_roots_fp32 : &counts->square_roots_fp64;
    default: return &counts->others;
    }
}

static void count_instructions(const struct body *body, struct loop_evidence *evidence)
{
    EACH (step, body->steps) {
        const struct instruction *instruction = step->instruction;
        if (!step->is_own || step->executions <= 0)
            continue;
        if (instruction->repeats) {
            evidence->string_bytes +=
                step->executions * (instruction->loaded + instruction->stored);
            continue;
        }
        evidence->instructions += step->executions;
        evidence->branches += instruction->flow == FLOW_BRANCH ? step->executions : 0;
        if ((instruction->flow == FLOW_INDIRECT &&
             (step->operation.reads || step->operation.address_reads)) ||
            (step->operation.kind == OPERATION_CALL && !instruction->target &&
             step->operation.reads))
            evidence->indirect_jumps += step->executions;
        evidence->system_calls += step->operation.enters_kernel ? step->executions : 0;
        evidence->divides_by_invariants += step->has_fixed_divisor ? step->executions : 0;
        evidence->atomics += step->operation.is_atomic ? step->executions : 0;
        count_accesses(step, evidence);
        double *counter = counter_of(&step->operation, evidence);
        if (counter)
            *counter += step->executions;
    }
}

static void count_bytes(const struct body *body, struct region *region)
{
    EACH (step, body->steps) {
        const double loaded = step->executions * step->instruction->loaded,
                     stored = step->executions * step->instruction->stored;
        if (!step->is_own)
            continue;
        region->local_bytes += step->is_fixed ? loaded + stored : 0;
        *(step->is_fixed ? &region->local_stored_bytes : &region->stored_bytes) += stored;
        region->nontemporal_bytes += step->instruction->is_nontemporal ? stored : 0;
    }
}

/* A compiler gives a vectorised loop an unrolled tail for the elements that are left over. If the
 * loop is too short for a whole vector, that tail does all the work, as part of the outer loop. */
static void study_inner_loops(const struct body *body, double iterations,
                              struct loop_evidence *evidence)
{
    g_autofree double *passes = g_new0(double, body->view->routine->loops.count);
    bool has_vector_loop = false;

    EACH (step, body->steps) {
        if (step->is_own)
            continue;
        passes[step->loop] = fmax(passes[step->loop], step->executions);
        has_vector_loop |= step->operation.vector_bits > 64 &&
                           (step->operation.kind != OPERATION_MOVE || !step->is_fixed);
    }
    for (size_t loop = 1; loop < body->view->routine->loops.count; loop++)
        evidence->inner_iterations += passes[loop];
    evidence->skips_vector_loop = has_vector_loop && evidence->inner_iterations < 0.5 * iterations;
}

/* A producer reads like "GNU C17 12.2.0 -march=znver3 -mmmx ... -g -O3". */
static void read_producer(const char *producer, struct loop_evidence *evidence)
{
    g_auto(GStrv) words = g_strsplit(producer ? producer : "", " ", -1);
    g_autoptr(GRegex) bears_on_speed =
        g_regex_new("^-(O.*|march=.*|mavx(2|512f)?|mfma|mprefer-vector-width=.*|fopenmp(-simd)?|"
                    "f(fast|associative|unsafe|reciprocal)-math.*|f(no-)?(tree-)?(loop-)?vectorize|"
                    "fno-math-errno|fno-inline|flto|fltrans)$",
                    0, 0, nullptr);
    bool has_options = false;

    for (char **word = words; *word; word++) {
        has_options |= **word == '-';
        if (!has_options)
            evidence->compiler = text_append(evidence->compiler, " ", text_of(*word));
        else if (g_regex_match(bears_on_speed, *word, 0, nullptr))
            evidence->flags = text_append(evidence->flags, " ", text_of(*word));
    }
    if (has_options && !(evidence->flags && strstr(evidence->flags, "-O")))
        evidence->flags = text_append(evidence->flags, " ", "-O0");
}

static void place_in_nest(const struct loop_view *view, bool matters, struct region *region)
{
    const struct loop *loops = view->routine->loops.items;
    int outermost = view->loop;
    for (region->depth = 1; loops[outermost].parent; region->depth++)
        outermost = loops[outermost].parent;
    const struct location nest = locate_loop(view, outermost, matters);
    region->nest_address = nest.address;
    region->nest_line = text_equal(nest.source.file, region->file) ? nest.source.line : 0;
}

void evidence_gather(const struct loop_view *view, struct region *region)
{
    const bool matters = region->samples >= FEWEST_SAMPLES;
    const struct location location = locate_loop(view, view->loop, matters);
    struct loop_evidence *evidence = &region->evidence;
    AUTO_BODY body = body_of(view);

    region->address = location.address;
    region->file = location.source.file;
    region->line = location.source.line;
    region->inlined_from = location.inlined_from;
    if (view->loop)
        place_in_nest(view, matters, region);
    if (matters)
        listing_add(&body, location.directory, region);
    if (!view->executions)
        return;
    count_bytes(&body, region);

    /* A calling loop is diagnosed for its callee's time, however little it has of its own. */
    const bool is_diagnosed = matters || (region->calls && view->loop);
    double used_of_vectors = 1;
    if (is_diagnosed) {
        count_instructions(&body, evidence);
        read_producer(location.producer, evidence);
    }
    if (is_diagnosed && view->loop && region->iterations > 0) {
        used_of_vectors = flow_follow(&body, region->iterations, evidence);
        study_inner_loops(&body, region->iterations, evidence);
    }
    traffic_scale(&body, used_of_vectors, region);
    if (!is_diagnosed)
        *evidence = (struct loop_evidence){};
}

void evidence_name_caller(const struct loop_view *caller, const char *function, double fraction,
                          struct region *region)
{
    const struct location location = locate_loop(caller, caller->loop, true);
    region->caller = (struct caller){ function,         location.source.file, caller->module,
                                      location.address, location.source.line, fraction };
}
