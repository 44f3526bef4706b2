#include "cli/options.h"

#include "model/text.h"
#include "model/units.h"

#include <string.h>

#define OPTION_INFO(id, ...) [OPT_##id] = { __VA_ARGS__ },
const struct option_info option_table[OPTION_COUNT] = { OPTIONS(OPTION_INFO) };

const char *option_help(const struct command *command, enum option option)
{
    return command->help[option] ? command->help[option] : option_table[option].help;
}

bool options_parse(const struct command *command, char **arguments, struct options *options,
                   struct error *err)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_auto(GStrv) copy = g_strdupv(arguments);
    g_autoptr(GError) why = nullptr;
    GOptionEntry entries[OPTION_COUNT + 1] = {}, *entry = entries;

    *options = (struct options){};
    /* As file names, values arrive as the bytes that were typed, whatever the locale. */
    for (const enum option *id = command->accepted; *id; id++) {
        const struct option_info *info = &option_table[*id];
        *entry++ =
            (GOptionEntry){ info->name,
                            info->letter,
                            0,
                            info->argument ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                            info->argument ? (void *)&options->values[*id] : &options->flags[*id],
                            option_help(command, *id),
                            info->argument };
    }
    *entry = (GOptionEntry){ .long_name = G_OPTION_REMAINING,
                             .arg = G_OPTION_ARG_FILENAME_ARRAY,
                             .arg_data = &options->operands };
    g_set_prgname(text_format("roofline %s", command->name));
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, text_format("Example: %s", command->example));
    g_option_context_set_strict_posix(context, command->runs_operands);
    g_option_context_add_main_entries(context, entries, nullptr);
    if (!g_option_context_parse_strv(context, &copy, &why))
        return BAD_INPUT(err, "%s; see 'roofline %s --help'", why->message, command->name);
    options->operand_count = options->operands ? g_strv_length(options->operands) : 0;
    if (options->operand_count && !command->operands)
        return BAD_INPUT(err, "unexpected argument '%s'; see 'roofline %s --help'",
                         options->operands[0], command->name);
    return true;
}

void options_free(struct options *options)
{
    for (int option = 0; option < OPTION_COUNT; option++)
        g_strfreev(options->values[option]);
    g_strfreev(options->operands);
}

const char *option_name(enum option option)
{
    return text_format("--%s", option_table[option].name);
}

bool option_given(const struct options *options, enum option option)
{
    return options->flags[option] || options->values[option];
}

bool options_refuse(const struct options *options, const enum option *refused, const char *why,
                    struct error *err)
{
    for (; *refused; refused++)
        if (option_given(options, *refused))
            return BAD_INPUT(err, "%s %s", option_name(*refused), why);
    return true;
}

const char *option_text(const struct options *options, enum option option)
{
    char **values = options->values[option];
    return values ? values[g_strv_length(values) - 1] : nullptr;
}

char **option_items(const struct options *options, enum option option)
{
    if (!options->values[option])
        return g_new0(char *, 1);
    g_autofree char *joined = g_strjoinv(",", options->values[option]);
    char **items = g_strsplit(*joined ? joined : " ", ",", 0);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

bool option_count(const struct options *options, enum option option, int limit, int *count,
                  struct error *err)
{
    const char *text = option_text(options, option);
    return !text || units_parse_count(text, limit, count, err) ||
           FAILED_IN(err, option_name(option));
}

bool option_number(const struct options *options, enum option option, const char *unit,
                   double limit, double *value, struct error *err)
{
    const char *text = option_text(options, option);
    if (!text)
        return true;
    if (!units_parse_positive(text, unit, value, err))
        return FAILED_IN(err, option_name(option));
    return *value <= limit || BAD_INPUT(err, "%s: '%s' is too large; the limit is %g%s%s",
                                        option_name(option), text, limit, *unit ? " " : "", unit);
}

bool option_clock(const struct options *options, enum option option, double *hz, struct error *err)
{
    double ghz = 0;
    if (!option_number(options, option, "GHz", 20, &ghz, err))
        return false;
    *hz = ghz > 0 ? ghz * 1e9 : *hz;
    return true;
}

bool option_threads(const struct options *options, int *threads, struct error *err)
{
    const char *text = option_text(options, OPT_THREADS);
    return !text || g_ascii_strcasecmp(text, "all") == 0 ||
           option_count(options, OPT_THREADS, G_MAXINT, threads, err);
}

static bool choose(enum option option, const char *const *names, const char *text, int *index,
                   struct error *err)
{
    for (*index = 0; names[*index]; ++*index)
        if (text_key(names[*index]) == text_key(text))
            return true;
    return BAD_INPUT(err, "%s: '%s' is not one of %s", option_name(option), text, text_join(names));
}

bool option_choice(const struct options *options, enum option option, const char *const *names,
                   int *index, struct error *err)
{
    const char *text = option_text(options, option);
    return !text || choose(option, names, text, index, err);
}

bool option_choices(const struct options *options, enum option option, const char *const *names,
                    unsigned *mask, struct error *err)
{
    g_auto(GStrv) items = option_items(options, option);
    for (char **item = items; *item; item++) {
        int index;
        if (!choose(option, names, *item, &index, err))
            return false;
        *mask = (item == items ? 0 : *mask) | 1U << index;
    }
    return true;
}
