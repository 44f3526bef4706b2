#include "profile/footprint.h"

#include "model/stats.h"

#include <math.h>

enum { MOST_OPERANDS = 64 };

/* A loop's instructions whose addresses move, and the registers that it changes other than by
 * steps.
 */
struct operands {
    LIST(const struct instruction *) moving;
    uint32_t reloaded;
};

static uint32_t addressing(const struct instruction *instruction)
{
    return state_of(instruction->base) | state_of(instruction->index);
}

static struct operands operands_of(const struct routine *routine, int loop)
{
    struct operands operands = {};
    EACH (block, routine->blocks) {
        for (size_t i = block->first; block->loop == loop && i < block->end; i++) {
            const struct instruction *instruction = &routine->instructions.items[i];
            operands.reloaded |= instruction->written & ~state_of(instruction->stepped);
            if (!loop || instruction->flow == FLOW_CALL)
                operands.reloaded = STATE_REGISTERS;
            if (instruction->loaded + instruction->stored > 0 && !instruction->is_local)
                *LIST_ADD(operands.moving) = instruction;
        }
    }
    return operands;
}

struct touch {
    int process, operand;
    uint64_t start, end;
};
typedef LIST(struct touch) touch_list;

static int by_operand(const void *a, const void *b)
{
    const struct touch *x = a, *y = b;
    if (x->process != y->process || x->operand != y->operand)
        return x->process != y->process ? x->process - y->process : x->operand - y->operand;
    return (x->start > y->start) - (x->start < y->start);
}

/* A sample's registers give the address of the instruction that it stopped at and of the one
 * before; and near enough that of any whose registers only ever move by steps. */
static void add_touches(const struct operands *operands, const struct hit *hit, touch_list *touches)
{
    int steady = 0;

    EACH (entry, operands->moving) {
        const struct instruction *instruction = *entry;
        const bool here = instruction->address == hit->address ||
                          (instruction->address + instruction->length == hit->address &&
                           !(instruction->written & addressing(instruction)));
        if (!here && (addressing(instruction) & operands->reloaded || steady++ >= MOST_OPERANDS))
            continue;
        const uint64_t address =
            (uint64_t)instruction->displacement +
            (instruction->base == NO_REGISTER ? 0 : hit->registers[instruction->base]) +
            (instruction->index == NO_REGISTER
                 ? 0
                 : hit->registers[instruction->index] * instruction->scale);
        *LIST_ADD(*touches) =
            (struct touch){ (int)hit->process, (int)(entry - operands->moving.items), address,
                            address + CACHE_LINE_BYTES };
    }
}

/* Random samples of an array lie about evenly apart, so a far wider gap is between two arrays.
 * Stretches each touch to the next, except across those. */
static void join_touches(struct touch *first, const struct touch *end)
{
    real_list gaps = {};
    for (const struct touch *touch = first + 1; touch < end; touch++)
        if (touch->start > touch[-1].start)
            *LIST_ADD(gaps) = (double)(touch->start - touch[-1].start);
    const double widest = fmin(12 * stats_quantile(gaps.items, gaps.count, 0.75), 0x1p36);
    for (struct touch *touch = first; touch + 1 < end; touch++)
        if (gaps.count >= 2 && (double)(touch[1].start - touch->start) <= widest)
            touch->end = MAX(touch->end, touch[1].start);
    g_free(gaps.items);
}

double footprint_of(const struct routine *routine, int loop, const struct times *times, int threads)
{
    if (times->samples < FEWEST_SAMPLES)
        return 0;
    const struct operands operands = operands_of(routine, loop);
    touch_list touches = {};
    double largest = 0, bytes = 0;
    uint64_t covered = 0;
    int processes = 0;

    EACH (hit, times->hits)
        add_touches(&operands, hit, &touches);
    g_free(operands.moving.items);
    LIST_SORT(touches, by_operand);
    for (size_t first = 0, end = 0; first < touches.count; first = end) {
        while (end < touches.count && touches.items[end].process == touches.items[first].process &&
               touches.items[end].operand == touches.items[first].operand)
            end++;
        join_touches(touches.items + first, touches.items + end);
    }
    EACH (touch, touches)
        touch->operand = 0;
    LIST_SORT(touches, by_operand);

    EACH (touch, touches) {
        if (touch == touches.items || touch[-1].process != touch->process) {
            processes++;
            bytes = 0;
            covered = 0;
        }
        bytes += touch->end > MAX(covered, touch->start)
                     ? (double)(touch->end - MAX(covered, touch->start))
                     : 0;
        covered = MAX(covered, touch->end);
        largest = fmax(largest, bytes);
    }
    g_free(touches.items);
    return largest * MIN(processes, threads);
}
