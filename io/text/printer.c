#include "io/text/printer.h"

#include "io/text/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static void note_failure(Printer *printer) {
    if (printer->cause == 0)
        printer->cause = errno ? errno : EIO;
}

bool printer_open(Printer *printer, const char *path, int compression, Error *error) {
    const char mode[] = {'w', 'e', (char)(compression > 0 ? '0' + compression : 'T'), '\0'};
    const bool is_standard = strcmp(path, STANDARD_STREAM) == 0;
    const int copy = is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    *printer = (Printer){is_standard ? gzdopen(copy, mode) : gzopen(path, mode), 0};
    if (!printer->file && copy >= 0)
        close(copy);
    if (!printer->file || gzbuffer(printer->file, 1 << 16) != 0)
        note_failure(printer);
    return printer_check(printer, error);
}

void print(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (printer->cause == 0 && gzvprintf(printer->file, format, arguments) <= 0)
        note_failure(printer);
    va_end(arguments);
}

void print_value(Printer *printer, const Batch *batch, size_t column, size_t row, char after) {
    const Type type = COLUMNS[column].type;
    if (type == TYPE_int64_t) {
        print(printer, "%" PRId64 "%c", *(int64_t *)batch_values(batch, column, row), after);
        return;
    }
    const double value = batch_number(batch, column, row);
    const bool is_float = type == TYPE_float;
    char text[32];
    snprintf(text, sizeof text, "%.*g", is_float ? FLT_DIG + 1 : DBL_DIG, value);
    if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) != value)
        snprintf(text, sizeof text, "%.*g", is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    print(printer, "%s%c", text, after);
}

bool printer_flush(Printer *printer, Error *error) {
    if (printer->cause == 0 && gzflush(printer->file, Z_SYNC_FLUSH) != Z_OK)
        note_failure(printer);
    return printer_check(printer, error);
}

bool printer_check(const Printer *printer, Error *error) {
    return printer->cause == 0 || FAIL_FILE(error, "cannot write: %s", strerror(printer->cause));
}

bool printer_close(Printer *printer, Error *error) {
    if (printer->file && gzclose(printer->file) != Z_OK)
        note_failure(printer);
    printer->file = NULL;
    return printer_check(printer, error);
}
