/* Learns each radiator's keys and maps from the light of its tracks. */
#ifndef ENNRING_TUNE_OPTICS_FIT_H
#define ENNRING_TUNE_OPTICS_FIT_H

#include "core/tune/study.h"

typedef struct {
    double rings;                /* that were clearly seen */
    double index_error;          /* of n - 1, as a share of it; NaN if it was held */
    Point offsets[MOST_PATCHES]; /* the mean from a track to its ring's centre, on each patch */
} RadiatorFindings;

typedef struct {
    RadiatorFindings radiators[MOST_RADIATORS];
    double shares[N_SPECIES];
} OpticsFindings;

/* `events` have tracks and rings, and the study's radiators a first guess for each key. `given` are
 * the radiators as the builders know them. */
MUST_USE bool fit_optics(Study *study, const Radiator *given, Batch *events,
                         OpticsFindings *findings, Error *error);

/* The same for the index and the offsets alone, those of each patch too. */
MUST_USE bool fit_conditions(Study *study, const Radiator *given, Batch *events,
                             OpticsFindings *findings, Error *error);

#endif
