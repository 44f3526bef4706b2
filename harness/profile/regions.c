#include "profile/regions.h"

#include "model/text.h"
#include "profile/evidence/evidence.h"
#include "profile/footprint.h"
#include "profile/tallies.h"

#include <math.h>

/* A rate is rough if the counters add this share to a loop's instructions, unless the loop is so
 * slow that they would hide in it even at one instruction a cycle of this clock. */
constexpr double NOTICEABLE_SHARE = 0.15;
constexpr double SLOW_CLOCK_HZ = 2e9;
/* An addition in memory waits for the one before it, for about seven cycles. A counter that comes
 * round that often may set its loop's pace. */
constexpr double ADDITION_IN_MEMORY_SECONDS = 7 / SLOW_CLOCK_HZ;
/* A rate is rough too if less than these shares of the loop were counted, and were timed. */
constexpr double LEAST_COUNTED_SHARE = 0.5;
constexpr double LEAST_TIMED_SHARE = 0.2;
/* And it is rough if masks may have turned off more than this share of the flops that were counted.
 * That is the accuracy promised for a loop's rate. */
constexpr double MOST_MASKED_SHARE = 0.1;
/* Code that is not traced may push a loop's data out of the caches unseen. */
constexpr double MOST_UNTRACED_SHARE = 0.5;
/* No core runs this many instructions a second. */
constexpr double IMPOSSIBLE_RATE = 2e11;
constexpr double TICK_SECONDS = 0.01;

struct builder {
    const struct region_sources *sources;
    uint64_t *totals;       /* nullptr if nothing was counted */
    GHashTable *executions; /* of each unit that has been asked for */
    struct profile *profile;
    struct restored_time restored;
};

static void free_executions(void *executions)
{
    executions_free(executions);
    g_free(executions);
}

static const struct executions *executions_for(struct builder *builder, const struct unit *unit)
{
    struct executions *executions = g_hash_table_lookup(builder->executions, unit);
    if (!executions) {
        const struct windows *windows = builder->sources->counting->windows;
        executions = g_new(struct executions, 1);
        *executions = executions_of(unit, builder->totals);
        if (windows && builder->totals && unit->tracing_copy)
            tallies_combine(windows_simulation(windows), unit, executions);
        g_hash_table_insert(builder->executions, (void *)unit, executions);
    }
    return executions;
}

/* `scale` gives back the time of what ran in trace windows. */
static void add_thread_times(const struct times *times, double scale, int cpus,
                             struct region *region)
{
    const unsigned count = g_hash_table_size(times->by_thread);
    GHashTableIter threads;
    void *value;

    region->least_thread_seconds = INFINITY;
    g_hash_table_iter_init(&threads, times->by_thread);
    while (g_hash_table_iter_next(&threads, nullptr, &value)) {
        region->least_thread_seconds = fmin(region->least_thread_seconds, scale * *(double *)value);
        region->greatest_thread_seconds =
            fmax(region->greatest_thread_seconds, scale * *(double *)value);
    }
    region->mean_thread_seconds = region->cpu_seconds / count;
    /* A thread that sleeps waits for this region only while another still runs it. */
    const double idle = region->seconds * MIN((int)count, cpus) - region->cpu_seconds,
                 spun = scale * times->waiting_seconds;
    region->waiting_seconds = spun + fmax(fmin(scale * times->slept_seconds, idle - spun), 0);
}

static struct region timed_region(struct builder *builder, const struct times *times, double scale)
{
    struct region region = { .flops = NAN,
                             .bytes = NAN,
                             .samples = times->samples,
                             .seconds = scale * times->seconds,
                             .cpu_seconds = scale * times->cpu_seconds,
                             .threads = 1 };
    if (!(region.seconds > 0))
        return region;
    builder->restored.seconds += region.seconds - times->seconds;
    builder->restored.cpu_seconds += region.cpu_seconds - times->cpu_seconds;
    /* Threads that queue for CPUs are placed in time only roughly, but cannot all have run at once.
     */
    region.seconds = fmax(region.seconds, region.cpu_seconds / builder->sources->cpus);
    region.running_threads = region.cpu_seconds / region.seconds;
    region.threads = (int)lround(region.running_threads);
    add_thread_times(times, scale, builder->sources->cpus, &region);
    return region;
}

