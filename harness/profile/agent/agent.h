/* The library that LD_PRELOAD puts into a profiled program. It samples the threads, installs the
 * copies of functions that roofline sends, and keeps the markers' totals.
 *
 * It must never change what the program sees, so it keeps errno, prints nothing, and leaves no
 * descriptor open. What runs in a signal handler or from a copy calls no function of the C library,
 * because a sanitizer may stand in for that function, or the thread may be in the middle of it. */
#ifndef PROFILE_AGENT_H
#define PROFILE_AGENT_H

#include "profile/agent/cpu.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))
#define PER_THREAD thread_local __attribute__((tls_model("initial-exec")))

/* The function of that name which this library hides. */
#define NEXT(name)                          \
    (__extension__({                        \
        static void *_Atomic next;          \
        if (!next)                          \
            next = dlsym(RTLD_NEXT, #name); \
        (typeof(&name))next;                \
    }))

/* Makes a system call with up to six arguments. A failure gives a negative error number. */
#define SYSTEM_CALL(...) SYSTEM_CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSTEM_CALL_(name, a, b, c, d, e, f, ...) \
    cpu_system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* shared.c */

/* nullptr if the program is not being profiled. */
extern struct channel *channel;
extern uint32_t process_number;
extern PER_THREAD uint32_t thread_number;

void shared_attach(void);

/* Maps a new thread's block. nullptr if that fails. */
struct thread_block *shared_new_block(uint32_t *number);

/* Gives a record to fill in and then publish, or nullptr if roofline has fallen behind. */
struct record *shared_begin_record(void);
void shared_publish(struct record *record, enum record_kind kind, bool urgent);

/* Sleeps for a moment, unless the word has changed. False if roofline has gone. */
bool shared_wait(_Atomic uint32_t *word, uint32_t seen);

uint64_t shared_nanoseconds(clockid_t clock);

/* Guards the tables of mappings and copies. A signal handler must not wait, so it only tries. */
bool shared_try_lock(void);
void shared_lock(void);
void shared_unlock(void);

/* threads.c */

/* Starts the agent, if it has not started yet. */
void threads_start(void);

/* The calling thread's block and its number. nullptr if the thread has none of its own. */
struct thread_block *threads_own_block(uint32_t *number);

/* Calls `visit` for the block of every thread of this process. */
void threads_each_block(void (*visit)(const struct thread_block *block, void *context),
                        void *context);

/* sampling.c */

/* Set while a thread works for the agent, so that a sample is not taken for the program's. */
extern PER_THREAD volatile bool is_in_agent;

/* `routine` is the function that the thread starts in; 0 for a process's first thread. */
void sampling_begin_thread(uint64_t routine);
void sampling_end_thread(void);

/* False if the signal did not come from the sampling timer. */
bool sampling_take(const siginfo_t *info, ucontext_t *context);

/* Reports the thread's time since its last sample as spent in tracing. */
void sampling_discard(void);

/* signals.c */

void signals_start(void);
void signals_unblock_samples(void);

/* mappings.c */

/* Tells roofline which file holds an address, unless it knows. False if that has to wait. */
bool mappings_report(uint64_t address);
void mappings_forget(void);

/* copies.c */

struct installed {
    const struct copy *copy;
    struct span original; /* empty once its library has been unloaded */
    char *code;
    struct installed *_Atomic tracing; /* of a counting copy, if it has one */
    struct installed *counting;        /* of a tracing copy */
};

/* How often the process has called dlclose. */
extern _Atomic uint32_t unloads;

/* Asks for the copies of the program's own functions, and installs them. */
void copies_start(void);
void copies_after_fork(void);

/* Installs what roofline has ordered since the last call. */
void copies_follow_orders(void);

/* The copy whose code holds an address, or else the counting copy whose original does; or nullptr.
 */
const struct installed *copies_find(uint64_t address);

/* If a relay lies at the address, gives that of the instruction which it stands in for; or else the
 * address itself. A relay may lie in another function's bytes. */
uint64_t copies_behind_relay(uint64_t address);

/* Turns the jumps from counting copies to tracing copies on or off. */
void copies_set_tracing(bool on);

/* Takes all patches out for good, since the program wants the counters' register for itself. */
void copies_give_up(void);
bool copies_are_allowed(void);

/* position.c */

/* Where an interrupted thread is, if that is in a copy. */
struct position {
    const struct installed *in; /* nullptr in a function that has no copy */
    const struct point *point;  /* nullptr outside the copy itself */
    uint64_t address;           /* in the original */
    bool is_exact;
};

struct position position_of(const ucontext_t *context);

/* At an exact position: saves the counts that are in registers, and changes the context to what it
 * would be in the original. position_return undoes the change. */
void position_leave(const struct position *position, ucontext_t *context);
void position_return(const struct position *position, ucontext_t *context);

/* Moves a thread from the original into a copy. False if the copy has no place for it. */
bool position_enter(const struct installed *copy, ucontext_t *context);

/* tracing.c */

bool tracing_window_is_open(void);

/* marks.c */

/* In a forked child, whose totals are its own. */
void marks_forget(void);

void marks_name_open_ones(struct sample_record *sample);

#endif
