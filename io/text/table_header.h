/* Finds a table's header, and with it the separator and the layout. */
#ifndef ENNRING_IO_TEXT_TABLE_HEADER_H
#define ENNRING_IO_TEXT_TABLE_HEADER_H

#include "io/text/hit_line.h"

typedef struct {
    Layout layout;
    char separator;
    int64_t line; /* the rows follow it */
} TableHeader;

/* With `given`, which is --columns, the header may be absent, and its names are not used. */
MUST_USE bool table_header_find(const char *path, const Layout *given, TableHeader *header,
                                Error *error);

#endif
