/* From what was measured to the keys of the detector, and of a toy that imitates it. */
#ifndef ENNRING_TUNE_IMITATION_H
#define ENNRING_TUNE_IMITATION_H

#include "core/tune/study.h"

MUST_USE bool adopt_measures(Study *study, const Batch *events, const Batch *results, Error *error);

/* Corrects the keys of the toy until the finder, with `finding`, sees in it what it sees in the
 * events. Later turns correct less, so one that goes on from an earlier match starts at a later
 * turn. */
MUST_USE bool match_simulation(Study *study, const Config *finding, const Batch *events,
                               int first_turn, int turns, Error *error);

#endif
