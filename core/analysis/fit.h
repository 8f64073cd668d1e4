/* Geometric least-squares fits of a ring's hits, in double precision with GSL. They use nothing of
 * the finder's result but the list of hits. GSL's error handler must be off. */
#ifndef ENNRING_FIT_H
#define ENNRING_FIT_H

#include "core/base/error.h"

typedef struct {
    const float *x, *y;    /* the event's */
    const uint32_t *index; /* the ring's hits among them */
    size_t count;
    double sigma; /* of a hit's distance from the ring */
} FitHits;

/* chi2 is per degree of freedom. */
typedef struct {
    double x, y, r, x_err, y_err, r_err, chi2, prob;
} CircleFit;

/* a >= b are the semi-axes; phi, from -pi/2 to pi/2, is the angle of a from the x axis. */
typedef struct {
    double x, y, a, b, phi, chi2;
} EllipseFit;

/* These return an ENNRING_FIT_ status, and write the fit only if it is good. */
int32_t fit_circle(const FitHits *hits, CircleFit *fit);
int32_t fit_ellipse(const FitHits *hits, const CircleFit *start, EllipseFit *fit);

#endif
