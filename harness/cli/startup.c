#include "cli/startup.h"

#include "cli/console.h"

#include <stdlib.h>
#include <unistd.h>

/* libgomp reads its variables in a constructor, where OMP_PROC_BIND already narrows this thread to
 * one CPU and OMP_THREAD_LIMIT becomes final. Only .preinit_array runs before that. The C library
 * and the sanitizers are not ready there, so this file calls neither until main. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))

enum { HIDDEN = 1 }; /* in place of the prefix's underscore */

EARLY static void swap_separators(char **environment, char from, char to)
{
    static const char prefixes[][5] = { "OMP", "GOMP", "KMP" };
    for (; *environment; environment++) {
        for (size_t p = 0; p < sizeof prefixes / sizeof prefixes[0]; p++) {
            size_t i = 0;
            while (prefixes[p][i] && prefixes[p][i] == (*environment)[i])
                i++;
            if (!prefixes[p][i] && (*environment)[i] == from)
                (*environment)[i] = to;
        }
    }
}

EARLY static void hide(int, char **, char **environment)
{
    swap_separators(environment, '_', HIDDEN);
}

__attribute__((section(".preinit_array"), used)) static void (*const hide_early)(int, char **,
                                                                                 char **) = hide;

/* libgomp's status 1 would read as a claim that was not met. */
static void explain_exit(void)
{
    if (workers_are_starting()) {
        console_say(
            "roofline: cannot start the threads: too little memory, or a limit on processes");
        _exit(STATUS_UNMEASURABLE);
    }
}

void startup_finish(char **environment)
{
    workers_initialise();
    swap_separators(environment, HIDDEN, '_');
    atexit(explain_exit);
}
