#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/shown.h"
#include "store/flat.h"
#include "store/json.h"

static bool run(const struct options *options, enum status *, struct error *err)
{
    AUTO_SHOWN shown = {};

    if (option_given(options, OPT_SCHEMA)) {
        g_autofree char *schema = json_result_schema();
        return console_write(schema, err);
    }
    if (!shown_load(options, false, &shown, err))
        return false;
    if (shown.results.count > 1)
        return BAD_INPUT(err, "show takes one result, or one machine's typed roofs; for several, "
                              "use roofline compare or roofline plot");
    const struct result *result = shown.scene.result;
    if (!result->points.count && !result->source &&
        !options_refuse(options, (const enum option[]){ OPT_PRECISION, OPT_THREADS, OPT_END },
                        "chooses the roofs for --points; --verbose shows every row", err))
        return false;
    if (!option_given(options, OPT_CSV))
        return job_print(result, options, err);
    g_autoptr(GString) table = flat_csv(result);
    return console_write(table->str, err);
}

const struct command command_show = {
    .name = "show",
    .operands = "RESULT",
    .summary = "Print a saved result, or another tool's, again",
    .example = "roofline show results/node1 --points mine.csv",
    .accepted =
        (const enum option[]){ OPT_JSON, OPT_CSV, OPT_VERBOSE, OPT_SCHEMA, SHOWN_OPTIONS, OPT_END },
    .help = { [OPT_JSON] = "Print the result as JSON", SHOWN_HELP },
    .run = run,
};
