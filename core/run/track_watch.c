#include "core/run/track_watch.h"

#include "core/base/listener.h"
#include "core/model/particles.h"

#include <inttypes.h>

enum { CLEAR_PHOTONS = 7, FEWEST_TRACKS = 30 };
#define LEAST_MATCHED 0.2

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

void track_watch_add(TrackWatch *watch, const Config *config, const Batch *batch) {
    for (size_t track = 0; track < batch->count[TRACKS]; track++) {
        watch->by_status[batch->track_status[track]]++;
        if (batch->track_status[track] != ENNRING_TRACK_GOOD)
            continue;
        bool is_bright = false;
        for (const Radiator *one = config->radiators;
             !is_bright && one < config->radiators + config->n_radiators; one++)
            is_bright |=
                (isnan(one->photons) ? 2 * CLEAR_PHOTONS : one->photons) *
                    cone_of(one, ALL_SPECIES[SPECIES_pion].mass, batch->momentum[track]).light >
                CLEAR_PHOTONS;
        watch->bright += is_bright;
        watch->matched += is_bright && batch->matched_ring[track] >= 0;
        watch->huge += batch->momentum[track] > HUGE_MOMENTUM;
    }
    for (size_t event = 0; (batch->parts & (PART_TIMES | PART_TRACK_TIMES)) == PART_TIMES &&
                           event < batch->count[EVENTS];
         event++)
        watch->untimed += is_longer(batch_event_hits(batch, event), config->finder.time_window);
}

bool judge_momenta(int64_t n_huge, int64_t n_tracks, Error *error) {
    return n_tracks < FEWEST_TRACKS || 2 * n_huge <= n_tracks ||
           FAIL_FILE(error, "most momenta are over %d, " ADVICE_ON_MEV, HUGE_MOMENTUM);
}

bool track_watch_judge(const TrackWatch *watch, bool is_strict, const char *name, Error *error) {
    static const char *const CAUSES[] = {
        [ENNRING_TRACK_BAD_MOMENTUM] = "a momentum that is not positive or not finite",
        [ENNRING_TRACK_NOT_FINITE] =
            "a place, time, error or shape that is not finite or not possible",
        [ENNRING_TRACK_OFF_CAMERA] = "a place off the camera",
        [ENNRING_TRACK_OFF_MAPS] = "a place where `tune` has not seen the optics"};
    for (size_t status = ENNRING_TRACK_BAD_MOMENTUM; status < LENGTH_OF(CAUSES); status++)
        if (CAUSES[status] && watch->by_status[status] > 0)
            warn("%s: tracks with %s are flagged and not identified: %" PRId64, name,
                 CAUSES[status], watch->by_status[status]);
    if (!judge_momenta(watch->huge, watch->by_status[ENNRING_TRACK_GOOD], error))
        return FAIL_IN(error, "%s", name);
    if (watch->untimed > 0)
        warn("%s: events last far longer than time_window, but the tracks have no times, so each "
             "is weighed against all the hits; give /tracks/t",
             name);
    if (watch->bright < FEWEST_TRACKS ||
        (double)watch->matched >= LEAST_MATCHED * (double)watch->bright)
        return true;
    FAIL_FILE(error,
              "%s: the tracks do not match the hits: of %" PRId64
              " that would radiate as pions, %" PRId64
              " have a ring. They may be of other events, shifted in place or time, or the "
              "radiator another; `ennring tune` reports which",
              name, watch->bright, watch->matched);
    if (!is_strict)
        warn("%s", error->message);
    return !is_strict;
}
