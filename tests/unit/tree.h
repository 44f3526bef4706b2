/* A scratch folder that stands in for /proc and /sys. */
#ifndef TESTS_TREE_H
#define TESTS_TREE_H

#include "unit.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static inline void tree_put(const char *root, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, nullptr);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
}

static inline int tree_remove_one(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static inline void tree_remove(char **root)
{
    nftw(*root, tree_remove_one, 8, FTW_DEPTH | FTW_PHYS);
    g_free(*root);
}

#define TREE(name) \
    __attribute__((cleanup(tree_remove))) char *name = g_dir_make_tmp(nullptr, nullptr)

#endif
