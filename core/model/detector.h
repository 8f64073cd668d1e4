/* All that is known of a detector, in the form that the finder, validation and identification use.
 */
#ifndef ENNRING_MODEL_DETECTOR_H
#define ENNRING_MODEL_DETECTOR_H

#include "core/model/mask.h"
#include "core/model/optics.h"

/* The chi2 of a class's rings is `scale` times a Gaussian ring's, and scatters as if they had
 * `freedom` times their degrees of freedom. */
typedef struct {
    double scale, freedom;
} Chi2Law;

/* Its lengths are in the unit of the hits. */
typedef struct {
    Unit unit;   /* unknown until it is filled */
    Model model; /* what a device is told: its map is warped */
    CameraMap map;
    bool has_dead_cells, is_dead_cell[OUTSIDE_CELL + 1]; /* those that have died since the tuning */
    Chart warp, optics[MOST_RADIATORS];
    Mask mask;
    size_t n_radiators;
    Radiator radiators[MOST_RADIATORS]; /* with a guess for each key that is left out */
    Chi2Law chi2_laws[MOST_CLASSES];
    double photon_tails, noise_factor;
    float crosstalk, time_window, centre_error_scale, radius_error_scale;
} Detector;

void detector_fill(Detector *detector, const Config *config, Unit unit);

/* The cell of its map, or OUTSIDE_CELL. */
static inline uint32_t cell_at_place(const Detector *detector, Point place) {
    const CameraMap *map = &detector->map;
    const double per_sigma = 1 / detector->model.method.hit_sigma;
    const uint32_t cell =
        map_column(map, (float)(place.x * per_sigma)) + map_row(map, (float)(place.y * per_sigma));
    return LESSER(cell, (uint32_t)OUTSIDE_CELL);
}

#endif
