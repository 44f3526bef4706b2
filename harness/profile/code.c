#include "profile/code.h"

#include "profile/evidence/places.h"
#include "profile/plan.h"

#include <sys/stat.h>

/* Decoding and rewriting take about 0.2 s for this much. A larger program is treated as a library.
 */
enum { LARGEST_OWN_CODE = 1 << 20 };

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

struct module *code_module(struct code *code, const char *path)
{
    struct stat status = {};
    const bool exists = stat(path, &status) == 0;
    const uint64_t stamp = status.st_ino * 1000003 + (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                           (uint64_t)status.st_mtim.tv_nsec;

    EACH (module, code->modules)
        if (strcmp((*module)->path, path) == 0 && (!exists || (*module)->stamp == stamp))
            return *module;
    struct module *module = *LIST_ADD(code->modules) = g_new0(struct module, 1);
    module->path = g_strdup(path);
    module->stamp = stamp;
    module->places = places_new(module->path);
    module->is_runtime = module->stray.is_waiting =
        matches("/(libroofline-agent|libmpi(ch)?\\b|libg?omp|libiomp|libpthread|libopen-pal|"
                "libuc[pst]\\b|mca_(btl|pml|osc|coll))[^/]*$",
                path);
    if (!module->is_runtime)
        module->image = image_open(module->path);
    if (matches("/ld-(linux|[0-9])[^/]*$", path))
        module->image.problem = "it is part of the dynamic loader";
    module->units = g_new0(struct unit *, module->image.functions.count + 1);
    return module;
}

bool code_is_own_program(const struct module *module)
{
    uint64_t bytes = 0;
    EACH (function, module->image.functions)
        bytes += function->span.end - function->span.start;
    return bytes <= LARGEST_OWN_CODE &&
           !matches("^/(usr/)?(s?bin|lib|lib64|libexec)/", module->path);
}

/* What a loop's instructions show of whether it only waits for memory to change. */
struct signs {
    bool loads, pauses, works, moves_on;
    uint32_t written, addressing;
};

static void find_spinning_loops(struct unit *unit)
{
    const struct routine *routine = unit->routine;
    g_autofree struct signs *all = g_new0(struct signs, routine->loops.count);

    EACH (block, routine->blocks) {
        struct signs *signs = &all[block->loop];
        for (size_t i = block->first; i < block->end; i++) {
            const struct instruction *instruction = &routine->instructions.items[i];
            signs->loads |= instruction->loaded > 0;
            signs->pauses |= instruction->pauses;
            signs->works |= instruction->flops > 0;
            signs->moves_on |= instruction->stored || instruction->stepped != NO_REGISTER;
            signs->written |= instruction->written;
            if (instruction->loaded)
                signs->addressing |= state_of(instruction->base) | state_of(instruction->index);
        }
    }
    for (size_t loop = 1; loop < routine->loops.count; loop++) {
        const struct signs *signs = &all[loop];
        const bool polls =
            signs->loads && !signs->moves_on && !(signs->written & signs->addressing);
        unit->parts[loop].is_waiting = !signs->works && (signs->pauses || polls);
    }
}

static struct unit *new_unit(struct module *module, struct routine *routine)
{
    static const char *const waiting[] = { "sched_yield", "pthread_spin_lock", "blas_thread_server",
                                           "exec_blas_async_wait", nullptr };
    const char *symbol = routine->function->symbol;
    struct unit *unit = g_new0(struct unit, 1);

    unit->module = module;
    unit->routine = routine;
    unit->parts = g_new0(struct part, routine->loops.count);
    unit->samples = g_new0(int, routine->instructions.count + 1);
    find_spinning_loops(unit);
    for (size_t loop = 0; loop < routine->loops.count; loop++)
        unit->parts[loop].is_waiting |=
            symbol && g_strv_contains(waiting, symbol + strspn(symbol, "_"));
    return unit;
}

struct unit *code_unit_at(struct module *module, uint64_t address)
{
    const ptrdiff_t index = image_function_at(&module->image, address);
    if (index >= 0 && !module->units[index])
        module->units[index] =
            new_unit(module, routine_read(&module->image, &module->image.functions.items[index]));
    return index < 0 ? nullptr : module->units[index];
}

void code_decode_module(struct module *module)
{
    g_autofree struct routine **routines =
        g_new0(struct routine *, module->image.functions.count + 1);

    routine_read_all(&module->image, routines);
    for (size_t i = 0; i < module->image.functions.count; i++) {
        if (module->units[i])
            routine_free(routines[i]);
        else
            module->units[i] = new_unit(module, routines[i]);
    }
}

static void clear_times(struct times *times)
{
    if (times->by_thread)
        g_hash_table_unref(times->by_thread);
    g_free(times->by_call.items);
    g_free(times->hits.items);
    *times = (struct times){};
}

void code_forget_times(struct code *code)
{
    EACH (module, code->modules) {
        EACH_UNIT (unit, *module) {
            for (size_t loop = 0; loop < unit->routine->loops.count; loop++)
                clear_times(&unit->parts[loop].times);
            memset(unit->samples, 0, unit->routine->instructions.count * sizeof *unit->samples);
            unit->sample_count = 0;
        }
        clear_times(&(*module)->stray.times);
    }
    clear_times(&code->fileless.times);
}

void code_free(struct code *code)
{
    code_forget_times(code);
    EACH (module, code->modules) {
        EACH_UNIT (unit, *module) {
            for (size_t loop = 0; loop < unit->routine->loops.count; loop++)
                g_free(unit->parts[loop].history.windows.items);
            plan_free(unit);
            routine_free(unit->routine);
            g_free(unit->parts);
            g_free(unit->samples);
            g_free(unit);
        }
        places_free((*module)->places);
        image_close(&(*module)->image);
        g_free((*module)->units);
        g_free((*module)->path);
        g_free(*module);
    }
    g_free(code->modules.items);
    g_free(code->calls.items);
}
