/* GSL validation of a batch's rings. */
#ifndef ENNRING_VALIDATE_H
#define ENNRING_VALIDATE_H

#include "core/data/batch.h"
#include "core/model/detector.h"

#include <ennring/finder.h>

typedef struct {
    int64_t every; /* events whose position is a multiple of this are validated; 0: none */
    bool ellipse;
} Validation;

Validation validation_of(const ennring_options *options);

/* The result columns that a validation adds. */
unsigned validation_parts(Validation validation);

/* Turns off GSL's error handler, which would abort, if the validation uses GSL. */
void validation_prepare(Validation validation);

MUST_USE bool validate_batch(Validation validation, const Detector *detector, Batch *batch,
                             Error *error);

#endif
