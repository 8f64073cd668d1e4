#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hide_controls(char *text) {
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++)
        if ((*byte < ' ' && *byte != '\n' && *byte != '\t') || *byte == 0x7F)
            *byte = '?';
        else if (*byte == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0)
            byte[0] = byte[1] = '?';
}

/* clang-tidy 14 loses track of va_start in a file that is compiled for two targets. */
/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized) */
void error_set(Error *error, int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    hide_controls(error->message);
}

void error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    const Error cause = *error;
    error_set(error, cause.code, "%s: %s", prefix, cause.message);
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */
