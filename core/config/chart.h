/* A chart holds smooth maps over the camera: the warp's two, or the seven of a radiator's optics.
 * docs/optics.md gives their meaning and their text. */
#ifndef ENNRING_CONFIG_CHART_H
#define ENNRING_CONFIG_CHART_H

#include "core/base/units.h"

#include <stdio.h>

/* The first two are lengths, and are all that the warp has. The scale, the photons and the width
 * are logarithms of factors. */
typedef enum {
    OPTIC_SHIFT_X,
    OPTIC_SHIFT_Y,
    OPTIC_SCALE,
    OPTIC_STRETCH_1,
    OPTIC_STRETCH_2,
    OPTIC_PHOTONS,
    OPTIC_WIDTH,
    N_OPTICS,
    N_SHIFTS = OPTIC_SCALE,
    N_SHAPE_OPTICS = OPTIC_PHOTONS
} Optic;

enum { MOST_DEGREE = 6, MOST_TERMS = 28, MOST_PATCHES = 4, KNOWN_CELLS = 16 };

/* The part of a chart that is one mirror's or one camera's. */
typedef struct {
    double low[2], high[2];
    uint16_t unknown[KNOWN_CELLS]; /* by row, a bit for each cell in which no ring was measured */
    float terms[MOST_TERMS][N_OPTICS];
} Patch;

/* Without patches, all its maps are zero. */
typedef struct {
    size_t n_patches, degree;
    Patch patches[MOST_PATCHES];
} Chart;

/* Terms are in the order of their degree, and then of their power of y. */
static inline size_t terms_up_to(size_t degree) {
    return (degree + 1) * (degree + 2) / 2;
}

/* `key` is "PATCH.NAME". The box of patch 0 begins the chart anew. */
MUST_USE bool chart_set(Chart *chart, size_t n_maps, const char *key, const char *value,
                        Error *error);

/* A section for each patch, named `section` and its number. */
void chart_print(const Chart *chart, size_t n_maps, const char *section, int digits, FILE *stream);

void chart_convert(Chart *chart, Unit from, Unit to);

#endif
