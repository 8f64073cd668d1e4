/* What may be expected of a configuration, where there is no truth to judge it by. */
#ifndef ENNRING_TUNE_EXPECTATION_H
#define ENNRING_TUNE_EXPECTATION_H

#include "core/analysis/evaluate.h"
#include "core/analysis/figures.h"
#include "core/tune/study.h"

/* A figure that is not known is NaN. */
typedef struct {
    Figures figures;
    double reference_low, reference_high, findable_low;
} Expectation;

/* Judges `judged` on the study's toy, which must imitate the events, and adds to `evaluation`. */
MUST_USE bool expect_from_toy(Study *study, const Config *judged, const Batch *events,
                              Evaluation *evaluation, Expectation *expectation, Error *error);

/* Each name begins with `prefix`, and that of the reference efficiency goes on with `reference`. */
void report_expectation(const Expectation *expectation, const char *prefix, const char *reference,
                        FigureList *figures);

#endif
