/* The parts of a configuration that are rows of a table: the map, the mask and the score. */
#ifndef ENNRING_METHOD_TABLES_H
#define ENNRING_METHOD_TABLES_H

#include "core/method/config.h"

#include <stdio.h>

/* `key` is in lower case. *is_taken says whether it is a table's. */
MUST_USE bool tables_set(Config *config, const char *key, const char *value, bool *is_taken,
                         Error *error);

MUST_USE bool tables_check(const Config *config, Error *error);

void tables_print(const Config *config, FILE *stream);
void tables_print_score(const Config *config, FILE *stream);

/* Reads finite numbers between blanks. Returns how many, or more than `room` if there is anything
 * else. */
size_t parse_numbers(const char *text, double *values, size_t room);

#endif
