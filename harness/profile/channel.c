#include "profile/channel.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A record stays unfinished for good if its thread was killed while writing it. */
constexpr double PATIENCE_SECONDS = 2;

static void *map(const struct server *server, size_t bytes, uint64_t offset)
{
    void *mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                         server->descriptor, (off_t)offset);
    return mapping == MAP_FAILED ? nullptr : mapping;
}

bool channel_open(struct server *server, bool counts, struct error *err)
{
    *server = (struct server){ .descriptor = memfd_create("roofline", MFD_CLOEXEC) };
    if (server->descriptor < 0 || ftruncate(server->descriptor, CHANNEL_FILE_BYTES) != 0 ||
        !(server->channel = map(server, sizeof(struct channel), 0)))
        return UNMEASURABLE(err, "cannot get memory for the samples (is ulimit -v or -f set?): %s",
                            g_strerror(errno));
    server->channel->counts = counts;
    server->channel->counters = 1; /* 0 stands for no counter. */
    return true;
}

void channel_close(struct server *server)
{
    EACH (block, server->blocks)
        if (*block)
            munmap(*block, sizeof **block);
    g_free(server->blocks.items);
    if (server->channel)
        munmap(server->channel, sizeof *server->channel);
    if (server->descriptor > 0)
        close(server->descriptor);
    *server = (struct server){};
}

static bool has_waited_too_long(struct server *server)
{
    if (server->stuck_since == 0)
        server->stuck_since = channel_now();
    return channel_now() - server->stuck_since > PATIENCE_SECONDS;
}

void channel_read(struct server *server, void (*take)(void *context, const struct record *record),
                  void *context)
{
    struct channel *channel = server->channel;
    const uint64_t end = MIN(channel->records_begun, channel->records_read + RECORD_LIMIT);

    for (uint64_t index = channel->records_read; index < end; index++) {
        struct record *record = &channel->records[index % RECORD_LIMIT];
        if (record->kind != RECORD_EMPTY && record->kind != RECORD_READ) {
            take(context, record);
            record->kind = RECORD_READ;
        }
        if (index == channel->records_read &&
            (record->kind == RECORD_READ || has_waited_too_long(server))) {
            record->kind = RECORD_EMPTY;
            channel->records_read++;
            server->stuck_since = 0;
        }
    }
}

void channel_wait(const struct server *server, uint32_t seen, double seconds)
{
    const struct timespec limit = { .tv_nsec = (long)(1e9 * seconds) };
    syscall(SYS_futex, &server->channel->attention, FUTEX_WAIT, seen, &limit);
}

const void *channel_heap(const struct server *server, uint64_t offset, size_t bytes)
{
    return offset && offset <= HEAP_BYTES - bytes ? server->channel->heap + offset : nullptr;
}

uint32_t channel_new_counters(const struct server *server, uint32_t count)
{
    const uint32_t first = server->channel->counters;
    if (count > COUNTER_LIMIT - first)
        return 0;
    server->channel->counters += count;
    return first;
}

void channel_order(const struct server *server, struct order order)
{
    struct channel *channel = server->channel;
    if (channel->orders_given == ORDER_LIMIT)
        return;
    channel->orders[channel->orders_given] = order;
    channel->orders_given++;
}

void channel_answer(const struct server *server)
{
    syscall(SYS_futex, &server->channel->orders_given, FUTEX_WAKE, INT_MAX);
}

struct thread_block *channel_block(struct server *server, uint32_t number)
{
    if (number >= server->channel->blocks)
        return nullptr;
    while (server->blocks.count <= number)
        *LIST_ADD(server->blocks) = nullptr;
    if (!server->blocks.items[number])
        server->blocks.items[number] =
            map(server, sizeof(struct thread_block), block_offset(number));
    return server->blocks.items[number];
}

/* A thread that waits is woken only once half of its chunks are free, to save switching. */
void channel_release_chunk(struct thread_block *block)
{
    const uint32_t filled = block->chunks_filled - ++block->chunks_read;
    if (filled == CHUNK_COUNT / 2 || filled == 0)
        syscall(SYS_futex, &block->chunks_read, FUTEX_WAKE, 1);
}

/* Reading, unlike mapping, takes no memory for the pages that no thread wrote. */
uint64_t *channel_totals(const struct server *server)
{
    const uint32_t count = server->channel->counters;
    uint64_t *totals = g_new0(uint64_t, count);
    g_autofree uint64_t *counters = g_new(uint64_t, count);

    for (uint32_t block = 0; block < server->channel->blocks; block++) {
        const ssize_t size =
            pread(server->descriptor, counters, count * sizeof *counters,
                  (off_t)(block_offset(block) + offsetof(struct thread_block, counters)));
        for (ssize_t i = 0; i < size / (ssize_t)sizeof *counters; i++)
            totals[i] += counters[i];
    }
    return totals;
}
