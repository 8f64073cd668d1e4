#include "io/input.h"
#include "io/tracks.h"

#include "io/hdf5/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const FORMAT_NAMES[FORMAT_COUNT] = {"auto", "hdf5", "legacy", "standalone", "table"};

bool fail_reading(const char *path, Error *error) {
    return FAIL_FILE(error, "%s: cannot read: %s", path, strerror(errno));
}

/* HDF5's signature stands at 0, or after a user block of 512 bytes times a power of two. */
static bool is_hdf5(const char *path, bool *is, Error *error) {
    static const char SIGNATURE[] = "\211HDF\r\n\032\n";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_reading(path, error);
    char found[sizeof SIGNATURE - 1];
    *is = false;
    for (off_t at = 0; !*is && pread(file, found, sizeof found, at) == sizeof found;
         at = at ? 2 * at : 512)
        *is = memcmp(found, SIGNATURE, sizeof found) == 0;
    close(file);
    return true;
}

static TextFile text_of(const Input *input) {
    return (TextFile){input->path, input->pipe};
}

static bool tell_format(Input *input, const Reading *reading, Error *error) {
    bool is = false;
    int64_t number;
    if (!input->pipe && !is_hdf5(input->path, &is, error))
        return false;
    input->format = is ? FORMAT_HDF5 : reading->format;
    if (input->format != FORMAT_ANY)
        return true;
    if (is_legacy_name(input->path, LEGACY_POINTS, &number) ||
        is_legacy_name(input->path, LEGACY_TRACKS, &number))
        return FAIL_FILE(error, "%s: it holds truth, not hits; give the folder instead",
                         input->path);
    if (strncmp(file_name(input->path), LEGACY_HITS, strlen(LEGACY_HITS)) == 0) {
        input->format = FORMAT_LEGACY;
        return true;
    }
    if (!looks_standalone(text_of(input), &is, error))
        return false;
    input->format = is && !reading->layout.has[COLUMN_id] ? FORMAT_STANDALONE : FORMAT_TABLE;
    return true;
}

static bool take_pipe(Input *input, const Reading *reading, Error *error) {
    return (input->pipe = pipe_open(input->path, error)) && tell_format(input, reading, error) &&
           (input->format == FORMAT_TABLE || input->format == FORMAT_STANDALONE ||
            FAIL_FILE(error, "%s: a pipe can hold only a table or the standalone form",
                      input->path));
}

static bool list_folder(Input *input, const char *folder, Error *error) {
    input->format = FORMAT_LEGACY;
    if (!legacy_files_list(&input->files, folder, error))
        return false;
    if (input->files.count == 0)
        return FAIL_FILE(error, "%s: the folder has no file " LEGACY_HITS "<N>", folder);
    return legacy_files_sort(&input->files, error);
}

/* With --format legacy a file may have any name; its id is then its place among the files. */
static bool gather_files(Input *input, char *const *paths, size_t n_paths, bool is_forced,
                         size_t *n_taken, Error *error) {
    const size_t folder_length = (size_t)(file_name(paths[0]) - paths[0]);
    for (*n_taken = 0; *n_taken < n_paths; ++*n_taken) {
        const char *path = paths[*n_taken];
        int64_t number = (int64_t)*n_taken;
        const bool is_named = is_legacy_name(path, LEGACY_HITS, &number);
        if (*n_taken == 0 && !is_named && !is_forced)
            return FAIL_FILE(error,
                             "%s: the name is not " LEGACY_HITS "<N>; --format says how to read it",
                             path);
        if (!(is_named || is_forced) || file_name(path) != path + folder_length ||
            strncmp(path, paths[0], folder_length) != 0)
            break;
        if (!legacy_files_add(&input->files, path, number, error))
            return false;
    }
    return legacy_files_sort(&input->files, error);
}

/* "ENNHitsDataEvent_", with or without its last letter, stands for its folder. */
static bool is_legacy_prefix(const char *name) {
    return strlen(name) + 1 >= strlen(LEGACY_HITS) && strncmp(name, LEGACY_HITS, strlen(name)) == 0;
}

bool input_identify(Input *input, char *const *paths, size_t n_paths, const Reading *reading,
                    size_t *n_taken, Error *error) {
    const char *path = paths[0];
    struct stat status;
    *input = (Input){.path = path, .n_events = UNKNOWN_COUNT};
    *n_taken = 1;
    if (strcmp(path, STANDARD_STREAM) == 0)
        return take_pipe(input, reading, error);
    if (stat(path, &status) != 0) {
        if (!is_legacy_prefix(file_name(path)))
            return fail_reading(path, error);
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(file_name(path) - path), path);
        return list_folder(input, folder, error);
    }
    if (S_ISDIR(status.st_mode))
        return list_folder(input, path, error);
    if (!S_ISREG(status.st_mode))
        return take_pipe(input, reading, error);
    return tell_format(input, reading, error) &&
           (input->format != FORMAT_LEGACY ||
            gather_files(input, paths, n_paths, reading->format == FORMAT_LEGACY, n_taken, error));
}

Reader *input_open(const Input *input, const Reading *reading, Error *error) {
    if (input->format == FORMAT_HDF5)
        return hdf5_reader_open(input->path, reading->wanted, error);
    if (!(reading->wanted & PART_HITS)) {
        FAIL_FILE(error, "%s: it is not an HDF5 result file", input->path);
        return NULL;
    }
    if (input->format == FORMAT_TABLE)
        return table_reader_open(text_of(input), &reading->layout, error);
    if (reading->layout.has[COLUMN_id]) {
        FAIL_CONFIG(error, "%s: --columns names event, which only a table has", input->path);
        return NULL;
    }
    if (input->format == FORMAT_STANDALONE)
        return standalone_reader_open(text_of(input), &reading->layout, error);
    return legacy_reader_open(&input->files, &reading->layout, reading->wanted & PART_TRUTH, error);
}

bool input_find_tracks(Input *input, const Reading *reading, Error *error) {
    char companion[PATH_MAX];
    if (reading->tracks)
        return text_copy(&input->tracks, reading->tracks, error);
    return input->format == FORMAT_HDF5 || !tracks_companion(input->path, companion) ||
           access(companion, F_OK) != 0 || text_copy(&input->tracks, companion, error);
}

void input_free(Input *input) {
    pipe_close(input->pipe);
    free(input->tracks);
    legacy_files_free(&input->files);
    texts_free(&input->needed);
}
