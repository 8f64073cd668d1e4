#include "core/method/config.h"

#include "core/base/texts.h"
#include "core/base/words.h"

#include <strings.h>

typedef struct {
    const char *name;
    size_t offset;
    double low, high;
    KeyKind kind;
} Key;

#define FINDER_ENTRY(name, kind, low, high) {#name, offsetof(Config, finder.name), low, high, kind},
#define SIMULATION_ENTRY(name, kind, low, high)                                                    \
    {#name, offsetof(Config, simulation.name), low, high, kind},
static const Key KEYS[KEY_COUNT] = {
    FINDER_KEYS(FINDER_ENTRY) SIMULATION_KEYS(SIMULATION_ENTRY){"length_unit", 0, 0, 0, NUMBER}};

static double *value_of(const Config *config, size_t key) {
    return (double *)((char *)config + KEYS[key].offset);
}

bool config_find_key(const char *name, size_t *key, Error *error) {
    for (*key = 0; *key < KEY_COUNT; ++*key)
        if (strcasecmp(name, KEYS[*key].name) == 0)
            return true;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < KEY_COUNT; i++)
        suggestion_offer(&suggestion, KEYS[i].name);
    if (suggestion.best)
        return FAIL_CONFIG(error, "unknown key '%s'; did you mean '%s'?", name, suggestion.best);
    return FAIL_CONFIG(error, "unknown key '%s'", name);
}

bool settings_give(Settings *settings, size_t key, const char *value, Error *error) {
    settings->is_given[key] = true;
    if (key == KEY_length_unit)
        return unit_parse(value, &settings->values.length_unit, error);
    const Key *known = &KEYS[key];
    double *number = value_of(&settings->values, key);
    if (!parse_double(value, number))
        return FAIL_CONFIG(error, "%s is '%s', which is not a number%s", known->name, value,
                           strchr(value, ',') ? ": write a decimal point, not a comma" : "");
    if (!(*number >= known->low && *number <= known->high))
        return FAIL_CONFIG(error, "%s is %s, but must be from %g to %g", known->name, value,
                           known->low, known->high);
    if (known->kind == COUNT && *number != floor(*number))
        return FAIL_CONFIG(error, "%s is %s, but must be a whole number", known->name, value);
    return true;
}

void config_convert(Config *config, Unit unit) {
    for (size_t key = 0; key < KEY_length_unit; key++)
        if (KEYS[key].kind == LENGTH && config->length_unit != UNIT_UNKNOWN)
            *value_of(config, key) =
                unit_convert(*value_of(config, key), config->length_unit, unit);
    config->length_unit = unit;
}

void config_apply(Config *config, const Settings *settings) {
    if (settings->is_given[KEY_length_unit])
        config_convert(config, settings->values.length_unit);
    for (size_t key = 0; key < KEY_length_unit; key++)
        if (settings->is_given[key])
            *value_of(config, key) = *value_of(&settings->values, key);
}

bool config_check(const Config *config, Error *error) {
    static const size_t ORDERED[][2] = {
        {KEY_min_radius, KEY_max_radius},      {KEY_hit_sigma, KEY_min_radius},
        {KEY_camera_min_x, KEY_camera_max_x},  {KEY_camera_min_y, KEY_camera_max_y},
        {KEY_smallest_ring, KEY_largest_ring}, {KEY_fewest_primaries, KEY_most_primaries}};
    for (size_t i = 0; i < LENGTH_OF(ORDERED); i++) {
        const double low = *value_of(config, ORDERED[i][0]);
        const double high = *value_of(config, ORDERED[i][1]);
        if (low > high)
            return FAIL_CONFIG(error, "%s (%g) is above %s (%g)", KEYS[ORDERED[i][0]].name, low,
                               KEYS[ORDERED[i][1]].name, high);
    }
    if (config->finder.min_radius == config->finder.max_radius)
        return FAIL_CONFIG(error, "min_radius equals max_radius, which leaves no radius to find");
    /* The net's sums hold high powers of the radius in single precision. */
    if (config->finder.max_radius > 2000 * config->finder.hit_sigma)
        return FAIL_CONFIG(error, "max_radius (%g) is over 2000 times hit_sigma (%g)",
                           config->finder.max_radius, config->finder.hit_sigma);
    return true;
}

bool config_text(const Config *config, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    FILE *stream = printed.stream;
    fprintf(stream, "length_unit = %s\n", unit_symbol(config->length_unit));
    for (size_t key = 0; key < KEY_length_unit; key++)
        fprintf(stream, "%s = %.15g\n", KEYS[key].name, *value_of(config, key));
    return text_end(&printed, true, text, error);
}
