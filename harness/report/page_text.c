#include "report/page_text.h"

#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

static void add_machines(const struct scene *scene, struct document *document)
{
    struct view view = scene_view(scene);

    document_add(document, BLOCK_LEAD, "The rooflines of %s",
                 text_count((double)scene->machines.count, "machine"));
    document_table(document, "lllrrr", 1);
    DOCUMENT_CELLS(document, "Machine", "Figures from", "Conditions", "GFLOP/s", "GB/s",
                   "Ridge (flops/byte)");
    EACH (machine, scene->machines) {
        const struct view own = { view.precision, machine->is_given ? 0 : view.threads };
        struct roofs roofs;
        if (!roofs_select(machine->result, own, &roofs, &(struct error){}))
            continue;
        roofs = headroom_roofs_in(roofs, scene->model);
        view.precision = roofs.compute ? (int)roofs.precision : view.precision;
        const struct compute_row *compute = roofs.compute;
        const struct memory_row *memory = roofs_slowest(&roofs);
        DOCUMENT_CELLS(
            document, machine->name, words_subject(machine->result), scene_conditions(&roofs),
            compute ? words_giga(compute->flops_per_second, &compute->run) : "",
            memory ? words_giga(memory->bytes_per_second, &memory->run) : "",
            compute && memory ? units_figure(compute->flops_per_second / memory->bytes_per_second)
                              : "");
    }
}

/* Each profile's own headline becomes a heading, after the profile's name. */
static void add_profiles(const struct scene *scene, struct document *document)
{
    EACH (each, scene->profiles) {
        const size_t first = document->blocks.count;
        section_profile(each->result, true, document);
        struct block *lead = &document->blocks.items[first];
        lead->kind = BLOCK_HEADING;
        lead->text = text_append(each->name, ": ", lead->text);
    }
}

static void add_host(const struct host *host, const char *note, struct document *document)
{
    DOCUMENT_CELLS(document, host->host, note,
                   host->flops_per_second ? words_giga(host->flops_per_second, nullptr) : "",
                   words_ghz(host->clock_hz),
                   host->bytes_per_second ? words_giga(host->bytes_per_second, nullptr) : "",
                   host->group, host->path);
    document_about(document, host);
}

/* The outliers come first, then the hosts that could not be judged in full, then the rest. */
static void add_hosts(const struct result *fleet, struct document *document)
{
    g_autoptr(GHashTable) outliers = g_hash_table_new(nullptr, nullptr);

    EACH (outlier, fleet->outliers)
        g_hash_table_add(outliers, (void *)outlier->path);
    document_add(document, BLOCK_HEADING, "Every host");
    document_table(document, "llrrrll", 1);
    DOCUMENT_CELLS(document, "Host", "Note", "GFLOP/s", "GHz", "DRAM GB/s", "Group", "Result");
    for (int turn = 0; turn < 3; turn++) {
        EACH (host, fleet->hosts) {
            const bool is_outlier = g_hash_table_contains(outliers, host->path);
            const char *doubt = host->skipped ? host->skipped : host->partly_skipped;
            if (turn == (is_outlier ? 0 : doubt ? 1 : 2))
                add_host(host, is_outlier ? "outlier" : doubt, document);
        }
    }
}

static size_t count_before_charts(const struct document *document)
{
    size_t count = 0;
    EACH (block, document->blocks)
        if (block->kind == BLOCK_CHARTS)
            return (size_t)(block - document->blocks.items);
    while (count < document->blocks.count && document->blocks.items[count].kind < BLOCK_HEADING)
        count++;
    return count;
}

static bool is_verdict(const struct result *result) { return result->claim.seconds > 0; }

size_t page_text(const struct scene *scene, bool whole, struct document *document)
{
    struct result reported = *scene->result;
    const bool has_other_profiles =
        scene->profiles.count > 1 || (scene->profiles.count && !scene->result->profile.program);

    reported.points.count = 0;
    if (scene->machines.count == 1 && !has_other_profiles) {
        /* A headline that follows the model speaks of the slopes that its chart has. */
        g_autofree struct memory_row *slopes =
            g_new(struct memory_row, scene->result->memory.count);
        if (!whole && scene->model != MODEL_CACHE_AWARE) {
            reported.memory.items = slopes;
            reported.memory.count = 0;
            EACH (row, scene->result->memory)
                if (roofs_counts_its_traffic(row))
                    slopes[reported.memory.count++] = *row;
        }
        /* The rows' subjects lie in lists that this copy shares with the result. */
        sections_of_view(&reported, scene_view(scene), whole, document);
        const size_t before_charts = count_before_charts(document);
        if (whole && scene->result->hosts.count)
            add_hosts(scene->result, document);
        return before_charts;
    }
    if (scene->machines.count > 1)
        add_machines(scene, document);
    else
        document_add(
            document, BLOCK_LEAD, "%s on %s",
            text_count((double)scene->profiles.count, scene_is_ranks(scene) ? "rank" : "profile"),
            words_subject(scene->result));
    const size_t before_charts = document->blocks.count;
    if (whole)
        add_profiles(scene, document);
    return before_charts;
}

void page_text_appendix(const struct scene *scene, struct document *document)
{
    const struct result *result = scene->result;
    if (scene->machines.count > 1 || scene->profiles.count || result->estimate.batch)
        EACH (machine, scene->machines) {
            const size_t heading = document->blocks.count;
            section_machine(machine->result, document);
            if (scene->machines.count > 1 && heading < document->blocks.count)
                document->blocks.items[heading].text = text_format("Machine: %s", machine->name);
        }
    if (!is_verdict(result))
        section_method(result, document);
}
