/* Rates of arithmetic and of memory, as datasheets write them. */
#include "model/units.h"

#include "model/text.h"

#include <math.h>
#include <string.h>

static const char prefixes[] = "kmgtpe";

/* Removes a precision such as "FP64" or "(double precision)" from the text. */
static bool take_precision(const char **text, int *precision, struct error *err)
{
    static const char *const spellings[PRECISION_COUNT] = {
        [FP64] = "fp-?64|f64|float64|dp|double",
        [FP32] = "fp-?32|f32|float32|sp|single",
        [FP16] = "fp-?16|f16|float16|half",
        [BF16] = "bf-?16|bfloat-?16",
        [INT8] = "int-?8",
    };
    const char *whole = *text;

    *precision = -1;
    for (int p = 0; p < PRECISION_COUNT; p++) {
        const char *pattern = text_format(
            "(,\\s*|\\b(in|at|of)\\s+|[@(\\[]\\s*)?\\b(%s)([ -]precision)?\\b\\s*[):\\]]?",
            spellings[p]);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, nullptr);
        if (!g_regex_match(regex, *text, 0, nullptr))
            continue;
        if (*precision >= 0)
            return BAD_INPUT(err, "'%s' names two precisions", whole);
        g_autofree char *rest = g_regex_replace_literal(regex, *text, -1, 0, "\t", 0, nullptr);
        *text = text_format("%s", g_strstrip(rest));
        *precision = p;
    }
    return true;
}

/* Counts the significant digits of the number that lies between `start` and `end`. Zeros that end
 * a whole number may be padding, as in 22120 for 22118.4, unless fewer than three digits remain. */
static int significant_digits(const char *start, const char *end, double number)
{
    int digits = 0, zeros = 0;
    for (const char *at = start; at < end && g_ascii_tolower(*at) != 'e'; at++) {
        if (!g_ascii_isdigit(*at) || (*at == '0' && digits == 0))
            continue;
        digits++;
        zeros = *at == '0' ? zeros + 1 : 0;
    }
    const bool whole_number = digits == (int)floor(log10(number) + 1e-12) + 1;
    return whole_number && digits > 3 ? MAX(digits - zeros, 3) : digits;
}

/* `unit` is what follows the number in `text`. Gives how many base units one of it is. */
static bool read_unit(const char *text, const char *unit, double *scale, bool *is_bandwidth,
                      struct error *err)
{
    static const char pattern[] = "^(kilo|mega|giga|tera|peta|exa|[kmgtpe]?)(i?)[ -]?"
                                  "((?:fl)?ops?|f|bytes?|b|octets?|o|bits?)"
                                  "(ps|\\s*(?:/|per)\\s*s(?:ec(?:ond)?)?|)\\s*$";
    g_auto(GStrv) parts = g_regex_split_simple(pattern, unit, G_REGEX_CASELESS, 0);

    if (g_regex_match_simple("^[mg]t/s", unit, G_REGEX_CASELESS, 0))
        return BAD_INPUT(err, "'%s' counts transfers, not bytes; give the rate in GB/s", text);
    if (g_regex_match_simple("(per\\s+|/\\s*)(socket|node|core|cpu|processor)", unit,
                             G_REGEX_CASELESS, 0))
        return BAD_INPUT(err,
                         "'%s': give the rate alone; --sockets, --cores or --claim-cores say what "
                         "it is for",
                         text);
    if (g_strv_length(parts) < 5)
        return BAD_INPUT(err, "%s unit in '%s'; write one such as GFLOP/s, TFLOPS or GB/s",
                         *unit ? "unknown" : "no", text);
    const char *prefix = parts[1], *noun = parts[3];
    const bool binary = *parts[2], per_second = *parts[4];

    *is_bandwidth = g_regex_match_simple("^(b|o$|oct)", noun, G_REGEX_CASELESS, 0);
    if (*is_bandwidth ? !per_second : binary)
        return BAD_INPUT(err, "unknown unit in '%s'; write one such as GFLOP/s, TFLOPS or GB/s",
                         text);
    /* A small b means bits, except where all is typed in small letters, as in "gb/s". */
    if (g_ascii_strncasecmp(noun, "bit", 3) == 0 ||
        (strcmp(noun, "b") == 0 && (g_ascii_isupper(*prefix) || strcmp(parts[4], "ps") == 0)))
        return BAD_INPUT(err, "'%s' is in bits; give bytes, as in GB/s", text);
    const double power =
        *prefix ? (double)(strchr(prefixes, g_ascii_tolower(*prefix)) - prefixes) + 1 : 0;
    *scale = pow(binary ? 1024 : 1000, power);
    return true;
}

bool units_parse_stated_rate(const char *text, struct stated_rate *rate, struct error *err)
{
    const char *typed = text_of(text), *bare = typed, *unit;
    struct stated_rate read = {};
    double number, scale;

    if (!take_precision(&bare, &read.precision, err))
        return false;
    g_auto(GStrv) hedged =
        g_regex_split_simple("^\\s*(?:up to|about|approx\\.?|~|≈)\\s*", bare, G_REGEX_CASELESS, 0);
    bare = g_strv_length(hedged) == 2 ? hedged[1] : bare;
    if (!units_read_number(bare, COMMA_UNKNOWN, &number, &unit, err) ||
        !read_unit(typed, unit, &scale, &read.is_bandwidth, err))
        return false;
    if (read.is_bandwidth && read.precision >= 0)
        return BAD_INPUT(err, "'%s' is a bandwidth, which has no precision", typed);
    read.value = number * scale;
    if (read.value < 1 || read.value > 1e24)
        return BAD_INPUT(err, "'%s' must be above zero, and a rate that a machine could have",
                         typed);
    read.digits = significant_digits(bare, unit, number);
    read.rounding = 0.5 * scale * pow(10, floor(log10(number) + 1e-12) + 1 - read.digits);
    *rate = read;
    return true;
}

bool units_parse_rate(const char *text, double *value, bool *is_bandwidth, struct error *err)
{
    struct stated_rate rate;
    if (!units_parse_stated_rate(text, &rate, err))
        return false;
    if (rate.precision >= 0)
        return BAD_INPUT(err, "leave the precision out of '%s', and give it with --precision",
                         text);
    *value = rate.value;
    *is_bandwidth = rate.is_bandwidth;
    return true;
}

const char *units_rate_like(double value, double largest, const char *unit)
{
    /* Computing centres quote a node in GFLOP/s, up to five figures before the point. */
    if (largest < 1e14)
        return text_format("%s G%s", units_figure(value / 1e9), unit);
    const int power = MIN((int)floor(log10(largest) / 3), (int)strlen(prefixes));
    return text_format("%.4g %c%s", value / pow(1000, power), g_ascii_toupper(prefixes[power - 1]),
                       unit);
}

const char *units_rate(double value, const char *unit)
{
    return units_rate_like(value, value, unit);
}
