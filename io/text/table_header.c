#include "io/text/table_header.h"

#include "core/base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lines of text above the header, at most. A comma comes late, since it may be a decimal mark.
 * The star is that of ROOT's TTree::Scan. */
enum { LONGEST_TITLE = 100 };
static const char SEPARATORS[] = ";\t,* ";

typedef struct {
    Lines *lines;
    Cells cells;
    char *copy, *best_text, *row_text;
    TableHeader best; /* the line that names the most columns */
    size_t n_named;
    const char *named_twice;
    bool is_result, is_of_tracks;
} HeaderSearch;

/* A line that cannot be split is no header, and has no cells. */
static bool split_copy(HeaderSearch *search, const char *line, char separator, Error *error) {
    if (!text_copy(&search->copy, line, error))
        return false;
    if (cells_split(&search->cells, search->copy, separator, error))
        return true;
    search->cells.count = 0;
    return error->code == ENNRING_ERROR_FILE;
}

/* Our own name for a column goes before another. A scan of arrays numbers its events as Row. */
static void place_columns(const Cells *names, Layout *layout, const char **named_twice) {
    bool is_exact[COLUMN_COUNT] = {false};
    for (size_t i = 0; i < names->count; i++) {
        const Name name = name_lookup(names->items[i], layout_level(layout));
        const size_t column = name.column;
        layout->n_cells = *names->items[i] ? i + 1 : layout->n_cells;
        if (column == COLUMN_COUNT || (layout->has[column] && !name.is_exact))
            continue;
        *named_twice = is_exact[column] ? column_name(column) : *named_twice;
        is_exact[column] = name.is_exact;
        layout_set(layout, column, i);
    }
    if (!layout->has[COLUMN_id] && names->count > 2 && strcmp(names->items[1], "Row") == 0 &&
        strcmp(names->items[2], "Instance") == 0) {
        layout_set(layout, COLUMN_id, 1);
    }
}

static bool weigh_names(HeaderSearch *search, const char *line, char separator, Error *error) {
    TableHeader header = {.layout.is_of_tracks = search->is_of_tracks,
                          .separator = separator,
                          .line = lines_number(search->lines)};
    const char *named_twice = NULL;
    bool is_result = false;
    place_columns(&search->cells, &header.layout, &named_twice);
    for (size_t i = 0; i < search->cells.count; i++)
        is_result |= strcmp(search->cells.items[i], "n_own") == 0;
    const bool *has = header.layout.has;
    const size_t n_named =
        (size_t)has[COLUMN_id] + has[layout_x(&header.layout)] + has[layout_y(&header.layout)];
    if (n_named > search->n_named || (n_named == 3 && header.line > search->best.line)) {
        search->best = header;
        search->n_named = n_named;
        search->named_twice = named_twice;
        search->is_result = is_result;
        return text_copy(&search->best_text, line, error);
    }
    return true;
}

bool is_number(char *cell) {
    char *comma = strchr(cell, ',');
    double value;
    if (comma)
        *comma = '.';
    return parse_double(cell, &value);
}

/* Whether the cells are a hit of this layout. */
static bool is_row(const Cells *cells, const Layout *layout) {
    char *const *items = cells->items;
    const uint32_t *cell = layout->cell;
    return cells->count >= layout->n_cells &&
           (is_number(items[cell[COLUMN_id]]) ||
            (is_number(items[cell[layout_x(layout)]]) && is_number(items[cell[layout_y(layout)]])));
}

/* The rows start at the first line that fits the given layout. */
static bool try_as_row(HeaderSearch *search, const char *line, const Layout *given, bool *is_found,
                       Error *error) {
    for (const char *separator = SEPARATORS; *separator && !*is_found; separator++) {
        if (!split_copy(search, line, *separator, error))
            return false;
        *is_found = is_row(&search->cells, given);
        search->best = (TableHeader){*given, *separator, lines_number(search->lines) - 1, false};
    }
    return true;
}

/* The header is the last line before the first row that names event, x and y. NumPy writes it as a
 * comment, and a title may happen to hold those words. */
static bool try_as_header(HeaderSearch *search, char *line, bool *is_found, Error *error) {
    if (search->n_named == 3 && !is_comment(line)) {
        if (!split_copy(search, line, search->best.separator, error))
            return false;
        *is_found = is_row(&search->cells, &search->best.layout);
        if (*is_found && !text_copy(&search->row_text, line, error))
            return false;
    }
    for (const char *separator = SEPARATORS; *separator && !*is_found; separator++) {
        const char *names = line + (*line == '#');
        if (!split_copy(search, names, *separator, error) ||
            !weigh_names(search, names, *separator, error))
            return false;
    }
    return true;
}

