/* Makes a configuration from events. docs/configuration.md describes the steps. */
#ifndef ENNRING_TUNE_TUNE_H
#define ENNRING_TUNE_TUNE_H

#include "core/analysis/figures.h"
#include "core/tune/study.h"

/* Replaces the study's configuration, but for its radiators and its mask. `figures` gets what it
 * measured and expects. */
MUST_USE bool tune(Study *study, Source *source, FigureList *figures, Error *error);

#endif
