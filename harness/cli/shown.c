#include "cli/shown.h"

#include "cli/console.h"
#include "cli/described.h"
#include "cli/typed.h"
#include "report/words.h"
#include "store/load.h"
#include "store/points.h"

static struct result *add_result(struct shown *shown)
{
    struct result *result = g_new0(struct result, 1);
    result->format = RESULT_FORMAT;
    *LIST_ADD(shown->results) = result;
    return result;
}

static struct scene_machine *add_machine(struct shown *shown, const char *name,
                                         const struct result *result, bool is_given)
{
    struct scene_machine *machine = LIST_ADD(shown->scene.machines);
    *machine = (struct scene_machine){ name, result, is_given, nullptr };
    return machine;
}

static void add_peaks(struct shown *shown, const char *name, struct result *result)
{
    int cores = 0;
    EACH (type, result->machine.core_types)
        cores += type->cores;
    roofs_from_peaks(result);
    result->source = cores ? text_format("theoretical peaks of %s", text_count(cores, "core"))
                           : "theoretical peaks";
    result->command = nullptr;
    result->claim.claimed = 0;
    add_machine(shown, name, result, true);
}

/* `name` may be nullptr. Profiles that share their roofs share warnings too, and those come once.
 */
static void pass_on_warnings(const struct result *result, const char *name, struct result *first)
{
    EACH (warning, result->warnings) {
        bool is_said = false;
        EACH (said, first->warnings)
            is_said |= result->profile.program && text_equal(*said, *warning);
        if (!is_said)
            result_warn(first, name ? text_format("%s: %s", name, *warning) : *warning);
    }
}

/* The first result has the roofs. Each further one is a profile under those, or another machine. */
static bool add_file(struct shown *shown, const char *path, const char *name, bool for_chart,
                     struct error *err)
{
    struct result *result = add_result(shown), *first = shown->results.items[0];

    if (!load_result(path, result, err))
        return false;
    if (result->profile.program)
        *LIST_ADD(shown->scene.profiles) = (struct scene_profile){ name, result };
    if (result != first && result->profile.program) {
        pass_on_warnings(result, result->profile.rank ? nullptr : name, first);
        if (!text_equal(result->machine.cpu, first->machine.cpu))
            result_warn(first, text_format("%s ran on another processor than the one whose roofs "
                                           "are drawn: %s.",
                                           name, words_subject(result)));
    } else if (for_chart && text_equal(result->command, "peak") && result->peak.count) {
        add_peaks(shown, name, result);
    } else {
        add_machine(shown, name, result, false);
        if (result != first)
            pass_on_warnings(result, name, first);
    }
    return true;
}

static bool add_files(const struct options *options, bool for_chart, struct shown *shown,
                      struct error *err)
{
    char **given = options->values[OPT_NAME];
    g_autofree const char **names = g_new0(const char *, shown->files + 1);

    if (given && g_strv_length(given) != shown->files)
        return BAD_INPUT(err, "--name: give it once for each result, in their order; there %s",
                         shown->files == 1 ? "is one" : text_format("are %zu", shown->files));
    for (size_t i = 0; i < shown->files; i++)
        names[i] = given ? text_of(given[i]) : options->operands[i];
    if (!given)
        scene_name_paths(names, shown->files);
    for (size_t i = 0; i < shown->files; i++)
        if (!add_file(shown, options->operands[i], names[i], for_chart, err))
            return false;
    return true;
}

static bool add_products(const struct options *options, struct shown *shown, struct error *err)
{
    for (char **name = options->values[OPT_PRODUCT]; name && *name; name++) {
        struct result *result = add_result(shown);
        struct chip chip = {};
        if (!described_peaks(*name, options, 0, &chip, result, err))
            return false;
        add_peaks(shown, result->machine.product, result);
    }
    return true;
}

/* The machine that a typed roof belongs to. Roofs that name none make a machine of their own if
 * there is no other, or if a ceiling and a slope among them have no name; else they join the first.
 */
static struct scene_machine *machine_for(struct shown *shown, const typed_list *roofs,
                                         const struct typed_roof *roof, size_t before)
{
    bool has[2] = { false, false };
    EACH (other, *roofs)
        has[other->is_slope] |= !other->machine && !other->is_named;
    if (!roof->machine && before > 0 && !(has[0] && has[1]))
        return shown->scene.machines.items;

    const char *name = roof->machine ? roof->machine : text_of("typed");
    EACH (machine, shown->scene.machines)
        if (text_key(machine->name) == text_key(name))
            return machine;
    struct result *result = add_result(shown);
    result->source = SOURCE_TYPED;
    return add_machine(shown, name, result, true);
}

/* The scene only reads its results, but they are all ours to fill. */
static struct result *own_result(const struct shown *shown, const struct result *result)
{
    size_t index = 0;
    while (shown->results.items[index] != result)
        index++;
    return shown->results.items[index];
}

