/* A list of measured values. */
#ifndef ENNRING_TUNE_NUMBERS_H
#define ENNRING_TUNE_NUMBERS_H

#include "core/base/memory.h"

typedef ARRAY(double) Numbers;

/* Sorts the numbers. With none it gives NaN. */
double quantile(Numbers *numbers, double share);

#endif
