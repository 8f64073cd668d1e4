/* Trains the score. */
#ifndef ENNRING_TUNE_TRAINING_H
#define ENNRING_TUNE_TRAINING_H

#include "core/tune/network.h"

/* Adds the rings of some events with truth, and of varied copies of those. */
MUST_USE bool add_examples(Study *study, const Batch *events, Examples *examples, Error *error);

/* Trains the score on as many of the events as that work allows. */
MUST_USE bool train_score(Study *study, const Batch *events, double work, size_t steps,
                          Error *error);

#endif
