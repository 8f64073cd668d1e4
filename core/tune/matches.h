/* The found rings that lie near tracks, and what they say of a radiator before its light is fitted.
 */
#ifndef ENNRING_TUNE_MATCHES_H
#define ENNRING_TUNE_MATCHES_H

#include "core/tune/study.h"

/* A track and a ring near it. The ring is counted from where the optics have it, and without their
 * scale. */
typedef struct {
    double dx, dy, r, momentum;
} Pair;
typedef ARRAY(Pair) Pairs;

typedef struct {
    double x, y, spread, count;
    bool is_clear;
} Peak;

enum { FEWEST_MATCHES = 30 };

/* The class of a radiator's largest rings. */
size_t nearest_class(const Config *config, const Radiator *radiator);

/* Fills `pairs` with those that lie in the peak of their offsets. If that is not clear, it is put
 * at zero. */
MUST_USE bool match_rings(const Config *config, size_t radiator, const Batch *events, Pairs *pairs,
                          Peak *peak, Error *error);

/* How well the rings' radii lie on the bands of the species. */
double index_merit(const Pairs *pairs, const Radiator *radiator, double momentum_unit);

/* The radiator with the index and the focal length that suit the pairs best. */
Radiator scan_radiator(const Pairs *pairs, const Radiator *given, bool holds_index,
                       bool holds_length);

/* The builders know n - 1 and the focal length to about this share. */
#define GIVEN_ERROR 0.1

/* The first tracks of some events, with their hits and without truth; or none. */
MUST_USE bool take_tracked(const Batch *events, Batch *tracked, Error *error);

/* Finds their rings with the study's configuration. The batch is that of the finder's first worker.
 */
MUST_USE Batch *find_tracked(Study *study, const Batch *tracked, Error *error);

#endif
