#include "core/run/pipeline.h"

#include "core/base/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_HELPER_HITS = 2048 };

typedef struct {
    const Finder *finder;
    const Job *job;
    _Atomic double leading_seconds; /* the last search of a station that is no helper */

    pthread_mutex_t reading; /* guards the source and the next two */
    uint64_t next_ticket;
    bool is_at_end;

    pthread_mutex_t writing; /* guards the rest */
    pthread_cond_t changed;
    uint64_t next_to_write;
    bool has_failed;
    Error error; /* the first */
} Pipeline;

typedef struct {
    Pipeline *pipeline;
    Station *station;
    pthread_t thread;
} Carrier;

static void give_up(Pipeline *pipeline, const Error *error) {
    pthread_mutex_lock(&pipeline->writing);
    if (!pipeline->has_failed)
        pipeline->error = *error;
    pipeline->has_failed = true;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->writing);
}

/* Whether there was a batch to take. */
static bool take_batch(Pipeline *pipeline, Station *station, size_t hits, uint64_t *ticket) {
    const Job *job = pipeline->job;
    /* Empty events have no hits to fill a batch with. */
    BatchLimit limit = {hits / 16, hits};
    if (job->batch_events > 0)
        limit.events = LESSER(limit.events, job->batch_events);
    Error error;
    pthread_mutex_lock(&pipeline->reading);
    if (!pipeline->is_at_end) {
        const bool ok = job->source.read(job->source.context, &station->batch, limit, &error);
        if (!ok)
            give_up(pipeline, &error);
        pipeline->is_at_end = !ok || station->batch.count[EVENTS] == 0;
        *ticket = pipeline->next_ticket++;
    }
    const bool has_batch = !pipeline->is_at_end;
    pthread_mutex_unlock(&pipeline->reading);
    return has_batch;
}

/* False if the job has failed meanwhile. */
static bool wait_for_turn(Pipeline *pipeline, uint64_t ticket) {
    pthread_mutex_lock(&pipeline->writing);
    while (!pipeline->has_failed && pipeline->next_to_write != ticket)
        pthread_cond_wait(&pipeline->changed, &pipeline->writing);
    const bool goes_on = !pipeline->has_failed;
    pthread_mutex_unlock(&pipeline->writing);
    return goes_on;
}

static void pass_turn(Pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->writing);
    pipeline->next_to_write++;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->writing);
}

/* The hits of a station's next batch, after a search that took `seconds`. Writes go in order, so a
 * helper that is slower than the others would hold them all up: it aims at half their time. */
static size_t next_hits(Pipeline *pipeline, const Station *station, size_t hits, double seconds) {
    if (!station->is_helper) {
        pipeline->leading_seconds = seconds;
        return hits;
    }
    const double ratio = 0.5 * pipeline->leading_seconds / seconds;
    const double wanted = (double)hits * LESSER(ratio, 2);
    return (size_t)CLAMPED(wanted, LEAST_HELPER_HITS, (double)station->batch_hits);
}

static bool carry_batches(Pipeline *pipeline, Station *station, Error *error) {
    const Finder *finder = pipeline->finder;
    const Sink *sink = &pipeline->job->sink;
    uint64_t ticket = 0;
    size_t hits = station->is_helper ? LEAST_HELPER_HITS : station->batch_hits;
    while (take_batch(pipeline, station, hits, &ticket)) {
        const double start = seconds_now();
        if (!finder_find(finder, station, error))
            return false;
        hits = next_hits(pipeline, station, hits, seconds_now() - start);
        if (!validate_batch(pipeline->job->validation, finder->method.hit_sigma, &station->batch,
                            error))
            return false;
        if (!wait_for_turn(pipeline, ticket))
            break;
        if (!sink->write(sink->context, &station->batch, error))
            return false;
        pass_turn(pipeline);
        if (sink->drain && !sink->drain(sink->context, error))
            return false;
    }
    return true;
}

static void *carry(void *context) {
    Carrier *carrier = context;
    Error error;
    if (!carry_batches(carrier->pipeline, carrier->station, &error))
        give_up(carrier->pipeline, &error);
    return NULL;
}

bool pipeline_run(Finder *finder, const Job *job, Error *error) {
    const size_t n_threads = job->is_small ? 1 : finder->stations.count;
    Carrier *carriers = memory_new(n_threads, sizeof *carriers, error);
    if (!carriers)
        return false;
    validation_prepare(job->validation);
    Pipeline pipeline = {.finder = finder,
                         .job = job,
                         .reading = PTHREAD_MUTEX_INITIALIZER,
                         .writing = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < n_threads; i++)
        carriers[i] = (Carrier){.pipeline = &pipeline, .station = &finder->stations.items[i]};
    size_t started = 1;
    for (; started < n_threads; started++) {
        const int cause =
            pthread_create(&carriers[started].thread, NULL, carry, &carriers[started]);
        if (cause != 0) {
            FAIL(error, ENNRING_ERROR_MEMORY, "cannot start a thread: %s", strerror(cause));
            give_up(&pipeline, error);
            break;
        }
    }
    carry(&carriers[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(carriers[i].thread, NULL);
    free(carriers);
    if (pipeline.has_failed)
        *error = pipeline.error;
    return !pipeline.has_failed;
}
