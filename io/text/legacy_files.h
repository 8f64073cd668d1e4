/* The files of the legacy form, one for each event. */
#ifndef ENNRING_IO_TEXT_LEGACY_FILES_H
#define ENNRING_IO_TEXT_LEGACY_FILES_H

#include "core/base/folders.h"
#include "core/base/memory.h"

#include <limits.h>

#define LEGACY_HITS "ENNHitsDataEvent_"
#define LEGACY_POINTS "MCPointsEvent_"
#define LEGACY_TRACKS "MCTracksEvent_"

typedef struct {
    int64_t number;
    char *path;
} LegacyFile;

typedef ARRAY(LegacyFile) LegacyFiles;

/* Whether the name is `prefix`, a number, and then nothing but .txt or .dat, or .gz, or both. */
bool is_legacy_name(const char *path, const char *prefix, int64_t *number);

MUST_USE bool legacy_files_add(LegacyFiles *files, const char *path, int64_t number, Error *error);

/* Adds the hit files of a folder. */
MUST_USE bool legacy_files_list(LegacyFiles *files, const char *folder, Error *error);

/* By number; two files with one number are refused. */
MUST_USE bool legacy_files_sort(LegacyFiles *files, Error *error);

/* Finds the file with another prefix beside a hit file. If there is none, `path` is its name. */
bool legacy_companion(const LegacyFile *file, const char *prefix, char path[PATH_MAX]);

void legacy_files_free(LegacyFiles *files);

#endif
