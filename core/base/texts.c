#include "core/base/texts.h"

#include <stdlib.h>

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

bool texts_have(const Texts *texts, const char *text) {
    for (size_t i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i], text) == 0)
            return true;
    return false;
}

bool text_begin(TextStream *text, Error *error) {
    text->letters = NULL;
    text->stream = open_memstream(&text->letters, &text->size);
    return text->stream || FAIL_MEMORY(error);
}

bool text_end(TextStream *text, bool ok, char **result, Error *error) {
    const bool has_failed = ferror(text->stream);
    if (fclose(text->stream) != 0 || has_failed || !text->letters)
        ok = ok && FAIL_MEMORY(error);
    if (!ok)
        free(text->letters);
    *result = ok ? text->letters : NULL;
    return ok;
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
