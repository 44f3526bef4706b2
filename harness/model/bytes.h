/* Reads a whole file into memory, up to a limit on its size. */
#ifndef MODEL_BYTES_H
#define MODEL_BYTES_H

#include "model/error.h"

#include <glib.h>

/* `bytes` must be empty. The file is read only once, so it may be a pipe. */
bool bytes_read(const char *path, size_t limit_bytes, GString *bytes, struct error *err);

#endif
