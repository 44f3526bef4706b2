#include "model/amounts.h"

#include "model/text.h"
#include "model/units.h"

#include <math.h>
#include <string.h>

constexpr double LARGEST_AMOUNT = 1e15;
constexpr double SMALLEST_AMOUNT = 1e-6;

struct unit {
    const char *names[6];
    double size;
};

static const struct unit multiples[] = {
    { { "k", "thousand" }, 1e3 },
    { { "m", "million" }, 1e6 },
    { { "b", "bn", "g", "billion" }, 1e9 },
    { .size = 0 },
};

static const struct unit spans[] = {
    { { "s", "sec", "secs", "second", "seconds" }, 1 },
    { { "m", "min", "mins", "minute", "minutes" }, 60 },
    { { "h", "hr", "hrs", "hour", "hours" }, 3600 },
    { { "d", "day", "days" }, 86400 },
    { { "w", "week", "weeks" }, 7 * 86400 },
    { .size = 0 },
};

static const struct unit nouns[] = { { { "docs", "doc", "documents", "document" }, 1 },
                                     { .size = 0 } };

/* If `at` starts with one of the units, moves it past that word and gives its size; otherwise 0. */
static double take_unit(const struct unit *units, const char **at)
{
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    g_autofree char *word = g_strndup(*at, length);
    for (const struct unit *unit = units; unit->size > 0; unit++) {
        if (text_index(unit->names, word) >= 0) {
            *at += length + strspn(*at + length, " ");
            return unit->size;
        }
    }
    return 0;
}

static bool check_range(const char *text, double value, struct error *err)
{
    return (value >= SMALLEST_AMOUNT && value <= LARGEST_AMOUNT) ||
           BAD_INPUT(err, "'%s' must be above zero, and at most %g", text, LARGEST_AMOUNT);
}

static bool read_documents(const char *text, double *count, const char **rest, struct error *err)
{
    if (!units_read_number(text, COMMA_UNKNOWN, count, rest, err))
        return false;
    *count *= fmax(take_unit(multiples, rest), 1);
    take_unit(nouns, rest);
    return true;
}

bool amounts_parse_count(const char *text, double *count, struct error *err)
{
    const char *rest;
    double value;
    if (!read_documents(text, &value, &rest, err) || !check_range(text, value, err))
        return false;
    if (*rest || fabs(value - round(value)) > 1e-12 * value)
        return BAD_INPUT(err, "'%s' is not a count, such as 1200 or 50M", text);
    *count = round(value);
    return true;
}

/* As a batch system writes a time limit: hours, minutes and seconds, perhaps after days. */
static double clock_seconds(const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(?:(\\d{1,4})-)?(\\d{1,4}):([0-5]\\d):([0-5]\\d)$",
                                               text_of(text), 0, 0);
    if (g_strv_length(parts) < 5)
        return 0;
    return 86400 * g_ascii_strtod(parts[1], nullptr) + 3600 * g_ascii_strtod(parts[2], nullptr) +
           60 * g_ascii_strtod(parts[3], nullptr) + g_ascii_strtod(parts[4], nullptr);
}

bool amounts_parse_seconds(const char *text, double *seconds, struct error *err)
{
    double sum = clock_seconds(text);
    for (const char *at = sum > 0 ? "" : text; *at;) {
        double number;
        if (!units_read_number(at, COMMA_UNKNOWN, &number, &at, err))
            return false;
        const double unit = take_unit(spans, &at);
        if (unit == 0 || number < 0)
            return BAD_INPUT(err, "'%s' is not a time with its unit, such as 90min, 8h or 2d",
                             text);
        sum += number * unit;
    }
    if (!check_range(text, sum, err))
        return false;
    *seconds = sum;
    return true;
}

bool amounts_parse_per_second(const char *text, double *rate, struct error *err)
{
    const char *rest;
    double count, span = 1;

    if (!read_documents(text, &count, &rest, err))
        return false;
    if (*rest == '/' || g_ascii_strncasecmp(rest, "per ", 4) == 0) {
        rest += *rest == '/' ? 1 : 4;
        rest += strspn(rest, " ");
        span = take_unit(spans, &rest);
    }
    if (*rest || span == 0)
        return BAD_INPUT(err, "'%s' is not a rate of documents, such as 500, 500/s or 10M/day",
                         text);
    if (!check_range(text, count / span, err))
        return false;
    *rate = count / span;
    return true;
}
