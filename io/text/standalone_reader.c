/* CbmRoot's standalone form: a line "event count", then that many hits, repeated. */
#include "core/base/words.h"
#include "io/text/formats.h"

#include <stdlib.h>

typedef struct {
    Reader reader;
    Lines *lines;
    Cells cells;
    Layout layout;
    int64_t id, count, header_line; /* of the present event */
    OpenEvent event;
} StandaloneReader;

static bool is_header(const Cells *cells, int64_t *id, int64_t *count) {
    return cells->count == 2 && parse_integer(cells->items[0], id) &&
           parse_integer(cells->items[1], count) && *count >= 0;
}

static bool take_header(StandaloneReader *self, Error *error) {
    int64_t id;
    int64_t count;
    if (is_header(&self->cells, &id, &count)) {
        self->id = id;
        self->count = count;
        self->header_line = lines_number(self->lines);
        return true;
    }
    if (self->header_line == 0)
        return FAIL_LINE(self->lines, error, "expected 'event count', two whole numbers");
    return FAIL_LINE(self->lines, error,
                     "expected 'event count', two whole numbers; the count %" PRId64
                     " on line %" PRId64 " disagrees with the lines after it",
                     self->count, self->header_line);
}

static bool read_hits(StandaloneReader *self, Batch *batch, Error *error) {
    OpenEvent *event = &self->event;
    event_begin(event, batch);
    while (event->n_hits < self->count) {
        if (!cells_next(&self->cells, self->lines, error))
            return false;
        if (self->cells.count == 0)
            return FAIL_LINE(self->lines, error,
                             "the file ends after %" PRId64 " of the %" PRId64
                             " hits that line %" PRId64
                             " announces: it is cut off, or the count is wrong",
                             event->n_hits, self->count, self->header_line);
        if (self->cells.count != self->layout.n_cells)
            return FAIL_LINE(self->lines, error,
                             "a hit of event %" PRId64
                             " has %zu values, not %zu; --columns names other layouts",
                             self->id, self->cells.count, self->layout.n_cells);
        if (!event_add_hit(event, &self->layout, self->cells.items, error))
            return lines_blame(self->lines, error);
    }
    return event_end(event, &self->reader, self->id, error);
}

static bool read_standalone(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    StandaloneReader *self = (StandaloneReader *)reader;
    while (!batch_is_full(batch, limit)) {
        if (!cells_next(&self->cells, self->lines, error))
            return false;
        if (self->cells.count == 0)
            break;
        if (!take_header(self, error) || !read_hits(self, batch, error))
            return false;
        if (lines_are_awaited(self->lines))
            break;
    }
    reader->progress = lines_progress(self->lines);
    return true;
}

static void close_standalone(Reader *reader) {
    StandaloneReader *self = (StandaloneReader *)reader;
    lines_close(self->lines);
    free(self->cells.items);
}

Reader *standalone_reader_open(TextFile file, const Layout *layout, Error *error) {
    StandaloneReader *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->reader =
        (Reader){.read = read_standalone, .close = close_standalone, .n_events = UNKNOWN_COUNT};
    self->layout = *layout;
    if ((layout->n_cells == 0 && !layout_parse(&self->layout, "x,y", error)) ||
        !(self->lines = lines_open(file, error))) {
        reader_close(&self->reader);
        return NULL;
    }
    self->reader.parts = layout_parts(&self->layout);
    return &self->reader;
}

static bool says_no_events(TextFile file) {
    Error ignored;
    char *line = NULL;
    Lines *lines = lines_open(file, &ignored);
    const bool does =
        lines && lines_next(lines, &line, &ignored) && line && strcmp(line, NO_EVENTS) == 0;
    lines_close(lines);
    return does;
}

/* A line that cannot be split at its blanks may still be a table's. */
bool looks_standalone(TextFile file, bool *does, Error *error) {
    Lines *lines = lines_open(file, error);
    if (!lines)
        return false;
    Cells cells = {0};
    int64_t id;
    int64_t count;
    const bool is_split = cells_next(&cells, lines, error);
    *does = is_split && (cells.count > 0 ? is_header(&cells, &id, &count) : says_no_events(file));
    free(cells.items);
    lines_close(lines);
    return is_split || error->code == ENNRING_ERROR_FILE;
}
