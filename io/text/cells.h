/* Splits a line into cells, in place. */
#ifndef ENNRING_IO_TEXT_CELLS_H
#define ENNRING_IO_TEXT_CELLS_H

#include "core/base/memory.h"
#include "io/text/lines.h"

typedef ARRAY(char *) Cells;

/* Whether a text starts with '#', and not with a spreadsheet's error value such as #N/A or #REF!.
 */
bool is_comment(const char *text);

/* The separator ' ' stands for any run of spaces and tabs; with it, a comment may follow one
 *. Cells lose their quotes and the blanks around them. */
MUST_USE bool cells_split(Cells *cells, char *line, char separator, Error *error);

/* The cells, between blanks, of the next line that is no comment and has a cell that is not empty.
 * There are none at the end of the file. */
MUST_USE bool cells_next(Cells *cells, Lines *lines, Error *error);

#endif
