#include "profile/recording.h"

#include "profile/plan.h"

#include <limits.h>
#include <string.h>

enum { MOST_HITS = 512 };

/* Less than a tick, so that an order is ready for a thread's next sample. */
constexpr double POLL_SECONDS = 0.003;

struct mapping {
    struct span span;
    uint64_t file_offset;
    struct module *module; /* nullptr for memory without a file */
};

struct process {
    LIST(struct mapping) mappings;
};

struct thread {
    struct part *latest; /* the last region that it worked in */
    bool is_waiting;     /* at its last sample */
};

/* Threads that start in the same function. One that ends before its first sample is taken to have
 * run what the last of them with a sample did. */
struct thread_kind {
    struct part *latest;
    double unplaced_seconds; /* of those that ended before any had a sample */
};

/* Where an address of a process lies. */
struct place {
    struct module *module;
    uint64_t address, bias;
};

static void free_process(void *pointer)
{
    struct process *process = pointer;
    g_free(process->mappings.items);
    g_free(process);
}

static void free_mark(void *pointer)
{
    struct thread_mark *mark = pointer;
    g_hash_table_unref(mark->own);
    g_hash_table_unref(mark->others);
    g_free(mark);
}

struct recording *recording_new(struct code *code, bool counts, struct error *err)
{
    struct recording *recording = g_new0(struct recording, 1);
    recording->code = code;
    recording->processes = g_hash_table_new_full(nullptr, nullptr, nullptr, free_process);
    recording->threads = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    recording->thread_kinds = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    recording->ordered =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
    recording->marks = g_hash_table_new_full(nullptr, nullptr, nullptr, free_mark);
    recording->random = g_rand_new_with_seed(1);
    if (!channel_open(&recording->server, counts, err))
        g_clear_pointer(&recording, recording_free);
    return recording;
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    windows_free(recording->windows);
    channel_close(&recording->server);
    g_hash_table_unref(recording->processes);
    g_hash_table_unref(recording->threads);
    g_hash_table_unref(recording->thread_kinds);
    g_hash_table_unref(recording->ordered);
    g_rand_free(recording->random);
    g_hash_table_unref(recording->marks);
    g_free(recording);
}

/* A table's zeroed value for a key, which is added if it is new. */
static void *entry_of(GHashTable *table, void *key, size_t bytes)
{
    void *value = g_hash_table_lookup(table, key);
    if (!value)
        g_hash_table_insert(table, key, value = g_malloc0(bytes));
    return value;
}

static struct process *process_of(struct recording *recording, const struct record *record)
{
    return entry_of(recording->processes, GUINT_TO_POINTER(record->process),
                    sizeof(struct process));
}

static void take_mapping(struct recording *recording, const struct record *record)
{
    const char *path = channel_heap(&recording->server, record->mapping.path, PATH_MAX);
    g_autofree char *whole = path ? g_strndup(path, PATH_MAX) : nullptr;
    struct process *process = process_of(recording, record);
    const struct mapping mapping = { { record->mapping.start, record->mapping.end },
                                     record->mapping.file_offset,
                                     whole ? code_module(recording->code, whole) : nullptr };
    size_t kept = 0;

    EACH (old, process->mappings)
        if (old->span.start < mapping.span.start || old->span.end > mapping.span.end)
            process->mappings.items[kept++] = *old;
    process->mappings.count = kept;
    *LIST_ADD(process->mappings) = mapping;
}

static struct place locate(const struct process *process, uint64_t address)
{
    for (size_t i = process->mappings.count; i-- > 0;) {
        const struct mapping *mapping = &process->mappings.items[i];
        if (!span_holds(&mapping->span, address))
            continue;
        if (!mapping->module)
            break;
        const uint64_t inside = image_address_of(
            &mapping->module->image, mapping->file_offset + (address - mapping->span.start));
        return (struct place){ mapping->module, inside, address - inside };
    }
    return (struct place){};
}

static void take_start(struct recording *recording, const struct record *record)
{
    const struct place place = locate(process_of(recording, record), record->entry_address);
    const double start = channel_now();

    if (place.module)
        place.module->is_program = true;
    if (place.module && code_is_own_program(place.module)) {
        if (plan_program(&recording->server, recording->code, place.module)) {
            EACH_UNIT (unit, place.module)
                if (unit->counting_copy)
                    channel_order(
                        &recording->server,
                        (struct order){ record->process, 0, unit->counting_copy, place.bias });
        } else {
            recording->server.channel->troubles |= TROUBLE_REGISTER;
        }
    }
    channel_order(&recording->server, (struct order){ .process = record->process });
    channel_answer(&recording->server);
    if (record->process == 1) /* Others may have run while a later one waited. */
        recording->planning_seconds = channel_now() - start;
}

