/* What makes the report of a verdict stand alone: the machine, the method, and how to repeat it. */
#include "analysis/datasheet.h"
#include "analysis/request.h"
#include "model/peak.h"
#include "report/sections.h"
#include "report/words.h"

static void add_method(const struct result *result, struct document *document)
{
    const struct claim *claim = &result->claim;
    const struct compute_row *compute = result->compute.count ? result->compute.items : nullptr;
    const struct memory_row *memory = result->memory.count ? result->memory.items : nullptr;

    document_add(document, BLOCK_HEADING, "Method");
    if (compute)
        document_add(document, BLOCK_TEXT,
                     "One thread was pinned to each of %s. For %.3g s, each ran nothing but "
                     "independent %s instructions in %s, on data held in registers, and their "
                     "results were checked. No program can keep those units busier. A multiply-add "
                     "counts as two operations.",
                     text_count(compute->run.cores, "core"), claim->seconds, words_compute(compute),
                     precision_names[compute->precision]);
    else if (memory)
        document_add(document, BLOCK_TEXT,
                     "One thread was pinned to each of %s. For %.3g s, each ran the %s kernel on "
                     "arrays in its own main memory, %s in all. The bytes counted are those that "
                     "the instructions load and store, as STREAM counts them.",
                     text_count(memory->run.cores, "core"), claim->seconds, words_kernel(memory),
                     units_size((double)memory->working_set_bytes));
    document_add(document, BLOCK_TEXT,
                 "The rate is all the work of the last third of the run, divided by its time. The "
                 "clock was measured on every core during the run, by timing a chain of dependent "
                 "instructions whose cycles are known.%s",
                 compute && memory ? " The memory's bandwidth is that of the fastest of the load, "
                                     "triad and update kernels, in a short run afterwards."
                                   : "");
    if (claim->kind == CLAIM_DATASHEET)
        document_add(
            document, BLOCK_TEXT,
            "The datasheet's figures are from roofline's table of processors, which was "
            "compiled from public copies of the vendors' specifications. The cores' mean "
            "clock passes down to %g%% below the base clock, which allows for the error of "
            "the measurement. The vector units pass from %g%% of their rated flops a "
            "cycle, and the memory from %g%% of its ceiling.",
            100 * DATASHEET_CLOCK_TOLERANCE, 100 * DATASHEET_SHARE_OF_UNITS, 100 * PIN_FRACTION);
    if (compute || memory) {
        const struct conditions *run = compute ? &compute->run : &memory->run;
        document_add(document, BLOCK_TEXT, "%s.",
                     run->quality == QUALITY_CLEAN
                         ? "The system was watched for interference, and none was seen that could "
                           "change the rate"
                         : text_format("The run was disturbed: %s", result_reason(run)));
    }
    if (result->peak.count)
        document_add(document, BLOCK_TEXT,
                     "A theoretical peak is cores x clock x lanes x instructions per cycle x flops "
                     "per instruction.");
    section_peak_brief(result, document);
}

void section_verdict_report(const struct result *result, struct document *document)
{
    document_add(document, BLOCK_CHARTS, "%s", "");
    section_machine(result, document);
    add_method(result, document);
    if (!result->claim.command_line)
        return;
    document_add(document, BLOCK_HEADING, "To repeat this check");
    document_add(document, BLOCK_CODE, "%s", result->claim.command_line);
}
