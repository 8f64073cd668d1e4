#include "core/config/settings.h"

#include "core/base/words.h"
#include "core/config/migration.h"
#include "core/config/tables.h"

#include <ctype.h>
#include <strings.h>

static const Key *key_named(const Key *const *lists, size_t n_lists, const char *name) {
    for (size_t list = 0; list < n_lists; list++)
        for (const Key *key = lists[list]; key->name; key++)
            if (strcasecmp(key->name, name) == 0)
                return key;
    return NULL;
}

static bool set_value(void *owner, const Key *const *lists, size_t n_lists, const char *name,
                      const char *value, Error *error) {
    const Key *key = key_named(lists, n_lists, name);
    Suggestion suggestion = {.typed = name};
    if (!key && lists == SECTION_KEYS)
        suggestion_offer(&suggestion, "length_unit");
    for (size_t list = 0; !key && list < n_lists; list++)
        for (const Key *known = lists[list]; known->name; known++)
            suggestion_offer(&suggestion, known->name);
    if (!key)
        return suggestion.best ? FAIL_CONFIG(error, "unknown key '%s'; did you mean '%s'?", name,
                                             suggestion.best)
                               : FAIL_CONFIG(error, "unknown key '%s'", name);
    double *numbers = key_values(owner, key);
    if (parse_numbers(value, numbers, key->count) != key->count)
        return key->count > 1
                   ? FAIL_CONFIG(error, "%s must be %zu numbers", name, key->count)
                   : FAIL_CONFIG(error, "%s is '%s', which is not a number%s", name, value,
                                 strchr(value, ',') ? ": write a decimal point, not a comma" : "");
    for (size_t i = 0; i < key->count; i++)
        if (numbers[i] < key->low || numbers[i] > key->high)
            return FAIL_CONFIG(error, "%s is %s, but must be from %.8g to %g", name, value,
                               key->low, key->high);
    return key->kind != COUNT || *numbers == floor(*numbers) ||
           FAIL_CONFIG(error, "%s is %s, but must be a whole number", name, value);
}

/* `name` is "NAME.key". */
static bool set_member(Config *config, const Group *group, char *name, const char *value,
                       Error *error) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (length == 0 || length >= NAME_SIZE || name[length] != '.')
        return FAIL_CONFIG(
            error,
            "%s%s is not of the form %sNAME.KEY, with a name of at most %d letters and digits",
            group->prefix, name, group->prefix, NAME_SIZE - 1);
    name[length] = '\0';
    size_t index = 0;
    while (index < group_count(config, group) && strcmp(member_at(config, group, index), name) != 0)
        index++;
    if (index == group->most)
        return FAIL_CONFIG(error, "%s%s is one more than the limit of %zu", group->prefix, name,
                           group->most);
    char *member = index < group_count(config, group) ? member_at(config, group, index)
                                                      : group_add(config, group, name);
    return set_value(member, (const Key *[]){group->keys, group->toy_keys}, 2, name + length + 1,
                     value, error);
}

#define WARP_PREFIX "warp."
#define OPTICS_PREFIX "optics."

/* `name` is "RADIATOR.PATCH.key". */
static bool set_optics(Config *config, const char *name, const char *value, Error *error) {
    const size_t length = strcspn(name, ".");
    for (size_t i = 0; name[length] && i < config->n_radiators; i++)
        if (strlen(config->radiators[i].name) == length &&
            starts_with(name, config->radiators[i].name))
            return chart_set(&config->optics[i], N_OPTICS, name + length + 1, value, error);
    return FAIL_CONFIG(error, OPTICS_PREFIX "%s names no radiator that was given before it", name);
}

bool config_set(Config *config, const char *key, const char *value, Error *error) {
    char name[256];
    snprintf(name, sizeof name, "%s", key);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Unit unit;
    if (!refuse_retired(name, error))
        return false;
    if (strcmp(name, "length_unit") == 0)
        return unit_parse(value, &unit, error) && (config_convert(config, unit), true);
    for (const Group *group = GROUPS; group < GROUPS + N_GROUPS; group++)
        if (starts_with(name, group->prefix))
            return set_member(config, group, name + strlen(group->prefix), value, error);
    if (starts_with(name, WARP_PREFIX))
        return chart_set(&config->warp, N_SHIFTS, name + strlen(WARP_PREFIX), value, error);
    if (starts_with(name, OPTICS_PREFIX))
        return set_optics(config, name + strlen(OPTICS_PREFIX), value, error);
    bool is_taken;
    return tables_set(config, name, value, &is_taken, error) &&
           (is_taken || set_value(config, SECTION_KEYS, N_SECTIONS, name, value, error));
}

static bool is_plain(const char *name) {
    static const char *const OTHERS[] = {"format_version", "base", "length_unit", "score_version",
                                         "score_layers"};
    bool is = key_named(SECTION_KEYS, N_SECTIONS, name) || strchr(name, '.') || is_retired(name);
    for (size_t i = 0; i < LENGTH_OF(OTHERS); i++)
        is |= strcasecmp(name, OTHERS[i]) == 0;
    return is;
}

bool config_is_length(const char *key) {
    const char *name = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
    const Key *found = key_named(SECTION_KEYS, N_SECTIONS, name);
    for (const Group *group = GROUPS; !found && group < GROUPS + N_GROUPS; group++)
        found = key_named((const Key *[]){group->keys, group->toy_keys}, 2, name);
    return found && found->kind == LENGTH;
}

bool config_is_in_section(const char *section, const char *name) {
    for (const Group *group = GROUPS; group < GROUPS + N_GROUPS; group++)
        if (starts_with(section, group->prefix))
            return key_named((const Key *[]){group->keys, group->toy_keys}, 2, name) ||
                   !is_plain(name);
    return (strcasecmp(section, "mask") == 0 || starts_with(section, WARP_PREFIX) ||
            starts_with(section, OPTICS_PREFIX)) &&
           !is_plain(name);
}
