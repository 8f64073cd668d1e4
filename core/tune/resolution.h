/* What a test beam is run for: the radius, the photons and the resolution of the first class of
 * rings. docs/monitoring.md has the method. */
#ifndef ENNRING_TUNE_RESOLUTION_H
#define ENNRING_TUNE_RESOLUTION_H

#include "core/analysis/figures.h"
#include "core/model/warp.h"

enum { RESIDUAL_BINS = 48, MOST_PHOTON_BINS = 64 };

/* A circle's radius has about the error that so many photons fewer would give about a known centre.
 */
#define CENTRE_PHOTONS 2

typedef struct {
    double value, error;
} Measured;

typedef struct {
    size_t n_rings; /* with too few, all else is NaN */
    Measured radius, photons, photon_sigma;
    Measured per_photon,
        floor; /* a and b of the radius's resolution, the root of a^2 / (N - 2) + b^2 */
    Measured by_photons[MOST_PHOTON_BINS]; /* that resolution, in bins of `photon_step` */
    double photon_step;
    double reach, residuals[RESIDUAL_BINS],
        signal_share; /* of the hits within `reach` of the rings */
} Resolution;

MUST_USE bool measure_resolution(const Config *config, const Batch *events, const Batch *results,
                                 Resolution *resolution, Error *error);

void report_resolution(const Config *config, const Resolution *resolution, FigureList *figures);

#endif
