/* The lines of a plain or gzipped text file, whatever ends them. */
#ifndef ENNRING_IO_TEXT_LINES_H
#define ENNRING_IO_TEXT_LINES_H

#include "io/text/pipe.h"

#include <inttypes.h>

enum { LONGEST_LINE = 1 << 20 };

typedef struct Lines Lines;

typedef struct {
    const char *path;
    Pipe *pipe; /* or NULL */
} TextFile;

MUST_USE Lines *lines_open(TextFile file, Error *error);

/* *line is NULL at the end. It lasts until the next call, and may be changed in place. */
MUST_USE bool lines_next(Lines *lines, char **line, Error *error);

/* The number of the line last given, from 1. */
int64_t lines_number(const Lines *lines);

/* Puts the file and that line before the message, and returns false. */
bool lines_blame(const Lines *lines, Error *error);

#define FAIL_LINE(lines, error, ...)                                                               \
    (error_set(error, ENNRING_ERROR_FILE, __VA_ARGS__), lines_blame(lines, error), failure())

/* Whether it is a pipe whose writer has nothing more for now. */
bool lines_are_awaited(const Lines *lines);

/* The share of the file that has been read. */
double lines_progress(const Lines *lines);

/* NULL is allowed. */
void lines_close(Lines *lines);

#endif
