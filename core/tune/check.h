/* The last look at a tuned configuration, on the user's own events. */
#ifndef ENNRING_TUNE_CHECK_H
#define ENNRING_TUNE_CHECK_H

#include "core/analysis/figures.h"
#include "core/tune/study.h"

/* Fails if most of the hits that lie on rings are left unexplained. */
MUST_USE bool check_explained(Study *study, const Batch *events, Error *error);

/* Reports what may be expected, from events that no other step has learned from. */
MUST_USE bool check_figures(Study *study, const Batch *aside, FigureList *figures, Error *error);

#endif
