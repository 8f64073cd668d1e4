/* Splits a line into cells, in place. */
#ifndef ENNRING_IO_TEXT_CELLS_H
#define ENNRING_IO_TEXT_CELLS_H

#include "core/base/memory.h"
#include "io/text/lines.h"

typedef ARRAY(char *) Cells;

/* The separator ' ' stands for any run of spaces and tabs; with it, a '#' after one starts a
 * comment. Cells lose their quotes and the blanks around them. */
MUST_USE bool cells_split(Cells *cells, char *line, char separator, Error *error);

/* The cells of the next line that is no comment and has a cell that is not empty. There are none
 * at the end of the file. */
MUST_USE bool cells_next(Cells *cells, Lines *lines, char separator, Error *error);

#endif
