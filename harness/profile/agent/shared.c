/* The agent's side of the shared file. */
#include "profile/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

struct channel *channel;
uint32_t process_number;
PER_THREAD uint32_t thread_number;

static char channel_path[64]; /* The program may change its environment. */
static atomic_bool locked;

/* The path names a descriptor of roofline's process. A daemon may outlive that process, and the
 * path may then lead to somebody's file, which the size gives away. */
static bool channel_is_there(void)
{
    struct stat status;
    status.st_size = 0;
    return SYSTEM_CALL(newfstatat, AT_FDCWD, channel_path, &status) == 0 &&
           status.st_size == CHANNEL_FILE_BYTES;
}

static void *map(size_t bytes, uint64_t offset)
{
    const long descriptor =
        channel_is_there() ? SYSTEM_CALL(openat, AT_FDCWD, channel_path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return nullptr;
    const long mapping = SYSTEM_CALL(mmap, 0, bytes, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_NORESERVE, descriptor, offset);
    SYSTEM_CALL(close, descriptor);
    if (mapping < 0)
        return nullptr;
    SYSTEM_CALL(madvise, mapping, bytes, MADV_DONTDUMP);
    return (void *)mapping;
}

void shared_attach(void)
{
    const char *path = getenv(CHANNEL_VARIABLE);
    if (!path || strlen(path) >= sizeof channel_path)
        return;
    memcpy(channel_path, path, strlen(path) + 1);
    channel = map(sizeof *channel, 0);
}

struct thread_block *shared_new_block(uint32_t *number)
{
    *number = atomic_fetch_add(&channel->blocks, 1);
    return map(sizeof(struct thread_block), block_offset(*number));
}

struct record *shared_begin_record(void)
{
    uint64_t index = channel->records_begun;
    do {
        if (index >= channel->records_read + RECORD_LIMIT)
            return nullptr;
    } while (!atomic_compare_exchange_weak(&channel->records_begun, &index, index + 1));

    struct record *record = &channel->records[index % RECORD_LIMIT];
    record->process = process_number;
    record->thread = thread_number;
    return record;
}

void shared_publish(struct record *record, enum record_kind kind, bool urgent)
{
    record->kind = kind;
    if (urgent) {
        channel->attention++;
        SYSTEM_CALL(futex, &channel->attention, FUTEX_WAKE, 1);
    }
}

bool shared_wait(_Atomic uint32_t *word, uint32_t seen)
{
    const struct timespec moment = { .tv_nsec = 20000000 };
    return SYSTEM_CALL(futex, word, FUTEX_WAIT, seen, &moment) != -ETIMEDOUT || channel_is_there();
}

uint64_t shared_nanoseconds(clockid_t clock)
{
    struct timespec time = {};
    SYSTEM_CALL(clock_gettime, clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool shared_try_lock(void) { return !atomic_exchange(&locked, true); }

void shared_lock(void)
{
    while (!shared_try_lock())
        SYSTEM_CALL(sched_yield);
}

void shared_unlock(void) { locked = false; }
