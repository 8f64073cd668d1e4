/* The keys that make the finder's counts and the fit's errors mean what they say. */
#ifndef ENNRING_TUNE_CALIBRATION_H
#define ENNRING_TUNE_CALIBRATION_H

#include "core/tune/study.h"

/* The usual photons, as the finder counts them, and the spread of the fits' pulls. The events need
 * truth. */
MUST_USE bool calibrate_with_truth(Study *study, const Batch *events, Error *error);

/* Makes the probability of the fit's chi2 flat for the events' rings, or with hit labels for their
 * real ones. */
MUST_USE bool calibrate_chi2(Study *study, const Batch *events, Error *error);

#endif
