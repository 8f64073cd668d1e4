#include "core/method/constants.h"

#define COPY_KEY(name, kind, low, high)                                                            \
    .name = (float)((kind) == LENGTH ? keys->name / sigma : keys->name),

static Method class_constants(const Config *config, size_t index, Unit unit) {
    const FinderKeys *keys = &config->finder;
    const RingClass own = config_class(config, index);
    const double sigma = keys->hit_sigma;
    const double sigma_in_unit = unit_convert(sigma, config->length_unit, unit);
    const double nominal = own.nominal_radius;
    /* Rings far from the nominal radius are found only by a round that is not pulled toward it. */
    const double wide_range_fade = fmin(2 * (own.max_radius / nominal - 1.25), 1);
    const double stretch = fmax(keys->ellipticity * nominal / sigma, 1e-4);
    /* float holds 2^22 sigma to half a sigma; PARKED must stay far beyond the limit. */
    const double limit = fmin(fmax(1e6, 0x1p22 * sigma_in_unit), 1e12 * sigma_in_unit);
    Method method = {FINDER_KEYS(COPY_KEY)};
    method.hit_sigma = (float)sigma_in_unit;
    method.max_coordinate = (float)limit;
    method.nominal_radius = (float)(nominal / sigma);
    method.radius_spread = (float)(own.radius_spread * nominal / sigma);
    method.reach = (float)(keys->reach * own.max_radius / sigma);
    method.pull_fade = (float)fmax(keys->pull_fade, wide_range_fade);
    method.stretch_stiffness = (float)(1 / (stretch * stretch));
    method.min_radius = (float)(own.min_radius / sigma);
    method.max_radius = (float)(own.max_radius / sigma);
    method.n_classes = (float)GREATER(config->n_classes, 1);
    method.ring_class = (float)index;
    method.spread = (float)own.spread;
    method.ring_width *= method.spread;
    method.end_tolerance *= method.spread;
    method.free_tolerance *= method.spread;
    method.trial_tolerance *= method.spread;
    method.usual_photons = (float)own.photons;
    method.photon_slope = (float)own.photon_slope;
    method.learned_score = has_learned_score(config);
    return method;
}

static void fill_map(CameraMap *filled, const Map *map, double sigma) {
    filled->x = (float)(map->map_x / sigma);
    filled->y = (float)(map->map_y / sigma);
    filled->per_cell = (float)(sigma / map->map_cell);
    filled->columns = (uint32_t)map->columns;
    filled->rows = (uint32_t)map->rows[LAYER_LIVE];
    for (size_t cell = 0; cell < map->columns * map->rows[LAYER_LIVE]; cell++) {
        const double level = map->rows[LAYER_BACKGROUND]
                                 ? USUAL_BACKGROUND * map_level(map->cells[LAYER_BACKGROUND][cell])
                                 : USUAL_BACKGROUND;
        const int live = map->cells[LAYER_LIVE][cell] - '0';
        const int background = (int)CLAMPED(level + 0.5, 1, 255);
        filled->cells[cell] = (unsigned short)(live + LIVE_VALUES * live * background);
    }
}

bool has_learned_score(const Config *config) {
    return config->n_weights > 0 && config->finder.learned_score > 0;
}

void model_fill(Model *model, const Config *config, Unit unit) {
    memset(model, 0, sizeof *model);
    for (size_t i = 0; i < GREATER(config->n_classes, 1); i++)
        model->classes[i] = class_constants(config, i, unit);
    memcpy(&model->network, config->weights, sizeof model->network);
    if (config->finder.camera_map > 0 && config->map.rows[LAYER_LIVE] > 0)
        fill_map(&model->map, &config->map, config->finder.hit_sigma);
}
