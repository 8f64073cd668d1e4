#include "app/console.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

/* One write, so that the lines of jobs that share a log stay whole. */
void say(const char *format, ...) {
    char line[sizeof(Error) + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%sennring: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
}

size_t letter_length(const char *text) {
    const unsigned char *byte = (const unsigned char *)text;
    const size_t length = *byte < 0x80 ? 1 : *byte < 0xE0 ? 2 : *byte < 0xF0 ? 3 : 4;
    uint32_t code = *byte & (0xFFU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((byte[i] & 0xC0U) != 0x80)
            return 0;
        code = code << 6U | (byte[i] & 0x3FU);
    }
    const size_t shortest = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    const bool is_letter = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return (*byte & 0xC0U) != 0x80 && length == shortest && is_letter ? length : 0;
}

json_t *text_value(const char *text) {
    if (!text)
        return json_null();
    char *valid = strdup(text);
    for (char *letter = valid; letter && *letter; letter += letter_length(letter))
        if (letter_length(letter) == 0)
            *letter = '?';
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

json_t *number_value(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

void print_json(const json_t *value, FILE *stream) {
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    fputc('\n', stream);
}

enum { NAME_WIDTH = 20 };

static void print_scalar(const json_t *value) {
    const double number = json_number_value(value);
    if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        printf(fabs(number) >= 1e4 && fabs(number) < 1e15 ? "%.0f" : "%.4g", number);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_null(value))
        fputs("-", stdout);
    for (const char *text = json_string_value(value); text && *text; text++)
        if (*text != '\n')
            putchar(*text);
        else if (text[1])
            printf("\n%*s", NAME_WIDTH, "");
}

static void print_table(json_t *summary) {
    const char *key;
    json_t *value;
    json_object_foreach(summary, key, value) {
        for (const char *letter = key; *letter; letter++)
            putchar(*letter == '_' ? ' ' : *letter);
        printf("%*s", GREATER(NAME_WIDTH - (int)strlen(key), 1), "");
        print_scalar(value);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i > 0 ? ", " : "", stdout);
            print_scalar(json_array_get(value, i));
        }
        putchar('\n');
    }
}

bool wants_table(const Options *options) {
    return !option_given(options, OPT_JSON) && !option_given(options, OPT_QUIET);
}

bool print_summary(const Options *options, json_t *summary, Error *error) {
    if (!summary)
        return FAIL_MEMORY(error);
    if (option_given(options, OPT_JSON))
        print_json(summary, stdout);
    if (wants_table(options))
        print_table(summary);
    json_decref(summary);
    return true;
}
