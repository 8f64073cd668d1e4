#include "core/run/job.h"

#include "core/base/listener.h"

#include <inttypes.h>

enum { MOST_WARNINGS = 20 };

/* A copy of events without one's hits would be a loss. */
static bool note_bad_event(Job *job, const Finder *finder, const Batch *batch, size_t event,
                           Error *error) {
    const int64_t count = ++job->totals.flagged_events;
    if (job->is_quiet || !(batch->parts & PART_HITS))
        return true;
    FAIL_FILE(error, "%s: event %" PRId64 " (entry %" PRId64 "): %s",
              source_name(job->source, batch, event), batch->id[event], batch->entry[event],
              event_status_text(batch->status[event]));
    if (!finder || finder->options.strict)
        return false;
    if (count <= MOST_WARNINGS)
        warn("%s; it is flagged and has no rings", error->message);
    else if (count == MOST_WARNINGS + 1)
        warn("more bad events are flagged, and only counted");
    return true;
}

bool job_add(Job *job, const Finder *finder, const Batch *batch, Error *error) {
    ennring_totals *totals = &job->totals;
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (batch->status[event] != ENNRING_EVENT_GOOD &&
            !note_bad_event(job, finder, batch, event, error))
            return false;
    for (size_t ring = 0; (batch->parts & PART_FIT) && ring < batch->count[RINGS]; ring++)
        totals->failed_fits += batch->fit_status[ring] > ENNRING_FIT_SKIPPED;
    totals->events += (int64_t)batch->count[EVENTS];
    totals->hits += (int64_t)batch->count[HITS];
    totals->true_rings += (int64_t)batch->count[TRUE_RINGS];
    totals->rings += (int64_t)batch->count[RINGS];
    totals->tracks += (int64_t)batch->count[TRACKS];
    for (size_t track = 0; (batch->parts & PART_PID) && track < batch->count[TRACKS]; track++)
        totals->flagged_tracks += batch->track_status[track] != ENNRING_TRACK_GOOD;
    if (job->observer && !job->observer->take(job->observer, batch, error))
        return false;
    return job->is_quiet || report_progress(job->source->progress, totals->events, error);
}
