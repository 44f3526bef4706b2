/* The other end of roofline.h. */
#define ROOFLINE_AGENT_
#include "include/roofline.h"
#include "profile/agent/agent.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 64 };

/* Reading the counters takes longer with every function and thread. A marker is no longer read once
 * its thread has spent this share of its time on reading, plus a grace. Samples then tell its work.
 */
constexpr double READING_SHARE = 0.02;
constexpr double READING_GRACE_SECONDS = 0.05;

struct mark {
    struct mark_totals *totals;
    int depth; /* a region that recurses is timed once */
    double began;
    uint64_t window_ns; /* of all trace windows, when it began */
    bool states_work;   /* its last call did */
    bool is_read;       /* the counters were read when it began */
    uint32_t *slot;     /* where it stands among the open ones */
    struct work own, process;
    struct mark *next;
};

static PER_THREAD struct {
    struct mark **buckets;
    uint32_t open[OPEN_MARK_LIMIT]; /* unless it is the main thread */
    double first_reading, reading_seconds;
} self;
static uint32_t open_in_main_thread[OPEN_MARK_LIMIT];

void marks_forget(void)
{
    memset(&self, 0, sizeof self);
    memset(open_in_main_thread, 0, sizeof open_in_main_thread);
}

void marks_name_open_ones(struct sample_record *sample)
{
    for (int i = 0; i < OPEN_MARK_LIMIT; i++) {
        sample->own_marks[i] = self.open[i];
        sample->main_marks[i] = __atomic_load_n(&open_in_main_thread[i], __ATOMIC_RELAXED);
    }
}

static double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static struct mark *add_mark(const char *name, size_t length, struct mark *next)
{
    const int saved = errno;
    const uint64_t offset = heap_reserve(channel, sizeof(struct mark_totals));
    struct mark *mark = offset ? malloc(sizeof *mark) : nullptr;
    struct record *record = nullptr;

    errno = saved;
    while (mark && !(record = shared_begin_record()) &&
           shared_wait(&channel->orders_given, channel->orders_given))
        continue;
    if (!record) {
        free(mark);
        return nullptr;
    }
    *mark = (struct mark){ .totals = (struct mark_totals *)(channel->heap + offset), .next = next };
    memcpy(mark->totals->name, name, length);
    mark->totals->is_main_thread = SYSTEM_CALL(gettid) == SYSTEM_CALL(getpid);
    record->mark = offset;
    shared_publish(record, RECORD_MARK, false);
    return mark;
}

static struct mark *find(const char *name)
{
    const size_t length = strnlen(name, MARK_NAME_BYTES - 1);
    if (!self.buckets && !(self.buckets = calloc(BUCKETS, sizeof(struct mark *))))
        return nullptr;
    struct mark **bucket =
        &self.buckets[(length ? length * 7 + (unsigned char)name[length - 1] : 0) % BUCKETS];
    for (struct mark *mark = *bucket; mark; mark = mark->next)
        if (memcmp(mark->totals->name, name, length) == 0 && !mark->totals->name[length])
            return mark;

    struct mark *mark = add_mark(name, length, *bucket);
    return mark ? *bucket = mark : nullptr;
}

static void add_block(const struct thread_block *block, void *context)
{
    struct work *sum = context;
    for (uint32_t i = 0, count = channel->counters; i < count; i++) {
        sum->flops += channel->weights[i].flops * (double)block->counters[i];
        sum->bytes += channel->weights[i].bytes * (double)block->counters[i];
    }
}

static void add_difference(struct work *total, struct work from, struct work to)
{
    total->flops += to.flops - from.flops;
    total->bytes += to.bytes - from.bytes;
}

/* A region that the main thread marks may hold the other threads' work too. */
static void read_counters(struct mark *mark, bool at_end)
{
    const struct thread_block *block = threads_own_block(nullptr);
    const double start = seconds_now();
    struct mark_totals *totals = mark->totals;
    struct work own = {}, process = {};

    if (block)
        add_block(block, &own);
    if (totals->is_main_thread)
        threads_each_block(add_block, &process);
    if (at_end) {
        add_difference(&totals->own, mark->own, own);
        add_difference(&totals->process, mark->process, process);
        totals->read_calls++;
    }
    mark->own = own;
    mark->process = process;
    self.first_reading = self.first_reading > 0 ? self.first_reading : start;
    self.reading_seconds += seconds_now() - start;
}

/* Once a call has been missed, reading later ones is of no use. */
static bool is_worth_reading(const struct mark *mark)
{
    const double elapsed = mark->totals->last_seconds - self.first_reading;
    return channel->counts && !mark->states_work &&
           mark->totals->read_calls == mark->totals->unstated_calls &&
           (mark->totals->calls == 0 ||
            self.reading_seconds < READING_GRACE_SECONDS + READING_SHARE * elapsed);
}

static void begin(struct mark *mark)
{
    struct mark_totals *totals = mark->totals;
    uint32_t *open = totals->is_main_thread ? open_in_main_thread : self.open;

    mark->slot = nullptr;
    for (int i = 0; !mark->slot && i < OPEN_MARK_LIMIT; i++)
        mark->slot = open[i] ? nullptr : &open[i];
    if (mark->slot)
        __atomic_store_n(mark->slot, (uint32_t)((char *)totals - channel->heap), __ATOMIC_RELAXED);
    totals->was_left_out |= !mark->slot;
    totals->is_open = true;
    mark->is_read = is_worth_reading(mark);
    if (mark->is_read)
        read_counters(mark, false);
    mark->window_ns = channel->window_total_ns;
    mark->began = seconds_now();
}

static void end(struct mark *mark, bool states_work)
{
    const double now = seconds_now();
    struct mark_totals *totals = mark->totals;

    if (mark->slot)
        __atomic_store_n(mark->slot, 0, __ATOMIC_RELAXED);
    totals->is_open = false;
    totals->first_seconds = totals->calls++ ? totals->first_seconds : mark->began;
    totals->last_seconds = now;
    totals->seconds += now - mark->began;
    totals->window_seconds += 1e-9 * (double)(channel->window_total_ns - mark->window_ns);
    totals->unstated_calls += !states_work;
    mark->states_work = states_work;
    if (mark->is_read && !states_work)
        read_counters(mark, true);
}

static void take_step(struct mark *mark, int step, double flops, double bytes)
{
    if (step == ROOFLINE_BEGIN_) {
        if (mark->depth++ == 0)
            begin(mark);
    } else if (mark->depth == 0) {
        mark->totals->had_stray_end = true;
    } else {
        mark->totals->stated.flops += flops;
        mark->totals->stated.bytes += bytes;
        if (--mark->depth == 0)
            end(mark, step == ROOFLINE_END_WORK_);
    }
}

EXPORT void roofline_agent_mark(int step, const char *name, double flops, double bytes);
EXPORT void roofline_agent_mark(int step, const char *name, double flops, double bytes)
{
    is_in_agent = true;
    threads_start();
    struct mark *mark = channel && name ? find(name) : nullptr;
    if (mark)
        take_step(mark, step, flops, bytes);
    is_in_agent = false;
}
