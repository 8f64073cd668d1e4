/* What `tune` takes from true circles. */
#ifndef ENNRING_TUNE_TRUTH_H
#define ENNRING_TUNE_TRUTH_H

#include "core/tune/study.h"

/* Gives the configuration its classes. A circle that its labelled hits contradict gets their
 * radius.
 */
MUST_USE bool classes_from_truth(Study *study, Batch *events, Error *error);

/* Draws for each hit one of the true circles that may have made it, or noise. */
MUST_USE bool label_by_circles(const Study *study, Batch *events, Error *error);

/* The true rings, as results with the highest score. */
MUST_USE bool rings_of_truth(const Batch *events, Batch *results, Error *error);

#endif