static void add_flops(struct region *region, const struct instruction *instruction, double flops)
{
    struct flop_share *share = nullptr;
    EACH (other, region->flops_by)
        if (other->precision == instruction->format &&
            other->vector_bits == instruction->vector_bits)
            share = other;
    if (!share)
        *(share = LIST_ADD(region->flops_by)) =
            (struct flop_share){ instruction->format, instruction->vector_bits, 0 };
    share->flops += flops;
    region->flops += flops;
    region->fma_flops += instruction->is_fma ? flops : 0;
    region->divide_flops += instruction->is_slow ? flops : 0;
}

static int most_flops_first(const void *a, const void *b)
{
    const double x = ((const struct flop_share *)a)->flops,
                 y = ((const struct flop_share *)b)->flops;
    return (x < y) - (x > y);
}

/* Returns the flops of the instructions that have a mask. */
static double add_work(const struct loop_view *view, struct region *region)
{
    double masked_flops = 0;

    region->flops = region->bytes = 0;
    EACH (block, view->routine->blocks) {
        for (size_t i = block->first; block->loop == view->loop && i < block->end; i++) {
            const struct instruction *instruction = &view->routine->instructions.items[i];
            const double times = view->executions[i];
            if (times > 0 && instruction->flops)
                add_flops(region, instruction, times * instruction->flops);
            masked_flops += instruction->is_masked ? times * instruction->flops : 0;
            region->bytes += times * (instruction->loaded + instruction->stored);
            region->calls |= times > 0 && instruction->flow == FLOW_CALL;
        }
    }
    LIST_SORT(region->flops_by, most_flops_first);
    if (region->flops_by.count) {
        region->precision = number_format_names[region->flops_by.items->precision];
        region->vector_bits = region->flops_by.items->vector_bits;
    }
    return masked_flops;
}

/* A sample of the kernel's work lands on the instruction after the system call. */
static bool is_mostly_system_calls(const struct unit *unit, int loop)
{
    const struct routine *routine = unit->routine;
    int samples = 0;
    for (size_t b = 1; unit->parts[loop].times.samples && b < routine->blocks.count; b++)
        if (routine->blocks.items[b].loop == loop &&
            instruction_is_system_call(routine_last(routine, &routine->blocks.items[b - 1])))
            samples += unit->samples[routine->blocks.items[b].first];
    return 2 * samples > unit->parts[loop].times.samples;
}

static const char *why_uncounted(const struct builder *builder, const struct unit *unit,
                                 const struct loop_counts *counts, const struct part *part)
{
    const double seconds = part->counted_seconds + part->uncounted_seconds;

    if (builder->sources->why_uncounted || unit->routine->problem)
        return builder->sources->why_uncounted ? builder->sources->why_uncounted
                                               : unit->routine->problem;
    if (is_mostly_system_calls(unit, (int)(part - unit->parts)))
        return "its time is the kernel's, in system calls";
    if (!unit->counting_copy || counts->counted_share == 0 ||
        (part->uncounted_seconds > 0 && counts->instructions == 0))
        return builder->sources->counting->server.channel->troubles & TROUBLE_PATCH
                   ? "the system does not let a program's code be changed"
                   : "it ended before its counters were in place";
    /* The first value of an induction register is lost if a loop runs twice at once on one block.
     */
    if (seconds > 0 && counts->instructions - counts->traced_instructions >
                           IMPOSSIBLE_RATE * (seconds + 100 * TICK_SECONDS))
        return "its counters were disturbed, as by threads that were not started by pthread_create";
    return nullptr;
}

