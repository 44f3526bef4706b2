/* The shared file through which roofline and its agent talk while the program runs. The agent
 * writes records, and roofline answers with orders to install copies of functions. Being a shared
 * mapping, the file keeps what was written through _exit, fork and crashes. */
#ifndef PROFILE_PROTOCOL_H
#define PROFILE_PROTOCOL_H

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Holds the path of the shared file. */
#define CHANNEL_VARIABLE "ROOFLINE_CHANNEL"

/* The file is sparse, and this is past what any number of threads will take. */
constexpr int64_t CHANNEL_FILE_BYTES = (int64_t)1 << 44;

/* Runtimes take real-time signals from both ends of the range, so this one lies further in. */
#define SAMPLE_SIGNAL (SIGRTMAX - 7)

enum {
    REGISTER_COUNT = 16,
    MARK_NAME_BYTES = 96,
    OPEN_MARK_LIMIT = 8,    /* that a sample names, for one thread */
    RECORD_LIMIT = 1 << 15, /* that wait to be read: half a second's samples of 256 threads */
    ORDER_LIMIT = 1 << 20,
    COUNTER_LIMIT = 1 << 19,
    HEAP_BYTES = 1 << 27,
    CHUNK_BYTES = 1 << 16, /* of trace events */
    CHUNK_COUNT = 8,
    LARGEST_PAGE_BYTES = 1 << 16,
};

enum trouble {
    TROUBLE_REGISTER = 1 << 0, /* the program took the register that points to the counters */
    TROUBLE_PATCH = 1 << 1,    /* the system would not let code be changed */
    TROUBLE_NO_BLOCK = 1 << 2, /* a thread could not get counters of its own */
};

enum record_kind {
    RECORD_EMPTY,
    RECORD_START,   /* a process began a program, and waits for its orders */
    RECORD_MAPPING, /* comes before the first sample that lies in it */
    RECORD_SAMPLE,
    RECORD_END,   /* a thread's time after its last sample; the address is its start routine */
    RECORD_MARK,  /* a thread used a marker's name for the first time */
    RECORD_CHUNK, /* a thread filled a chunk with trace events */
    RECORD_READ,  /* roofline has dealt with it */
};

enum sample_flag {
    SAMPLE_COUNTED = 1 << 0,   /* the function had counters */
    SAMPLE_TRACEABLE = 1 << 1, /* it had a tracing copy too */
    SAMPLE_PROFILER = 1 << 2,  /* the time went to tracing or to the agent, not to the program */
};

/* A sample shows the thread as it would be in the original code, though it may run a copy. */
struct sample_record {
    uint64_t address, registers[REGISTER_COUNT];
    uint64_t wall_ns;
    uint64_t cpu_ns, preempted_ns, slept_ns; /* since the thread's last sample */
    uint32_t flags;
    uint32_t unloads; /* how often the process has called dlclose */
    uint32_t call;    /* the number of the call into another module that is under way, or 0 */
    /* The totals of the markers that are open in this thread, and in the main thread; or 0. */
    uint32_t own_marks[OPEN_MARK_LIMIT], main_marks[OPEN_MARK_LIMIT];
};

struct record {
    _Atomic uint32_t kind;    /* written last */
    uint32_t process, thread; /* numbered from 1, since the system uses its own numbers again */
    union {
        struct sample_record sample;
        struct {
            uint64_t start, end, file_offset;
            uint64_t path; /* in the heap; 0 for memory without a file */
        } mapping;
        struct {
            uint32_t block, index, window, cpu;
        } chunk;
        uint64_t entry_address; /* of a start */
        uint64_t mark;          /* in the heap */
    };
};

struct work {
    double flops, bytes;
};

/* One thread's totals for one marker's name. */
struct mark_totals {
    char name[MARK_NAME_BYTES];
    bool is_main_thread;
    double seconds, first_seconds, last_seconds;
    double window_seconds; /* the part of `seconds` that fell into trace windows */
    uint64_t calls, unstated_calls;
    struct work stated;
    bool is_open, had_stray_end;
    uint64_t read_calls;      /* of the unstated ones: those around which the counters were read */
    bool was_left_out;        /* of samples, because too many markers were open */
    struct work own, process; /* by this thread, and by all threads */
};

struct order {
    uint32_t process, unloads;
    uint64_t copy; /* in the heap; 0 ends the answer to a start */
    uint64_t bias; /* what the loader added to the module's addresses */
};

struct channel {
    bool counts;                /* false in a run that is only timed */
    _Atomic uint32_t attention; /* roofline sleeps until this changes */
    _Atomic uint32_t troubles, processes, threads, blocks, counters, orders_given;
    _Atomic uint64_t signal_handled_ns[NSIG]; /* when a handler of the program last ran */
    _Atomic uint64_t records_begun, records_read, heap_used;

    /* The trace window is open while its number is odd, but never past the deadline. */
    _Atomic uint32_t window;
    _Atomic uint64_t window_deadline_ns;
    _Atomic uint64_t window_total_ns; /* of all windows so far; it advances while one is open */

    struct record records[RECORD_LIMIT]; /* a ring */
    struct order orders[ORDER_LIMIT];
    struct work weights[COUNTER_LIMIT]; /* the work that one count of each counter stands for */
    alignas(16) char heap[HEAP_BYTES];
};

/* Each thread has a block, further on in the file. Only the pages that are written take memory. */
struct thread_block {
    uint64_t chunks[CHUNK_COUNT][CHUNK_BYTES / sizeof(uint64_t)];
    uint64_t next_event; /* an offset into the block */
    bool tracing;        /* a tracing copy leaves at its next loop once this is false */
    _Atomic uint32_t chunks_filled, chunks_read;
    uint64_t call_stack_pointer; /* at the latest call into another module */
    uint32_t call;
    uint64_t counters[COUNTER_LIMIT];
};

static inline uint64_t whole_pages(uint64_t bytes)
{
    return (bytes + LARGEST_PAGE_BYTES - 1) / LARGEST_PAGE_BYTES * LARGEST_PAGE_BYTES;
}

static inline uint64_t block_offset(uint32_t block)
{
    return whole_pages(sizeof(struct channel)) + block * whole_pages(sizeof(struct thread_block));
}

/* Gives the offset of zeroed room in the heap, or 0 if the heap is full. */
static inline uint64_t heap_reserve(struct channel *channel, uint64_t bytes)
{
    enum { ALIGNMENT = 64 }; /* Threads must not share a cache line of markers' totals. */
    const uint64_t size = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT,
                   offset = ALIGNMENT + atomic_fetch_add(&channel->heap_used, size);
    return offset + size <= HEAP_BYTES ? offset : 0;
}

#endif
