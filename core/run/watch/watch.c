#include "core/run/watch/watch.h"

#include <stdlib.h>

/* After each so many tracks of an input, one more event is skipped for each whose tracks are
 * weighed. Weighing all of them would slow a GPU's job by half. */
enum { TRACKS_A_SKIP = 6000, MOST_SKIPPED = 39 };

static bool end_input(Watch *watch, Error *error) {
    if (watch->input < 0)
        return true;
    tracks_end(&watch->tracks, &watch->findings);
    return hits_end(&watch->hits, &watch->findings, error) &&
           radiators_end(watch->radiators, &watch->findings, error) &&
           stuck_end(&watch->stuck, &watch->findings, error);
}

/* Each file is judged afresh. Calls with events in memory go on from one another. */
static void begin_input(Watch *watch, const Batch *batch, size_t event) {
    Findings *findings = &watch->findings;
    watch->input = batch->source[event];
    findings->input = source_name(watch->source, batch, event);
    findings->is_file = watch->source->format;
    watch->n_tracks = watch->to_skip = 0;
    hits_begin(&watch->hits, findings->is_file);
    if (!findings->is_file)
        return;
    stuck_begin(&watch->stuck);
    memset(findings->told, 0, sizeof findings->told);
    memset(&watch->repeats, 0, sizeof watch->repeats);
    memset(watch->silence.due, 0, sizeof watch->silence.due);
    memset(watch->radiators, 0, sizeof watch->radiators);
    watch->tracks = (TrackWatch){0};
    watch->silence.blinded = 0;
}

static bool take_tracks(Watch *watch, EventAt at, Error *error) {
    Findings *findings = &watch->findings;
    count_statuses(&watch->tracks, at);
    watch->n_tracks += at.batch->track_offsets[at.event + 1] - at.batch->track_offsets[at.event];
    if (!watch->weighs_all_tracks && watch->to_skip-- > 0)
        return true;
    watch->to_skip = LESSER(watch->n_tracks / TRACKS_A_SKIP, MOST_SKIPPED);
    return is_repeat(&watch->repeats, at.batch, at.event) ||
           (tracks_add(&watch->tracks, findings, at, error) &&
            silence_add(&watch->silence, findings, at, error) &&
            radiators_add(watch->radiators, findings, at, error));
}

/* Wrong units come first, since they make all else seem wrong too. */
static bool take_run(Watch *watch, Run run, Error *error) {
    bool ok = hits_add(&watch->hits, &watch->findings, run, error) &&
              stuck_add(&watch->stuck, &watch->findings, run, error);
    for (size_t event = run.first; ok && (run.batch->parts & PART_PID) && event < run.end; event++)
        ok = take_tracks(watch, (EventAt){run.batch, event}, error);
    return ok;
}

static bool take(Observer *observer, const Batch *batch, Error *error) {
    Watch *watch = (Watch *)observer;
    const size_t count = batch->count[EVENTS];
    bool ok = true;
    for (Run run = {batch, 0, 0}; ok && run.end < count;) {
        run.first = run.end;
        run.end = count;
        while (batch->source[run.end - 1] != batch->source[run.first])
            run.end = (run.first + run.end + 1) / 2;
        if (batch->source[run.first] != watch->input) {
            ok = end_input(watch, error);
            begin_input(watch, batch, run.first);
        }
        ok = ok && take_run(watch, run, error);
    }
    return ok;
}

Watch *watch_open(const Finder *finder, bool is_lenient, Error *error) {
    Watch *watch = memory_new(1, sizeof *watch, error);
    if (!watch)
        return NULL;
    watch->observer = (Observer){take};
    watch->findings.config = &finder->config;
    watch->findings.detector = &finder->detector;
    watch->findings.is_lenient = is_lenient;
    return watch;
}

void watch_close(Watch *watch) {
    if (!watch)
        return;
    batch_free(&watch->hits.stretch);
    stuck_free(&watch->stuck);
    free(watch);
}

void watch_begin(Watch *watch, const Source *source) {
    watch->source = source;
    watch->input = -1;
    if ((source->parts & PART_TRACKS) && (source->parts & PART_HITS) &&
        !watch->has_judged_radiators) {
        warn_of_radiators(watch->findings.config, source->name);
        watch->has_judged_radiators = true;
    }
}

bool watch_end(Watch *watch, Error *error) {
    return end_input(watch, error);
}

void forget_watch(Finder *finder) {
    watch_close(finder->watch);
    finder->watch = NULL;
}

bool watched_run(Finder *finder, Job *job, Error *error) {
    if (finder->detector.unit != finder_unit(finder, job->source->provenance.unit) &&
        finder->detector.unit != UNIT_UNKNOWN)
        forget_watch(finder);
    if (!finder->watch && !(finder->watch = watch_open(finder, finder->options.lenient, error)))
        return false;
    watch_begin(finder->watch, job->source);
    job->observer = &finder->watch->observer;
    const bool ok = pipeline_run(finder, job, error) && watch_end(finder->watch, error);
    if (!ok)
        forget_watch(finder);
    return ok;
}

bool watched_find(Finder *finder, const Batch *events, Unit unit, Batch *results, Error *error) {
    MemoryJob memory;
    return memory_job_begin(&memory, finder, events, unit, results, error) &&
           watched_run(finder, &memory.job, error);
}
