#include "core/model/detector.h"

#include "core/model/radii.h"
#include "core/model/warp.h"
#include "kernels/seed.h"

#define COPY_KEY(name) .name = (float)keys->name,

static Method method_of(const Config *config, Unit unit) {
    const FinderKeys *keys = &config->finder;
    const double sigma_in_unit = unit_convert(keys->hit_sigma, config->length_unit, unit);
    Method method = {METHOD_KEYS(COPY_KEY)};
    method.hit_sigma = (float)sigma_in_unit;
    /* float holds 2^22 sigma to half a sigma; PARKED must stay far beyond the limit. */
    method.max_coordinate = (float)fmin(fmax(1e6, 0x1p22 * sigma_in_unit), 1e12 * sigma_in_unit);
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
        const int live = has_died(map, cell) ? 0 : map->cells[LAYER_LIVE][cell] - '0';
        const int background = (int)CLAMPED(level + 0.5, 1, 255);
        filled->cells[cell] = (unsigned short)(live + LIVE_VALUES * live * background);
    }
}

static void fill_model(Model *model, const Config *config, Unit unit) {
    memset(model, 0, sizeof *model);
    model->method = method_of(config, unit);
    radii_fill(model, config);
    for (size_t k = 0; k < FAN_CIRCLES; k++)
        model->fan_cosines[k] =
            (k < FAN_HALF ? 1.0F : -1.0F) * (const float[]){FAN_COSINES}[k % FAN_HALF];
    memcpy(&model->network, config->weights, sizeof config->weights);
}

static void fill_camera(Detector *detector, const Config *config, Unit unit) {
    detector->warp = *config_warp(config);
    chart_convert(&detector->warp, config->length_unit, unit);
    memset(&detector->map, 0, sizeof detector->map);
    detector->has_dead_cells = false;
    if (config->finder.camera_map == 0 || config->map.rows[LAYER_LIVE] == 0)
        return;
    fill_map(&detector->map, &config->map, config->finder.hit_sigma);
    detector->has_dead_cells = config->map.rows[LAYER_DEAD] > 0;
    for (size_t cell = 0; detector->has_dead_cells && cell <= OUTSIDE_CELL; cell++)
        detector->is_dead_cell[cell] = has_died(&config->map, cell);
    if (detector->warp.n_patches > 0)
        warp_map(&detector->warp, detector->model.method.hit_sigma, &detector->map,
                 &detector->model.map);
    else
        detector->model.map = detector->map;
}

void detector_fill(Detector *detector, const Config *config, Unit unit) {
    detector->unit = unit;
    fill_model(&detector->model, config, unit);
    fill_camera(detector, config, unit);
    mask_fill(&detector->mask, config, unit);
    detector->n_radiators = config->n_radiators;
    for (size_t i = 0; i < config->n_radiators; i++) {
        detector->radiators[i] = config_radiator(config, i, unit);
        detector->optics[i] = *config_optics(config, i);
        chart_convert(&detector->optics[i], config->length_unit, unit);
    }
    for (size_t i = 0; i < GREATER(config->n_classes, 1); i++) {
        const RingClass own = config_class(config, i);
        detector->chi2_laws[i] = (Chi2Law){own.chi2_scale, own.chi2_freedom};
    }
    detector->noise_factor = config->finder.noise_factor;
    detector->photon_tails = config->finder.photon_tails;
    detector->crosstalk = (float)config->finder.crosstalk;
    detector->time_window = (float)config->finder.time_window;
    detector->centre_error_scale = (float)config->finder.centre_error_scale;
    detector->radius_error_scale = (float)config->finder.radius_error_scale;
}
