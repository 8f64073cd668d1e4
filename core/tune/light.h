/* The classes of rings and their light, from the events' truth or from a first search. */
#ifndef ENNRING_TUNE_LIGHT_H
#define ENNRING_TUNE_LIGHT_H

#include "core/tune/study.h"

/* Events with true circles alone get hit labels. */
MUST_USE bool measure_light(Study *study, Batch *events, Error *error);

#endif
