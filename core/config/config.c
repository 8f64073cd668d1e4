#include "core/config/config.h"

#include <stdio.h>

#define SMOOTH(...)                                                                                \
    { STEP_SMOOTH, __VA_ARGS__ }
#define EFFORT(...)                                                                                \
    { STEP_EFFORT, __VA_ARGS__ }
#define ENTRY(type, field, name, row_kind, first, lowest, highest, ...)                            \
    {#name,                                                                                        \
     offsetof(type, field),                                                                        \
     sizeof(((type *)0)->field) / sizeof(double),                                                  \
     row_kind,                                                                                     \
     first,                                                                                        \
     lowest,                                                                                       \
     highest,                                                                                      \
     .meaning = __VA_ARGS__},
#define FINDER_ENTRY(name, ...) ENTRY(Config, finder.name, name, __VA_ARGS__)
#define MAP_ENTRY(name, ...) ENTRY(Config, map.name, name, __VA_ARGS__)
#define TOY_ENTRY(name, ...) ENTRY(Config, toy.name, name, __VA_ARGS__)
#define CLASS_ENTRY(name, ...) ENTRY(RingClass, name, name, __VA_ARGS__)
#define RADIATOR_ENTRY(name, ...) ENTRY(Radiator, name, name, __VA_ARGS__)
#define KEY_LIST(...)                                                                              \
    (const Key[]) {                                                                                \
        __VA_ARGS__ {                                                                              \
            0                                                                                      \
        }                                                                                          \
    }

const Key *const SECTION_KEYS[N_SECTIONS] = {
    KEY_LIST(DETECTOR_KEYS(FINDER_ENTRY)), KEY_LIST(SEARCH_KEYS(FINDER_ENTRY)),
    KEY_LIST(MAP_KEYS(MAP_ENTRY)), KEY_LIST(SCORE_KEYS(FINDER_ENTRY)),
    KEY_LIST(TOY_KEYS(TOY_ENTRY))};

const Group GROUPS[N_GROUPS] = {
    {"class.", KEY_LIST(CLASS_KEYS(CLASS_ENTRY) CLASS_LISTS(CLASS_ENTRY)),
     KEY_LIST(CLASS_TOY_KEYS(CLASS_ENTRY) CLASS_TOY_LISTS(CLASS_ENTRY)), offsetof(Config, classes),
     sizeof(RingClass), offsetof(Config, n_classes), MOST_CLASSES},
    {"radiator.", KEY_LIST(RADIATOR_KEYS(RADIATOR_ENTRY)), KEY_LIST(), offsetof(Config, radiators),
     sizeof(Radiator), offsetof(Config, n_radiators), MOST_RADIATORS}};

static void start_values(void *owner, const Key *keys) {
    for (const Key *key = keys; key->name; key++)
        for (size_t i = 0; i < key->count; i++)
            key_values(owner, key)[i] = key->start;
}

void config_start(Config *config) {
    *config = (Config){.length_unit = UNIT_CM};
    for (Section section = 0; section < N_SECTIONS; section++)
        start_values(config, SECTION_KEYS[section]);
}

#define START(name, kind, start, ...) .name = (start),

ToyKeys toy_start(void) {
    return (ToyKeys){TOY_KEYS(START)};
}

size_t group_count(const Config *config, const Group *group) {
    return *(const size_t *)((const char *)config + group->count);
}

char *member_at(const Config *config, const Group *group, size_t index) {
    return (char *)config + group->first + index * group->size;
}

char *group_add(Config *config, const Group *group, const char *name) {
    char *member = member_at(config, group, (*(size_t *)((char *)config + group->count))++);
    snprintf(member, NAME_SIZE, "%s", name);
    start_values(member, group->keys);
    start_values(member, group->toy_keys);
    return member;
}

RingClass *config_add_class(Config *config, const char *name) {
    return (RingClass *)group_add(config, &GROUPS[GROUP_CLASSES], name);
}

static void convert_values(void *owner, const Key *keys, Unit from, Unit to) {
    for (const Key *key = keys; key->name; key++)
        for (size_t i = 0; key->kind == LENGTH && i < key->count; i++)
            key_values(owner, key)[i] = unit_convert(key_values(owner, key)[i], from, to);
}

