#include "core/host/validate.h"

#include "core/base/call.h"
#include "core/host/fit.h"

#include <math.h>

Validation validation_of(const ennring_options *options) {
    const bool is_on = options->validate || options->ellipse || options->validate_every;
    return (Validation){is_on ? GREATER(options->validate_every, 1) : 0, options->ellipse != 0};
}

unsigned validation_parts(Validation validation) {
    return (validation.every > 0 ? PART_FIT : 0) | (validation.ellipse ? PART_ELLIPSE : 0);
}

void validation_prepare(Validation validation) {
    if (validation_parts(validation))
        catch_gsl_errors();
}

#define NOT_KNOWN(field, type, level, into, part, path, quantity) .field = NAN,
#define STORE(field, type, level, into, part, path, quantity)                                      \
    if (batch->parts & (part))                                                                     \
        batch->field[ring] = (type)fit.field;

static void validate_ring(const Detector *detector, Batch *batch, size_t ring, const FitHits *hits,
                          bool is_chosen) {
    RingFit fit = {FIT_COLUMNS(NOT_KNOWN) ELLIPSE_COLUMNS(NOT_KNOWN)};
    fit.ellipse_status = fit.fit_status = is_chosen ? fit_circle(hits, &fit) : ENNRING_FIT_SKIPPED;
    if ((batch->parts & PART_ELLIPSE) && fit.fit_status == ENNRING_FIT_GOOD)
        fit.ellipse_status = fit_ellipse(hits, &fit);
    fit.fit_x_err *= detector->centre_error_scale;
    fit.fit_y_err *= detector->centre_error_scale;
    fit.fit_r_err *= detector->radius_error_scale;
    FIT_COLUMNS(STORE)
    ELLIPSE_COLUMNS(STORE)
}

bool validate_batch(Validation validation, const Detector *detector, Batch *batch, Error *error) {
    const Model *model = &detector->model;
    const unsigned parts = validation_parts(validation);
    if (!batch_add_parts(batch, parts, error))
        return false;
    for (size_t event = 0; parts && event < batch->count[EVENTS]; event++) {
        const ENNInput input = batch_event_hits(batch, event);
        const bool is_chosen = validation.every <= 1 ||
                               (batch->first_position + (int64_t)event) % validation.every == 0;
        for (int64_t i = batch->ring_offsets[event]; i < batch->ring_offsets[event + 1]; i++) {
            const int32_t own = batch->parts & PART_CLASS ? batch->ring_class[i] : 0;
            const FitHits hits = {input.x,
                                  input.y,
                                  batch->member + batch->member_offsets[i],
                                  (size_t)batch->n_hits[i],
                                  model->method.hit_sigma * model->classes[own].spread,
                                  detector->chi2_laws[own]};
            validate_ring(detector, batch, (size_t)i, &hits, is_chosen);
        }
    }
    return true;
}
