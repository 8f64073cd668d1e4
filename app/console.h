/* What the program prints: messages on standard error, and a summary on standard output. */
#ifndef ENNRING_APP_CONSOLE_H
#define ENNRING_APP_CONSOLE_H

#include "app/options.h"

#include <jansson.h>

/* One line, after the program's name. It replaces a progress bar. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the library's warnings, and its progress as a bar if standard error is a terminal. */
void listen_to_library(const Options *options);

/* Takes the bar away. */
void end_progress(void);

/* JSON values for what JSON has no place for: bytes that are not UTF-8 become '?', and NULL, NaN
 * and infinity become null. These return NULL when memory runs out, as jansson's own do. */
json_t *text_value(const char *text);
json_t *number_value(double number);

/* These take both arguments, and give back the first, or NULL if either was or memory runs out. */
json_t *with_item(json_t *list, json_t *item);
json_t *with_fields(json_t *object, json_t *more);

json_t *figures_value(const ennring_figures *figures);

/* Prints the fields as a table, as JSON, or not at all, as the options ask. Takes the object,
 * which is NULL if memory ran out. */
MUST_USE bool print_summary(const Options *options, json_t *summary, Error *error);

void print_json(const json_t *value, FILE *stream);

/* Whether a command should print its table. */
bool wants_table(const Options *options);

#endif
