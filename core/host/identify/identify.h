/* Says what each track is, by the likelihood of the whole event. docs/identification.md has the
 * method. */
#ifndef ENNRING_HOST_IDENTIFY_IDENTIFY_H
#define ENNRING_HOST_IDENTIFY_IDENTIFY_H

#include "core/data/batch.h"
#include "core/model/detector.h"
#include "core/model/ring_form.h"

/* The result columns that it adds to events of these parts. */
unsigned identification_parts(const Config *config, unsigned parts);

/* What the tracks' light says of the radiators. Zero it at first, and give it shares. */
typedef struct {
    double shares[N_SPECIES]; /* of the tracks: the prior for the rings' weights */
    double tracks[N_SPECIES]; /* the sums of the probabilities */
    MeasuredRings rings;      /* one for each track, radiator and species that is not unlikely */
} TrackedLight;

/* Fills the identification_parts of a batch that has hits, tracks and rings. It adds to `light`,
 * unless that is NULL. */
MUST_USE bool identify_batch(const Detector *detector, Batch *batch, TrackedLight *light,
                             Error *error);

#endif
