#include "io/text/cells.h"

#include "core/base/words.h"

#include <string.h>

static char *past_blanks(char *text, char separator) {
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

/* Moves the cell's text over its opening quote. Returns what follows the closing one, or NULL. */
static char *unquote(char *cell) {
    char *to = cell;
    for (char *from = cell + 1; *from; from++) {
        if (*from == '"' && *++from != '"') {
            *to = '\0';
            return from;
        }
        *to++ = *from;
    }
    return NULL;
}

static char *find_separator(char *text, char separator) {
    const char other = (char)(separator == ' ' ? '\t' : separator);
    while (*text && *text != separator && *text != other)
        text++;
    return text;
}

bool is_comment(const char *text) {
    if (*text != '#')
        return false;
    const size_t length = 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const bool is_marked = length > 3 && (text[length] == '!' || text[length] == '?');
    const bool is_absent = (length == 4 && strncmp(text, "#N/", 3) == 0) ||
                           (length == 3 && strncmp(text, "#NV", 3) == 0);
    return !is_marked && !is_absent;
}

bool cells_split(Cells *cells, char *line, char separator, Error *error) {
    cells->count = 0;
    for (bool has_more = true; has_more;) {
        char *cell = past_blanks(line, separator);
        if (separator == ' ' && (*cell == '\0' || is_comment(cell)))
            break;
        char *rest = *cell == '"' ? unquote(cell) : cell;
        if (!rest)
            return FAIL_FILE(error, "a quote is not closed on this line");
        char *stop = find_separator(rest, separator);
        if (rest != cell && past_blanks(rest, separator) < stop)
            return FAIL_FILE(error, "text follows a closing quote");
        has_more = *stop != '\0';
        *stop = '\0';
        line = stop + 1;
        if (cells->count == cells->capacity && !ARRAY_RESERVE(*cells, cells->count + 8, error))
            return false;
        cells->items[cells->count++] = separator == ' ' ? cell : trimmed(cell);
    }
    return true;
}

bool cells_next(Cells *cells, Lines *lines, Error *error) {
    for (;;) {
        char *line;
        cells->count = 0;
        if (!lines_next(lines, &line, error))
            return false;
        if (!line)
            return true;
        if (is_comment(past_blanks(line, ' ')))
            continue;
        if (!cells_split(cells, line, ' ', error))
            return lines_blame(lines, error);
        for (size_t i = 0; i < cells->count; i++)
            if (*cells->items[i])
                return true;
    }
}
