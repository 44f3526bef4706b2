/* Starts the agent, and gives every thread a sampling timer and a block of counters. */
#include "profile/agent/agent.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <threads.h>

enum { THREAD_LIMIT = 1 << 16 }; /* alive at once; any more are neither sampled nor counted apart */

/* What a thread holds. It goes to a later thread when this one ends. These are not allocated,
 * because an allocator may start a thread from inside malloc. */
struct thread {
    atomic_bool taken;
    struct thread_block *_Atomic block;
    uint32_t block_number;
    void *(*posix_routine)(void *);
    int (*c11_routine)(void *);
    void *argument;
};
static struct thread threads[THREAD_LIMIT];
static _Atomic size_t threads_used;
static PER_THREAD struct thread *self;
static pthread_key_t ending;

static struct thread *take_thread(void)
{
    for (size_t i = 0; i < THREAD_LIMIT; i++) {
        if (threads[i].taken || atomic_exchange(&threads[i].taken, true))
            continue;
        for (size_t used = threads_used;
             used <= i && !atomic_compare_exchange_weak(&threads_used, &used, i + 1);)
            continue;
        return &threads[i];
    }
    return nullptr;
}

struct thread_block *threads_own_block(uint32_t *number)
{
    if (self && number)
        *number = self->block_number;
    return self ? self->block : nullptr;
}

void threads_each_block(void (*visit)(const struct thread_block *block, void *context),
                        void *context)
{
    for (size_t i = 0; i < threads_used; i++)
        if (threads[i].block)
            visit(threads[i].block, context);
}

static void begin_thread(struct thread *thread, uint64_t routine)
{
    self = thread;
    thread_number = ++channel->threads;
    if (copies_are_allowed()) {
        if (!thread->block)
            thread->block = shared_new_block(&thread->block_number);
        if (thread->block)
            cpu_use_block(thread->block);
        else /* It goes on with its parent's. */
            channel->troubles |= TROUBLE_NO_BLOCK;
    }
    pthread_setspecific(ending, thread);
    sampling_begin_thread(routine);
}

static void end_thread(void *)
{
    struct thread *thread = self;
    sampling_end_thread();
    self = nullptr;
    thread->taken = false;
}

static void begin_child(void)
{
    process_number = ++channel->processes;
    for (size_t i = 0; i < threads_used; i++) {
        threads[i].taken = false;
        threads[i].block = nullptr;
    }
    threads_used = 0;
    shared_unlock(); /* Only the forking thread lives on. */
    mappings_forget();
    marks_forget();
    copies_after_fork();
    begin_thread(take_thread(), 0);
}

/* A thread that began before the agent has no counters, and would crash in a copy. */
static bool is_only_thread(void)
{
    enum { LINKS_WITH_ONE_THREAD = 3 };
    struct stat status = {};
    return SYSTEM_CALL(newfstatat, 0, "/proc/self/task", &status) == 0 &&
           status.st_nlink <= LINKS_WITH_ONE_THREAD;
}

static void start(void)
{
    const int saved = errno;
    shared_attach();
    if (channel) {
        process_number = ++channel->processes;
        if (channel->counts && (cpu_block() || !is_only_thread()))
            copies_give_up();
        pthread_key_create(&ending, end_thread);
        pthread_atfork(nullptr, nullptr, begin_child);
        signals_start();
        begin_thread(take_thread(), 0);
        copies_start();
    }
    errno = saved;
}

/* Another library's constructor may need the agent before this one runs. It cannot have started a
 * second thread by then, so there is no race. */
__attribute__((constructor)) void threads_start(void)
{
    static atomic_bool started;
    if (!started && !atomic_exchange(&started, true))
        start();
}

static void *run_thread(void *pointer)
{
    struct thread *thread = pointer;
    begin_thread(thread, thread->posix_routine ? (uint64_t)thread->posix_routine
                                               : (uint64_t)thread->c11_routine);
    return thread->posix_routine ? thread->posix_routine(thread->argument)
                                 : (void *)(intptr_t)thread->c11_routine(thread->argument);
}

static int create(pthread_t *handle, const pthread_attr_t *attributes, struct thread *thread)
{
    const int failure = NEXT(pthread_create)(handle, attributes, run_thread, thread);
    if (failure)
        thread->taken = false;
    return failure;
}

EXPORT int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                          void *(*start_routine)(void *), void *arg)
{
    threads_start();
    struct thread *thread = channel ? take_thread() : nullptr;
    if (!thread)
        return NEXT(pthread_create)(newthread, attr, start_routine, arg);
    thread->posix_routine = start_routine;
    thread->argument = arg;
    return create(newthread, attr, thread);
}

EXPORT int thrd_create(thrd_t *thr, thrd_start_t func, void *arg)
{
    threads_start();
    struct thread *thread = channel ? take_thread() : nullptr;
    if (!thread)
        return NEXT(thrd_create)(thr, func, arg);
    thread->posix_routine = nullptr;
    thread->c11_routine = func;
    thread->argument = arg;
    return create(thr, nullptr, thread) ? thrd_error : thrd_success;
}
