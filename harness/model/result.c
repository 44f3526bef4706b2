#include "model/result.h"

#include "model/fields.h"
#include "model/text.h"

#include <string.h>

static void release(const struct field *field, void *value)
{
    if (field->type == FIELD_OBJECT || field->type == FIELD_INLINE) {
        for (const struct field *member = field->members; member->type; member++)
            release(member, (char *)value + member->offset);
    } else if (field->type == FIELD_LIST) {
        const struct any_list list = field_list(value);
        for (size_t i = 0; i < list.count; i++)
            release(field->members, list.items + i * field->members->size);
        g_free(list.items);
    }
}

void result_free(struct result *result)
{
    release(&result_field, result);
    *result = (struct result){};
}

static void add_once(text_list *sentences, const char *sentence)
{
    EACH (other, *sentences)
        if (text_equal(*other, sentence))
            return;
    *LIST_ADD(*sentences) = text_of(sentence);
}

void result_warn(struct result *result, const char *sentence)
{
    add_once(&result->warnings, sentence);
}

void result_note(struct result *result, const char *sentence)
{
    add_once(&result->notes, sentence);
}

void result_mark(struct conditions *run, struct mark mark)
{
    if (mark.reason != REASON_NONE && run->quality == QUALITY_CLEAN) {
        run->quality = QUALITY_DISTURBED;
        run->reason_code = mark.reason;
        run->reason = text_of(mark.text);
    }
}

void result_disturb(struct conditions *run, const char *reason)
{
    if (reason)
        result_mark(run, (struct mark){ REASON_OTHER_TOOL, reason });
}

const char *result_reason(const struct conditions *run)
{
    return run->reason ? run->reason : "no reason was recorded";
}

static bool same_numbers(const int_list *a, const int_list *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(int)) == 0);
}

bool result_same_team(const struct conditions *a, const struct conditions *b)
{
    /* Another tool's one set of roofs may have taken each from a different number of threads. */
    const bool foreign = a->scope == SCOPE_ALL && a->cpus.count == 0;
    return (foreign || a->threads == b->threads) && a->scope == b->scope &&
           same_numbers(&a->cpus, &b->cpus) && same_numbers(&a->memory_nodes, &b->memory_nodes);
}
