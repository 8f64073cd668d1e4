/* The classes of rings. */
#ifndef ENNRING_TUNE_CLASSES_H
#define ENNRING_TUNE_CLASSES_H

#include "core/tune/study.h"

MUST_USE bool divide_into_classes(Study *study, Numbers *radii, Numbers *widths, Error *error);

void set_radii(Config *config, size_t index, double low, double nominal, double high,
               double spread);

/* The class whose range holds a radius, or MOST_CLASSES. */
size_t class_of_radius(const Config *config, double r);

/* The class of a ring that is taken to be real, or MOST_CLASSES. */
size_t class_of_ring(const Config *config, const Batch *results, size_t ring);

/* Classes are of radii after the warp. */
double corrected_radius(const Config *config, const Batch *results, size_t ring);

#endif
