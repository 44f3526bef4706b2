/* Decides when the program's threads are traced, and feeds their events to the cache simulation.
 * Every hot loop should get a window, and all windows together a bounded share of the run. */
#ifndef PROFILE_WINDOWS_H
#define PROFILE_WINDOWS_H

#include "profile/cache/simulation.h"
#include "profile/channel.h"
#include "profile/code.h"

/* nullptr if the machine's caches are not known. With `is_endless`, the first window never closes.
 */
struct windows *windows_new(struct server *server, const struct topology *topology,
                            int sharing_processes, bool is_endless);
void windows_free(struct windows *windows); /* accepts nullptr */

/* Plans a unit's tracing copy once it has been sampled often enough. False while it has none. */
bool windows_prepare(struct windows *windows, struct unit *unit);

/* Takes a sample of a thread that was working. It may open a window. */
void windows_take_sample(struct windows *windows, struct part *part, const struct record *record);

void windows_take_chunk(struct windows *windows, const struct record *record);

/* Simulates some of the events that wait, and closes the window when it is time. True if more wait.
 */
bool windows_work(struct windows *windows);

/* Closes the window, if one is open. */
void windows_close(struct windows *windows);

/* Whether a window was open at a recent time on the channel's clock. */
bool windows_cover(const struct windows *windows, double time);

/* The wall time that all windows have taken. */
double windows_seconds(const struct windows *windows);

const struct simulation *windows_simulation(const struct windows *windows);

#endif
