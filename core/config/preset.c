#include "core/config/preset.h"

#include "core/base/embedded.h"
#include "core/base/memory.h"
#include "core/base/words.h"
#include "core/config/migration.h"
#include "core/config/settings.h"
#include "core/config/tables.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

enum { LARGEST_FILE = 1 << 20, MOST_BASES = 8 };

/* A text is read three times, since all its lengths are in its unit, and all its keys come after
 * its base. */
typedef enum { PASS_HEAD, PASS_UNIT, PASS_KEYS } Pass;

typedef struct {
    const char *next;
    int line, failed_line;
    Config *config;
    Pass pass;
    bool has_version, has_map, has_unit, has_lengths;
    Unit assumed_unit;
    char base[INI_MAX_LINE]; /* or "" */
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
    return (strcasecmp(key, "length_unit") == 0) != (parse->pass == PASS_UNIT) ||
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
    if (strcasecmp(key, "base") == 0)
        return snprintf(parse->base, sizeof parse->base, "%s", value) > 0 ||
               FAIL_CONFIG(parse->error, "base names no preset and no file");
    if (strcasecmp(key, "assumed_unit") == 0)
        return unit_parse(value, &parse->assumed_unit, parse->error);
    if (parse->pass != PASS_HEAD)
        return (!parse->has_version && migration_drops(&parse->migration, key)) ||
               give(parse, key, value);
    parse->has_map |= is_map_row(key);
    parse->has_unit |= strcasecmp(key, "length_unit") == 0;
    parse->has_lengths |= config_is_length(key);
    migration_note(&parse->migration, key, value);
    return true;
}

static int take_pair(void *context, const char *section, const char *name, const char *value) {
    Parse *parse = context;
    char key[256];
    const bool is_inside = config_is_in_section(section, name);
    snprintf(key, sizeof key, "%s%s%s", is_inside ? section : "", is_inside ? "." : "", name);
    if ((parse->pass == PASS_HEAD && !note_once(parse, key)) ||
        !take_key(parse, key, value ? value : ""))
        parse->failed_line = parse->line;
    return 1;
}

static bool run_pass(Parse *parse, const char *text, Pass pass) {
    parse->next = text;
    parse->line = 0;
    parse->pass = pass;
    const int bad_line = ini_parse_stream(next_line, parse, take_pair, parse);
    if (bad_line < 0)
        return FAIL_MEMORY(parse->error);
    if (bad_line > 0)
        return FAIL_CONFIG(parse->error, "line %d: expected 'key = value' or '[section]'",
                           bad_line);
    return !parse->failed_line || FAIL_IN(parse->error, "line %d", parse->failed_line);
}

/* Where a text came from: its file or NULL, and the texts that have led to it as their base. */
typedef struct {
    const char *path;
    int depth;
} Origin;

/* NOLINTBEGIN(misc-no-recursion): a base may have a base, up to MOST_BASES */
static bool apply_config(Config *config, const char *source, Origin named_in, Error *error);

static bool apply_base(Parse *parse, Origin origin) {
    if (origin.depth == MOST_BASES)
        return FAIL_CONFIG(parse->error, "the bases go round in a circle, or are more than %d",
                           MOST_BASES);
    origin.depth++;
    if (!apply_config(parse->config, parse->base, origin, parse->error))
        return origin.depth == 1 && FAIL_IN(parse->error, "base");
    Map *map = &parse->config->map;
    if (parse->has_map) {
        map->columns = 0;
        memset(map->rows, 0, sizeof map->rows);
    }
    return true;
}

static bool apply_text(Config *config, const char *text, size_t length, Origin origin,
                       Error *error) {
    if (memchr(text, '\0', length))
        return FAIL_CONFIG(error,
                           "it holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
    Parse parse = {.config = config, .error = error};
    const bool ok = run_pass(&parse, text, PASS_HEAD) &&
                    (!*parse.base || apply_base(&parse, origin)) &&
                    run_pass(&parse, text, PASS_UNIT) && run_pass(&parse, text, PASS_KEYS);
    if (ok && !parse.has_version)
        migration_finish(&parse.migration, config);
    if (parse.assumed_unit)
        config->assumed_unit = parse.assumed_unit;
    else if (parse.has_lengths && !parse.has_unit)
        config->assumed_unit = config->length_unit;
    free(parse.given.items);
    return ok;
}

static bool apply_file(Config *config, Origin origin, Error *error) {
    FILE *file = fopen(origin.path, "rbe");
    if (!file)
        return FAIL_CONFIG(error, "none of the presets " ENNRING_PRESETS ", and as a file: %s",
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
    ok = ok && apply_text(config, text, length, origin, error);
    free(text);
    fclose(file);
    return ok;
}

/* A base's path is counted from the folder of the file that names it. */
static bool apply_config(Config *config, const char *source, Origin named_in, Error *error) {
    for (const EmbeddedFile *preset = EMBEDDED_PRESETS; preset->name; preset++)
        if (strcasecmp(source, preset->name) == 0)
            return apply_text(config, preset->text, strlen(preset->text),
                              (Origin){NULL, named_in.depth}, error);
    const char *slash = named_in.path && *source != '/' ? strrchr(named_in.path, '/') : NULL;
    char path[PATH_MAX + INI_MAX_LINE];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - named_in.path) : 0,
             slash ? named_in.path : "", source);
    return apply_file(config, (Origin){path, named_in.depth}, error) || FAIL_IN(error, "%s", path);
}
/* NOLINTEND(misc-no-recursion) */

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
        parse.pass = turn < n_overrides ? PASS_UNIT : PASS_KEYS;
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
    config_start(config);
    return apply_text(config, EMBEDDED_SCORE, strlen(EMBEDDED_SCORE), (Origin){0}, error);
}

bool preset_load(Config *config, const char *source, const char *const *overrides,
                 size_t n_overrides, Error *error) {
    return load_defaults(config, error) &&
           apply_config(config, source ? source : "cbm", (Origin){0}, error) &&
           preset_override(config, overrides, n_overrides, error);
}

bool preset_from_text(Config *config, const char *text, size_t length, Error *error) {
    return load_defaults(config, error) && apply_text(config, text, length, (Origin){0}, error) &&
           config_check(config, error);
}
