#include "analysis/compare.h"
#include "analysis/fleet.h"
#include "analysis/hpl.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "model/text.h"
#include "report/words.h"
#include "store/load.h"

#include <sys/stat.h>

enum { MOST_RESULTS = 200000, MOST_READERS = 16 };

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A folder without a result.json of its own stands for everything in it. */
static GPtrArray *list_results(const struct options *options)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < options->operand_count; i++) {
        const char *path = options->operands[i], *name;
        g_autofree char *own = g_build_filename(path, "result.json", nullptr);
        g_autoptr(GDir) folder =
            g_file_test(own, G_FILE_TEST_EXISTS) ? nullptr : g_dir_open(path, 0, nullptr);
        const unsigned first = paths->len;

        while (folder && paths->len <= MOST_RESULTS && (name = g_dir_read_name(folder)))
            if (*name != '.')
                g_ptr_array_add(paths, g_build_filename(path, name, nullptr));
        if (paths->len == first)
            g_ptr_array_add(paths, g_strdup(path));
        qsort(paths->pdata + first, paths->len - first, sizeof *paths->pdata, alphabetically);
    }
    return paths;
}

/* --force would put the comparison in place of a measurement. */
static bool spares_inputs(const GPtrArray *paths, const char *folder, struct error *err)
{
    g_autofree char *output = folder ? load_path(folder) : nullptr;
    struct stat replaced, read;

    if (!output || stat(output, &replaced) != 0)
        return true;
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *input = load_path(paths->pdata[i]);
        if (stat(input, &read) == 0 && read.st_dev == replaced.st_dev &&
            read.st_ino == replaced.st_ino)
            return BAD_INPUT(err, "-o: %s is one of the results to compare; name another folder",
                             folder);
    }
    return true;
}

static bool compare_hpl(const struct result *sustained, const struct result *log, struct job *job,
                        struct error *err)
{
    int nodes = 1;
    return option_count(job->options, OPT_NODES, G_MAXINT, &nodes, err) &&
           hpl_compare(sustained, log, nodes, &job->result, err);
}

static bool compare_two(const GPtrArray *paths, struct job *job, struct error *err)
{
    struct result *out = &job->result;
    AUTO_RESULT first = {};
    AUTO_RESULT second = {};
    if (!load_result(paths->pdata[0], &first, err) || !load_result(paths->pdata[1], &second, err))
        return false;
    *LIST_ADD(out->compared) =
        text_format("%s: %s", (char *)paths->pdata[0], words_subject(&first));
    *LIST_ADD(out->compared) =
        text_format("%s: %s", (char *)paths->pdata[1], words_subject(&second));
    if (hpl_can_compare(&first, &second))
        return compare_hpl(&first, &second, job, err);
    if (hpl_can_compare(&second, &first))
        return compare_hpl(&second, &first, job, err);
    if (option_given(job->options, OPT_NODES))
        return BAD_INPUT(err, "--nodes is for a result of verify together with HPL's log");
    const bool ok = compare_pair(&first, &second, VIEW_DEFAULT, out, err);
    job->incomplete = compare_is_inconclusive(out);
    return ok;
}

struct fleet {
    const GPtrArray *paths;
    struct job *job;
    int next;
};

static void *read_hosts(void *context)
{
    struct fleet *fleet = context;
    for (unsigned i; (i = (unsigned)g_atomic_int_add(&fleet->next, 1)) < fleet->paths->len &&
                     !*fleet->job->control->interrupted;) {
        const char *path = fleet->paths->pdata[i];
        AUTO_RESULT result = {};
        struct error why;
        fleet->job->result.hosts.items[i] =
            load_roofs(path, &result, &why)
                ? fleet_host(&result, path)
                : (struct host){ .host = text_of(path),
                                 .path = text_of(path),
                                 .skipped = text_format("unreadable: %s", why.message) };
    }
    return nullptr;
}

static bool compare_many(const GPtrArray *paths, struct job *job, struct error *err)
{
    struct fleet fleet = { paths, job, 0 };
    GThread *readers[MOST_READERS] = {};

    while (job->result.hosts.count < paths->len)
        (void)LIST_ADD(job->result.hosts);
    for (unsigned i = 1; i < MIN(g_get_num_processors(), MOST_READERS); i++)
        readers[i] = g_thread_try_new("reader", read_hosts, &fleet, nullptr);
    read_hosts(&fleet);
    for (int i = 0; i < MOST_READERS; i++)
        if (readers[i])
            g_thread_join(readers[i]);
    if (*job->control->interrupted)
        return INTERRUPTED(err);
    fleet_judge(&job->result);
    job->incomplete = !fleet_has_judged_host(&job->result);
    return true;
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("compare", options);
    g_autoptr(GPtrArray) paths = list_results(options);

    if (paths->len < 2 || paths->len > MOST_RESULTS)
        return BAD_INPUT(err, "compare takes from 2 to %d results, or a folder of them",
                         MOST_RESULTS);
    if (!job_open_folder(&job, true, err) || !spares_inputs(paths, job.folder.path, err) ||
        !(paths->len == 2 && options->operand_count == 2 ? compare_two(paths, &job, err)
                                                         : compare_many(paths, &job, err)))
        return false;
    *status = job.result.regressed || job.result.outliers.count ? STATUS_NOT_MET : STATUS_DONE;
    return job_finish(&job, status, err);
}

const struct command command_compare = {
    .name = "compare",
    .operands = "RESULT...",
    .summary = "Set two results side by side, or find the outliers of a fleet",
    .example = "roofline compare results/* -o fleet",
    .accepted = (const enum option[]){ OPT_NODES, OPT_OUTPUT, OPT_FORCE, OPT_JSON, OPT_END },
    .run = run,
};