static const char *why_rough(const struct builder *builder, const struct loop_counts *counts,
                             const struct region *region, double masked_flops)
{
    const bool timed_with_counters = builder->sources->timing == builder->sources->counting;
    const double added = counts->added_instructions / counts->instructions;

    if (masked_flops > MOST_MASKED_SHARE * region->flops)
        return text_format(
            "it may be too high, since %.0f%% of the flops are in instructions with a mask, "
            "and lanes that a mask turns off are counted too",
            100 * masked_flops / region->flops);
    if (counts->counted_share < LEAST_COUNTED_SHARE)
        return text_format("only %.0f%% of its time had counters", 100 * counts->counted_share);
    if (timed_with_counters &&
        counts->traced_instructions > (1 - LEAST_TIMED_SHARE) * counts->instructions)
        return "most of it ran while it was being traced";
    if (timed_with_counters && added > NOTICEABLE_SHARE &&
        counts->added_instructions / SLOW_CLOCK_HZ > NOTICEABLE_SHARE * region->cpu_seconds)
        return text_format("the counters add %.0f%% to its instructions", 100 * added);
    if (timed_with_counters &&
        counts->busiest_counter * ADDITION_IN_MEMORY_SECONDS > region->cpu_seconds)
        return "a counter in memory comes round so often that it may have slowed it";
    return nullptr;
}

static struct loop_view view_of(struct builder *builder, struct unit *unit, int loop)
{
    const struct executions *executions = executions_for(builder, unit);
    return (struct loop_view){
        .module = text_of(unit->module->path),
        .places = unit->module->places,
        .routine = unit->routine,
        .loop = loop,
        .executions = executions->times,
        .samples = unit->samples,
        .traffic_variation = executions->loops[loop].traffic_variation,
        .tallies = builder->sources->counting->windows
                       ? (const struct site_tally *const *)executions->tallies
                       : nullptr,
    };
}

static const char *name_of(const struct unit *unit)
{
    const struct function *function = unit->routine->function;
    const char *symbol = function->symbol;
    if (!symbol && unit->sample_count >= FEWEST_SAMPLES)
        symbol = places_symbol(unit->module->places, function->span.start);
    return image_function_name(&unit->module->image, function->span.start, symbol);
}

/* The calling loop that accounts for most of a region's time, or nullptr. */
static const struct call *main_caller(const struct code *code, const struct times *times,
                                      double *fraction)
{
    const struct call *best = nullptr;
    EACH (candidate, times->by_call) {
        const struct call *call = &code->calls.items[candidate->call - 1];
        double seconds = 0;
        EACH (other, times->by_call)
            if (code->calls.items[other->call - 1].unit == call->unit &&
                code->calls.items[other->call - 1].loop == call->loop)
                seconds += other->cpu_seconds;
        if (seconds / times->cpu_seconds > *fraction) {
            best = call;
            *fraction = seconds / times->cpu_seconds;
        }
    }
    return best;
}

static void describe(struct builder *builder, struct unit *unit, struct loop_view view,
                     struct region *region)
{
    const struct part *part = &unit->parts[view.loop];
    double fraction = 0;
    const struct call *call =
        main_caller(builder->sources->counting->code, &part->times, &fraction);

    region->function = name_of(unit);
    region->module = view.module;
    region->is_loop = view.loop > 0;
    region->footprint_bytes = footprint_of(unit->routine, view.loop, &part->times, region->threads);
    if (region->uncounted)
        view.executions = nullptr;
    if (part->untraced_fraction > MOST_UNTRACED_SHARE)
        region->traffic_unknown = "most of the code that ran around it could not be traced";
    else if (executions_for(builder, unit)->loops[view.loop].changed_unseen)
        region->traffic_unknown = "its speed changed greatly after the caches were last simulated";
    if (region->traffic_unknown)
        view.tallies = nullptr;
    evidence_gather(&view, region);
    if (call) {
        const struct loop_view caller = view_of(builder, call->unit, call->loop);
        evidence_name_caller(&caller, name_of(call->unit), fraction, region);
    }
    if (!builder->sources->keeps_source) {
        g_clear_pointer(&region->source.items, g_free);
        g_clear_pointer(&region->assembly.items, g_free);
        region->source.count = region->assembly.count = 0;
    }
}

