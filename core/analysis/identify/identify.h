/* Says what each track is, by the likelihood of the whole event. docs/identification.md has the
 * method. */
#ifndef ENNRING_ANALYSIS_IDENTIFY_IDENTIFY_H
#define ENNRING_ANALYSIS_IDENTIFY_IDENTIFY_H

#include "core/data/batch.h"
#include "core/method/mask.h"
#include "core/method/particles.h"

/* What identification knows of the detector, in the unit of the hits. */
typedef struct {
    size_t n_radiators;
    Radiator radiators[MOST_RADIATORS];
    const Model *model;
    const Mask *mask;
    double tail_share;
} Optics;

Optics optics_of(const Config *config, const Model *model, const Mask *mask, Unit unit);

/* The result columns that it adds to events of these parts. */
unsigned identification_parts(const Config *config, unsigned parts);

/* What the tracks' light says of a radiator's keys: sums over the tracks, each species by its
 * probability. Squares include the fits' own variances. */
typedef struct {
    double photons, light; /* seen, and expected for each photon of the key */
    double squares;        /* of the photons' distances from their rings */
    double rings, shift_x, shift_y, shift_squares, scale_squares;
} RadiatorSums;

/* Fills the identification_parts of a batch that has hits, tracks and rings. It adds to `sums`, one
 * for each radiator, unless that is NULL. */
MUST_USE bool identify_batch(const Optics *optics, Batch *batch, RadiatorSums *sums, Error *error);

#endif