static void order_once(struct recording *recording, struct order order)
{
    if (order.copy && g_hash_table_add(recording->ordered, g_bytes_new(&order, sizeof order)))
        channel_order(&recording->server, order);
}

static void order_copies(struct recording *recording, struct unit *unit,
                         const struct record *record, uint64_t bias)
{
    const struct sample_record *sample = &record->sample;
    struct order order = { record->process, sample->unloads, 0, bias };

    if (recording->spares_libraries && !unit->module->is_program)
        unit->routine->problem = "libraries were left alone, as --no-libraries asks";
    if (recording->server.channel->troubles & TROUBLE_REGISTER || sample->flags & SAMPLE_TRACEABLE)
        return;
    if (!(sample->flags & SAMPLE_COUNTED)) {
        plan_counting(&recording->server, recording->code, unit);
        order.copy = unit->counting_copy;
    } else if (recording->windows && windows_prepare(recording->windows, unit)) {
        order.copy = unit->tracing_copy;
    }
    order_once(recording, order);
}

static bool is_in_callee(const struct code *code, uint32_t number, struct place place)
{
    if (!number || number > code->calls.count)
        return false;
    const struct call *call = &code->calls.items[number - 1];
    return call->unit->module != place.module ||
           (call->may_stay_in_module &&
            !span_holds(&call->unit->routine->function->span, place.address));
}

static void add_call_time(struct times *times, uint32_t call, double cpu_seconds)
{
    EACH (known, times->by_call) {
        if (known->call == call) {
            known->cpu_seconds += cpu_seconds;
            return;
        }
    }
    *LIST_ADD(times->by_call) = (struct call_time){ call, cpu_seconds };
}

/* Every sample so far has the same chance of being among those kept. */
static void keep_hit(struct recording *recording, struct times *times, const struct record *record,
                     struct place place)
{
    const int chosen = g_rand_int_range(recording->random, 0, times->samples);
    struct hit *hit = times->hits.count < MOST_HITS ? LIST_ADD(times->hits)
                      : chosen < MOST_HITS          ? &times->hits.items[chosen]
                                                    : nullptr;
    if (!hit)
        return;
    *hit = (struct hit){ .process = record->process, .address = place.address };
    memcpy(hit->registers, record->sample.registers, sizeof hit->registers);
}

static void add_marked_time(struct recording *recording, uint32_t totals, struct part *part,
                            const struct record *record)
{
    const struct thread_mark *mark =
        totals ? g_hash_table_lookup(recording->marks, GUINT_TO_POINTER(totals)) : nullptr;
    if (!mark)
        return;
    struct marked_time *time =
        entry_of(mark->thread == record->thread ? mark->own : mark->others, part, sizeof *time);
    time->seconds += 1e-9 * (double)record->sample.cpu_ns;
    if (!(record->sample.flags & SAMPLE_COUNTED))
        time->uncounted_seconds += 1e-9 * (double)record->sample.cpu_ns;
}

static void add_time(struct recording *recording, struct times *times, const struct record *record,
                     double cpu_seconds)
{
    times->cpu_seconds += cpu_seconds;
    timeline_add(&recording->timeline, 1e-9 * (double)record->sample.wall_ns, cpu_seconds,
                 1e-9 * (double)record->sample.preempted_ns, &times->seconds);
    if (!times->by_thread)
        times->by_thread = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    *(double *)entry_of(times->by_thread, GUINT_TO_POINTER(record->thread), sizeof(double)) +=
        cpu_seconds;
}

static void add_work(struct recording *recording, struct part *part, const struct record *record,
                     struct place place)
{
    const struct sample_record *sample = &record->sample;
    const double cpu_seconds = 1e-9 * (double)sample->cpu_ns;
    struct times *times = &part->times;

    times->samples += times->samples < G_MAXINT;
    add_time(recording, times, record, cpu_seconds);
    if (is_in_callee(recording->code, sample->call, place))
        add_call_time(times, sample->call, cpu_seconds);
    keep_hit(recording, times, record, place);
    for (int i = 0; i < OPEN_MARK_LIMIT; i++) {
        add_marked_time(recording, sample->own_marks[i], part, record);
        add_marked_time(recording, sample->main_marks[i], part, record);
    }

    if (!recording->server.channel->counts)
        return;
    *(sample->flags & SAMPLE_COUNTED ? &part->counted_seconds : &part->uncounted_seconds) +=
        cpu_seconds;
    if (recording->windows)
        windows_take_sample(recording->windows, part, record);
}

/* Also counts the sample at its instruction. */
static struct part *part_at(struct recording *recording, struct unit *unit, struct place place)
{
    if (!unit)
        return place.module ? &place.module->stray : &recording->code->fileless;
    const ptrdiff_t block = routine_block_holding(unit->routine, place.address),
                    instruction = routine_instruction_at(unit->routine, place.address);
    unit->sample_count++;
    if (instruction >= 0)
        unit->samples[instruction]++;
    else if (!unit->counting_copy && !unit->routine->problem) /* It was decoded wrongly. */
        unit->routine->problem = "it holds data";
    return &unit->parts[block < 0 ? 0 : unit->routine->blocks.items[block].loop];
}

