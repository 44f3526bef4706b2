#include "profile/evidence/body.h"

/* In a loop, an address is fixed if the loop changes none of its registers. Other code is judged as
 * if a caller's loop changed all but the stack's. */
static void mark_fixed(struct body *body)
{
    register_set changing = 0;
    EACH (step, body->steps)
        changing |= step->executions > 0 ? step->operation.writes : 0;
    EACH (step, body->steps) {
        const struct operation *operation = &step->operation;
        const bool moves = body->view->loop ? operation->address_reads & changing
                                            : operation->address_reads && !operation->is_on_stack;
        step->is_fixed = !moves && !step->instruction->repeats;
        step->has_fixed_divisor =
            body->view->loop &&
            (operation->kind == OPERATION_DIVIDE || operation->kind == OPERATION_INTEGER_DIVIDE) &&
            (operation->loads ? step->is_fixed : !(operation->divisor & changing));
    }
}

struct body body_of(const struct loop_view *view)
{
    const struct routine *routine = view->routine;
    struct body body = { .view = view };

    EACH (block, routine->blocks) {
        if (view->loop ? !routine_loop_holds(routine, view->loop, block->loop) : block->loop != 0)
            continue;
        for (size_t i = block->first; i < block->end; i++) {
            const struct instruction *instruction = &routine->instructions.items[i];
            const struct site_tally *tally = view->tallies ? view->tallies[i] : nullptr;
            struct step *step = LIST_ADD(body.steps);
            *step = (struct step){
                .instruction = instruction,
                .bytes = routine_bytes(routine, instruction),
                .is_own = block->loop == view->loop,
                .loop = block->loop,
                .executions = view->executions ? view->executions[i] : 0,
                .samples = view->samples[i],
                .tally = tally && tally->accesses + tally->branches > 0 ? tally : nullptr,
            };
            operation_decode(step->bytes, instruction->length, instruction->address,
                             &step->operation);
        }
    }
    mark_fixed(&body);
    return body;
}

void body_free(struct body *body) { g_free(body->steps.items); }

const struct step *body_step_at(const struct body *body, uint64_t address)
{
    size_t low = 0, high = body->steps.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (body->steps.items[middle].instruction->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    const bool found =
        low < body->steps.count && body->steps.items[low].instruction->address == address;
    return found ? &body->steps.items[low] : nullptr;
}
