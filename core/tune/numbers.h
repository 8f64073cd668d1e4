/* A list of measured values. */
#ifndef ENNRING_TUNE_NUMBERS_H
#define ENNRING_TUNE_NUMBERS_H

#include "core/base/memory.h"

typedef ARRAY(double) Numbers;

/* Sorts the numbers. With none it gives NaN. */
double quantile(Numbers *numbers, double share);

typedef struct {
    double low, high;
} Interval;

/* The shortest that holds a third of the numbers, which it sorts. There must be some. */
Interval densest_third(Numbers *numbers);

#endif
