/* What the hits alone say of the camera. */
#ifndef ENNRING_TUNE_CAMERA_H
#define ENNRING_TUNE_CAMERA_H

#include "core/tune/study.h"

/* Its pitch, hot pixels and live area. It takes the hot pixels out of the events. */
MUST_USE bool measure_camera(Study *study, Batch *events, Error *error);

/* Fills a layer of the map with the smoothed density of some points, over `least_reach` or more to
 * each side. */
MUST_USE bool map_points(Map *map, Layer layer, const Numbers *x, const Numbers *y,
                         double least_reach, Error *error);

/* With the cells that have died since, and their share of it. */
double live_area(const Map *map);
double dead_share(const Map *map);

#endif
