#include "core/method/params.h"

#include "core/base/words.h"

#include <strings.h>

typedef enum { LENGTH, COUNT, NUMBER } Kind;

typedef struct {
    const char *name;
    size_t offset;
    double low, high;
    Kind kind;
} Key;

#define PARAM_ENTRY(name, kind, low, high) {#name, offsetof(Params, name), low, high, kind},
static const Key KEYS[PARAM_COUNT] = {PARAM_KEYS(PARAM_ENTRY){"length_unit", 0, 0, 0, NUMBER}};

static double *value_of(const Params *params, size_t key) {
    return (double *)((char *)params + KEYS[key].offset);
}

bool params_find_key(const char *name, size_t *key, Error *error) {
    for (*key = 0; *key < PARAM_COUNT; ++*key)
        if (strcasecmp(name, KEYS[*key].name) == 0)
            return true;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < PARAM_COUNT; i++)
        suggestion_offer(&suggestion, KEYS[i].name);
    if (suggestion.best)
        return FAIL_CONFIG(error, "unknown key '%s'; did you mean '%s'?", name, suggestion.best);
    return FAIL_CONFIG(error, "unknown key '%s'", name);
}

bool settings_give(Settings *settings, size_t key, const char *value, Error *error) {
    settings->is_given[key] = true;
    if (key == PARAM_length_unit)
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

void params_convert(Params *params, Unit unit) {
    for (size_t key = 0; key < PARAM_length_unit; key++)
        if (KEYS[key].kind == LENGTH && params->length_unit != UNIT_UNKNOWN)
            *value_of(params, key) =
                unit_convert(*value_of(params, key), params->length_unit, unit);
    params->length_unit = unit;
}

void params_apply(Params *params, const Settings *settings) {
    if (settings->is_given[PARAM_length_unit])
        params_convert(params, settings->values.length_unit);
    for (size_t key = 0; key < PARAM_length_unit; key++)
        if (settings->is_given[key])
            *value_of(params, key) = *value_of(&settings->values, key);
}

bool params_check(const Params *params, Error *error) {
    static const size_t ORDERED[][2] = {
        {PARAM_min_radius, PARAM_max_radius},      {PARAM_hit_sigma, PARAM_min_radius},
        {PARAM_camera_min_x, PARAM_camera_max_x},  {PARAM_camera_min_y, PARAM_camera_max_y},
        {PARAM_smallest_ring, PARAM_largest_ring}, {PARAM_fewest_primaries, PARAM_most_primaries}};
    for (size_t i = 0; i < LENGTH_OF(ORDERED); i++) {
        const double low = *value_of(params, ORDERED[i][0]);
        const double high = *value_of(params, ORDERED[i][1]);
        if (low > high)
            return FAIL_CONFIG(error, "%s (%g) is above %s (%g)", KEYS[ORDERED[i][0]].name, low,
                               KEYS[ORDERED[i][1]].name, high);
    }
    if (params->min_radius == params->max_radius)
        return FAIL_CONFIG(error, "min_radius equals max_radius, which leaves no radius to find");
    /* The net's sums hold high powers of the radius in single precision. */
    if (params->max_radius > 2000 * params->hit_sigma)
        return FAIL_CONFIG(error, "max_radius (%g) is over 2000 times hit_sigma (%g)",
                           params->max_radius, params->hit_sigma);
    return true;
}

void params_print(const Params *params, FILE *stream) {
    fprintf(stream, "length_unit = %s\n", unit_symbol(params->length_unit));
    for (size_t key = 0; key < PARAM_length_unit; key++)
        fprintf(stream, "%s = %.15g\n", KEYS[key].name, *value_of(params, key));
}

#define COPY_KEY(name) .name = (float)params->name,

Method params_method(const Params *params, Unit unit) {
    const double sigma = params->hit_sigma;
    const double sigma_in_unit = unit_convert(sigma, params->length_unit, unit);
    double nominal = params->nominal_radius;
    if (nominal < params->min_radius || nominal > params->max_radius)
        nominal = (params->min_radius + params->max_radius) / 2;
    /* Rings far from the nominal radius are found only by a round that is not pulled toward it. */
    const double wide_range_fade = fmin(2 * (params->max_radius / nominal - 1.25), 1);
    const double stretch = fmax(params->ellipticity * nominal / sigma, 1e-4);
    /* float holds 2^22 sigma to half a sigma; PARKED must stay far beyond the limit. */
    const double limit = fmin(fmax(1e6, 0x1p22 * sigma_in_unit), 1e12 * sigma_in_unit);
    return (Method){.hit_sigma = (float)sigma_in_unit,
                    .max_coordinate = (float)limit,
                    .min_radius = (float)(params->min_radius / sigma),
                    .max_radius = (float)(params->max_radius / sigma),
                    .nominal_radius = (float)(nominal / sigma),
                    .radius_spread = (float)(params->radius_spread * nominal / sigma),
                    .reach = (float)(params->reach * params->max_radius / sigma),
                    .pull_fade = (float)fmax(params->pull_fade, wide_range_fade),
                    .stretch_stiffness = (float)(1 / (stretch * stretch)),
                    METHOD_KEYS(COPY_KEY)};
}
