/* Learns the warp from rings alone. */
#ifndef ENNRING_TUNE_WARP_FIT_H
#define ENNRING_TUNE_WARP_FIT_H

#include "core/tune/study.h"

/* Fits it anew to the hits that `results` list, or leaves none if the camera needs none. On
 * average it leaves their radii as they are. */
MUST_USE bool improve_warp(Study *study, const Batch *events, const Batch *results, Error *error);

/* By how many of their widths it moves the hits of those rings from a circle of the usual scale. */
double warp_strength(const Config *config, const Batch *results);

#endif