/* Notes the regions whose calls led to sampled code, since they are needed even without samples. */
static void find_callers(const struct code *code)
{
    EACH (module, code->modules) {
        EACH_UNIT (unit, *module) {
            for (size_t loop = 0; loop < unit->routine->loops.count; loop++) {
                double fraction = 0;
                const struct call *call = main_caller(code, &unit->parts[loop].times, &fraction);
                if (call)
                    call->unit->parts[call->loop].is_caller = true;
            }
        }
    }
}

static void add_loop(struct builder *builder, struct unit *unit, int loop)
{
    struct part *part = &unit->parts[loop];
    const struct loop_counts *counts = &executions_for(builder, unit)->loops[loop];
    const struct loop_view view = view_of(builder, unit, loop);
    const char *uncounted = why_uncounted(builder, unit, counts, part);
    const double untraced = counts->instructions - counts->traced_instructions;
    const bool restores =
        !uncounted && untraced > 0 && builder->sources->timing == builder->sources->counting;

    part->work = (struct work){ NAN, NAN };
    if (part->is_waiting || (!part->times.samples && (uncounted || counts->instructions == 0)))
        return;
    struct region region =
        timed_region(builder, &part->times, restores ? counts->instructions / untraced : 1);
    region.uncounted = uncounted;
    if (!uncounted) {
        const double masked_flops = add_work(&view, &region);
        region.iterations = loop ? counts->iterations : 0;
        region.entries = counts->entries;
        region.rough = region.samples ? why_rough(builder, counts, &region, masked_flops) : nullptr;
        builder->profile->flops += region.flops;
        builder->profile->bytes += region.bytes;
        part->work = (struct work){ region.flops, region.bytes };
    }
    if (!region.samples && !(region.flops > 0) && !part->is_caller)
        return;
    describe(builder, unit, view, &region);
    *LIST_ADD(builder->profile->regions) = region;
}

static void add_stray(struct builder *builder, struct part *part, const char *name, const char *why)
{
    part->work = (struct work){ NAN, NAN };
    if (part->is_waiting || !part->times.samples)
        return;
    struct region region = timed_region(builder, &part->times, 1);
    region.function = name;
    region.uncounted = why;
    *LIST_ADD(builder->profile->regions) = region;
}

static int longest_first(const void *a, const void *b)
{
    const struct region *x = a, *y = b;
    return x->seconds != y->seconds ? (x->seconds < y->seconds) - (x->seconds > y->seconds)
                                    : (x->flops < y->flops) - (x->flops > y->flops);
}

void regions_finish(region_list *regions)
{
    EACH (region, *regions) {
        region->intensity =
            region->flops > 0 && region->bytes > 0 ? region->flops / region->bytes : 0;
        region->flops_per_second =
            region->flops > 0 && region->seconds > 0 ? region->flops / region->seconds : 0;
    }
    LIST_SORT(*regions, longest_first);
}

struct restored_time regions_build(const struct region_sources *sources, struct profile *profile)
{
    struct code *code = sources->counting->code;
    g_autoptr(GHashTable) executions =
        g_hash_table_new_full(nullptr, nullptr, nullptr, free_executions);
    g_autofree uint64_t *totals =
        sources->why_uncounted ? nullptr : channel_totals(&sources->counting->server);
    struct builder builder = { sources, totals, executions, profile, { 0, 0 } };

    find_callers(code);
    EACH (module, code->modules) {
        g_autofree char *file = g_path_get_basename((*module)->path);
        EACH_UNIT (unit, *module) {
            for (int loop = 0; loop < (int)unit->routine->loops.count; loop++)
                add_loop(&builder, unit, loop);
            if (!unit->sample_count) /* Most of a large program's are not needed again. */
                g_hash_table_remove(executions, unit);
        }
        add_stray(&builder, &(*module)->stray, text_of(file),
                  "it is in no function that could be found");
    }
    add_stray(&builder, &code->fileless, "(code without a file)",
              "it was made at run time, as by a JIT compiler, or is the kernel's vDSO");
    regions_finish(&profile->regions);
    return builder.restored;
}
