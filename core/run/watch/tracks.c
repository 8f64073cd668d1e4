#include "core/run/watch/tracks.h"

#include "core/base/listener.h"
#include "core/model/particles.h"

#include <inttypes.h>

/* A track is bright if it would have so many photons as a pion, and lit if its likeliest species
 * gains so much log-likelihood for each of those. */
#define CLEAR_PHOTONS 7.0
#define LIT_GAIN 0.25

/* The logarithms of the odds that tracks are of other events, for each bright one that is dark
 * beside a ring without a track, and for each that is lit. They balance where 30% are lit. */
#define DARK_ODDS 0.5
#define LIT_ODDS (-1.2)

/* The tracks of one event share its faults, so it counts for no more than the first. */
#define MOST_EVENT_ODDS 3.0
#define SURE_ODDS 25.0

void warn_of_radiators(const Config *config, const char *name) {
    if (config->n_radiators == 0)
        warn("%s has tracks, but they are not identified: the configuration needs "
             "radiator.NAME.refractive_index and radiator.NAME.focal_length",
             name);
    for (const Radiator *one = config->radiators; one < config->radiators + config->n_radiators;
         one++)
        if (isnan(one->photons + one->width + one->track_error))
            warn("radiator.%s does not give all of photons, width and track_error, so they are "
                 "guessed; `ennring tune` measures them",
                 one->name);
}

static bool is_longer(ENNInput hits, double window) {
    double earliest = INFINITY;
    double latest = -INFINITY;
    for (size_t hit = 0; hit < hits.n_hits; hit++)
        earliest = fmin(earliest, hits.t[hit]), latest = fmax(latest, hits.t[hit]);
    return latest - earliest > 4 * window;
}

/* Returns whether the suspicion has become sure. */
static bool add_evidence(Suspicion *suspicion, int64_t entry, double odds, int64_t tracks,
                         int64_t marked, double sure) {
    if (suspicion->sum <= 0)
        *suspicion = (Suspicion){.first = entry};
    suspicion->sum += odds;
    suspicion->tracks += tracks, suspicion->marked += marked;
    suspicion->first = LESSER(suspicion->first, entry);
    return suspicion->sum >= sure;
}

static double pion_photons(const Detector *detector, double momentum) {
    double photons = 0;
    for (const Radiator *one = detector->radiators;
         one < detector->radiators + detector->n_radiators; one++)
        photons += one->photons * cone_of(one, ALL_SPECIES[SPECIES_pion].mass, momentum).light;
    return photons;
}

typedef struct {
    int64_t good, huge, lit, dark, with_light;
} TrackCounts;

static TrackCounts count_tracks(const Detector *detector, const Batch *batch, size_t event) {
    TrackCounts counts = {0};
    for (int64_t track = batch->track_offsets[event]; track < batch->track_offsets[event + 1];
         track++) {
        if (!is_identified(batch, (size_t)track))
            continue;
        const double photons = pion_photons(detector, batch->momentum[track]);
        const double gain =
            batch_floats(batch, COLUMN_electron + species_of(batch->best[track]))[track];
        const bool is_lit = gain > LIT_GAIN * fmax(photons, CLEAR_PHOTONS);
        counts.good++;
        counts.huge += batch->momentum[track] > HUGE_MOMENTUM;
        counts.with_light += is_lit;
        counts.lit += is_lit && photons > CLEAR_PHOTONS;
        counts.dark += !is_lit && photons > CLEAR_PHOTONS;
    }
    return counts;
}

/* Particles below threshold are dark too, but they leave no rings over. */
static bool add_event(TrackWatch *watch, Findings *findings, const Batch *batch, size_t event,
                      Error *error) {
    const TrackCounts counts = count_tracks(findings->detector, batch, event);
    const int64_t entry = batch->entry[event];
    const int64_t rings = batch->ring_offsets[event + 1] - batch->ring_offsets[event];
    const int64_t missed = CLAMPED(rings - counts.with_light, 0, counts.dark);
    const double odds = DARK_ODDS * (double)missed + LIT_ODDS * (double)counts.lit;
    Suspicion *in_mev = &watch->in_mev;
    Suspicion *mismatch = &watch->mismatch;
    if (add_evidence(in_mev, entry, (double)(2 * counts.huge - counts.good), counts.good,
                     counts.huge, FEWEST_MOMENTA))
        return note_finding(findings, CHECK_units, VERDICT_BAD, (Span){in_mev->first, entry},
                            MEND_NOTHING, error,
                            "%" PRId64 " of %" PRId64 " momenta are over %d, " ADVICE_ON_MEV,
                            in_mev->marked, in_mev->tracks, HUGE_MOMENTUM);
    return !add_evidence(mismatch, entry, fmin(odds, MOST_EVENT_ODDS), counts.lit + counts.dark,
                         counts.lit, SURE_ODDS) ||
           note_finding(
               findings, CHECK_tracks, VERDICT_BAD, (Span){mismatch->first, entry}, MEND_BY_UPDATE,
               error,
               "the tracks do not match the hits: of %" PRId64
               " that would radiate as pions, %" PRId64
               " have light, beside rings without a track. If they are of other events or times, "
               "mend the input. Otherwise the index or the offsets have changed",
               mismatch->tracks, mismatch->marked);
}

void count_statuses(TrackWatch *watch, EventAt at) {
    const Batch *batch = at.batch;
    for (int64_t track = batch->track_offsets[at.event]; track < batch->track_offsets[at.event + 1];
         track++)
        if ((uint32_t)batch->track_status[track] < LENGTH_OF(watch->by_status))
            watch->by_status[batch->track_status[track]]++;
}

bool tracks_add(TrackWatch *watch, Findings *findings, EventAt at, Error *error) {
    note_good(findings, CHECK_tracks);
    if ((at.batch->parts & (PART_TIMES | PART_TRACK_TIMES)) == PART_TIMES && watch->untimed == 0)
        watch->untimed +=
            is_longer(batch_event_hits(at.batch, at.event), findings->config->finder.time_window);
    return add_event(watch, findings, at.batch, at.event, error);
}

void tracks_end(TrackWatch *watch, const Findings *findings) {
    static const char *const CAUSES[LENGTH_OF(watch->by_status)] = {
        [ENNRING_TRACK_BAD_MOMENTUM] = "a momentum that is not positive or not finite",
        [ENNRING_TRACK_NOT_FINITE] =
            "a place, time, error or shape that is not finite or not possible",
        [ENNRING_TRACK_OFF_CAMERA] = "a place off the camera",
        [ENNRING_TRACK_OFF_MAPS] = "a place where `tune` has not seen the optics",
        [ENNRING_TRACK_OVER_DEAD_AREA] = "a ring over a dead area"};
    for (size_t status = 0; status < LENGTH_OF(CAUSES); status++)
        if (CAUSES[status] && watch->by_status[status] > 0)
            warn("%s: tracks with %s are flagged and not identified: %" PRId64, findings->input,
                 CAUSES[status], watch->by_status[status]);
    if (watch->untimed > 0)
        warn("%s: events last far longer than time_window, but the tracks have no times, so each "
             "is weighed against all the hits; give /tracks/t",
             findings->input);
    memset(watch->by_status, 0, sizeof watch->by_status);
    watch->untimed = 0;
}
