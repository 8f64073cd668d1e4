/* What the rings of some events, found or true, and the hits that they leave, are like. */
#ifndef ENNRING_TUNE_MEASURE_H
#define ENNRING_TUNE_MEASURE_H

#include "core/tune/study.h"

typedef struct {
    double rings, dispersion; /* an event, and their variance over that */
    double blurred_hits;      /* an event, of candidates with full flanks */
    double close_pairs;       /* within a radius of each other, for each ring */
    double radii[N_QUANTILES],
        brightness[N_QUANTILES]; /* the second in hits at the nominal radius */
    double low_radius, high_radius, slope, width;
} ClassMeasures;

/* All are doubles. */
typedef struct {
    ClassMeasures classes[MOST_CLASSES];
    double tail_share, ellipticity;
    double touching, nearby; /* the hits next to a ring's hit, and those one pixel further */
    double loose_hits, clusters, cluster_hits; /* hits in no ring, and their groups, an event */
    double quiet_hits;        /* those of them in the quiet cells of the noise's map */
    double at_centre, around; /* those hits, for each ring */
    double n_rings;
} Measures;

/* With `map`, its layers of background and centres are filled too. */
MUST_USE bool measure_rings(Study *study, const Batch *events, const Batch *results,
                            Measures *measures, Map *map, Error *error);

/* The hits an event that the study's configuration lists in no ring. */
MUST_USE bool measure_loose_hits(Study *study, const Batch *events, double *loose_hits,
                                 Error *error);

#endif
