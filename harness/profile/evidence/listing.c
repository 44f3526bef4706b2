#include "profile/evidence/listing.h"

#include "model/text.h"
#include "profile/evidence/places.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { MOST_INSTRUCTIONS = 400, MOST_SOURCE_BYTES = 16 << 20, LONGEST_LINE = 200, TAB_WIDTH = 8 };
/* Lines without instructions are shown where they fill a gap of at most this many. */
enum { LONGEST_GAP = 4 };

typedef LIST(const struct step *) step_list;

/* The loop's instructions that ran; or of very many, the stretch with the most samples. */
static step_list shown_steps(const struct body *body)
{
    step_list steps = {};
    size_t best_start = 0;
    int samples = 0, most_samples = 0;

    EACH (step, body->steps)
        if (step->is_own && (step->executions > 0 || step->samples || !body->view->executions))
            *LIST_ADD(steps) = step;
    for (size_t i = 0; i < steps.count; i++) {
        const size_t start = i < MOST_INSTRUCTIONS ? 0 : i + 1 - MOST_INSTRUCTIONS;
        samples += steps.items[i]->samples - (start ? steps.items[start - 1]->samples : 0);
        if (samples > most_samples) {
            most_samples = samples;
            best_start = start;
        }
    }
    steps.count = MIN(steps.count, MOST_INSTRUCTIONS);
    if (best_start)
        memmove(steps.items, steps.items + best_start, steps.count * sizeof(const struct step *));
    return steps;
}

static int line_in(const char *file, struct places *places, uint64_t address)
{
    const struct place place = places_find(places, address, true);
    for (int frame = 0; frame < place.frame_count; frame++)
        if (text_equal(place.frames[frame].file, file))
            return place.frames[frame].line;
    return 0;
}

/* nullptr if it cannot be read, or is no longer what was compiled. */
static char **read_lines(const struct region *region, const char *directory)
{
    g_autofree char *path = g_path_is_absolute(region->file) || !directory
                                ? g_strdup(region->file)
                                : g_build_filename(directory, region->file, nullptr);
    g_autofree char *text = nullptr;
    struct stat source, module;

    if (stat(path, &source) != 0 || !S_ISREG(source.st_mode) ||
        source.st_size > MOST_SOURCE_BYTES ||
        (stat(region->module, &module) == 0 && source.st_mtime > module.st_mtime) ||
        !g_file_get_contents(path, &text, nullptr, nullptr))
        return nullptr;
    return g_strsplit(text, "\n", -1);
}

static const char *with_spaces_for_tabs(const char *line)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (; *line && *line != '\r'; line++) {
        if (*line == '\t')
            g_string_append_printf(text, "%*s", (int)(TAB_WIDTH - text->len % TAB_WIDTH), "");
        else
            g_string_append_c(text, *line);
    }
    return text_shorten(text_of(text->str), LONGEST_LINE);
}

static void add_source(struct region *region, const char *directory)
{
    g_auto(GStrv) lines = read_lines(region, directory);
    const int count = lines ? (int)g_strv_length(lines) : 0;
    g_autofree int *samples = g_new0(int, (size_t)count + 1);
    g_autofree bool *has_code = g_new0(bool, (size_t)count + 1);

    EACH (instruction, region->assembly)
        if (instruction->line > 0 && instruction->line <= count) {
            has_code[instruction->line] = true;
            samples[instruction->line] += instruction->samples;
        }
    for (int line = 1, last = 0; line <= count; line++) {
        if (!has_code[line] && line != region->line)
            continue;
        for (int shown = last && line - last <= LONGEST_GAP + 1 ? last + 1 : line; shown <= line;
             shown++)
            *LIST_ADD(region->source) =
                (struct source_line){ shown, samples[shown],
                                      with_spaces_for_tabs(lines[shown - 1]) };
        last = line;
    }
}

void listing_add(const struct body *body, const char *directory, struct region *region)
{
    const step_list steps = shown_steps(body);
    EACH (entry, steps) {
        const struct step *step = *entry;
        const uint64_t address = step->instruction->address;
        *LIST_ADD(region->assembly) = (struct assembly_line){
            text_format("0x%" PRIx64, address),
            operation_text(step->bytes, step->instruction->length, address),
            region->file ? line_in(region->file, body->view->places, address) : 0,
            step->samples,
            step->executions,
        };
    }
    g_free(steps.items);
    if (region->file)
        add_source(region, directory);
}
