#include "report/gnuplot.h"

#include "report/helper.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SCRIPT, PICTURE, MESSAGES, FILES };

static GString *contents(int descriptor, GString *into)
{
    char block[1 << 16];
    lseek(descriptor, 0, SEEK_SET);
    for (ssize_t size; (size = read(descriptor, block, sizeof block)) > 0;)
        g_string_append_len(into, block, size);
    return into;
}

static bool run(const GString *script, const int *files, struct error *err)
{
    /* -d skips ~/.gnuplot; and a named script, unlike a piped one, stops at its first error. */
    const char *const arguments[] = { helper_program("gnuplot"), "-d", "/dev/stdin", nullptr };
    /* gnuplot fails at its start if GNUTERM names a terminal that it lacks. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "GNUTERM");
    g_autoptr(GError) why = nullptr;
    GPid child;
    int status;

    if (write(files[SCRIPT], script->str, script->len) != (ssize_t)script->len)
        return UNMEASURABLE(err, "cannot hand gnuplot its script: %s", g_strerror(errno));
    lseek(files[SCRIPT], 0, SEEK_SET);
    if (!g_spawn_async_with_fds(nullptr, (char **)arguments, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, nullptr, nullptr,
                                &child, files[SCRIPT], files[PICTURE], files[MESSAGES], &why))
        return UNMEASURABLE(err, "cannot run gnuplot (Debian's package is gnuplot-nox): %s",
                            why->message);
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0 &&
        lseek(files[PICTURE], 0, SEEK_END) > 0)
        return true;
    g_autoptr(GString) messages = contents(files[MESSAGES], g_string_new(nullptr));
    g_auto(GStrv) lines = g_strsplit(messages->str, "\n", 0);
    const char *reason = "it gave no reason";
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && !strstr(*line, "warning:"))
            reason = *line;
    return UNMEASURABLE(err, "gnuplot failed: %s", reason);
}

bool gnuplot_draw(const struct chart *chart, enum chart_format format, GString *picture,
                  struct error *err)
{
    g_autoptr(GString) script = script_of_chart(chart, format);
    int files[FILES];

    for (int i = 0; i < FILES; i++)
        files[i] = memfd_create("gnuplot", MFD_CLOEXEC);
    const bool ok = run(script, files, err);
    if (ok)
        contents(files[PICTURE], picture);
    for (int i = 0; i < FILES; i++)
        close(files[i]);
    return ok;
}
