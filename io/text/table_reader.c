/* A table with a row for each hit, or for each track. An event's rows stand together. */
#include "io/text/formats.h"
#include "io/text/ids.h"
#include "io/text/table_header.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Reader reader;
    Lines *lines;
    TableHeader header;
    Cells row; /* the next, already read; it has no cells at the end */
    int64_t row_id;
    char decimal_mark; /* '\0' until a number has shown it */
    IdSet seen;
    char *spare; /* a copy of the line, where it may need a second look */
    char row_name[32];
    OpenEvent event;
} TableReader;

/* Turns a decimal comma into a point. A file keeps to one mark, since the other would then group
 * thousands; and only beside semicolons is "1,234" known to be a fraction. */
static bool settle_mark(TableReader *self, char *cell, size_t column, Error *error) {
    char *mark = strpbrk(cell, ".,");
    if (!mark)
        return true;
    const bool may_group = *mark == ',' && !self->decimal_mark && self->header.separator != ';' &&
                           strlen(mark + 1) == 3 && strtol(cell, NULL, 10) != 0;
    if (may_group || strpbrk(mark + 1, ".,") || (self->decimal_mark && *mark != self->decimal_mark))
        return FAIL_FILE(error,
                         "%s is '%.60s', in which a mark may group thousands; write all numbers "
                         "with a decimal point and no other mark",
                         column_name(column), cell);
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
    if (self->header.must_check_row_names) {
        if (strncmp(self->row_name, self->row.items[0], sizeof self->row_name) == 0)
            return FAIL_FILE(error, "the rows have one cell more than the header, and the first is "
                                    "no row's own name; give each column a name");
        snprintf(self->row_name, sizeof self->row_name, "%s", self->row.items[0]);
    }
    for (const uint16_t *column = layout->columns; column < layout->columns + layout->n_columns;
         column++)
        if (!settle_mark(self, self->row.items[layout->cell[*column]], *column, error))
            return false;
    return cell_to_integer(self->row.items[layout->cell[COLUMN_id]], "event", &self->row_id, error);
}

/* Whether a line that starts with '#' is a row all the same: it has the table's cells, with numbers
 * or marks of errors in them. A number after the '#' is a row that was put out of use, unless the
 * first column is none of ours: it may then be a label, and nobody can tell. */
static bool is_marked_row(TableReader *self, char *line, bool *is_row, Error *error) {
    const Layout *layout = &self->header.layout;
    Error ignored;
    *line = '?';
    *is_row = line[1] != ' ' && cells_split(&self->row, line, self->header.separator, &ignored) &&
              self->row.count == layout->n_cells;
    bool uses_first = false;
    for (size_t i = 0; *is_row && i < layout->n_columns; i++) {
        char *cell = self->row.items[layout->cell[layout->columns[i]]];
        uses_first |= cell == line;
        *is_row = cell == line || *cell == '#' || !*cell || is_number(cell);
    }
    if (*is_row && is_number(line + 1)) {
        *is_row = false;
        return uses_first || FAIL_FILE(error, "it starts with '#', and may be a row or a comment; "
                                              "remove the '#', or put a space after it");
    }
    return true;
}

/* A scan has ROOT's own words around it. */
static bool split_row(TableReader *self, char *line, Error *error) {
    const char separator = self->header.separator;
    char *start = line + strspn(line, " \t");
    bool is_row = separator != '*' || strchr(line, '*');
    if (is_comment(start) && !(text_copy(&self->spare, start, error) &&
                               is_marked_row(self, self->spare, &is_row, error)))
        return false;
    self->row.count = 0;
    if (!is_row)
        return true;
    if (separator == ' ' && is_comment(start))
        *start = '?';
    /* Between single spaces, as pandas writes them, a cell may be empty. */
    const bool has_gaps =
        separator == ' ' && *line && (strstr(line, "  ") || line[strlen(line) - 1] == ' ');
    if ((has_gaps && !text_copy(&self->spare, line, error)) ||
        !cells_split(&self->row, line, separator, error))
        return false;
    if (!has_gaps || self->row.count == 0 || self->row.count >= self->header.layout.n_cells)
        return true;
    for (char *letter = self->spare; (letter = strchr(letter, ' '));)
        *letter = '\t';
    return cells_split(&self->row, self->spare, '\t', error) &&
           (self->row.count == self->header.layout.n_cells ||
            FAIL_FILE(error, "the row lacks cells, of the table's %zu",
                      self->header.layout.n_cells));
}

static bool next_row(TableReader *self, Error *error) {
    for (;;) {
        char *line;
        self->row.count = 0;
        if (!lines_next(self->lines, &line, error))
            return false;
        if (!line)
            return true;
        if (!split_row(self, line, error))
            return lines_blame(self->lines, error);
        for (size_t i = 0; i < self->row.count; i++)
            if (*self->row.items[i])
                return check_row(self, error) || lines_blame(self->lines, error);
    }
}

/* An event without hits is one row whose x and y are empty. */
static bool read_event(TableReader *self, Batch *batch, Error *error) {
    const Layout *layout = &self->header.layout;
    const int64_t id = self->row_id;
    event_begin(&self->event, batch);
    bool is_repeat;
    if (!ids_add(&self->seen, id, &is_repeat, error))
        return false;
    if (is_repeat)
        return FAIL_LINE(self->lines, error,
                         "event %" PRId64 " comes back after other events; sort the rows by event",
                         id);
    if (is_absent(self->row.items[layout->cell[layout_x(layout)]]) &&
        is_absent(self->row.items[layout->cell[layout_y(layout)]]) &&
        (!layout->is_of_tracks || is_absent(self->row.items[layout->cell[COLUMN_momentum]]))) {
        if (!next_row(self, error))
            return false;
        if (self->row.count > 0 && self->row_id == id)
            return FAIL_LINE(self->lines, error, "x and y are empty in the row before");
    }
    while (self->row.count > 0 && self->row_id == id) {
        if (!(layout->is_of_tracks ? event_add_track : event_add_hit)(&self->event, layout,
                                                                      self->row.items, error))
            return lines_blame(self->lines, error);
        if (!next_row(self, error))
            return false;
    }
    return event_end(&self->event, &self->reader, id, error);
}

static bool read_table(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    TableReader *self = (TableReader *)reader;
    while (self->row.count > 0 && !batch_is_full(batch, limit)) {
        if (!read_event(self, batch, error))
            return false;
        if (lines_are_awaited(self->lines))
            break;
    }
    reader->progress = lines_progress(self->lines);
    return true;
}

static void close_table(Reader *reader) {
    TableReader *self = (TableReader *)reader;
    lines_close(self->lines);
    free(self->row.items);
    ids_free(&self->seen);
    free(self->spare);
}

Reader *table_reader_open(TextFile file, const Layout *layout, Error *error) {
    TableReader *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->reader = (Reader){.read = read_table, .close = close_table, .n_events = UNKNOWN_COUNT};
    bool ok = table_header_find(file, layout, &self->header, &self->reader, error) &&
              (self->lines = lines_open(file, error));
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
