/* Maps of the camera, at its true shape and with a scale of colours. */
#ifndef ENNRING_IO_PICTURES_MAPS_H
#define ENNRING_IO_PICTURES_MAPS_H

#include "io/pictures/plots.h"

enum { MAP_BINS = 73 };

/* Values that are gathered in square bins. */
typedef struct {
    Range x, y;
    double side;
    float sums[MAP_BINS][MAP_BINS], counts[MAP_BINS][MAP_BINS];
} Bins;

/* With about `count` along the longer side. With a `pitch`, they are whole numbers of pixels. */
void bins_begin(Bins *bins, Range x, Range y, double count, double pitch);

/* A value that is not finite, or lies outside, is left out. */
void bins_add(Bins *bins, double x, double y, double value);

/* The greatest size of a bin's mean, among those with enough values. */
double bins_extreme(const Bins *bins, double fewest);

/* The bins' means, from -`extreme` to `extreme` in `label`'s unit. It is ended by end_plot. */
Frame begin_mean_map(FILE *stream, const Bins *bins, double fewest, double extreme,
                     const char *unit, const char *label);

/* The density of points. It is ended by end_plot. */
Frame begin_map(FILE *stream, Values x, Values y, Range x_range, Range y_range, double pitch,
                const char *unit);

#endif
