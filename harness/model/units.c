#include "model/units.h"

#include "model/text.h"

#include <math.h>
#include <string.h>

/* The length of the mark at `at` if it can only separate thousands: a space or an apostrophe. */
static size_t group_mark(const char *at)
{
    static const char *const marks[] = { " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019" };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(at, marks[i]) && strspn(at + strlen(marks[i]), "0123456789") == 3)
            return strlen(marks[i]);
    return 0;
}

/* Whether the first `length` characters are digits grouped in threes by `mark`. */
static bool is_grouped(const char *digits, size_t length, char mark)
{
    if (length < 5 || length % 4 == 0 || digits[0] == '0')
        return false;
    for (size_t i = 0; i < length; i++)
        if ((length - i) % 4 == 0 ? digits[i] != mark : !g_ascii_isdigit(digits[i]))
            return false;
    return true;
}

/* Rewrites digits, points and commas in the form that strtod reads. */
static bool normalise(GString *digits, enum comma comma, const char *text, struct error *err)
{
    const char *first = strpbrk(digits->str, ".,"), *last = first;
    if (!first)
        return true;
    for (const char *at = first; at; at = strpbrk(at + 1, ".,"))
        last = at;

    const char mark = *first;
    bool groups = first != last;
    if (groups && !is_grouped(digits->str,
                              *first == *last ? digits->len : (size_t)(last - digits->str), *first))
        return BAD_INPUT(err, "'%s' is not a number", text);
    if (first == last && is_grouped(digits->str, digits->len, *first)) {
        if (*first == ',' && comma == COMMA_UNKNOWN)
            return BAD_INPUT(err,
                             "the comma in '%s' could mark thousands or decimals; leave it out, or "
                             "write a point",
                             text);
        groups = comma == (*first == ',' ? COMMA_GROUPS : COMMA_DECIMAL);
    }
    for (const char *at; groups && (at = strchr(digits->str, mark));)
        g_string_erase(digits, at - digits->str, 1);
    g_strdelimit(digits->str, ",", '.');
    return true;
}

bool units_read_number(const char *text, enum comma comma, double *value, const char **rest,
                       struct error *err)
{
    g_autoptr(GString) digits = g_string_new(nullptr);
    const char *at = text + strspn(text, " \t");
    const double sign = *at == '-' ? -1 : 1;

    for (at += *at == '-' || *at == '+';;) {
        const size_t run = strspn(at, "0123456789.,");
        g_string_append_len(digits, at, (gssize)run);
        at += run;
        if (run == 0 || run > 3 || strpbrk(digits->str, ".,") || !group_mark(at))
            break;
        at += group_mark(at);
    }
    if (!strpbrk(digits->str, "0123456789"))
        return BAD_INPUT(err, "'%s' is not a number", text);
    const bool scientific =
        g_ascii_tolower(*at) == 'e' && g_ascii_isdigit(at[1 + (at[1] == '-' || at[1] == '+')]);
    char *first_comma = strchr(digits->str, ',');
    if (scientific && first_comma && !strchr(digits->str, '.'))
        *first_comma = '.'; /* A mantissa has no thousands. */
    if (!normalise(digits, scientific ? COMMA_GROUPS : comma, text, err))
        return false;
    if (scientific) {
        const size_t length = 2 + strspn(at + 2, "0123456789");
        g_string_append_len(digits, at, (gssize)length);
        at += length;
    }
    const double magnitude = g_ascii_strtod(digits->str, nullptr);
    if (magnitude > 1e30)
        return BAD_INPUT(err, "'%s' is too large", text);
    *value = sign * magnitude;
    for (*rest = at; **rest && g_unichar_isspace(g_utf8_get_char_validated(*rest, -1));)
        *rest = g_utf8_next_char(*rest);
    return true;
}

bool units_parse_positive(const char *text, const char *unit, double *value, struct error *err)
{
    const char *rest;
    double number;
    if (!units_read_number(text, COMMA_UNKNOWN, &number, &rest, err))
        return false;
    if (*rest && g_ascii_strcasecmp(rest, unit) != 0)
        return BAD_INPUT(err, "unknown unit '%s' in '%s'; give a number%s%s", rest, text,
                         *unit ? " of " : "", unit);
    if (number < 1e-12)
        return BAD_INPUT(err, "'%s' must be above zero", text);
    *value = number;
    return true;
}

bool units_parse_count(const char *text, int limit, int *count, struct error *err)
{
    double number;
    if (!units_parse_positive(text, "", &number, err))
        return false;
    if (number != floor(number))
        return BAD_INPUT(err, "'%s' is not a whole number", text);
    if (number > limit)
        return BAD_INPUT(err, "'%s' is too large; the limit is %d", text, limit);
    *count = (int)number;
    return true;
}

const char *units_figure(double value)
{
    if (value >= 1e9)
        return text_format("%.4g", value);
    if (value >= 10)
        return text_format("%.1f", value);
    /* A value that rounds up to 1 is written like 1 itself. */
    return text_format(value >= 0.9995 ? "%.2f" : "%.3g", value);
}

const char *units_size(double bytes)
{
    static const char *const names[] = { "B", "KiB", "MiB", "GiB", "TiB" };
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(names); unit++)
        bytes /= 1024;
    return text_format(bytes >= 100 ? "%.0f %s" : "%.3g %s", bytes, names[unit]);
}
