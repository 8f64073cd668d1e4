/* A toy generator of events with truth, for the camera and rings of a preset's [toy]. */
#ifndef ENNRING_ANALYSIS_SIMULATE_H
#define ENNRING_ANALYSIS_SIMULATE_H

#include "core/config/config.h"
#include "core/data/stream.h"

#include <ennring/analysis.h>

MUST_USE Source *simulator_open(const Config *config, ennring_beam beam, Error *error);

#endif
