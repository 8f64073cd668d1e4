/* Says what each track is, by the likelihood of the whole event. docs/identification.md has the
 * method. */
#ifndef ENNRING_HOST_IDENTIFY_IDENTIFY_H
#define ENNRING_HOST_IDENTIFY_IDENTIFY_H

#include "core/data/batch.h"
#include "core/model/detector.h"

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
MUST_USE bool identify_batch(const Detector *detector, Batch *batch, RadiatorSums *sums,
                             Error *error);

#endif
