#include "io/text/table_header.h"

#include "core/base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lines of text above the header, at most. A comma comes late, since it may be a decimal mark. */
enum { LONGEST_TITLE = 100 };
static const char SEPARATORS[] = ";\t, ";

typedef struct {
    Lines *lines;
    Cells cells;
    char *copy;
    TableHeader best; /* the line that names the most fields */
    size_t n_named;
    const char *named_twice;
    bool is_result;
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

static void weigh_names(HeaderSearch *search, char separator) {
    TableHeader header = {.separator = separator, .line = lines_number(search->lines)};
    const char *named_twice = NULL;
    bool is_result = false;
    for (size_t i = 0; i < search->cells.count; i++) {
        const char *name = search->cells.items[i];
        const Field field = field_named(name);
        header.layout.n_cells = *name ? i + 1 : header.layout.n_cells;
        is_result |= strcmp(name, "n_own") == 0;
        if (field == FIELD_COUNT)
            continue;
        named_twice = header.layout.has[field] ? FIELD_NAMES[field] : named_twice;
        header.layout.has[field] = true;
        header.layout.cell[field] = i;
    }
    const bool *has = header.layout.has;
    const size_t n_named = (size_t)has[FIELD_EVENT] + has[FIELD_X] + has[FIELD_Y];
    if (n_named > search->n_named || (n_named == 3 && header.line > search->best.line)) {
        search->best = header;
        search->n_named = n_named;
        search->named_twice = named_twice;
        search->is_result = is_result;
    }
}

static bool is_number(char *cell) {
    char *comma = strchr(cell, ',');
    double value;
    if (comma)
        *comma = '.';
    return parse_double(cell, &value);
}

/* Whether the cells are a hit of this layout. */
static bool is_row(const Cells *cells, const Layout *layout) {
    return cells->count >= layout->n_cells && is_number(cells->items[layout->cell[FIELD_EVENT]]);
}

/* The rows start at the first line that fits the given layout. */
static bool try_as_row(HeaderSearch *search, const char *line, const Layout *given, bool *is_found,
                       Error *error) {
    for (const char *separator = SEPARATORS; *separator && !*is_found; separator++) {
        if (!split_copy(search, line, *separator, error))
            return false;
        *is_found = is_row(&search->cells, given);
        search->best = (TableHeader){*given, *separator, lines_number(search->lines) - 1};
    }
    return true;
}

/* The header is the last line before the first row that names event, x and y. NumPy writes it as a
 * comment, and a title may happen to hold those words. */
static bool try_as_header(HeaderSearch *search, char *line, bool *is_found, Error *error) {
    if (search->n_named == 3 && *line != '#') {
        if (!split_copy(search, line, search->best.separator, error))
            return false;
        *is_found = is_row(&search->cells, &search->best.layout);
    }
    for (const char *separator = SEPARATORS; *separator && !*is_found; separator++) {
        if (!split_copy(search, line + (*line == '#'), *separator, error))
            return false;
        weigh_names(search, *separator);
    }
    return true;
}

static bool judge_header(const HeaderSearch *search, Error *error) {
    const bool *has = search->best.layout.has;
    if (search->n_named == 0)
        return FAIL_FILE(error,
                         "line 1: it starts with neither 'event count' nor a header that names "
                         "event, x and y; --columns and --format say how to read other text");
    if (search->n_named < 3)
        FAIL_FILE(error, "the header names no column '%s'; rename one, or give --columns",
                  !has[FIELD_EVENT] ? "event" : FIELD_NAMES[has[FIELD_X] ? FIELD_Y : FIELD_X]);
    else if (search->is_result)
        FAIL_FILE(error, "it is a result file: it holds rings and no hits");
    else if (search->named_twice)
        FAIL_FILE(error, "the header names %s twice", search->named_twice);
    else
        return true;
    return FAIL_IN(error, "line %" PRId64, search->best.line);
}

static bool search_lines(HeaderSearch *search, const char *path, const Layout *given,
                         Error *error) {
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
                : *line != '#' && !try_as_row(search, line, given, &is_found, error))
            return false;
    }
    if (n_texts == 0 && search->n_named < 3)
        return FAIL_FILE(error, "%s: it is empty", path);
    if (given->n_cells > 0)
        return is_found || FAIL_FILE(error, "%s: no line fits --columns", path);
    return judge_header(search, error) || FAIL_IN(error, "%s", path);
}

bool table_header_find(const char *path, const Layout *given, TableHeader *header, Error *error) {
    if (given->n_cells > 0 && !given->has[FIELD_EVENT])
        return FAIL_FILE(error,
                         "%s: line 1: it does not start with 'event count', and to read it as a "
                         "table --columns must name event",
                         path);
    HeaderSearch search = {.lines = lines_open(path, error)};
    const bool ok = search.lines && search_lines(&search, path, given, error);
    *header = search.best;
    free(search.copy);
    free(search.cells.items);
    lines_close(search.lines);
    return ok;
}
