/* Divides the camera among mirrors, and says where their optics are known. */
#ifndef ENNRING_TUNE_PATCHES_H
#define ENNRING_TUNE_PATCHES_H

#include "core/model/ring_form.h"

/* The x and the y at which mirrors or cameras meet, and where they may. Each is NaN for none. */
typedef struct {
    double at[2], likely[2];
} Seams;

/* Fills `likely`: a wide gap between the rings, or else the greatest step in their offsets. */
MUST_USE bool find_seams(const MeasuredRings *rings, Seams *seams, Error *error);

/* A chart of zeros, with a patch around the rings on each side of the seams. */
Chart patches_of(const MeasuredRings *rings, Seams seams, double margin, size_t degree);

/* The optics are known in the cells with a clear ring, and in those beside them. */
void mark_unknown(const MeasuredRings *rings, Chart *chart);

#endif
