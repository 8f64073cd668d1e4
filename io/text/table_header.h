/* Finds a table's header, and with it the separator and the layout. */
#ifndef ENNRING_IO_TEXT_TABLE_HEADER_H
#define ENNRING_IO_TEXT_TABLE_HEADER_H

#include "io/text/hit_line.h"

typedef struct {
    Layout layout;
    char separator;
    int64_t line;              /* the rows follow it */
    bool must_check_row_names; /* only their differing shows that the first cells are the rows'
                                  names */
} TableHeader;

/* It turns a decimal comma into a point. */
bool is_number(char *cell);

/* With `given`, which is --columns, the header may be absent, and its names are not used. The
 * reader gets the units that the header states, and the names that are none of ours. */
MUST_USE bool table_header_find(TextFile file, const Layout *given, TableHeader *header,
                                Reader *reader, Error *error);

#endif
