/* How well a configuration does on events with truth. */
#ifndef ENNRING_TUNE_JUDGE_H
#define ENNRING_TUNE_JUDGE_H

#include "core/analysis/evaluate.h"
#include "core/tune/study.h"

typedef struct {
    double value, cut; /* at the best cut on the score that keeps to the ghosts allowed */
} Merit;

/* A circle on a short arc may hold only one ring's hits, and yet be far from it. `offset` is in
 * radii. */
bool is_misplaced(const Study *study, double offset);

MUST_USE bool judge_results(const Batch *events, const Batch *results, Evaluation *evaluation,
                            Error *error);
MUST_USE bool judge_config(Study *study, const Config *config, const Batch *events, Merit *merit,
                           Error *error);

#endif
