/* A table with a row for each hit. An event's rows stand together. */
#include "io/text/formats.h"
#include "io/text/table_header.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Consecutive ids, both ends included. */
typedef struct {
    int64_t first, last;
} IdRun;

typedef struct {
    Reader reader;
    Lines *lines;
    TableHeader header;
    Cells row; /* the next, already read; it has no cells at the end */
    int64_t row_id;
    char decimal_mark; /* '\0' until a number has shown it */
    void *seen;        /* a search tree of the ids so far */
    IdRun *latest;
    OpenEvent event;
} TableReader;

static int compare_runs(const void *first, const void *second) {
    const IdRun *one = first;
    const IdRun *other = second;
    return (one->first > other->last) - (one->last < other->first);
}

static bool note_id(TableReader *self, int64_t id, Error *error) {
    const IdRun alone = {id, id};
    if (tfind(&alone, &self->seen, compare_runs))
        return FAIL_LINE(self->lines, error,
                         "event %" PRId64 " comes back after other events; sort the rows by event",
                         id);
    if (self->latest && id > INT64_MIN && self->latest->last == id - 1) {
        self->latest->last = id;
        return true;
    }
    IdRun *run = memory_new(1, sizeof *run, error);
    if (!run)
        return false;
    *run = alone;
    if (!tsearch(run, &self->seen, compare_runs)) {
        free(run);
        return FAIL_MEMORY(error);
    }
    self->latest = run;
    return true;
}

/* Turns a decimal comma into a point. A file keeps to one mark, since the other would then group
 * thousands; and only beside semicolons is "1,234" known to be a fraction. */
static bool settle_mark(TableReader *self, char *cell, const char *name, Error *error) {
    char *mark = strpbrk(cell, ".,");
    if (!mark)
        return true;
    const bool may_group = *mark == ',' && !self->decimal_mark && self->header.separator != ';' &&
                           strlen(mark + 1) == 3 && strtol(cell, NULL, 10) != 0;
    if (may_group || strpbrk(mark + 1, ".,") || (self->decimal_mark && *mark != self->decimal_mark))
        return FAIL_FILE(error,
                         "%s is '%.60s', in which a mark may group thousands; write all numbers "
                         "with a decimal point and no other mark",
                         name, cell);
    self->decimal_mark = *mark;
    *mark = '.';
    return true;
}

static bool check_row(TableReader *self, Error *error) {
    const Layout *layout = &self->header.layout;
    size_t count = self->row.count;
    while (count > layout->n_cells && !*self->row.items[count - 1])
        count--;
    if (count != layout->n_cells)
        return FAIL_FILE(error, "the row has %zu cell%s, but the table has %zu columns%s", count,
                         count == 1 ? "" : "s", layout->n_cells,
                         count > layout->n_cells && self->header.separator == ','
                             ? "; decimal commas need semicolons between the cells"
                             : "");
    for (Field field = FIELD_EVENT; field < FIELD_COUNT; field++)
        if (layout->has[field] &&
            !settle_mark(self, self->row.items[layout->cell[field]], FIELD_NAMES[field], error))
            return false;
    return cell_to_integer(self->row.items[layout->cell[FIELD_EVENT]], "event", &self->row_id,
                           error);
}

static bool next_row(TableReader *self, Error *error) {
    return cells_next(&self->row, self->lines, self->header.separator, error) &&
           (self->row.count == 0 || check_row(self, error) || lines_blame(self->lines, error));
}

/* An event without hits is one row whose x and y are empty. */
static bool read_event(TableReader *self, Batch *batch, Error *error) {
    const Layout *layout = &self->header.layout;
    const int64_t id = self->row_id;
    event_begin(&self->event, batch);
    if (!note_id(self, id, error))
        return false;
    if (!*self->row.items[layout->cell[FIELD_X]] && !*self->row.items[layout->cell[FIELD_Y]]) {
        if (!next_row(self, error))
            return false;
        if (self->row.count > 0 && self->row_id == id)
            return FAIL_LINE(self->lines, error, "x and y are empty in the row before");
    }
    while (self->row.count > 0 && self->row_id == id) {
        if (!event_add_hit(&self->event, layout, self->row.items, error))
            return lines_blame(self->lines, error);
        if (!next_row(self, error))
            return false;
    }
    return event_end(&self->event, &self->reader, id, error);
}

static bool read_table(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    TableReader *self = (TableReader *)reader;
    while (self->row.count > 0 && !batch_is_full(batch, limit))
        if (!read_event(self, batch, error))
            return false;
    reader->progress = lines_progress(self->lines);
    return true;
}

static void close_table(Reader *reader) {
    TableReader *self = (TableReader *)reader;
    lines_close(self->lines);
    free(self->row.items);
    tdestroy(self->seen, free);
}

Reader *table_reader_open(const char *path, const Layout *layout, Error *error) {
    TableReader *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->reader = (Reader){.read = read_table, .close = close_table, .n_events = UNKNOWN_COUNT};
    bool ok = table_header_find(path, layout, &self->header, error) &&
              (self->lines = lines_open(path, error));
    char *skipped;
    for (int64_t line = 0; ok && line < self->header.line; line++)
        ok = lines_next(self->lines, &skipped, error);
    if (!ok || !next_row(self, error)) {
        reader_close(&self->reader);
        return NULL;
    }
    self->reader.parts = layout_parts(&self->header.layout);
    return &self->reader;
}
