#include "core/method/preset.h"

#include "core/base/embedded.h"
#include "core/base/memory.h"
#include "core/base/words.h"
#include "core/method/migration.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <strings.h>

enum { LARGEST_FILE = 1 << 20 };

typedef struct {
    const char *next;
    int line, failed_line;
    Config *config;
    /* A first pass takes only the format's version, and the unit in which all the lengths are. */
    bool takes_unit;
    bool has_version;
    Migration migration;
    /* The keys so far, each with its zero. Texts would allocate for each of some hundreds. */
    ARRAY(char) given;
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

static bool give(Parse *parse, const char *key, const char *value) {
    return (strcasecmp(key, "length_unit") == 0) != parse->takes_unit ||
           config_set(parse->config, key, value ? value : "", parse->error);
}

static bool note_once(Parse *parse, const char *key) {
    for (size_t at = 0; at < parse->given.count; at += strlen(parse->given.items + at) + 1)
        if (strcasecmp(key, parse->given.items + at) == 0)
            return FAIL_CONFIG(parse->error, "%s is given twice", key);
    const size_t size = strlen(key) + 1;
    if (!ARRAY_RESERVE(parse->given, parse->given.count + size, parse->error))
        return false;
    memcpy(parse->given.items + parse->given.count, key, size);
    parse->given.count += size;
    return true;
}

static bool take_version(Parse *parse, const char *value) {
    int64_t version;
    if (!parse_integer(value, &version) || version < 1 || version > CONFIG_VERSION)
        return FAIL_CONFIG(parse->error,
                           "format_version is %s, but this release reads versions 1 to %d", value,
                           CONFIG_VERSION);
    parse->has_version = version > 1;
    return true;
}

static bool take_key(Parse *parse, const char *key, const char *value) {
    if (strcasecmp(key, "format_version") == 0)
        return take_version(parse, value);
    if (parse->takes_unit)
        migration_note(&parse->migration, key, value);
    return (!parse->has_version && migration_drops(&parse->migration, key)) ||
           give(parse, key, value);
}

static int take_pair(void *context, const char *section, const char *name, const char *value) {
    Parse *parse = context;
    char key[256];
    const bool is_inside = !parse->takes_unit && config_is_in_section(section, name);
    snprintf(key, sizeof key, "%s%s%s", is_inside ? section : "", is_inside ? "." : "", name);
    if (!(parse->takes_unit || note_once(parse, key)) || !take_key(parse, key, value ? value : ""))
        parse->failed_line = parse->line;
    return 1;
}

static bool run_pass(Parse *parse, const char *text, bool takes_unit) {
    parse->next = text;
    parse->line = 0;
    parse->takes_unit = takes_unit;
    const int bad_line = ini_parse_stream(next_line, parse, take_pair, parse);
    if (bad_line < 0)
        return FAIL_MEMORY(parse->error);
    if (bad_line > 0)
        return FAIL_CONFIG(parse->error, "line %d: expected 'key = value' or '[section]'",
                           bad_line);
    return !parse->failed_line || FAIL_IN(parse->error, "line %d", parse->failed_line);
}

static bool apply_text(Config *config, const char *text, size_t length, Error *error) {
    if (memchr(text, '\0', length))
        return FAIL_CONFIG(error,
                           "it holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
    Parse parse = {.config = config, .error = error};
    const bool ok = run_pass(&parse, text, true) && run_pass(&parse, text, false);
    if (ok && !parse.has_version)
        migration_finish(&parse.migration, config);
    free(parse.given.items);
    return ok;
}

#define PRESET_NAME(symbol, name) " " name
#define PRESET_ENTRY(symbol, name) {name, EMBEDDED_##symbol},

static bool apply_file(Config *config, const char *path, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL_CONFIG(error, "none of the presets" PRESETS(PRESET_NAME) ", and as a file: %s",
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
    static const char *const TEXTS[][2] = {PRESETS(PRESET_ENTRY)};
    for (size_t i = 0; i < LENGTH_OF(TEXTS); i++)
        if (strcasecmp(source, TEXTS[i][0]) == 0)
            return apply_text(config, TEXTS[i][1], strlen(TEXTS[i][1]), error);
    return apply_file(config, source, error) || FAIL_IN(error, "%s", source);
}

/* A later override of a key replaces an earlier one. */
static int take_override(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    Parse *parse = context;
    parse->line++;
    parse->failed_line = !give(parse, name, value);
    return 1;
}

bool preset_override(Config *config, const char *const *overrides, size_t n_overrides,
                     Error *error) {
    Config changed = *config;
    Parse parse = {.config = &changed, .error = error};
    for (size_t i = 0; i < n_overrides; i++)
        if (!overrides || !overrides[i])
            return FAIL_ARGUMENT(error, "setting %zu is a null pointer", i);
    for (size_t turn = 0; turn < 2 * n_overrides; turn++) {
        const size_t i = turn % n_overrides;
        parse.takes_unit = turn < n_overrides;
        parse.line = 0;
        if (ini_parse_string(overrides[i], take_override, &parse) != 0 || parse.line != 1)
            return FAIL_CONFIG(error, "the setting '%s' is not of the form key=value",
                               overrides[i]);
        if (parse.failed_line)
            return false;
    }

    if (!config_check(&changed, error))
        return false;
    *config = changed;
    return true;
}

static bool load_defaults(Config *config, Error *error) {
    *config = (Config){0};
    return apply_text(config, EMBEDDED_defaults, strlen(EMBEDDED_defaults), error) &&
           apply_text(config, EMBEDDED_score, strlen(EMBEDDED_score), error);
}

bool preset_load(Config *config, const char *source, const char *const *overrides,
                 size_t n_overrides, Error *error) {
    return load_defaults(config, error) && apply_config(config, source ? source : "cbm", error) &&
           preset_override(config, overrides, n_overrides, error);
}

bool preset_from_text(Config *config, const char *text, size_t length, Error *error) {
    return load_defaults(config, error) && apply_text(config, text, length, error) &&
           config_check(config, error);
}
