#include "model/bytes.h"

#include "model/units.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool bytes_read(const char *path, size_t limit_bytes, GString *bytes, struct error *err)
{
    FILE *file = fopen(path, "rbe");
    struct stat status;
    char block[1 << 16];

    if (!file)
        return BAD_INPUT(err, "cannot read %s: %s", path, g_strerror(errno));
    bool large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit_bytes;
    while (!large && !feof(file) && !ferror(file)) {
        g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, file));
        large = bytes->len > limit_bytes;
    }
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (large)
        return BAD_INPUT(err, "%s is larger than the limit of %s", path,
                         units_size((double)limit_bytes));
    return !cause || BAD_INPUT(err, "cannot read %s: %s", path, g_strerror(cause));
}
