/* Errors travel as a code and a message; a function that can fail returns false and fills them. */
#ifndef ENNRING_ERROR_H
#define ENNRING_ERROR_H

#include <ennring/common.h>
#include <stdbool.h>

#include "kernels/portable.h"

typedef ennring_error Error;

#define MUST_USE ENNRING_MUST_USE
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

void error_set(Error *error, int code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts "<text>: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool failure(void) {
    return false;
}

/* For `return FAIL(...)`. */
#define FAIL(error, code, ...) (error_set(error, code, __VA_ARGS__), failure())
#define FAIL_IN(error, ...) (error_prefix(error, __VA_ARGS__), failure())
#define FAIL_FILE(error, ...) FAIL(error, ENNRING_ERROR_FILE, __VA_ARGS__)
#define FAIL_CONFIG(error, ...) FAIL(error, ENNRING_ERROR_CONFIG, __VA_ARGS__)
#define FAIL_ARGUMENT(error, ...) FAIL(error, ENNRING_ERROR_ARGUMENT, __VA_ARGS__)
#define FAIL_MEMORY(error) FAIL(error, ENNRING_ERROR_MEMORY, "out of memory")

/* Puts '?' for what a terminal would take as a command, since messages quote the users' files. */
void hide_controls(char *text);

#endif