static bool judge_header(const HeaderSearch *search, Error *error) {
    const bool *has = search->best.layout.has;
    if (search->is_of_tracks && (search->n_named < 3 || !has[COLUMN_momentum]))
        return FAIL_FILE(error, "a table of tracks needs a header that names event, x, y and p");
    if (search->n_named == 0)
        return FAIL_FILE(error,
                         "line 1: it starts with neither 'event count' nor a header that names "
                         "event, x and y; --columns and --format say how to read other text");
    if (search->n_named < 3)
        FAIL_FILE(error, "the header names no column '%s'; rename one, or give --columns",
                  !has[COLUMN_id] ? "event"
                  : has[COLUMN_x] ? "y"
                                  : "x");
    else if (search->is_result)
        FAIL_FILE(error, "it is a result file: it holds rings and no hits");
    else if (search->named_twice)
        FAIL_FILE(error, "the header names %s twice", search->named_twice);
    else
        return true;
    return FAIL_IN(error, "line %" PRId64, search->best.line);
}

/* R and pandas start each row with a name that has no header. Another word for the time is taken
 * for it only if the first row has a number there. */
static bool learn_from_row(HeaderSearch *search, bool *names_rows, Error *error) {
    TableHeader *header = &search->best;
    Layout *layout = &header->layout;
    const size_t t = layout->is_of_tracks ? COLUMN_track_t : COLUMN_t;
    if (!split_copy(search, search->best_text, header->separator, error))
        return false;
    const bool is_t_exact =
        !layout->has[t] ||
        name_lookup(search->cells.items[layout->cell[t]], layout_level(layout)).is_exact;
    if (!search->row_text || !split_copy(search, search->row_text, header->separator, error))
        return !search->row_text;
    const bool is_quoted = *search->row_text == '"';
    *names_rows = search->cells.count == layout->n_cells + 1 &&
                  *search->cells.items[layout->n_cells] &&
                  (is_quoted || header->separator == ' ' || header->separator == '\t');
    header->must_check_row_names = *names_rows;
    layout->n_cells += *names_rows;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        layout->cell[column] += *names_rows;
    char *time = is_t_exact ? NULL : search->cells.items[layout->cell[t]];
    if (time && *time && strcmp(time, "NA") != 0 && !is_number(time))
        layout_drop(layout, t);
    return true;
}

static bool describe_columns(HeaderSearch *search, Reader *reader, Error *error) {
    bool names_rows = false;
    const Layout *layout = &search->best.layout;
    if (!learn_from_row(search, &names_rows, error) ||
        !split_copy(search, search->best_text, search->best.separator, error))
        return false;
    for (size_t i = 0; i < search->cells.count; i++) {
        const char *text = search->cells.items[i];
        const Name name = name_lookup(text, layout_level(layout));
        const size_t column = name.column;
        const bool is_scan_index = search->best.separator == '*' &&
                                   (strcmp(text, "Row") == 0 || strcmp(text, "Instance") == 0);
        if (column != COLUMN_COUNT && layout->has[column] && layout->cell[column] == i + names_rows
                ? !units_state(&reader->units, COLUMNS[column].quantity, name.unit, text, error)
                : *text && !is_scan_index && !texts_add(&reader->unused, text, error))
            return false;
    }
    return true;
}

static bool search_lines(HeaderSearch *search, const char *path, const Layout *given,
                         Reader *reader, Error *error) {
    bool is_found = false;
    size_t n_texts = 0;
    while (!is_found && n_texts <= LONGEST_TITLE) {
        char *line;
        if (!lines_next(search->lines, &line, error))
            return false;
        if (!line)
            break;
        line += strspn(line, " ");
        n_texts += *line && *line != '#';
        if (given->n_cells == 0
                ? !try_as_header(search, line, &is_found, error)
                : !is_comment(line) && !try_as_row(search, line, given, &is_found, error))
            return false;
    }
    if (n_texts == 0 && search->n_named < 3)
        return FAIL_FILE(error, "%s: it is empty", path);
    if (given->n_cells > 0)
        return is_found || FAIL_FILE(error, "%s: no line fits --columns", path);
    return (judge_header(search, error) && describe_columns(search, reader, error)) ||
           FAIL_IN(error, "%s", path);
}

bool table_header_find(TextFile file, const Layout *given, TableHeader *header, Reader *reader,
                       Error *error) {
    if (given->n_cells > 0 && !given->has[COLUMN_id])
        return FAIL_FILE(error,
                         "%s: line 1: it does not start with 'event count', and to read it as a "
                         "table --columns must name event",
                         file.path);
    HeaderSearch search = {.lines = lines_open(file, error), .is_of_tracks = given->is_of_tracks};
    const bool ok = search.lines && search_lines(&search, file.path, given, reader, error);
    *header = search.best;
    free(search.copy);
    free(search.best_text);
    free(search.row_text);
    free(search.cells.items);
    lines_close(search.lines);
    return ok;
}