void config_convert(Config *config, Unit unit) {
    const Unit from = config->length_unit;
    for (Section section = 0; section < N_SECTIONS; section++)
        convert_values(config, SECTION_KEYS[section], from, unit);
    for (const Group *group = GROUPS; group < GROUPS + N_GROUPS; group++)
        for (size_t i = 0; i < group_count(config, group); i++) {
            convert_values(member_at(config, group, i), group->keys, from, unit);
            convert_values(member_at(config, group, i), group->toy_keys, from, unit);
        }
    for (HotPixel *pixel = config->mask; pixel < config->mask + config->n_masked; pixel++)
        *pixel = (HotPixel){unit_convert(pixel->x, from, unit), unit_convert(pixel->y, from, unit),
                            pixel->rate};
    chart_convert(&config->warp, from, unit);
    for (size_t i = 0; i < config->n_radiators; i++)
        chart_convert(&config->optics[i], from, unit);
    config->length_unit = unit;
}

bool config_check_unit(const Config *config, Unit unit, Error *error) {
    return !config->assumed_unit || config->assumed_unit == unit ||
           FAIL_CONFIG(
               error,
               "the hits are in %s, and the configuration gives lengths but no unit; put "
               "length_unit = %s, or length_unit = %s, at its top, in place of any assumed_unit",
               unit_symbol(unit), unit_symbol(unit), unit_symbol(config->assumed_unit));
}

static const Chart *in_force(const Config *config, const Chart *chart) {
    static const Chart EMPTY = {0};
    return config->finder.optics > 0 ? chart : &EMPTY;
}

const Chart *config_warp(const Config *config) {
    return in_force(config, &config->warp);
}

const Chart *config_optics(const Config *config, size_t radiator) {
    return in_force(config, &config->optics[radiator]);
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
    OR_ELSE(chi2_scale, 1);
    OR_ELSE(chi2_freedom, 1);
    OR_ELSE(count_scatter, 1);
    OR_ELSE(companions, 0);
    OR_ELSE(smeared, 0);
    OR_ELSE(light, own.photons);
    OR_ELSE(blur, config->toy.photon_blur);
    for (size_t i = 0; i < N_QUANTILES; i++) {
        OR_ELSE(radii[i], own.nominal_radius);
        OR_ELSE(brightness[i], 1);
    }
    return own;
}

double radius_factor(const RingClass *own, double r) {
    return fmax(1 + 0.5 * own->photon_slope * (pow(r / own->nominal_radius, 2) - 1), 0.1);
}

double map_level(char letter) {
    return letter == '0' ? 0 : exp2(0.5 * (letter - 'm'));
}

char map_letter(double level) {
    return (char)(level > 0 ? 'm' + fmin(fmax(round(2 * log2(level)), 'a' - 'm'), 'z' - 'm') : '0');
}

size_t nearest_cell(const Map *map, double x, double y) {
    const double column = (x - map->map_x) / map->map_cell;
    const double row = (y - map->map_y) / map->map_cell;
    return (size_t)CLAMPED(row, 0, (double)map->rows[LAYER_LIVE] - 1) * map->columns +
           (size_t)CLAMPED(column, 0, (double)map->columns - 1);
}

static bool check_tables(const Config *config, Error *error) {
    const Map *map = &config->map;
    if (config->n_weights < NETWORK_SIZE)
        return FAIL_CONFIG(error, "the score is cut off after %zu of its %d weights",
                           config->n_weights, NETWORK_SIZE);
    if (config->n_masked > 0 && config->finder.mask_radius == 0)
        return FAIL_CONFIG(error,
                           "pixels are masked, but mask_radius is 0; give it half the pitch");
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        if (map->rows[layer] > 0 &&
            (map->rows[layer] != map->rows[LAYER_LIVE] || map->map_cell == 0))
            return FAIL_CONFIG(
                error, "the map needs map_cell, and as many rows in each layer as in map.live");
    return true;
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
    const ToyKeys *toy = &config->toy;
    return IN_ORDER(*toy, camera_min_x, *toy, camera_max_x) &&
           IN_ORDER(*toy, camera_min_y, *toy, camera_max_y) &&
           IN_ORDER(*toy, smallest_ring, *toy, largest_ring) &&
           IN_ORDER(*toy, fewest_primaries, *toy, most_primaries) &&
           IN_ORDER(*toy, lowest_momentum, *toy, highest_momentum) && check_tables(config, error);
}
