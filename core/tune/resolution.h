/* What a test beam is run for: the radius, the photons and the resolution of the first class of
 * rings. docs/monitoring.md has the method. */
#ifndef ENNRING_TUNE_RESOLUTION_H
#define ENNRING_TUNE_RESOLUTION_H

#include "core/analysis/figures.h"
#include "core/model/warp.h"

enum { RESIDUAL_BINS = 48, MOST_PHOTON_BINS = 64 };

typedef struct {
    double value, error;
} Measured;

typedef struct {
    size_t n_rings; /* with too few, all else is NaN */
    Measured radius, photons, photon_sigma;
    /* A radius's variance is the square of the first over its effective photons, and that of the
     * second. */
    Measured per_photon, floor;
    Measured by_photons[MOST_PHOTON_BINS]; /* its root, in bins of `photon_step` */
    double fitted[MOST_PHOTON_BINS];
    double photon_step;
    double reach, residuals[RESIDUAL_BINS],
        signal_share; /* of the hits within `reach` of the rings */
} Resolution;

MUST_USE bool measure_resolution(const Config *config, const Batch *events, const Batch *results,
                                 Resolution *resolution, Error *error);

void report_resolution(const Config *config, const Resolution *resolution, FigureList *figures);

#endif