static void take_sample(struct recording *recording, const struct record *record)
{
    const struct sample_record *sample = &record->sample;
    const double time = 1e-9 * (double)sample->wall_ns, cpu_seconds = 1e-9 * (double)sample->cpu_ns;
    const bool in_window = recording->windows && windows_cover(recording->windows, time);

    if (sample->flags & SAMPLE_PROFILER) {
        recording->profilers_seconds += cpu_seconds;
        return;
    }
    const struct place place = locate(process_of(recording, record), sample->address);
    struct unit *unit = place.module ? code_unit_at(place.module, place.address) : nullptr;
    struct part *part = part_at(recording, unit, place);
    struct thread *thread =
        entry_of(recording->threads, GUINT_TO_POINTER(record->thread), sizeof *thread);

    recording->samples += recording->samples < G_MAXINT;
    if (!in_window)
        recording->preempted_seconds += 1e-9 * (double)sample->preempted_ns;
    if (!in_window && thread->latest) {
        thread->latest->times.slept_seconds += 1e-9 * (double)sample->slept_ns;
        thread->latest->times.waiting_seconds += part->is_waiting ? cpu_seconds : 0;
    }
    thread->is_waiting = part->is_waiting;
    if (part->is_waiting) {
        *(in_window ? &recording->profilers_seconds : &recording->waiting_seconds) += cpu_seconds;
        return;
    }
    recording->untraced_window_seconds += in_window ? cpu_seconds : 0;
    part->visits += thread->latest != part;
    thread->latest = part;
    add_work(recording, part, record, place);
    if (unit && recording->server.channel->counts)
        order_copies(recording, unit, record, place.bias);
}

/* For threads that last only a few ticks, this is much of their time. */
static void take_end(struct recording *recording, const struct record *record)
{
    const struct sample_record *rest = &record->sample;
    const double cpu_seconds = 1e-9 * (double)rest->cpu_ns;
    const struct thread *thread =
        entry_of(recording->threads, GUINT_TO_POINTER(record->thread), sizeof *thread);
    struct thread_kind *kind =
        entry_of(recording->thread_kinds, GSIZE_TO_POINTER(rest->address), sizeof *kind);

    if (recording->windows && windows_cover(recording->windows, 1e-9 * (double)rest->wall_ns)) {
        recording->profilers_seconds += cpu_seconds;
    } else if (thread->is_waiting) {
        recording->waiting_seconds += cpu_seconds;
    } else {
        recording->preempted_seconds += 1e-9 * (double)rest->preempted_ns;
        kind->latest = thread->latest ? thread->latest : kind->latest;
        kind->unplaced_seconds += cpu_seconds;
    }
    if (kind->latest && kind->unplaced_seconds > 0) {
        add_time(recording, &kind->latest->times, record, kind->unplaced_seconds);
        kind->unplaced_seconds = 0;
    }
    g_hash_table_remove(recording->threads, GUINT_TO_POINTER(record->thread));
}

static void take_mark(struct recording *recording, const struct record *record)
{
    const struct mark_totals *totals =
        channel_heap(&recording->server, record->mark, sizeof *totals);
    if (!totals)
        return;
    struct thread_mark *mark =
        entry_of(recording->marks, GUINT_TO_POINTER(record->mark), sizeof *mark);
    *mark = (struct thread_mark){ totals, record->thread,
                                  g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                                  g_hash_table_new_full(nullptr, nullptr, nullptr, g_free) };
}

static void take_record(void *context, const struct record *record)
{
    struct recording *recording = context;
    if (record->kind == RECORD_START)
        take_start(recording, record);
    else if (record->kind == RECORD_MAPPING)
        take_mapping(recording, record);
    else if (record->kind == RECORD_SAMPLE)
        take_sample(recording, record);
    else if (record->kind == RECORD_END)
        take_end(recording, record);
    else if (record->kind == RECORD_MARK)
        take_mark(recording, record);
    else if (record->kind == RECORD_CHUNK && recording->windows)
        windows_take_chunk(recording->windows, record);
}

void recording_follow(struct recording *recording)
{
    const uint32_t attention = recording->server.channel->attention;
    channel_read(&recording->server, take_record, recording);
    if (!recording->windows || !windows_work(recording->windows))
        channel_wait(&recording->server, attention, POLL_SECONDS);
}

void recording_finish(struct recording *recording)
{
    channel_read(&recording->server, take_record, recording);
    if (recording->windows)
        windows_close(recording->windows);
    timeline_finish(&recording->timeline);
}
