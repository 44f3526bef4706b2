#include "store/folder.h"

#include "model/launcher.h"
#include "model/text.h"
#include "store/file.h"
#include "store/json.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* More than a result with its charts takes on most machines. */
enum { ROOM_BYTES = 256 << 10 };

static int missing_components(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return 0;
    g_autofree char *parent = g_path_get_dirname(path);
    return strcmp(parent, path) == 0 ? 0 : 1 + missing_components(parent);
}

static bool has_room(const char *path, struct error *err)
{
    g_autofree char *probe = g_build_filename(path, ".room-XXXXXX", nullptr);
    const int descriptor = g_mkstemp_full(probe, O_RDWR | O_CLOEXEC, 0600);
    const int cause = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, ROOM_BYTES);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(probe);
    }
    return !cause || BAD_INPUT(err, "cannot write in %s: %s", path, g_strerror(cause));
}

static GString *expand(const char *pattern)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *dated = g_date_time_format(now, "roofline-{host}-%Y%m%d-%H%M%S");
    g_autofree char *host = g_strdelimit(g_strdup(g_get_host_name()), "/", '_');
    GString *name = g_string_new(pattern ? pattern : dated);

    text_replace(name, "{host}", host);
    if (launcher_rank())
        text_replace(name, "{rank}", launcher_rank());
    while (name->len > 1 && name->str[name->len - 1] == '/')
        g_string_truncate(name, name->len - 1);
    return name;
}

/* Adds the file's path to a list if the name is taken, even by a link that leads nowhere. */
static const char *add_if_present(const char *list, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)
               ? text_append(list, ", ", path)
               : list;
}

bool folder_open(const char *pattern, const text_list *other_files, bool force,
                 struct folder *folder, struct error *err)
{
    g_autoptr(GString) name = expand(pattern);
    if (strstr(name->str, "{rank}"))
        return BAD_INPUT(err,
                         "the folder's name holds {rank}, but no launcher has given roofline a "
                         "rank; put mpirun or srun before roofline, not after it");
    if (name->len == 0)
        return BAD_INPUT(err, "the output folder's name is empty");

    for (int attempt = 1;; attempt++) {
        char *path =
            attempt == 1 ? g_strdup(name->str) : g_strdup_printf("%s-%d", name->str, attempt);
        const char *present = add_if_present(nullptr, path, "result.json");
        const bool chosen = pattern && attempt == 1;
        bool ok = true;

        EACH (file, *other_files)
            present = add_if_present(present, path, *file);
        *folder = (struct folder){
            .path = path, .force = force && chosen, .lock = -1, .created = missing_components(path)
        };
        if (g_mkdir_with_parents(path, 0777) != 0 ||
            (folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0) {
            ok = BAD_INPUT(err, "cannot make the folder %s: %s", path, g_strerror(errno));
        } else if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            folder->created = 0;
        } else if (folder->force || !present) {
            ok = has_room(path, err);
            if (ok)
                return true;
        } else if (chosen) {
            ok = BAD_INPUT(err,
                           "saving would replace %s; name another folder, or allow it with --force",
                           present);
        }
        folder_close(folder);
        if (!ok)
            return false;
    }
}

bool folder_save_result(const struct folder *folder, const struct result *result, struct error *err)
{
    g_autofree char *path = g_build_filename(folder->path, "result.json", nullptr);
    g_autofree char *text = json_from_result(result);
    return file_write(path, text, strlen(text), folder->force, err);
}

bool folder_save(const struct folder *folder, const char *name, const GString *bytes,
                 struct error *err)
{
    g_autofree char *path = g_build_filename(folder->path, name, nullptr);
    return file_write(path, bytes->str, bytes->len, folder->force, err);
}

void folder_close(struct folder *folder)
{
    if (!folder->path)
        return;
    for (; folder->created > 0 && (rmdir(folder->path) == 0 || errno == ENOENT);
         folder->created--) {
        char *parent = g_path_get_dirname(folder->path);
        g_free(folder->path);
        folder->path = parent;
    }
    if (folder->lock >= 0)
        close(folder->lock);
    g_free(folder->path);
    *folder = (struct folder){};
}
