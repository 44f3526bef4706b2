#include "measure/tasks.h"

static bool selects(unsigned mask, unsigned value) { return !mask || mask >> value & 1; }

static bool wants_compute(const struct selection *selection, uint32_t features,
                          const struct compute_kernel *kernel)
{
    const unsigned precisions =
        selection->precisions ? selection->precisions : 1U << FP64 | 1U << FP32;
    return cpu_has(features, kernel->features) && selects(selection->isas, kernel->isa) &&
           selects(precisions, kernel->precision) && selects(selection->ops, kernel->op) &&
           kernel->chains_per_add <= 1;
}

const struct compute_kernel *tasks_roof(const struct selection *selection, uint32_t features,
                                        enum precision precision)
{
    const bool selected =
        selection->precisions ? selection->precisions >> precision & 1 : precision <= FP32;
    return selected ? kernel_roof_among(precision, features, selection->isas, selection->ops)
                    : nullptr;
}

struct selection tasks_narrow(const struct selection *selection, enum scope scope)
{
    struct selection narrow = *selection;
    if (scope == SCOPE_PER_CORE) {
        narrow.roofs_only = narrow.skip_memory = true;
        narrow.skip_compute = false;
        narrow.precisions =
            selection->precisions ? selection->precisions & -selection->precisions : 1U << FP64;
    }
    if (scope != SCOPE_THREADS && scope != SCOPE_CORE && scope != SCOPE_ALL) {
        narrow.roofs_only = true;
        narrow.skip_compute |= scope == SCOPE_REMOTE;
        narrow.patterns = 1U << PATTERN_ADD | 1U << PATTERN_LOAD | 1U << PATTERN_UPDATE;
        narrow.levels = 1U << LEVEL_DRAM | (scope == SCOPE_REMOTE ? 0 : 1U << LEVEL_L3);
    }
    return narrow;
}

/* The widest selected kernel that is narrower than `below_bits`. */
static const struct memory_kernel *memory_kernel(const struct selection *selection,
                                                 uint32_t features, enum pattern pattern,
                                                 int below_bits)
{
    const struct memory_kernel *kernel, *widest = nullptr;
    for (size_t i = 0; (kernel = kernel_memory_at(i)); i++)
        if (kernel->pattern == pattern && kernel->precision == tasks_array_precision(selection) &&
            kernel->vector_bits < below_bits && cpu_has(features, kernel->features) &&
            selects(selection->isas, kernel->isa))
            widest = kernel;
    return widest;
}

bool tasks_check(const struct selection *selection, uint32_t features, struct error *err)
{
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (selection->isas >> isa & 1 && !kernel_isa_runs((enum isa)isa, features))
            return UNMEASURABLE(err, "this CPU lacks the instruction set %s", isa_names[isa]);
    if (selection->isas >> ISA_AMX & 1 && !(selection->precisions >> FP16))
        return BAD_INPUT(
            err, "AMX has no fp64 or fp32 arithmetic; choose --precision bf16, int8 or fp16");
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (selection->precisions >> precision & 1 &&
            !tasks_roof(selection, features, (enum precision)precision))
            return UNMEASURABLE(err, "this CPU lacks %s arithmetic%s", precision_names[precision],
                                selection->isas ? " in that instruction set" : "");
    if (selection->nontemporal &&
        !memory_kernel(selection, features, (enum pattern)__builtin_ctz(selection->patterns),
                       G_MAXINT)
             ->has_nontemporal)
        return BAD_INPUT(err, "that kernel has no non-temporal form here");
    return true;
}

enum precision tasks_array_precision(const struct selection *selection)
{
    return selects(selection->precisions, FP64) ? FP64 : FP32;
}

static void add_memory_tasks(const struct selection *selection, uint32_t features, enum level level,
                             task_list *tasks)
{
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        const struct memory_kernel *kernel =
            memory_kernel(selection, features, (enum pattern)pattern, G_MAXINT);
        if (!kernel || !selects(selection->patterns, pattern))
            continue;
        /* Non-temporal stores go to DRAM whatever the size of the arrays. */
        for (int streamed = 0; streamed <= (level == LEVEL_DRAM && kernel->has_nontemporal);
             streamed++)
            LIST_ADD(*tasks)->workload = (struct workload){
                .memory = kernel, .level = level, .streams = 1, .nontemporal = streamed
            };
    }
}

/* Loads at half the size must be about as fast, or the size lies on a slope between two levels. */
static void add_plateau_check(const struct selection *selection, const struct team *team,
                              enum level level, task_list *tasks)
{
    const struct memory_kernel *load =
        memory_kernel(selection, team->topology->features, PATTERN_LOAD, G_MAXINT);
    const struct member *member = team->members.items;
    if (load && selects(selection->patterns, PATTERN_LOAD) && level >= LEVEL_L3 &&
        member->bytes[level] >= 6 * member->share_bytes[level - 1])
        *LIST_ADD(*tasks) = (struct task){
            .workload = { .memory = load, .level = level, .streams = 1, .halved = true },
            .role = ROLE_PLATEAU_CHECK
        };
}

