/* Warns when hits do not suit the configuration, and names the likely cause. It finds that by
 * trying a few of the hits in other units. */
#ifndef ENNRING_RUN_SUITABILITY_H
#define ENNRING_RUN_SUITABILITY_H

#include "core/run/job.h"

MUST_USE bool suitability_judge(Finder *finder, const Job *job, Error *error);

#endif
