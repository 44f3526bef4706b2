/* The folder that a command saves into. */
#ifndef STORE_FOLDER_H
#define STORE_FOLDER_H

#include "model/error.h"
#include "model/result.h"

struct folder {
    char *path; /* nullptr if nothing is to be saved */
    bool force;
    int lock;
    int created; /* how many of the path's last components did not exist */
};

/* Makes the folder and proves that a result can be saved there. Unless `force` is set, a folder
 * that already holds result.json or one of `other_files` is refused. `pattern` may hold "{host}"
 * and "{rank}"; nullptr names a new folder for the host and time. A folder that another run is
 * saving into is left to it, and "-2" is added to the name. */
bool folder_open(const char *pattern, const text_list *other_files, bool force,
                 struct folder *folder, struct error *err);

bool folder_save_result(const struct folder *folder, const struct result *result,
                        struct error *err);

/* Saves one of the other files. Without `force`, it fails if the file has appeared meanwhile. */
bool folder_save(const struct folder *folder, const char *name, const GString *bytes,
                 struct error *err);

/* Removes the folders that were made and stayed empty. */
void folder_close(struct folder *folder);

#endif
