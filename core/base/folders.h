/* Paths and folders. */
#ifndef ENNRING_BASE_FOLDERS_H
#define ENNRING_BASE_FOLDERS_H

#include "core/base/texts.h"

/* The last part of a path. */
const char *file_name(const char *path);

/* Whether the two paths lead to one file. */
bool is_same_file(const char *path, const char *other);
bool has_same_file(const Texts *paths, const char *path);

/* Removes a file, or a folder with all that it holds. */
void remove_tree(const char *path);

/* TMPDIR, or /tmp. */
const char *scratch_folder(void);

/* Whether it is "-", or another name of standard output. */
bool is_standard_output(const char *path);

#endif
