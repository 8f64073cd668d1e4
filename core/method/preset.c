#include "core/method/preset.h"

#include "core/base/embedded.h"
#include "core/base/memory.h"
#include "core/base/words.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <strings.h>

enum { LARGEST_FILE = 1 << 20 };

typedef struct {
    const char *next;
    int line, failed_line;
    Settings settings;
    Error *error;
} Parse;

/* inih would take an indented line for a continuation, and a long comment for several lines. So it
 * gets each line without those two. */
static char *next_line(char *line, int room, void *context) {
    Parse *parse = context;
    if (!*parse->next || parse->failed_line)
        return NULL;
    const char *start = parse->next + strspn(parse->next, " \t");
    const char *stop = start + strcspn(start, "\r\n");
    parse->next = stop + (*stop == '\r');
    parse->next += *parse->next == '\n';
    parse->line++;
    int length = (int)strcspn(start, "#;\r\n");
    while (length > 0 && isblank((unsigned char)start[length - 1]))
        length--;
    if (snprintf(line, (size_t)room, "%.*s\n", length, start) < room)
        return line;
    FAIL_CONFIG(parse->error, "longer than the limit of %d characters", room - 2);
    parse->failed_line = parse->line;
    return NULL;
}

static bool give_once(Settings *settings, const char *name, const char *value, Error *error) {
    size_t key;
    if (!config_find_key(name, &key, error))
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

static bool apply_text(Config *config, const char *text, size_t length, Error *error) {
    if (memchr(text, '\0', length))
        return FAIL_CONFIG(error,
                           "it holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
    Parse parse = {.next = text, .error = error};
    const int bad_line = ini_parse_stream(next_line, &parse, take_pair, &parse);
    if (bad_line < 0)
        return FAIL_MEMORY(error);
    if (bad_line > 0)
        return FAIL_CONFIG(error, "line %d: expected 'key = value' or '[section]'", bad_line);
    if (parse.failed_line)
        return FAIL_IN(error, "line %d", parse.failed_line);
    config_apply(config, &parse.settings);
    return true;
}

static bool apply_file(Config *config, const char *path, Error *error) {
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
    ok = ok && apply_text(config, text, length, error);
    free(text);
    fclose(file);
    return ok;
}

static bool apply_config(Config *config, const char *source, Error *error) {
    static const char *const PRESETS[][2] = {
        {"cbm", ""}, {"mrich", EMBEDDED_MRICH}, {"na62", EMBEDDED_NA62}};
    for (size_t i = 0; i < LENGTH_OF(PRESETS); i++)
        if (strcasecmp(source, PRESETS[i][0]) == 0)
            return apply_text(config, PRESETS[i][1], strlen(PRESETS[i][1]), error);
    return apply_file(config, source, error) || FAIL_IN(error, "%s", source);
}

/* A later override of a key replaces an earlier one. */
static int take_override(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    Parse *parse = context;
    size_t key;
    parse->line++;
    parse->failed_line = !config_find_key(name, &key, parse->error) ||
                         !settings_give(&parse->settings, key, value ? value : "", parse->error);
    return 1;
}

bool preset_override(Config *config, const char *const *overrides, size_t n_overrides,
                     Error *error) {
    Parse parse = {.error = error};
    for (size_t i = 0; i < n_overrides; i++)
        if (!overrides || !overrides[i])
            return FAIL_ARGUMENT(error, "setting %zu is a null pointer", i);
    for (size_t i = 0; i < n_overrides; i++) {

        parse.line = 0;
        if (ini_parse_string(overrides[i], take_override, &parse) != 0 || parse.line != 1)
            return FAIL_CONFIG(error, "the setting '%s' is not of the form key=value",
                               overrides[i]);
        if (parse.failed_line)
            return false;
    }
    Config changed = *config;
    config_apply(&changed, &parse.settings);
    if (!config_check(&changed, error))
        return false;
    *config = changed;
    return true;
}

static bool load_defaults(Config *config, Error *error) {
    *config = (Config){0};
    return apply_text(config, EMBEDDED_CBM, strlen(EMBEDDED_CBM), error);
}

bool preset_load(Config *config, const char *source, const char *const *overrides,
                 size_t n_overrides, Error *error) {
    return load_defaults(config, error) && (!source || apply_config(config, source, error)) &&
           preset_override(config, overrides, n_overrides, error);
}

bool preset_from_text(Config *config, const char *text, size_t length, Error *error) {
    return load_defaults(config, error) && apply_text(config, text, length, error) &&
           config_check(config, error);
}
