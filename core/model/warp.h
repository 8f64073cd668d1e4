/* The warp moves hits to a plane in which rings are round, and equally large all over. It uses only
 * operations that round in one way. */
#ifndef ENNRING_MODEL_WARP_H
#define ENNRING_MODEL_WARP_H

#include "core/model/optics.h"

void warp_points(const Chart *warp, size_t count, const float *x, const float *y, float *warped_x,
                 float *warped_y);

/* A ring by its centre, and the radius of the circle with its area. */
typedef struct {
    Point centre;
    double r;
} Disc;

static inline Disc found_disc(const Batch *results, size_t ring) {
    return (Disc){{results->ring_x[ring], results->ring_y[ring]}, results->ring_r[ring]};
}

static inline Disc true_disc(const Batch *events, size_t ring) {
    return (Disc){{events->true_x[ring], events->true_y[ring]}, events->true_r[ring]};
}

/* A ring is looked at in these directions from its centre. */
enum { N_BEARINGS = 8 };
extern const Point BEARINGS[N_BEARINGS];

/* What a ring that is round after the warp looks like on the camera, at that ring's place there. */
Shape warp_shape(const Chart *warp, Disc on_camera);

Disc warp_disc(const Chart *warp, Disc on_camera);
Disc unwarp_disc(const Chart *warp, Disc warped);

/* The map of the camera, as the warped hits see it. */
void warp_map(const Chart *warp, double sigma, const CameraMap *camera, CameraMap *warped);

#endif
