#include "core/base/words.h"

#include <errno.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

char *trimmed(char *text) {
    while (is_space(*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && is_space(text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

bool parse_double(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0';
}

bool parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || errno != 0)
        return false;
    if (*end == '\0' || (*end == '.' && end[1 + strspn(end + 1, "0")] == '\0'))
        return true;
    double number;
    if (!parse_double(text, &number) || number != floor(number) || fabs(number) > 0x1p53)
        return false;
    *value = (int64_t)number;
    return true;
}

enum { LONGEST_NAME = 48 };

/* Levenshtein's distance. `name` is shorter than LONGEST_NAME. */
static size_t edit_distance(const char *typed, const char *name) {
    const size_t length = strlen(name);
    size_t row[LONGEST_NAME];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (*typed != name[j - 1]);
            const size_t gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replaced < gap ? replaced : gap;
        }
    }
    return row[length];
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    if (strlen(name) >= LONGEST_NAME)
        return;
    const size_t distance = edit_distance(suggestion->typed, name);
    const bool is_close = distance <= 1 + strlen(name) / 3 ||
                          (strlen(suggestion->typed) >= 3 && strstr(name, suggestion->typed));
    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

bool has_suffix(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

size_t parse_numbers(const char *text, double *values, size_t room) {
    size_t count = 0;
    for (char *end; *(text += strspn(text, " \t")); text = end) {
        const double value = strtod(text, &end);
        if (end == text || count == room || !isfinite(value))
            return room + 1;
        values[count++] = value;
    }
    return count;
}

bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}
