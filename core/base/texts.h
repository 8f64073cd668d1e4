/* Texts that own their letters. */
#ifndef ENNRING_BASE_TEXTS_H
#define ENNRING_BASE_TEXTS_H

#include "core/base/memory.h"

#include <stdio.h>

typedef ARRAY(char *) Texts;

/* Replaces *field by a copy of the text. */
MUST_USE bool text_copy(char **field, const char *text, Error *error);

/* Appends a copy. */
MUST_USE bool texts_add(Texts *texts, const char *text, Error *error);
void texts_free(Texts *texts);
bool texts_have(const Texts *texts, const char *text);

/* A text that is printed to a stream. It must stay in place until it is ended. */
typedef struct {
    FILE *stream;
    char *letters;
    size_t size;
} TextStream;

MUST_USE bool text_begin(TextStream *text, Error *error);

/* If `ok` and all was printed, the caller gets the text to free. */
MUST_USE bool text_end(TextStream *text, bool ok, char **result, Error *error);

/* The bytes of the UTF-8 letter that starts the text, or 0 if none does: a path may hold any. */
size_t letter_length(const char *text);

#endif
