#include "core/run/watch/silence.h"

#include "core/model/optics.h"

/* The recent tracks are about so many. Of them, so many blinded ones are too many. */
#define RECENT_TRACKS 2000.0
#define MOST_BLINDED 12.0

/* A cell is silent once it has missed so many photons. One in ten is so by chance. */
#define SILENT_PHOTONS 3.0

/* A track is blinded if this share of its ring's live part is silent. */
#define BLIND_SHARE 0.5

/* A track's light is clear from this gain in log-likelihood on. */
#define LIT_GAIN 5.0

/* A cell is silent only after so many events, since a few may be empty for other reasons. */
enum { POINTS = 32, FEWEST_EVENTS = 10 };

/* Half of fewer cells may be silent by chance. */
enum { FEWEST_CELLS = 3 };

bool is_silent(const SilenceWatch *watch, size_t cell, double photons) {
    return watch->due[cell] > photons && watch->n_events - watch->since[cell] >= FEWEST_EVENTS;
}

typedef struct {
    Point centre;
    int64_t since;
    int live, silent, n_cells;
    uint32_t last_cell;
} Blinding;

/* A track with clear light is owed that along its ring. Any other is owed a pion's, as far as the
 * recent tracks have been as bright. */
static Blinding owe_light(SilenceWatch *watch, const Detector *detector, const Batch *batch,
                          size_t track, size_t index) {
    const Radiator *radiator = &detector->radiators[index];
    const Outline outline = outline_of_track(radiator, &detector->optics[index], batch, track);
    const size_t best = species_of(batch->best[track]);
    const bool is_clear = batch_floats(batch, COLUMN_electron + best)[track] > LIT_GAIN;
    const Cone pion = cone_of(radiator, ALL_SPECIES[SPECIES_pion].mass, batch->momentum[track]);
    const Cone cone =
        is_clear ? cone_of(radiator, ALL_SPECIES[best].mass, batch->momentum[track]) : pion;
    const double photons = radiator->photons * outline.photons;
    const double seen = batch_floats(batch, radiator_column(COLUMN_photons_0, index))[track];
    watch->seen += (is_clear ? seen : 0) - watch->seen / RECENT_TRACKS;
    watch->as_pions += photons * pion.light - watch->as_pions / RECENT_TRACKS;
    const double owed =
        (is_clear ? seen : photons * pion.light * fmin(watch->seen / (watch->as_pions + 1), 1)) /
        POINTS;
    const Stretch stretch = stretch_of(outline.shape);
    const double r = cone.r * outline.shape.scale;
    Blinding blinding = {.centre = outline.centre};
    const Point turn = {cos(2 * M_PI / POINTS), sin(2 * M_PI / POINTS)};
    Point bearing = {1, 0};
    for (size_t i = 0; owed > 0 && r > 0 && i < POINTS; i++) {
        bearing = (Point){bearing.x * turn.x - bearing.y * turn.y,
                          bearing.x * turn.y + bearing.y * turn.x};
        const Point way = stretched(stretch, bearing);
        const uint32_t cell = cell_at_place(
            detector, (Point){outline.centre.x + r * way.x, outline.centre.y + r * way.y});
        if (detector->map.cells[cell] % LIVE_VALUES < FULLY_LIVE)
            continue;
        blinding.live++;
        blinding.n_cells += cell != blinding.last_cell;
        blinding.last_cell = cell;
        if (watch->since[cell] < watch->n_events)
            watch->due[cell] += (float)fmin(owed, SILENT_PHOTONS / 4);
        if (is_silent(watch, cell, SILENT_PHOTONS))
            blinding.silent++, blinding.since = GREATER(blinding.since, watch->since[cell]);
    }
    return blinding;
}

static bool is_small(Blinding blinding) {
    return 2 * blinding.live < POINTS || blinding.n_cells < FEWEST_CELLS;
}

static bool add_track(SilenceWatch *watch, Findings *findings, EventAt at, size_t track,
                      Error *error) {
    const Detector *detector = findings->detector;
    watch->blinded *= 1 - 1 / RECENT_TRACKS;
    for (size_t i = 0; i < detector->n_radiators; i++) {
        const Blinding own = owe_light(watch, detector, at.batch, track, i);
        if (is_small(own) || own.silent <= BLIND_SHARE * own.live ||
            ++watch->blinded < MOST_BLINDED)
            continue;
        const int64_t entry = at.batch->entry[at.event];
        return note_finding(
            findings, CHECK_dead_areas, VERDICT_BAD,
            (Span){GREATER(entry + 1 - (watch->n_events - own.since), 0), entry}, MEND_BY_UPDATE,
            error,
            "a part of the camera is dead, around (%.4g, %.4g) %s. It has no hits where the "
            "rings of %.0f tracks fall, which would pass for heavy particles",
            own.centre.x, own.centre.y, unit_symbol(detector->unit), watch->blinded);
    }
    return true;
}

bool silence_add(SilenceWatch *watch, Findings *findings, EventAt at, Error *error) {
    const Detector *detector = findings->detector;
    const ENNInput hits = batch_event_hits(at.batch, at.event);
    const int64_t *offsets = at.batch->track_offsets + at.event;
    if (detector->map.columns == 0)
        return true;
    note_good(findings, CHECK_dead_areas);
    watch->n_events++;
    for (size_t hit = 0; hit < hits.n_hits; hit++) {
        const uint32_t cell = cell_at_place(detector, (Point){hits.x[hit], hits.y[hit]});
        if (!mask_has(&detector->mask, hits.x[hit], hits.y[hit]))
            watch->due[cell] = 0, watch->since[cell] = watch->n_events;
    }
    bool ok = true;
    for (int64_t track = offsets[0]; ok && track < offsets[1]; track++)
        ok = !is_identified(at.batch, (size_t)track) ||
             add_track(watch, findings, at, (size_t)track, error);
    return ok;
}