static void add_sweep_tasks(const struct selection *selection, const struct team *team, int deepest,
                            task_list *tasks)
{
    const enum pattern pattern = selection->series == SERIES_MIXED
                                     ? PATTERN_UPDATE
                                     : (enum pattern)__builtin_ctz(selection->patterns);
    const struct workload dram = { .memory = memory_kernel(selection, team->topology->features,
                                                           pattern, G_MAXINT),
                                   .level = LEVEL_DRAM,
                                   .streams = 1,
                                   .nontemporal = selection->nontemporal };

    for (size_t i = 0; selection->series == SERIES_SIZE && i < selection->sizes->count; i++) {
        struct task task = { .workload = dram, .series = SERIES_SIZE };
        task.workload.bytes = selection->sizes->items[i];
        task.workload.level = team_level_of(team->members.items, task.workload.bytes);
        if (deepest == LEVEL_DRAM)
            *LIST_ADD(*tasks) = task;
    }
    if (selection->series == SERIES_THREADS && deepest == LEVEL_DRAM)
        *LIST_ADD(*tasks) = (struct task){ .workload = dram, .series = SERIES_THREADS };
    /* An element is 16 bytes, so the plain update is 1/16 of a flop a byte, and 512 FMAs are 64. */
    for (int fmas = 0; selection->series == SERIES_MIXED && deepest == LEVEL_DRAM && fmas <= 512;
         fmas = MAX(1, 2 * fmas)) {
        *LIST_ADD(*tasks) = (struct task){ .workload = dram, .series = SERIES_MIXED };
        tasks->items[tasks->count - 1].workload.fmas = fmas;
    }
}

task_list tasks_for(const struct selection *selection, const struct team *team, int deepest)
{
    const uint32_t features = team->topology->features;
    const struct compute_kernel *kernel;
    task_list tasks = {};

    for (size_t i = 0; !selection->skip_compute && (kernel = kernel_compute_at(i)); i++)
        if (selection->roofs_only ? kernel == tasks_roof(selection, features, kernel->precision)
                                  : wants_compute(selection, features, kernel))
            LIST_ADD(tasks)->workload.compute = kernel;
    bool has_roof = false;
    EACH (task, tasks)
        has_roof = has_roof || task->workload.compute ==
                                   kernel_roof(task->workload.compute->precision, features);
    if (!has_roof && selection->series == SERIES_NONE)
        *LIST_ADD(tasks) =
            (struct task){ .workload.compute = kernel_roof(FP64, features), .role = ROLE_CLOCK };
    const bool by_level = !selection->skip_memory &&
                          (selection->series == SERIES_NONE || selection->series == SERIES_MIXED);
    for (int level = 0; by_level && level <= deepest; level++) {
        if (selects(selection->levels, level) && team_bytes(team, (enum level)level)) {
            add_memory_tasks(selection, features, (enum level)level, &tasks);
            add_plateau_check(selection, team, (enum level)level, &tasks);
        }
    }
    if (selection->series != SERIES_NONE)
        add_sweep_tasks(selection, team, deepest, &tasks);
    return tasks;
}

bool tasks_variant(const struct selection *selection, uint32_t features,
                   const struct workload *best, int stage, struct workload *variant)
{
    *variant = *best;
    if (best->compute) { /* The other ratio of FMAs to adds follows in the table. */
        if (best->compute->op != OP_FMA_ADD || stage > 1)
            return false;
        variant->compute += stage + 1 - best->compute->chains_per_add;
        return true;
    }
    variant->memory = memory_kernel(selection, features, best->memory->pattern, G_MAXINT);
    if (stage < TASK_STAGES - 1) {
        variant->streams = 1 << stage;
        return true;
    }
    /* Half the width is faster on some cores, where the widest vectors lower the clock. */
    variant->memory =
        memory_kernel(selection, features, best->memory->pattern, variant->memory->vector_bits);
    return !best->fmas && variant->memory && variant->memory->vector_bits >= 128 &&
           variant->memory->has_nontemporal >= best->nontemporal;
}

int tasks_passes(const struct task *task)
{
    const struct workload *workload = &task->workload;
    if (task->series || workload_is_beyond_core(workload))
        return 1;
    /* Only in L2 does the place of the arrays matter. */
    return workload->memory && workload->level == LEVEL_L2 ? TASK_PASSES : 2;
}

struct task *tasks_full_size(const task_list *tasks, const struct task *check)
{
    EACH (task, *tasks)
        if (task->role == ROLE_ROW && task->workload.memory &&
            task->workload.memory->pattern == PATTERN_LOAD &&
            task->workload.level == check->workload.level)
            return task;
    g_assert_not_reached();
}

void tasks_restart(struct task *task)
{
    rounds_free(&task->rounds);
    *task = (struct task){ .workload = task->workload,
                           .role = task->role,
                           .series = task->series,
                           .is_second_try = true };
}

void tasks_free(task_list *tasks)
{
    EACH (task, *tasks)
        rounds_free(&task->rounds);
    g_free(tasks->items);
    *tasks = (task_list){};
}
