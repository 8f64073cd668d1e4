/* What the tracks say of the radiators. */
#ifndef ENNRING_TUNE_RADIATORS_H
#define ENNRING_TUNE_RADIATORS_H

#include "core/analysis/figures.h"
#include "core/tune/optics_fit.h"

/* Measures each with the tracks of `events`, and reports what contradicts its keys. */
MUST_USE bool measure_radiators(Study *study, const Batch *events, FigureList *figures,
                                Error *error);

/* Refuses at once those that cannot be in GeV/c. */
MUST_USE bool check_momenta(const Config *config, const Batch *events, Error *error);

/* The figures of a radiator that change from run to run. */
void report_conditions(const Config *config, size_t index, const RadiatorFindings *findings,
                       FigureList *figures);

#endif
