/* Geometric least-squares fits of a ring's hits, in double precision. They use nothing of the
 * finder's result but the list of hits. GSL gives the probability; its error handler must be off.
 */
#ifndef ENNRING_FIT_H
#define ENNRING_FIT_H

#include "core/data/columns.h"
#include "core/model/detector.h"

enum { CIRCLE_PARAMETERS = 3 };

typedef struct {
    const float *x, *y;    /* the event's */
    const uint32_t *index; /* the ring's hits among them */
    size_t count;
    double sigma; /* of a hit's distance from the ring */
    Chi2Law law;
} FitHits;

/* The columns of the fits, which docs/formats.md explains. */
#define FIT_FIELD(field, type, level, into, part, path, quantity) double field;
typedef struct {
    FIT_COLUMNS(FIT_FIELD)
    ELLIPSE_COLUMNS(FIT_FIELD)
} RingFit;

/* These return an ENNRING_FIT_ status, and write their values only if it is good. The ellipse
 * starts from the circle. */
int32_t fit_circle(const FitHits *hits, RingFit *fit);
int32_t fit_ellipse(const FitHits *hits, RingFit *fit);

/* `chi2` is for each degree of freedom. */
double fit_probability(double chi2, size_t freedom, Chi2Law law);

#endif
