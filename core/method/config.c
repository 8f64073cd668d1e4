#include "core/method/config.h"

#include "core/base/texts.h"
#include "core/base/words.h"
#include "core/method/migration.h"
#include "core/method/tables.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    const char *name;
    size_t offset, count;
    double low, high;
    KeyKind kind;
} Key;

#define ENTRY(type, field, name, kind, low, high)                                                  \
    {#name, offsetof(type, field), sizeof(((type *)0)->field) / sizeof(double), low, high, kind},
#define FINDER_ENTRY(name, ...) ENTRY(Config, finder.name, name, __VA_ARGS__)
#define SIMULATION_ENTRY(name, ...) ENTRY(Config, simulation.name, name, __VA_ARGS__)
#define MAP_ENTRY(name, ...) ENTRY(Config, map.name, name, __VA_ARGS__)
#define CLASS_ENTRY(name, ...) ENTRY(RingClass, name, name, __VA_ARGS__)
#define RADIATOR_ENTRY(name, ...) ENTRY(Radiator, name, name, __VA_ARGS__)

/* Each list ends with a key that has no name. */
static const Key PLAIN[] = {FINDER_KEYS(FINDER_ENTRY) SIMULATION_KEYS(SIMULATION_ENTRY)
                                MAP_KEYS(MAP_ENTRY){0}};
static const Key OF_CLASS[] = {CLASS_KEYS(CLASS_ENTRY) CLASS_LISTS(CLASS_ENTRY){0}};
static const Key OF_RADIATOR[] = {RADIATOR_KEYS(RADIATOR_ENTRY){0}};

/* The things of which there may be several, each with a name as its first field. */
typedef struct {
    const char *prefix;
    const Key *keys;
    size_t first, size, count, most; /* offsets in Config of the array and its count */
} Group;

static const Group GROUPS[] = {{"class.", OF_CLASS, offsetof(Config, classes), sizeof(RingClass),
                                offsetof(Config, n_classes), MOST_CLASSES},
                               {"radiator.", OF_RADIATOR, offsetof(Config, radiators),
                                sizeof(Radiator), offsetof(Config, n_radiators), MOST_RADIATORS}};

static size_t *count_of(const Config *config, const Group *group) {
    return (size_t *)((char *)config + group->count);
}

static char *member_of(const Config *config, const Group *group, size_t index) {
    return (char *)config + group->first + index * group->size;
}

static double *values_of(const void *owner, const Key *key) {
    return (double *)((char *)owner + key->offset);
}

static const Key *key_named(const Key *keys, const char *name) {
    while (keys->name && strcasecmp(keys->name, name) != 0)
        keys++;
    return keys->name ? keys : NULL;
}

static bool set_value(void *owner, const Key *keys, const char *name, const char *value,
                      Error *error) {
    const Key *key = key_named(keys, name);
    Suggestion suggestion = {.typed = name};
    for (const Key *known = keys; !key && known->name; known++)
        suggestion_offer(&suggestion, known->name);
    if (!key && keys == PLAIN)
        suggestion_offer(&suggestion, "length_unit");
    if (!key)
        return suggestion.best ? FAIL_CONFIG(error, "unknown key '%s'; did you mean '%s'?", name,
                                             suggestion.best)
                               : FAIL_CONFIG(error, "unknown key '%s'", name);
    double *numbers = values_of(owner, key);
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

static char *add_member(Config *config, const Group *group, const char *name) {
    char *member = member_of(config, group, (*count_of(config, group))++);
    snprintf(member, NAME_SIZE, "%s", name);
    for (const Key *key = group->keys; key->name; key++)
        for (size_t i = 0; i < key->count; i++)
            values_of(member, key)[i] = NAN;
    return member;
}

RingClass *config_add_class(Config *config, const char *name) {
    return (RingClass *)add_member(config, GROUPS, name);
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
    while (index < *count_of(config, group) && strcmp(member_of(config, group, index), name) != 0)
        index++;
    if (index == group->most)
        return FAIL_CONFIG(error, "%s%s is one more than the limit of %zu", group->prefix, name,
                           group->most);
    char *member = index < *count_of(config, group) ? member_of(config, group, index)
                                                    : add_member(config, group, name);
    return set_value(member, group->keys, name + length + 1, value, error);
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
    for (const Group *group = GROUPS; group < GROUPS + LENGTH_OF(GROUPS); group++)
        if (strncmp(name, group->prefix, strlen(group->prefix)) == 0)
            return set_member(config, group, name + strlen(group->prefix), value, error);
    bool is_taken;
    return tables_set(config, name, value, &is_taken, error) &&
           (is_taken || set_value(config, PLAIN, name, value, error));
}

bool config_is_in_section(const char *section, const char *name) {
    const bool is_plain = key_named(PLAIN, name) || strcasecmp(name, "length_unit") == 0 ||
                          strchr(name, '.') || is_retired(name) ||
                          strcasecmp(name, "format_version") == 0 ||
                          strcasecmp(name, "score_version") == 0;
    for (const Group *group = GROUPS; group < GROUPS + LENGTH_OF(GROUPS); group++)
        if (strncasecmp(section, group->prefix, strlen(group->prefix)) == 0)
            return key_named(group->keys, name) || !is_plain;
    return strcasecmp(section, "mask") == 0 && !is_plain;
}

static void convert_values(void *owner, const Key *keys, Unit from, Unit to) {
    for (const Key *key = keys; key->name; key++)
        for (size_t i = 0; key->kind == LENGTH && i < key->count; i++)
            values_of(owner, key)[i] = unit_convert(values_of(owner, key)[i], from, to);
}

void config_convert(Config *config, Unit unit) {
    const Unit from = config->length_unit ? config->length_unit : unit;
    convert_values(config, PLAIN, from, unit);
    for (const Group *group = GROUPS; group < GROUPS + LENGTH_OF(GROUPS); group++)
        for (size_t i = 0; i < *count_of(config, group); i++)
            convert_values(member_of(config, group, i), group->keys, from, unit);
    for (HotPixel *pixel = config->mask; pixel < config->mask + config->n_masked; pixel++)
        *pixel = (HotPixel){unit_convert(pixel->x, from, unit), unit_convert(pixel->y, from, unit),
                            pixel->rate};
    config->length_unit = unit;
}

#define OR_ELSE(field, value)                                                                      \
    own.field = config->n_classes == 0 || isnan(own.field) ? (value) : own.field

RingClass config_class(const Config *config, size_t index) {
    RingClass own = config->classes[index];
    OR_ELSE(min_radius, config->finder.min_radius);
    OR_ELSE(max_radius, config->finder.max_radius);
    OR_ELSE(nominal_radius, config->finder.nominal_radius);
    OR_ELSE(radius_spread, config->finder.radius_spread);
    if (own.nominal_radius < own.min_radius || own.nominal_radius > own.max_radius)
        own.nominal_radius = (own.min_radius + own.max_radius) / 2;
    OR_ELSE(spread, 1);
    OR_ELSE(photons, 0);
    OR_ELSE(photon_slope, 0);
    OR_ELSE(rings, 0);
    OR_ELSE(light, own.photons);
    OR_ELSE(blur, config->simulation.photon_blur);
    for (size_t i = 0; i < N_QUANTILES; i++) {
        OR_ELSE(radii[i], own.nominal_radius);
        OR_ELSE(brightness[i], 1);
    }
    return own;
}

double radius_factor(const RingClass *own, double r) {
    return fmax(1 + 0.5 * own->photon_slope * (pow(r / own->nominal_radius, 2) - 1), 0.1);
}

/* A large ring needs more seeds, since each tries a smaller part of the range of radii. It also
 * has more chance circles to keep out. */
void config_start_effort(Config *config, bool is_fast) {
    FinderKeys *keys = &config->finder;
    const double size = keys->nominal_radius / keys->hit_sigma;
    keys->rounds = is_fast ? 2 : size < 40 ? 4 : 5;
    keys->first_seeds = is_fast ? 3 : 4;
    keys->seeds = is_fast ? 8 : round(fmin(fmax(0.6 * size, 14), 40));
    keys->min_gain = fmin(1 + 0.11 * size, 8);
    keys->final_refits = is_fast ? 1 : 2;
}

#define IN_ORDER(low_owner, low, high_owner, high)                                                 \
    ((low_owner).low <= (high_owner).high ||                                                       \
     FAIL_CONFIG(error, #low " (%g) is above " #high " (%g)", (low_owner).low, (high_owner).high))

static bool check_class(const Config *config, RingClass own, Error *error) {
    if (!IN_ORDER(own, min_radius, own, max_radius) ||
        !IN_ORDER(config->finder, hit_sigma, own, min_radius))
        return false;
    if (own.min_radius == own.max_radius)
        return FAIL_CONFIG(error, "min_radius equals max_radius, which leaves no radius to find");
    /* The net's sums are in single precision. */
    return own.max_radius <= 2000 * config->finder.hit_sigma ||
           FAIL_CONFIG(error, "max_radius (%g) is over 2000 times hit_sigma (%g)", own.max_radius,
                       config->finder.hit_sigma);
}

bool config_check(const Config *config, Error *error) {
    for (size_t i = 0; i < GREATER(config->n_classes, 1); i++)
        if (!check_class(config, config_class(config, i), error))
            return i > 0 && FAIL_IN(error, "class.%s", config->classes[i].name);
    for (const Radiator *one = config->radiators; one < config->radiators + config->n_radiators;
         one++)
        if (isnan(one->refractive_index + one->focal_length))
            return FAIL_CONFIG(error, "radiator.%s needs both refractive_index and focal_length",
                               one->name);
    const SimulationKeys *toy = &config->simulation;
    return IN_ORDER(*toy, camera_min_x, *toy, camera_max_x) &&
           IN_ORDER(*toy, camera_min_y, *toy, camera_max_y) &&
           IN_ORDER(*toy, smallest_ring, *toy, largest_ring) &&
           IN_ORDER(*toy, fewest_primaries, *toy, most_primaries) &&
           IN_ORDER(*toy, lowest_momentum, *toy, highest_momentum) && tables_check(config, error);
}

static void print_values(FILE *stream, const void *owner, const Key *keys, const Group *group,
                         int digits) {
    for (const Key *key = keys; key->name; key++) {
        if (isnan(*values_of(owner, key)))
            continue;
        if (group)
            fprintf(stream, "%s%s.", group->prefix, (const char *)owner);
        fprintf(stream, "%s =", key->name);
        for (size_t i = 0; i < key->count; i++)
            fprintf(stream, " %.*g", key->count > 1 ? 4 : digits, values_of(owner, key)[i]);
        fputc('\n', stream);
    }
}

void config_print(const Config *config, int digits, FILE *stream) {
    fprintf(stream, "format_version = %d\nlength_unit = %s\n", CONFIG_VERSION,
            unit_symbol(config->length_unit));
    print_values(stream, config, PLAIN, NULL, digits);
    for (const Group *group = GROUPS; group < GROUPS + LENGTH_OF(GROUPS); group++)
        for (size_t i = 0; i < *count_of(config, group); i++)
            print_values(stream, member_of(config, group, i), group->keys, group,
                         group->keys == OF_RADIATOR ? DBL_DIG : digits);
    tables_print(config, stream);
}

bool config_text(const Config *config, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    config_print(config, DBL_DIG, printed.stream);
    return text_end(&printed, true, text, error);
}
