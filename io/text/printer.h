/* Prints to a plain or gzipped file. A failure sticks, and is reported by check or close. */
#ifndef ENNRING_IO_TEXT_PRINTER_H
#define ENNRING_IO_TEXT_PRINTER_H

#include "core/data/batch.h"

typedef struct {
    struct gzFile_s *file;
    int cause; /* the first errno */
} Printer;

MUST_USE bool printer_open(Printer *printer, const char *path, int compression, Error *error);

void print(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

/* A value of a column, in digits that read back to the same bits, and then `after`. */
void print_value(Printer *printer, const Batch *batch, size_t column, size_t row, char after);

MUST_USE bool printer_flush(Printer *printer, Error *error);
MUST_USE bool printer_check(const Printer *printer, Error *error);

/* A printer that is closed already is allowed. */
bool printer_close(Printer *printer, Error *error);

#endif
