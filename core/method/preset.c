#include "core/method/preset.h"

#include "core/base/embedded.h"
#include "core/base/memory.h"
#include "core/base/words.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <strings.h>

enum { LARGEST_FILE = 1 << 20, LONGEST_OVERRIDE = 200 };

typedef struct {
    const char *next, *end;
    int line, failed_line;
    Settings settings;
    Error *error;
} Parse;

/* Hands inih one line without its indent, which inih takes for a continuation, and without its
 * comment, which may start with # or ; and be of any length. */
static char *next_line(char *line, int room, void *context) {
    Parse *parse = context;
    if (parse->next == parse->end || parse->failed_line)
        return NULL;
    const char *start = parse->next;
    const char *stop = start;
    while (stop < parse->end && *stop != '\n' && *stop != '\r')
        stop++;
    parse->next = stop + (stop < parse->end);
    if (parse->next < parse->end && *stop == '\r' && *parse->next == '\n')
        parse->next++;
    if (++parse->line == 1 && stop - start >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0)
        start += 3;
    while (start < stop && (*start == ' ' || *start == '\t'))
        start++;
    int length = 0;
    while (start + length < stop && start[length] != '#' && start[length] != ';')
        length++;
    while (length > 0 && (start[length - 1] == ' ' || start[length - 1] == '\t'))
        length--;
    if (length + 2 > room) {
        FAIL_CONFIG(parse->error, "longer than the limit of %d characters", room - 2);
        parse->failed_line = parse->line;
        return NULL;
    }
    snprintf(line, (size_t)room, "%.*s\n", length, start);
    return line;
}

static bool give_once(Settings *settings, const char *name, const char *value, Error *error) {
    size_t key;
    if (!params_find_key(name, &key, error))
        return false;
    if (settings->is_given[key])
        return FAIL_CONFIG(error, "%s is given twice", name);
    return settings_give(settings, key, value, error);
}

/* Sections only group the keys for the reader. */
static int take_pair(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    Parse *parse = context;
    if (!give_once(&parse->settings, name, value ? value : "", parse->error))
        parse->failed_line = parse->line;
    return 1;
}

static bool apply_text(Params *params, const char *text, size_t length, Error *error) {
    if (memchr(text, '\0', length))
        return FAIL_CONFIG(error,
                           "it holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
    Parse parse = {.next = text, .end = text + length, .error = error};
    const int bad_line = ini_parse_stream(next_line, &parse, take_pair, &parse);
    if (bad_line < 0)
        return FAIL_MEMORY(error);
    if (bad_line > 0)
        return FAIL_CONFIG(error, "line %d: expected 'key = value' or '[section]'", bad_line);
    if (parse.failed_line)
        return FAIL_IN(error, "line %d", parse.failed_line);
    params_apply(params, &parse.settings);
    return true;
}

static bool apply_file(Params *params, const char *path, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL_CONFIG(error, "not a preset (cbm, mrich, na62), and as a file: %s",
                           strerror(errno));
    char *text = memory_new(LARGEST_FILE, 1, error);
    const size_t length = text ? fread(text, 1, LARGEST_FILE, file) : 0;
    bool ok = text != NULL;
    if (ok && ferror(file))
        ok = FAIL_CONFIG(error, "%s", strerror(errno));
    if (ok && length == 0)
        ok = FAIL_CONFIG(error, "it is empty");
    if (ok && length == LARGEST_FILE)
        ok = FAIL_CONFIG(error, "larger than the limit of 1 MiB for a preset");
    ok = ok && apply_text(params, text, length, error);
    free(text);
    fclose(file);
    return ok;
}

static bool apply_config(Params *params, const char *config, Error *error) {
    static const char *const PRESETS[][2] = {
        {"cbm", ""}, {"mrich", EMBEDDED_MRICH}, {"na62", EMBEDDED_NA62}};
    for (size_t i = 0; i < LENGTH_OF(PRESETS); i++)
        if (strcasecmp(config, PRESETS[i][0]) == 0)
            return apply_text(params, PRESETS[i][1], strlen(PRESETS[i][1]), error);
    return apply_file(params, config, error) || FAIL_IN(error, "%s", config);
}

static bool give_override(Settings *settings, const char *override, Error *error) {
    char copy[LONGEST_OVERRIDE];
    const size_t length = (size_t)snprintf(copy, sizeof copy, "%s", override);
    char *equals = strchr(copy, '=');
    if (!equals || length >= sizeof copy)
        return FAIL_CONFIG(error, "the setting '%s' is not of the form key=value", copy);
    *equals = '\0';
    size_t key;
    return params_find_key(trimmed(copy), &key, error) &&
           settings_give(settings, key, trimmed(equals + 1), error);
}

static bool load_defaults(Params *params, Error *error) {
    *params = (Params){0};
    return apply_text(params, EMBEDDED_CBM, strlen(EMBEDDED_CBM), error);
}

bool preset_load(Params *params, const char *config, const char *const *overrides,
                 size_t n_overrides, Error *error) {
    if (!load_defaults(params, error) || (config && !apply_config(params, config, error)))
        return false;
    Settings settings = {0};
    for (size_t i = 0; i < n_overrides; i++)
        if (!give_override(&settings, overrides[i], error))
            return false;
    params_apply(params, &settings);
    return params_check(params, error);
}

bool preset_from_text(Params *params, const char *text, size_t length, Error *error) {
    return load_defaults(params, error) && apply_text(params, text, length, error) &&
           params_check(params, error);
}
