/* roofline's side of the file that it shares with the agent. */
#ifndef PROFILE_CHANNEL_H
#define PROFILE_CHANNEL_H

#include "model/error.h"
#include "model/list.h"
#include "profile/protocol.h"

struct server {
    struct channel *channel;
    int descriptor;
    double stuck_since; /* when the oldest unread record was first found unfinished, or 0 */
    LIST(struct thread_block *) blocks; /* those that have been mapped, by their numbers */
};

/* The clock that samples use, in seconds. */
static inline double channel_now(void) { return 1e-6 * (double)g_get_monotonic_time(); }

bool channel_open(struct server *server, bool counts, struct error *err);
void channel_close(struct server *server);

/* Calls `take` for every finished record that it has not had yet. */
void channel_read(struct server *server, void (*take)(void *context, const struct record *record),
                  void *context);

/* Sleeps until the agent calls or a signal comes, unless `attention` has changed from `seen`. */
void channel_wait(const struct server *server, uint32_t seen, double seconds);

/* The bytes in the heap at an offset that the agent gave, or nullptr if they are not all in it. */
const void *channel_heap(const struct server *server, uint64_t offset, size_t bytes);

/* Gives the first of that many new counters, or 0 if there are too few left. */
uint32_t channel_new_counters(const struct server *server, uint32_t count);

void channel_order(const struct server *server, struct order order);

/* Wakes the processes that wait for their orders. */
void channel_answer(const struct server *server);

/* A thread's block, or nullptr if it cannot be mapped. */
struct thread_block *channel_block(struct server *server, uint32_t number);

/* Lets a thread use its oldest chunk again. */
void channel_release_chunk(struct thread_block *block);

/* Each counter summed over every thread of every process; for g_free. */
uint64_t *channel_totals(const struct server *server);

#endif
