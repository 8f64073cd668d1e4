/* What one ring's hits say of its optics: their log-likelihood, to second order about the ring that
 * was expected. */
#ifndef ENNRING_MODEL_RING_FORM_H
#define ENNRING_MODEL_RING_FORM_H

#include "core/base/memory.h"
#include "core/model/optics.h"

/* Its variables are the optics, and the variances of a ring's own centre and scale. */
enum { FORM_CENTRE_VARIANCE = N_OPTICS, FORM_SCALE_VARIANCE, FORM_SIZE };

typedef struct {
    double gradient[FORM_SIZE], curvature[FORM_SIZE][FORM_SIZE];
} RingForm;

/* A hit at `offset` from the centre of a ring of radius r. `push` is the slope of its
 * log-likelihood in its distance from the ring, and `pull` the curvature. */
void form_add_hit(RingForm *form, Point offset, double r, double push, double pull);

/* Restates a form that is about a ring with these optics as one about the ring with none. */
void form_move(RingForm *form, const double optics[FORM_SIZE]);

/* Integrates over what each ring has of its own, and adds what the hits say of those variances. */
void form_free(RingForm *form, double centre_variance, double scale_variance);

void form_weigh(RingForm *form, double weight);

typedef struct {
    RingForm form;
    Point place;   /* of its track, or else its centre */
    double r;      /* of its cone, or else as it is on the camera */
    double weight; /* the probability that it is clearly seen, and is what it is taken for */
    size_t event;
    size_t radiator;
    double momentum;
} MeasuredRing;
typedef ARRAY(MeasuredRing) MeasuredRings;

#endif
