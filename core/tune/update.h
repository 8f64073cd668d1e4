/* Measures only what changes from run to run. */
#ifndef ENNRING_TUNE_UPDATE_H
#define ENNRING_TUNE_UPDATE_H

#include "core/analysis/figures.h"
#include "core/tune/study.h"

/* Brings the study's configuration up to date with these events. */
MUST_USE bool update_config(Study *study, Source *source, FigureList *figures, Error *error);

#endif
