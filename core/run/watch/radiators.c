#include "core/run/watch/radiators.h"

enum { FEWEST_TRACKS = 25 };

/* Another index must gain so much log-likelihood for each track, and so much in all. */
#define LEAST_GAIN 0.15
#define SURE_GAIN 15.0

/* The rings' mean centre may be off by this share of their width and their error together, or by so
 * many of its own errors. */
#define HARMLESS_OFFSET 0.6
#define SURE_ERRORS 6.0

static bool judge_offset(const RadiatorWatch *watch, Findings *findings, const Radiator *radiator,
                         Error *error) {
    if (watch->n_centres < FEWEST_TRACKS)
        return true;
    const Point mean = {watch->centres.x / watch->n_centres, watch->centres.y / watch->n_centres};
    const double offset = hypot(mean.x, mean.y);
    const double scatter =
        sqrt(fmax(watch->centre_squares / watch->n_centres - offset * offset, 0) / 2);
    note_good(findings, CHECK_offsets);
    return offset < fmax(HARMLESS_OFFSET * hypot(radiator->width, radiator->track_error),
                         SURE_ERRORS * scatter / sqrt(watch->n_centres)) ||
           note_finding(findings, CHECK_offsets, VERDICT_BAD, watch->span, MEND_BY_UPDATE, error,
                        "the rings of radiator.%s are offset from their tracks by %.3g %s in x and "
                        "%.3g in y more than the configuration has it",
                        radiator->name, mean.x, unit_symbol(findings->detector->unit), mean.y);
}

static bool judge(RadiatorWatch *watch, Findings *findings, const Radiator *radiator,
                  Error *error) {
    const IndexFit fit = index_fit(watch->samples, watch->count, radiator);
    const double given = radiator->refractive_index - 1;
    watch->judged_count = watch->count;
    note_good(findings, CHECK_index);
    return judge_offset(watch, findings, radiator, error) &&
           (fit.gain < fmax(LEAST_GAIN, SURE_GAIN / (double)watch->count) ||
            note_finding(findings, CHECK_index, VERDICT_BAD, watch->span, MEND_BY_UPDATE, error,
                         "the rings of radiator.%s contradict its refractive index: they fit n - 1 "
                         "= %.4g, which is %+.1f%% from the configuration's %.4g",
                         radiator->name, fit.refractivity, 100 * (fit.refractivity / given - 1),
                         given));
}

static void add_centre(RadiatorWatch *watch, const Detector *detector, size_t index, EventAt at,
                       size_t track) {
    const Batch *batch = at.batch;
    const int64_t ring = batch->ring_offsets[at.event] + batch->matched_ring[track];
    const Radiator *radiator = &detector->radiators[index];
    if (batch->matched_ring[track] < 0 || ring >= batch->ring_offsets[at.event + 1] ||
        radiator_of_radius(detector->radiators, detector->n_radiators, batch->ring_r[ring]) !=
            radiator)
        return;
    const Point centre = outline_of_track(radiator, &detector->optics[index], batch, track).centre;
    const Point offset = {batch->ring_x[ring] - centre.x, batch->ring_y[ring] - centre.y};
    watch->n_centres++;
    watch->centres.x += offset.x, watch->centres.y += offset.y;
    watch->centre_squares += offset.x * offset.x + offset.y * offset.y;
}

static bool add_track(RadiatorWatch *watch, Findings *findings, size_t index, EventAt at,
                      size_t track, Error *error) {
    if (!index_sample(at.batch, track, index, &watch->samples[watch->count]))
        return true;
    watch->span.last = at.batch->entry[at.event];
    watch->span.first =
        watch->count++ == 0 ? watch->span.last : LESSER(watch->span.first, watch->span.last);
    add_centre(watch, findings->detector, index, at, track);
    if (watch->count < STRETCH_TRACKS)
        return true;
    const bool ok = judge(watch, findings, &findings->detector->radiators[index], error);
    *watch = (RadiatorWatch){0};
    return ok;
}

bool radiators_add(RadiatorWatch *watches, Findings *findings, EventAt at, Error *error) {
    const int64_t *offsets = at.batch->track_offsets + at.event;
    bool ok = true;
    for (int64_t track = offsets[0]; ok && track < offsets[1]; track++)
        for (size_t i = 0; ok && i < findings->detector->n_radiators; i++)
            ok = add_track(&watches[i], findings, i, at, (size_t)track, error);
    return ok;
}

bool radiators_end(RadiatorWatch *watches, Findings *findings, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < findings->detector->n_radiators; i++)
        if (watches[i].count >= GREATER(FEWEST_TRACKS, 3 * watches[i].judged_count / 2))
            ok = judge(&watches[i], findings, &findings->detector->radiators[i], error);
    return ok;
}
