#include "store/json.h"

#include "model/fields.h"
#include "model/text.h"
#include "store/tree.h"

#include <math.h>

/* Past any real figure, and far enough from overflow that ratios of figures stay finite. */
constexpr double LARGEST = 1e30;
constexpr double SMALLEST = 1e-15;

static bool is_absent(const struct field *field, const char *value)
{
    if (field->type == FIELD_REAL && !isfinite(*(const double *)value))
        return true;
    if (field->type == FIELD_TEXT)
        return !*(const char *const *)value;
    if (field->presence != OPTIONAL)
        return false;
    if (field->type == FIELD_LIST)
        return field_list(value).count == 0;
    if (field->type == FIELD_OBJECT) {
        for (const struct field *member = field->members; member->type; member++) {
            struct field optional = *member;
            optional.presence = OPTIONAL;
            if (!is_absent(&optional, value + member->offset))
                return false;
        }
        return true;
    }
    return field->type == FIELD_INLINE ||
           (value[0] == 0 && memcmp(value, value + 1, field->size - 1) == 0);
}

static json_t *encode(const struct field *field, const char *value);

static json_t *encode_members(const struct field *field, const char *value, json_t *object)
{
    for (const struct field *member = field->members; member->type; member++) {
        if (member->type == FIELD_INLINE)
            encode_members(member, value + member->offset, object);
        else if (!is_absent(member, value + member->offset) &&
                 (!member->known_with || *(const int *)(value + member->known_with)))
            json_object_set_new(object, member->key, encode(member, value + member->offset));
    }
    return object;
}

static json_t *encode(const struct field *field, const char *value)
{
    switch (field->type) {
    case FIELD_INT: return json_integer(*(const int *)value);
    case FIELD_SIZE: return json_integer((json_int_t) * (const size_t *)value);
    case FIELD_REAL: return json_real(*(const double *)value);
    case FIELD_BOOL: return json_boolean(*(const bool *)value);
    case FIELD_TEXT: return json_string(*(const char *const *)value);
    case FIELD_ENUM: return json_string(field->names[*(const unsigned *)value]);
    case FIELD_LIST: {
        const struct any_list list = field_list(value);
        json_t *array = json_array();
        for (size_t i = 0; i < list.count; i++)
            json_array_append_new(array,
                                  encode(field->members, list.items + i * field->members->size));
        return array;
    }
    default: return encode_members(field, value, json_object());
    }
}

static char *dump(json_t *root)
{
    /* Fifteen digits print 1305.6e9 as itself. */
    char *body = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    char *text = g_strconcat(body, "\n", nullptr);
    free(body);
    json_decref(root);
    return text;
}

json_t *tree_of_result(const struct result *result)
{
    return encode(&result_field, (const char *)result);
}

char *json_from_result(const struct result *result) { return dump(tree_of_result(result)); }

json_t *tree_parse(const char *text, struct error *err)
{
    json_error_t why;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &why);
    if (!root && json_error_code(&why) == json_error_premature_end_of_input)
        error_fill(err, STATUS_BAD_INPUT,
                   "the file is truncated: it ends at line %d, inside the JSON", why.line);
    else if (!root)
        error_fill(err, STATUS_BAD_INPUT, "invalid JSON at line %d: %s", why.line, why.text);
    return root;
}

static bool decode(const struct field *field, const json_t *json, char *value, struct error *err);

static bool decode_number(const struct field *field, const json_t *json, char *value,
                          struct error *err)
{
    const double number = json_number_value(json);
    const double largest = field->type == FIELD_INT    ? 1e9
                           : field->type == FIELD_SIZE ? 1e18
                                                       : LARGEST;
    if (!json_is_number(json))
        return BAD_INPUT(err, "not a number");
    if (number < 0 || number > largest || (number < SMALLEST && field->presence == POSITIVE))
        return BAD_INPUT(err, "%g is out of range", number);
    if (field->type != FIELD_REAL && number != floor(number))
        return BAD_INPUT(err, "%g is not a whole number", number);
    if (field->type == FIELD_INT)
        *(int *)value = (int)number;
    else if (field->type == FIELD_SIZE)
        *(size_t *)value = (size_t)number;
    else
        *(double *)value = number < SMALLEST ? 0 : number;
    return true;
}

