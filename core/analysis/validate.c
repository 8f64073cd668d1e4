#include "core/analysis/validate.h"

#include "core/analysis/fit.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <pthread.h>

unsigned validation_parts(Validation validation) {
    return (validation.every > 0 ? PART_FIT : 0) | (validation.ellipse ? PART_ELLIPSE : 0);
}

static void silence_gsl(void) {
    gsl_set_error_handler_off();
}

void validation_prepare(Validation validation) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (validation_parts(validation))
        pthread_once(&once, silence_gsl);
}

static void store_circle(Batch *batch, size_t ring, int32_t status, const CircleFit *fit) {
    batch->fit_x[ring] = (float)fit->x;
    batch->fit_y[ring] = (float)fit->y;
    batch->fit_r[ring] = (float)fit->r;
    batch->fit_x_err[ring] = (float)fit->x_err;
    batch->fit_y_err[ring] = (float)fit->y_err;
    batch->fit_r_err[ring] = (float)fit->r_err;
    batch->fit_chi2[ring] = (float)fit->chi2;
    batch->fit_prob[ring] = (float)fit->prob;
    batch->fit_status[ring] = status;
}

static void store_ellipse(Batch *batch, size_t ring, int32_t status, const EllipseFit *fit) {
    batch->ellipse_x[ring] = (float)fit->x;
    batch->ellipse_y[ring] = (float)fit->y;
    batch->ellipse_a[ring] = (float)fit->a;
    batch->ellipse_b[ring] = (float)fit->b;
    batch->ellipse_phi[ring] = (float)fit->phi;
    batch->ellipse_chi2[ring] = (float)fit->chi2;
    batch->ellipse_status[ring] = status;
}

static void validate_ring(Batch *batch, size_t ring, const FitHits *hits, bool is_chosen) {
    CircleFit circle = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    EllipseFit ellipse = {NAN, NAN, NAN, NAN, NAN, NAN};
    int32_t status = is_chosen ? fit_circle(hits, &circle) : ENNRING_FIT_SKIPPED;
    if (batch->parts & PART_FIT)
        store_circle(batch, ring, status, &circle);
    if (batch->parts & PART_ELLIPSE) {
        if (status == ENNRING_FIT_GOOD)
            status = fit_ellipse(hits, &circle, &ellipse);
        store_ellipse(batch, ring, status, &ellipse);
    }
}

bool validate_batch(Validation validation, double hit_sigma, Batch *batch, Error *error) {
    const unsigned parts = validation_parts(validation);
    if (!batch_add_parts(batch, parts, error))
        return false;
    for (size_t event = 0; parts && event < batch->count[EVENTS]; event++) {
        const ENNInput input = batch_event_hits(batch, event);
        const bool is_chosen = validation.every <= 1 ||
                               (batch->first_position + (int64_t)event) % validation.every == 0;
        for (int64_t i = batch->ring_offsets[event]; i < batch->ring_offsets[event + 1]; i++) {
            const FitHits hits = {input.x, input.y, batch->member + batch->member_offsets[i],
                                  (size_t)batch->n_hits[i], hit_sigma};
            validate_ring(batch, (size_t)i, &hits, is_chosen);
        }
    }
    return true;
}
