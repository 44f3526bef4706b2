/* Moves an interrupted thread between a function and its copies. */
#include "profile/agent/agent.h"

static const struct point *point_before(const struct copy *copy, uint64_t offset)
{
    const struct point *points = COPY_ARRAY(struct point, copy, points);
    uint32_t low = 0, high = copy->points.count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (points[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &points[low];
}

struct position position_of(const ucontext_t *context)
{
    const uint64_t address = *cpu_instruction_pointer(context);
    const struct installed *in = copies_find(address);
    const uint64_t offset = in ? address - (uint64_t)in->code : 0;

    if (!in || offset >= in->copy->code.count) {
        /* Relays lie only among the original code, and looking for one goes through every copy. */
        const uint64_t origin = copies_behind_relay(address);
        return (struct position){ .in = origin == address ? in : copies_find(origin),
                                  .address = origin };
    }
    const struct point *point = point_before(in->copy, offset);
    return (struct position){ in, point, in->original.start + point->original_offset,
                              point->offset == offset && point->flags & POINT_EXACT };
}

static const struct held_counts *held_at(const struct position *position)
{
    return &COPY_ARRAY(struct held_counts, position->in->copy, loops)[position->point->loop];
}

void position_leave(const struct position *position, ucontext_t *context)
{
    const struct held_counts *held = held_at(position);
    uint64_t *counters = cpu_block()->counters, *stack_pointer = cpu_stack_pointer(context);
    bool borrowed = false;

    for (uint32_t i = held->count; i-- > 0;) {
        uint64_t *value = cpu_register(context, held->registers[i].number),
                 *counter = &counters[held->registers[i].counter];
        if (held->registers[i].kind == HELD_BORROWED) {
            *counter += *value;
            *value = *(const uint64_t *)*stack_pointer;
            *stack_pointer += sizeof(uint64_t);
            borrowed = true;
        } else {
            const uint64_t distance =
                held->registers[i].kind == HELD_RISING ? *value - counter[1] : counter[1] - *value;
            *counter += held->registers[i].bits == 32 ? (uint32_t)distance : distance;
        }
    }
    *stack_pointer += borrowed ? RED_ZONE_BYTES : 0;
    *cpu_instruction_pointer(context) = position->address;
}

void position_return(const struct position *position, ucontext_t *context)
{
    const struct held_counts *held = held_at(position);
    uint64_t *counters = cpu_block()->counters, *stack_pointer = cpu_stack_pointer(context);
    bool borrowed = false;

    for (uint32_t i = 0; i < held->count; i++) {
        uint64_t *value = cpu_register(context, held->registers[i].number);
        if (held->registers[i].kind == HELD_BORROWED) {
            *stack_pointer -= sizeof(uint64_t) + (borrowed ? 0 : RED_ZONE_BYTES);
            *(uint64_t *)*stack_pointer = *value;
            *value = 0;
            borrowed = true;
        } else {
            counters[held->registers[i].counter + 1] = *value;
        }
    }
    *cpu_instruction_pointer(context) = (uint64_t)position->in->code + position->point->offset;
}

bool position_enter(const struct installed *copy, ucontext_t *context)
{
    const struct point *points = COPY_ARRAY(struct point, copy->copy, points);
    uint64_t *address = cpu_instruction_pointer(context);

    for (uint32_t i = 0; copies_are_allowed() && i < copy->copy->points.count; i++) {
        if (points[i].flags & POINT_LANDING &&
            copy->original.start + points[i].original_offset == *address) {
            *address = (uint64_t)copy->code + points[i].offset;
            return true;
        }
    }
    return false;
}
