/* Macros that describe a struct's members, for the files in this folder. */
#ifndef MODEL_RESULT_DESCRIBE_H
#define MODEL_RESULT_DESCRIBE_H

#include "model/fields.h"

/* OWNER is the struct whose members are being listed. */
#define MEMBER(name) (((struct OWNER *)0)->name)
#define AT(name, how, what)                                                                     \
    .key = #name, .offset = offsetof(struct OWNER, name), .size = sizeof(typeof(MEMBER(name))), \
    .presence = (how), .description = (what)
#define TYPE_OF(value)      \
    _Generic((value),       \
        int: FIELD_INT,     \
        size_t: FIELD_SIZE, \
        double: FIELD_REAL, \
        bool: FIELD_BOOL,   \
        const char *: FIELD_TEXT)

#define VALUE(name, how, what) { AT(name, how, what), .type = TYPE_OF(MEMBER(name)) }
#define CHOICE(name, choices, how, what) \
    { AT(name, how, what), .type = FIELD_ENUM, .names = (choices) }
#define OBJECT(name, fields, what) \
    { AT(name, OPTIONAL, what), .type = FIELD_OBJECT, .members = (fields) }
#define INLINE(name, fields) \
    { AT(name, ALWAYS, nullptr), .type = FIELD_INLINE, .members = (fields) }
#define ITEMS(name, how, what, ...)                                                        \
    {                                                                                      \
        AT(name, how, what), .type = FIELD_LIST, .members = &(const struct field)          \
        {                                                                                  \
            .size = sizeof(typeof(*MEMBER(name).items)), .presence = REQUIRED, __VA_ARGS__ \
        }                                                                                  \
    }
#define VALUES(name, how, what) ITEMS(name, how, what, .type = TYPE_OF(*MEMBER(name).items))
#define ROWS(name, fields, what) \
    ITEMS(name, OPTIONAL, what, .type = FIELD_OBJECT, .members = (fields))
#define END { .type = FIELD_END }

#endif
