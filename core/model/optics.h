/* Where a track's ring lies on the camera, and what it looks like there. */
#ifndef ENNRING_MODEL_OPTICS_H
#define ENNRING_MODEL_OPTICS_H

#include "core/data/batch.h"
#include "core/model/particles.h"

typedef struct {
    double x, y;
} Point;

/* A circle of radius r becomes an ellipse with the area of one of scale * r. To first order, its
 * distance from the centre is that times 1 + stretch_1 cos 2 phi + stretch_2 sin 2 phi. */
typedef struct {
    double scale, stretch_1, stretch_2;
} Shape;

#define ROUND_SHAPE ((Shape){1, 0, 0})

/* No ring is drawn out or scaled by more. */
#define WILDEST_STRETCH 1.0
#define WILDEST_SCALE 4.0

/* The stretch alone, as a symmetric matrix that keeps areas; or its inverse. */
typedef struct {
    double xx, xy, yy;
} Stretch;

Stretch stretch_of(Shape shape);
Stretch unstretch_of(Shape shape);

static inline Point stretched(Stretch stretch, Point point) {
    return (Point){stretch.xx * point.x + stretch.xy * point.y,
                   stretch.xy * point.x + stretch.yy * point.y};
}

/* The longer half-axis of a circle of radius 1 that is stretched. */
double longer_axis(Shape shape);

/* The one whose box is nearest. The chart must have one. */
size_t patch_at(const Chart *chart, Point place);

/* Legendre polynomials over a patch's box, which are held beyond it. */
void chart_terms(const Patch *patch, size_t degree, Point place, double terms[MOST_TERMS]);

void chart_values(const Chart *chart, Point place, double values[N_OPTICS]);

/* The cells of `unknown` cover a patch's box, and one more on each side. Beyond them it is -1. */
int known_cell(const Patch *patch, size_t axis, double coordinate);
bool chart_knows(const Chart *chart, Point place);

/* What a radiator makes of a track, whatever its species. The last two are factors. */
typedef struct {
    Point centre;
    Shape shape;
    double photons, width;
} Outline;

Outline outline_at(const Radiator *radiator, const Chart *optics, Point place);

/* The same, with the track's own shape if it has one. */
Outline outline_of_track(const Radiator *radiator, const Chart *optics, const Batch *tracks,
                         size_t track);

/* The ring of a species, on a whole camera. Below threshold its radius and photons are 0. */
typedef struct {
    double r, photons, width;
} ExpectedRing;

ExpectedRing expected_ring(const Radiator *radiator, const Outline *outline, double mass,
                           double momentum);

/* The logarithm of a cone's radius over the largest, as the width follows it. */
double log_size(const Radiator *radiator, double r);

/* Scattering at a momentum, over that at 1 GeV/c. */
double scattering_at(double momentum);

/* Of a ring's centre about its outline's, on each axis. */
double centre_error(const Radiator *radiator, double momentum);

#endif
