#include "io/cursor.h"

bool cursor_open(Cursor *cursor, char *const *paths, size_t n_paths, const Reading *reading,
                 Error *error) {
    size_t n_taken;
    if (!input_identify(&cursor->input, paths, n_paths, reading, &n_taken, error))
        return false;
    if (n_taken < n_paths)
        return FAIL_CONFIG(error, "%s is one input too many", paths[n_taken]);
    cursor->reader = input_open(&cursor->input, reading, error);
    return cursor->reader != NULL;
}

bool cursor_open_results(Cursor *cursor, char *path, Error *error) {
    static const Reading RESULTS = {.wanted = RESULT_PARTS};
    return cursor_open(cursor, &path, 1, &RESULTS, error);
}

static bool refill(Cursor *cursor, Error *error) {
    cursor->event = 0;
    const bool ok = reader_read(cursor->reader, &cursor->batch, COPY_LIMIT, error);
    cursor->is_at_end = !ok || cursor->batch.count[EVENTS] == 0;
    return ok;
}

bool cursor_next(Cursor *cursor, Error *error) {
    return ++cursor->event < cursor->batch.count[EVENTS] || refill(cursor, error);
}

bool cursor_seek(Cursor *cursor, int64_t entry, Error *error) {
    const int64_t first = cursor->reader->entry - (int64_t)cursor->batch.count[EVENTS];
    if (entry < first)
        return FAIL_FILE(error, "the results do not follow the order of %s", cursor->input.path);
    if (entry >= cursor->reader->entry)
        return reader_skip_to(cursor->reader, entry, &cursor->batch, error) &&
               refill(cursor, error);
    cursor->event = (size_t)(entry - first);
    return true;
}

void cursor_close(Cursor *cursor) {
    reader_close(cursor->reader);
    batch_free(&cursor->batch);
    input_free(&cursor->input);
}