static bool decode_members(const struct field *field, const json_t *json, char *value,
                           struct error *err)
{
    if (!json_is_object(json))
        return BAD_INPUT(err, "not an object");
    for (const struct field *member = field->members; member->type; member++) {
        const json_t *child =
            member->type == FIELD_INLINE ? json : json_object_get(json, member->key);
        if (child && !json_is_null(child)) {
            if (!decode(member, child, value + member->offset, err))
                return member->type != FIELD_INLINE && FAILED_IN(err, member->key);
        } else if (member->presence >= REQUIRED) {
            return BAD_INPUT(err, "'%s' is missing", member->key);
        } else if (member->presence == UNLESS_NAN) {
            *(double *)(value + member->offset) = NAN;
        }
    }
    return true;
}

static bool decode_list(const struct field *item, const json_t *json, char *value,
                        struct error *err)
{
    struct any_list list = {};
    if (!json_is_array(json))
        return BAD_INPUT(err, "not a list");
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (json_is_null(json_array_get(json, i)))
            continue;
        list.items = list_grow(list.items, list.count++, item->size);
        memcpy(value, &list, sizeof list);
        if (!decode(item, json_array_get(json, i), list.items + (list.count - 1) * item->size, err))
            return FAILED_IN(err, text_format("item %zu", i + 1));
    }
    return true;
}

static bool decode(const struct field *field, const json_t *json, char *value, struct error *err)
{
    const char *text = json_string_value(json);
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json) || BAD_INPUT(err, "not true or false");
    case FIELD_TEXT:
        *(const char **)value = text_of(text);
        return text || BAD_INPUT(err, "not text");
    case FIELD_ENUM:
        *(int *)value = text ? text_index(field->names, text) : -1;
        return *(int *)value >= 0 || BAD_INPUT(err, "not one of %s", text_join(field->names));
    case FIELD_LIST: return decode_list(field->members, json, value, err);
    case FIELD_OBJECT:
    case FIELD_INLINE: return decode_members(field, json, value, err);
    default: return decode_number(field, json, value, err);
    }
}

bool tree_to_result(const json_t *root, struct result *result, struct error *err)
{
    const json_t *format = json_object_get(root, "format");
    if (!json_is_number(format))
        return BAD_INPUT(err, "not a roofline result: it has no 'format' number");
    if (json_number_value(format) != RESULT_FORMAT)
        return BAD_INPUT(err, "the result has format %g, and this roofline reads format %d",
                         json_number_value(format), RESULT_FORMAT);
    return decode(&result_field, root, (char *)result, err);
}

static json_t *describe(const struct field *field);

static void describe_members(const struct field *field, json_t *properties, json_t *required)
{
    for (const struct field *member = field->members; member->type; member++) {
        if (member->type == FIELD_INLINE) {
            describe_members(member, properties, required);
            continue;
        }
        json_object_set_new(properties, member->key, describe(member));
        if (member->presence >= REQUIRED)
            json_array_append_new(required, json_string(member->key));
    }
}

static json_t *describe(const struct field *field)
{
    static const char *const types[] = {
        [FIELD_INT] = "integer",   [FIELD_SIZE] = "integer", [FIELD_REAL] = "number",
        [FIELD_BOOL] = "boolean",  [FIELD_TEXT] = "string",  [FIELD_ENUM] = "string",
        [FIELD_OBJECT] = "object", [FIELD_LIST] = "array",
    };
    json_t *schema =
        json_pack("{s:s*, s:s}", "description", field->description, "type", types[field->type]);

    if (field->type == FIELD_OBJECT) {
        json_t *properties = json_object(), *required = json_array();
        describe_members(field, properties, required);
        json_object_set_new(schema, "required", required);
        json_object_set_new(schema, "properties", properties);
    } else if (field->type == FIELD_LIST) {
        json_object_set_new(schema, "items", describe(field->members));
    } else if (field->type == FIELD_ENUM) {
        json_t *names = json_array();
        for (const char *const *name = field->names; *name; name++)
            json_array_append_new(names, json_string(*name));
        json_object_set_new(schema, "enum", names);
    } else if (field->type <= FIELD_REAL) {
        json_object_set_new(schema, field->presence == POSITIVE ? "exclusiveMinimum" : "minimum",
                            json_integer(0));
    }
    return schema;
}

char *json_result_schema(void)
{
    json_t *schema = json_pack("{s:s}", "$schema", "https://json-schema.org/draft/2020-12/schema");
    json_object_update_new(schema, describe(&result_field));
    return dump(schema);
}
