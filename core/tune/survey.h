/* Finds the rings' sizes without truth. */
#ifndef ENNRING_TUNE_SURVEY_H
#define ENNRING_TUNE_SURVEY_H

#include "core/tune/study.h"

/* Gives the study's configuration its classes. */
MUST_USE bool survey_rings(Study *study, const Batch *events, Error *error);

#endif
