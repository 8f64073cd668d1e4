#include "core/data/provenance.h"

#include <stdlib.h>
#include <string.h>

bool text_copy(char **field, const char *text, Error *error) {
    char *copy = strdup(text);
    if (!copy)
        return FAIL_MEMORY(error);
    free(*field);
    *field = copy;
    return true;
}

bool texts_add(Texts *texts, const char *text, Error *error) {
    return ARRAY_PUSH(*texts, NULL, error) &&
           text_copy(&texts->items[texts->count - 1], text, error);
}

void texts_free(Texts *texts) {
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (Texts){0};
}

#define FREE_TEXT(name) free(provenance->name);

void provenance_free(Provenance *provenance) {
    PROVENANCE_TEXTS(FREE_TEXT)
    texts_free(&provenance->inputs);
    free(provenance->fingerprints.items);
    *provenance = (Provenance){0};
}
