#include "cli/claim.h"

#include "model/text.h"
#include "model/units.h"

#include <string.h>

static bool read_tolerance(const struct options *options, double *tolerance, struct error *err)
{
    const char *text = option_text(options, OPT_TOLERANCE), *rest;
    double value;

    if (!text)
        return true;
    if (!units_read_number(text, COMMA_UNKNOWN, &value, &rest, err))
        return FAILED_IN(err, "--tolerance");
    if ((strcmp(rest, "%") != 0 && (*rest || value != 0)) || value < 0 || value >= 100)
        return BAD_INPUT(err, "--tolerance: '%s' is not a percentage below 100, such as 2%%", text);
    *tolerance = value / 100;
    return true;
}

static bool read_kind(const struct options *options, bool is_bandwidth, enum claim_kind *kind,
                      struct error *err)
{
    static const char *const names[] = { "pin", "measured", "hpl", nullptr };
    static const enum claim_kind kinds[] = { CLAIM_PIN, CLAIM_MEASURED, CLAIM_HPL };
    int index = -1;

    if (!option_choice(options, OPT_CLAIM_KIND, names, &index, err))
        return false;
    *kind = index >= 0 ? kinds[index] : is_bandwidth ? CLAIM_PIN : CLAIM_FLOPS;
    return index < 0 || claim_is_bandwidth(*kind) == is_bandwidth ||
           BAD_INPUT(err, "--claim-kind %s is for a %s claim", names[index],
                     is_bandwidth ? "flop" : "bandwidth");
}

/* `written` is the precision that the claim's own text names, or -1. */
static bool read_precision(const struct options *options, int written,
                           struct claim_request *request, struct error *err)
{
    int precision = written;

    if (!option_choice(options, OPT_PRECISION, precision_names, &precision, err))
        return false;
    if (written >= 0 && precision != written)
        return BAD_INPUT(err, "the claim says %s, but --precision says %s",
                         precision_names[written], precision_names[precision]);
    if (request->kind == CLAIM_FLOPS && precision < 0)
        return BAD_INPUT(err, "the claim needs --precision, because fp32 is twice as fast as fp64. "
                              "A figure in TOPS is usually int8");
    request->precision = precision < 0 ? FP64 : (enum precision)precision;
    return request->kind != CLAIM_HPL || request->precision == FP64 ||
           BAD_INPUT(err, "HPL's Rmax is always in fp64");
}

bool claim_from_options(const struct options *options, double tolerance,
                        struct claim_request *request, struct error *err)
{
    struct stated_rate rate;

    if (!units_parse_stated_rate(option_text(options, OPT_CLAIM), &rate, err))
        return FAILED_IN(err, "--claim");
    *request = (struct claim_request){ .value = rate.value,
                                       .rounding = rate.rounding,
                                       .digits = rate.digits,
                                       .tolerance = tolerance,
                                       .tolerance_given = option_given(options, OPT_TOLERANCE) };
    if (rate.is_bandwidth && option_given(options, OPT_CLAIM_GHZ))
        return BAD_INPUT(err, "--claim-ghz is for a flop claim");
    return read_kind(options, rate.is_bandwidth, &request->kind, err) &&
           option_count(options, OPT_CLAIM_CORES, 100000000, &request->cores, err) &&
           option_clock(options, OPT_CLAIM_GHZ, &request->clock_hz, err) &&
           read_tolerance(options, &request->tolerance, err) &&
           read_precision(options, rate.precision, request, err);
}

static void append_word(GString *line, const char *word)
{
    const bool plain = g_regex_match_simple("^[A-Za-z0-9_./,:+%-]+$", text_of(word), 0, 0);
    g_autofree char *quoted = g_shell_quote(text_of(word));
    g_string_append_printf(line, " %s", plain ? word : quoted);
}

/* Where the result went is left out, because a second run could not use the same folder. */
static const char *command_line(const struct options *options, const char *command)
{
    g_autoptr(GString) line = g_string_new("roofline");

    append_word(line, command);
    for (size_t i = 0; i < options->operand_count; i++)
        append_word(line, options->operands[i]);
    for (enum option option = OPT_END + 1; option < OPTION_COUNT; option++) {
        if (!option_given(options, option) || option == OPT_OUTPUT || option == OPT_FORCE ||
            option == OPT_JSON)
            continue;
        append_word(line, option_name(option));
        if (option_text(options, option))
            append_word(line, option_text(options, option));
    }
    return text_of(line->str);
}

void claim_record(const struct options *options, struct result *result)
{
    result->claim.text = text_of(option_text(options, OPT_CLAIM));
    result->claim.source = text_of(option_text(options, OPT_CLAIM_SOURCE));
    result->claim.command_line = command_line(options, result->command);
}

enum status claim_status(const struct claim *claim)
{
    return claim->verdict == VERDICT_MET       ? STATUS_DONE
           : claim->verdict == VERDICT_NOT_MET ? STATUS_NOT_MET
                                               : STATUS_UNMEASURABLE;
}
