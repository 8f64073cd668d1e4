/* Walks through one input event by event. */
#ifndef ENNRING_IO_CURSOR_H
#define ENNRING_IO_CURSOR_H

#include "io/input.h"

typedef struct {
    Input input;
    Reader *reader;
    Batch batch;
    size_t event; /* the present one, in the batch */
    bool is_at_end;
} Cursor;

/* The paths must make one input. Zero the cursor at first; it must stay in place until
 * cursor_close, which ends it in every case. It starts before the first event. */
MUST_USE bool cursor_open(Cursor *cursor, char *const *paths, size_t n_paths,
                          const Reading *reading, Error *error);
MUST_USE bool cursor_open_results(Cursor *cursor, char *path, Error *error);

MUST_USE bool cursor_next(Cursor *cursor, Error *error);

/* Moves to an entry that does not lie behind. */
MUST_USE bool cursor_seek(Cursor *cursor, int64_t entry, Error *error);

void cursor_close(Cursor *cursor);

#endif
