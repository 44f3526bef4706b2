#include "store/file.h"

#include "model/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool file_read_text(const char *path, size_t limit_bytes, char **text, struct error *err)
{
    g_autoptr(GString) bytes = g_string_new(nullptr);
    if (!bytes_read(path, limit_bytes, bytes, err))
        return false;

    if (g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff")) {
        *text =
            g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", nullptr, nullptr, nullptr);
        return *text || BAD_INPUT(err, "%s is not valid UTF-16", path);
    }
    if (strlen(bytes->str) < bytes->len)
        return BAD_INPUT(err, "%s is not a text file; save it as UTF-8", path);
    if (g_str_has_prefix(bytes->str, "\xef\xbb\xbf"))
        g_string_erase(bytes, 0, 3);
    *text = g_string_free(g_steal_pointer(&bytes), false);
    return true;
}

/* Sets errno on failure. */
static bool publish(const char *draft, const char *path, bool replace)
{
    if (replace)
        return rename(draft, path) == 0;
    /* NFS lacks the first way of refusing to replace, and FAT the second. */
    return renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0 ||
           (errno != EEXIST && link(draft, path) == 0);
}

bool file_write(const char *path, const void *bytes, size_t size, bool replace, struct error *err)
{
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", nullptr);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");

    if (!file)
        return BAD_INPUT(err, "cannot write %s: %s", path, g_strerror(errno));
    bool ok = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(descriptor) == 0;
    int cause = errno;
    if (fclose(file) != 0 || (ok && !publish(draft, path, replace))) {
        cause = ok ? errno : cause;
        ok = false;
    }
    unlink(draft);
    return ok || BAD_INPUT(err, "cannot write %s: %s", path, g_strerror(cause));
}

char *file_or_in_folder(const char *path, const char *name)
{
    return g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? name : nullptr, nullptr);
}
