/* What the program prints: messages on standard error, and a summary on standard output. */
#ifndef ENNRING_APP_CONSOLE_H
#define ENNRING_APP_CONSOLE_H

#include "app/options.h"

#include <jansson.h>

/* One line, after the program's name. It replaces a progress bar. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

#define WARN(...) say("warning: " __VA_ARGS__)

/* The bytes of the UTF-8 letter that starts the text, or 0 if none does: a path may hold any. */
size_t letter_length(const char *text);

/* JSON values for what JSON has no place for: bytes that are not UTF-8 become '?', and NULL, NaN
 * and infinity become null. These return NULL when memory runs out, as jansson's own do. */
json_t *text_value(const char *text);
json_t *number_value(double number);

/* Prints the fields as a table, as JSON, or not at all, as the options ask. Takes the object,
 * which is NULL if memory ran out. */
MUST_USE bool print_summary(const Options *options, json_t *summary, Error *error);

void print_json(const json_t *value, FILE *stream);

/* Whether a command should print its table. */
bool wants_table(const Options *options);

#endif
