#include "core/run/watch.h"

#include "core/base/listener.h"
#include "core/run/suitability.h"

bool watched_run(Finder *finder, Job *job, Error *error) {
    const bool is_heard = listener_now().warn;
    const unsigned parts = job->source->parts;
    if (is_heard && (parts & PART_TRACKS) && (parts & PART_HITS) && !finder->has_judged_radiators) {
        warn_of_radiators(&finder->config, job->source->name);
        finder->has_judged_radiators = true;
    }
    job->watches_hits = is_heard && !finder->has_judged_hits;
    const bool ok =
        pipeline_run(finder, job, error) &&
        track_watch_judge(&job->tracks, finder->options.strict, job->source->name, error) &&
        suitability_judge(finder, job, error);
    finder->has_judged_hits |= job->hits.n_searchable > 0;
    batch_free(&job->hits.sample);
    return ok;
}

bool watched_find(Finder *finder, const Batch *events, Unit unit, Batch *results, Error *error) {
    MemoryJob memory;
    return memory_job_begin(&memory, finder, events, unit, results, error) &&
           watched_run(finder, &memory.job, error);
}
