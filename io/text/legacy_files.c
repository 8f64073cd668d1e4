#include "io/text/legacy_files.h"

#include "core/data/provenance.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const ENDINGS[] = {"", ".gz", ".txt", ".txt.gz", ".dat", ".dat.gz"};
static const char DIGITS[] = "0123456789";
enum { MOST_DIGITS = 18 };

bool is_legacy_name(const char *path, const char *prefix, int64_t *number) {
    const char *name = file_name(path);
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    const char *digits = name + strlen(prefix);
    const size_t count = strspn(digits, DIGITS);
    for (size_t i = 0; count > 0 && count <= MOST_DIGITS && i < LENGTH_OF(ENDINGS); i++) {
        if (strcasecmp(digits + count, ENDINGS[i]) == 0) {
            *number = strtoll(digits, NULL, 10);
            return true;
        }
    }
    return false;
}

bool legacy_files_add(LegacyFiles *files, const char *path, int64_t number, Error *error) {
    return ARRAY_PUSH(*files, ((LegacyFile){number, NULL}), error) &&
           text_copy(&files->items[files->count - 1].path, path, error);
}

bool legacy_files_list(LegacyFiles *files, const char *folder, Error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL_FILE(error, "%s: cannot read: %s", folder, strerror(errno));
    const char *slash = *file_name(folder) ? "/" : "";
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            ok = errno == 0 || FAIL_FILE(error, "%s: cannot read: %s", folder, strerror(errno));
            break;
        }
        char path[PATH_MAX + NAME_MAX + 2];
        int64_t number;
        snprintf(path, sizeof path, "%s%s%s", folder, slash, entry->d_name);
        if (is_legacy_name(path, LEGACY_HITS, &number))
            ok = legacy_files_add(files, path, number, error);
    }
    closedir(listing);
    return ok;
}

static int by_number(const void *first, const void *second) {
    const LegacyFile *one = first;
    const LegacyFile *other = second;
    return (one->number > other->number) - (one->number < other->number);
}

bool legacy_files_sort(LegacyFiles *files, Error *error) {
    qsort(files->items, files->count, sizeof *files->items, by_number);
    for (const LegacyFile *file = files->items + 1; file < files->items + files->count; file++)
        if (file->number == file[-1].number)
            return FAIL_FILE(error, "%s and %s both hold event %" PRId64, file[-1].path, file->path,
                             file->number);
    return true;
}

bool legacy_companion(const LegacyFile *file, const char *prefix, char path[PATH_MAX]) {
    const char *name = file_name(file->path);
    const char *digits = name + strcspn(name, DIGITS);
    for (size_t i = LENGTH_OF(ENDINGS); i-- > 0;) {
        snprintf(path, PATH_MAX, "%.*s%s%.*s%s", (int)(name - file->path), file->path, prefix,
                 (int)strspn(digits, DIGITS), digits, ENDINGS[i]);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

void legacy_files_free(LegacyFiles *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
    *files = (LegacyFiles){0};
}
