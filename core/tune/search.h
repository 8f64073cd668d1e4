/* Improves the keys of the search, on events with truth and for so much work. */
#ifndef ENNRING_TUNE_SEARCH_H
#define ENNRING_TUNE_SEARCH_H

#include "core/tune/study.h"

MUST_USE bool choose_effort(Study *study, const Batch *events, double work, Error *error);
MUST_USE bool improve_keys(Study *study, const Batch *events, double work, double step,
                           Error *error);

#endif