static void add_typed_roof(struct shown *shown, struct scene_machine *machine,
                           const struct typed_roof *roof)
{
    const int precision = shown->scene.view.precision;
    /* Beside a measured or theoretical roof it is only drawn; it takes the place of none. */
    const bool is_own =
        machine->is_given && (machine->result->peak.count == 0 ||
                              (roof->is_slope && machine->result->memory.count == 0));
    if (!is_own && !machine->added)
        machine->added = add_result(shown);
    struct result *result = own_result(shown, is_own ? machine->result : machine->added);

    if (roof->is_slope)
        roofs_add_slope(result, roof->name, roof->level, roof->rate);
    else
        roofs_add_ceiling(result, roof->name, (enum precision)MAX(precision, FP64), roof->rate);
}

static bool add_typed(const struct options *options, struct shown *shown, struct error *err)
{
    const size_t before = shown->scene.machines.count;
    typed_list roofs = {};
    const bool ok = typed_read(options, &roofs, err);

    for (size_t i = 0; ok && i < roofs.count; i++)
        add_typed_roof(shown, machine_for(shown, &roofs, &roofs.items[i], before), &roofs.items[i]);
    g_free(roofs.items);
    for (size_t i = before; ok && i < shown->scene.machines.count; i++) {
        const struct scene_machine *machine = &shown->scene.machines.items[i];
        if (!machine->result->compute.count || !machine->result->memory.count)
            return BAD_INPUT(
                err, "typed roofs need both --peak and --bandwidth%s",
                text_equal(machine->name, "typed")
                    ? ""
                    : text_format(", and the machine '%s' has only one of them", machine->name));
    }
    return ok;
}

/* A shell pattern after --points leaves all its files but the first among the operands. */
static bool is_points_file(const char *path)
{
    static const char *const endings[] = { ".csv", ".tsv", ".txt", nullptr };
    AUTO_RESULT result = {};
    return text_ending(endings, path) >= 0 && !load_result(path, &result, &(struct error){});
}

/* Names every bad file, so that a class's are mended in one go. */
static bool load_points(char *const *const lists[2], struct result *result, struct error *err)
{
    bool ok = true;
    for (int i = 0; i < 2; i++) {
        for (char *const *path = lists[i]; path && *path && result->points.count <= MOST_POINTS;
             path++) {
            struct error why;
            if (points_load(*path, result, &why))
                continue;
            if (!ok)
                console_say("roofline: %s", err->message);
            *err = why;
            ok = false;
        }
    }
    return ok;
}

/* Names tell things apart, so one that stands alone needs none unless the user gave it. */
static void settle_names(const struct options *options, struct shown *shown)
{
    struct scene *scene = &shown->scene;
    struct scene_machine *first = scene->machines.items;
    const bool named = option_given(options, OPT_NAME);

    if (scene->machines.count == 1 && (shown->files ? !named || first->result->profile.program
                                                    : text_equal(first->name, "typed")))
        first->name = first->is_given ? first->result->machine.cpu : nullptr;
    if (scene->profiles.count == 1 && !named)
        scene->profiles.items->name = nullptr;
    if (scene_is_ranks(scene) && !named)
        EACH (each, scene->profiles)
            each->name = text_format("rank %s", each->result->profile.rank);
}

static bool read_model(const struct options *options, struct scene *scene, struct error *err)
{
    int model = scene_has_traffic(scene) ? MODEL_LEVELS : MODEL_CACHE_AWARE;
    if (!option_choice(options, OPT_MODEL, model_names, &model, err))
        return false;
    scene->model = (enum model)model;
    return model == MODEL_CACHE_AWARE || scene->profiles.count == 0 || scene_has_traffic(scene) ||
           BAD_INPUT(err,
                     "--model %s needs the loops' traffic, which this profile lacks; profile the "
                     "program again without --no-traffic, or use --model cache-aware",
                     model_names[model]);
}

bool shown_load(const struct options *options, bool for_chart, struct shown *shown,
                struct error *err)
{
    struct scene *scene = &shown->scene;
    const bool has_other_roofs = option_given(options, OPT_PEAK) ||
                                 option_given(options, OPT_BANDWIDTH) ||
                                 option_given(options, OPT_PRODUCT);

    scene->view = VIEW_DEFAULT;
    shown->files = options->operand_count;
    while (option_given(options, OPT_POINTS) && shown->files > !has_other_roofs &&
           is_points_file(options->operands[shown->files - 1]))
        shown->files--;
    if (shown->files == 0 && !has_other_roofs)
        return BAD_INPUT(err, "name a result (a file, or the folder that holds result.json), or "
                              "else give --peak and --bandwidth");
    if (!option_choice(options, OPT_PRECISION, precision_names, &scene->view.precision, err) ||
        !option_threads(options, &scene->view.threads, err) ||
        !add_files(options, for_chart, shown, err) || !add_products(options, shown, err) ||
        !add_typed(options, shown, err) || !read_model(options, scene, err))
        return false;
    settle_names(options, shown);

    struct result *result = shown->results.items[0];
    scene->result = result;
    if (!load_points(
            (char *const *[]){ options->values[OPT_POINTS],
                               options->operands ? options->operands + shown->files : nullptr },
            result, err))
        return false;
    return result->points.count == 0 ||
           headroom_judge_points(result, scene_view(scene), scene->model, err);
}

void shown_free(struct shown *shown)
{
    EACH (result, shown->results) {
        result_free(*result);
        g_free(*result);
    }
    g_free(shown->results.items);
    scene_free(&shown->scene);
}
