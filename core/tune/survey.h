/* Finds the sizes of the rings with nothing known. */
#ifndef ENNRING_TUNE_SURVEY_H
#define ENNRING_TUNE_SURVEY_H

#include "core/tune/study.h"

/* Gives the configuration its classes. */
MUST_USE bool survey_rings(Study *study, const Batch *events, Error *error);

/* The rings that stand out most: their usual radius, or 0 if none do, and their hits an event. */
typedef struct {
    double radius, hits;
} Sighting;

/* It looks at so many events, from the first on. */
double sighted_events(const Study *study);
MUST_USE bool sight_rings(Study *study, const Batch *events, Sighting *sighting, Error *error);

#endif
