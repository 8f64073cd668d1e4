/* Without truth, the background is mapped from the hits in no ring. Where rings are many, most of
 * those are light that no ring has listed. A toy that spread its noise so would be too clean in the
 * quiet places, and the score would take chance circles there for rings. So the map's peaks are
 * lowered until the toy has the loose hits of the quiet places too. */
#ifndef ENNRING_TUNE_NOISE_MAP_H
#define ENNRING_TUNE_NOISE_MAP_H

#include "core/config/config.h"

/* Zeroed, it has no quiet place and changes nothing. */
typedef struct {
    char loose[MOST_MAP_CELLS]; /* the background as it was measured */
    double quiet_level;         /* the highest level of a quiet cell */
    double peak_share;          /* what is kept of the levels above that */
} NoiseMap;

void noise_map_begin(NoiseMap *noise, const Map *map);
size_t count_quiet_hits(const NoiseMap *noise, const Map *map, const double *x, const double *y,
                        size_t count);

/* The toy's noise hits an event in the quiet cells. */
double quiet_noise(const NoiseMap *noise, const Config *config);

/* Changes the background, so that so many of the toy's noise hits fall in the quiet cells. Where a
 * flat one is not enough, it raises those hits. */
void set_quiet_noise(NoiseMap *noise, double hits, Config *config);

#endif
