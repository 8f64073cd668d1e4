/* Small helpers for what people type. */
#ifndef ENNRING_WORDS_H
#define ENNRING_WORDS_H

#include "core/base/error.h"

/* Cuts white space from both ends, in place. */
char *trimmed(char *text);

/* Whether the whole text is a number. */
MUST_USE bool parse_double(const char *text, double *value);

/* Whether the whole text is a whole number that fits; "3.0" and "1e3" are. */
MUST_USE bool parse_integer(const char *text, int64_t *value);

/* Whether a path ends so, in any case. */
bool has_suffix(const char *path, const char *suffix);

/* Finds what a mistyped word was meant to be. Set `typed`, zero the rest, and offer each name. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

/* Reads finite numbers between blanks. Returns how many, or more than `room` if there is anything
 * else. */
size_t parse_numbers(const char *text, double *values, size_t room);

/* In any case. */
bool starts_with(const char *text, const char *start);

#endif
