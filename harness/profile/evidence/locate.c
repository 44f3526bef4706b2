#include "profile/evidence/locate.h"

#include "model/text.h"

#include <inttypes.h>

enum { MOST_BRANCHES_ASKED = 16 };

static bool is_outside(const struct routine *routine, int loop, int block)
{
    return block == NO_BLOCK ||
           !routine_loop_holds(routine, loop, routine->blocks.items[block].loop);
}

/* The test of a `for` or `while` is a branch that can leave the loop. So is a `break`, but that
 * stands on a later line, or in an inlined function. */
static bool is_better_test(const struct place *a, const struct place *b)
{
    if (a->frame_count == 0 || a->frames[a->own].line == 0)
        return false;
    if (b->frame_count == 0 || b->frames[b->own].line == 0)
        return true;
    const int a_depth = a->frame_count - a->own, b_depth = b->frame_count - b->own;
    return a_depth != b_depth ? a_depth < b_depth : a->frames[a->own].line < b->frames[b->own].line;
}

struct location locate_loop(const struct loop_view *view, int loop, bool matters)
{
    const struct routine *routine = view->routine;
    uint64_t start = loop ? 0 : routine->function->span.start;
    struct place best = {};
    int asked = 0;

    EACH (block, routine->blocks) {
        if (!loop || block->loop != loop)
            continue;
        const struct instruction *last = routine_last(routine, block);
        start = start ? start : routine_address(routine, block);
        const bool can_leave =
            last->flow == FLOW_BRANCH &&
            (is_outside(routine, loop, block->taken) || is_outside(routine, loop, block->next));
        if (can_leave && asked++ < MOST_BRANCHES_ASKED) {
            const struct place place = places_find(view->places, last->address, matters);
            best = is_better_test(&place, &best) ? place : best;
        }
    }
    if (best.frame_count == 0) {
        best = places_find(view->places, start, matters);
        best.own = loop ? best.own : MAX(best.frame_count - 1, 0);
    }

    struct location location = { text_format("0x%" PRIx64, start), best.frames[best.own], nullptr,
                                 best.directory, best.producer };
    if (loop && best.own > 0) {
        g_autofree char *header = g_path_get_basename(best.frames[0].file);
        location.inlined_from = text_format("%s:%d", header, best.frames[0].line);
    }
    return location;
}
