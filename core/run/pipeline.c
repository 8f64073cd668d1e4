#include "core/run/pipeline.h"

#include "core/base/call.h"
#include "core/base/clock.h"
#include "core/base/listener.h"
#include "core/host/identify/identify.h"
#include "core/host/validate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_BATCH_HITS = 2048 };

/* A step that the batches take in the order of their tickets. */
typedef struct {
    uint64_t next;
    pthread_cond_t changed;
} Turn;

typedef struct {
    const Finder *finder;
    Job *job;
    size_t n_threads;
    ennring_listener listener;
    _Atomic double leading_seconds; /* the last search of a worker that is no helper */

    pthread_mutex_t reading; /* guards the source and the next two */
    uint64_t next_ticket;
    bool is_at_end;

    pthread_mutex_t guard; /* of the rest */
    Turn counting, writing;
    bool has_failed;
    Error error; /* the first */
} Pipeline;

typedef struct {
    Pipeline *pipeline;
    Worker *worker;
    pthread_t handle;
} WorkerThread;

static void give_up(Pipeline *pipeline, const Error *error) {
    pthread_mutex_lock(&pipeline->guard);
    if (!pipeline->has_failed)
        pipeline->error = *error;
    pipeline->has_failed = true;
    pthread_cond_broadcast(&pipeline->counting.changed);
    pthread_cond_broadcast(&pipeline->writing.changed);
    pthread_mutex_unlock(&pipeline->guard);
}

static size_t most_events(const Finder *finder) {
    return finder->options.batch_size > 0 ? finder->options.batch_size : SIZE_MAX;
}

/* Whether there was a batch to take. */
static bool take_batch(Pipeline *pipeline, Worker *worker, size_t hits, uint64_t *ticket) {
    const Job *job = pipeline->job;
    /* Empty events have no hits to fill a batch with. */
    const BatchLimit limit = {LESSER(hits / 16, most_events(pipeline->finder)), hits,
                              &worker->fetches};
    worker->fetches.list.count = 0;
    Error error;
    pthread_mutex_lock(&pipeline->reading);
    if (!pipeline->is_at_end) {
        const bool ok = job->source->read(job->source, &worker->batch, limit, &error);
        if (!ok)
            give_up(pipeline, &error);
        pipeline->is_at_end = !ok || worker->batch.count[EVENTS] == 0;
        *ticket = pipeline->next_ticket++;
    }
    const bool has_batch = !pipeline->is_at_end;
    pthread_mutex_unlock(&pipeline->reading);
    return has_batch;
}

/* False if the job has failed meanwhile. */
static bool wait_for_turn(Pipeline *pipeline, Turn *turn, uint64_t ticket) {
    pthread_mutex_lock(&pipeline->guard);
    while (!pipeline->has_failed && turn->next != ticket)
        pthread_cond_wait(&turn->changed, &pipeline->guard);
    const bool goes_on = !pipeline->has_failed;
    pthread_mutex_unlock(&pipeline->guard);
    return goes_on;
}

static void pass_turn(Pipeline *pipeline, Turn *turn) {
    pthread_mutex_lock(&pipeline->guard);
    turn->next++;
    pthread_cond_broadcast(&turn->changed);
    pthread_mutex_unlock(&pipeline->guard);
}

/* No thread fills a CPU, so a job of known size is cut into equally many batches for each. */
static size_t first_hits(const Pipeline *pipeline, const Worker *worker) {
    const size_t share = pipeline->job->source->n_hits / pipeline->n_threads;
    if (worker->is_helper)
        return LEAST_BATCH_HITS;
    if (share == 0 || worker->is_alone || pipeline->finder->hardware.has_gpu)
        return worker->batch_hits;
    const size_t n_batches = (share + worker->batch_hits - 1) / worker->batch_hits;
    return GREATER(share / n_batches + 1, LEAST_BATCH_HITS);
}

/* The hits of a worker's next batch, after a search that took `seconds`. Writes go in order, so a
 * helper that is slower than the others would hold them all up: it aims at half their time. */
static size_t next_hits(Pipeline *pipeline, const Worker *worker, size_t hits, double seconds) {
    if (!worker->is_helper) {
        pipeline->leading_seconds = seconds;
        return hits;
    }
    const double ratio = 0.5 * pipeline->leading_seconds / seconds;
    const double wanted = (double)hits * LESSER(ratio, 2);
    return (size_t)CLAMPED(wanted, LEAST_BATCH_HITS, (double)worker->batch_hits);
}

static bool work(Pipeline *pipeline, Worker *worker, Error *error) {
    const Finder *finder = pipeline->finder;
    Sink *sink = pipeline->job->sink;
    uint64_t ticket = 0;
    worker->is_alone = pipeline->n_threads == 1;
    size_t hits = first_hits(pipeline, worker);
    while (take_batch(pipeline, worker, hits, &ticket)) {
        const double start = seconds_now();
        if (!fetches_run(&worker->fetches, error) || !finder_find(finder, worker, error))
            return false;
        hits = next_hits(pipeline, worker, hits, seconds_now() - start);
        if (!validate_batch(validation_of(&finder->options), &finder->detector, &worker->batch,
                            error) ||
            !identify_batch(&finder->detector, &worker->batch, NULL, error))
            return false;
        if (!wait_for_turn(pipeline, &pipeline->counting, ticket))
            break;
        if (!job_add(pipeline->job, finder, &worker->batch, error))
            return false;
        pass_turn(pipeline, &pipeline->counting);
        if (!wait_for_turn(pipeline, &pipeline->writing, ticket))
            break;
        if (sink && !sink->write(sink, &worker->batch, error))
            return false;
        pass_turn(pipeline, &pipeline->writing);
        if (sink && sink->drain && !sink->drain(sink, error))
            return false;
    }
    return true;
}

static void *run_thread(void *context) {
    WorkerThread *thread = context;
    Call call;
    call_begin(&call);
    ennring_listen(&thread->pipeline->listener);
    if (!work(thread->pipeline, thread->worker, &call.error))
        give_up(thread->pipeline, &call.error);
    call_end(&call, true, NULL);
    return NULL;
}

unsigned result_parts(const Finder *finder, const Source *source) {
    return PART_ID | PART_ORIGIN | finder_parts(finder) |
           validation_parts(validation_of(&finder->options)) |
           (source->parts & PART_TIMES ? PART_RING_TIMES : 0) | (source->parts & TRACK_PARTS) |
           identification_parts(&finder->config, source->parts) |
           (source->parts & PART_REF_IDS ? PART_RING_REF_IDS : 0);
}

/* The calling thread then does it all. */
static bool fits_one_batch(const Finder *finder, const Source *source) {
    return source->is_one_piece && source->n_events <= most_events(finder) &&
           (source->n_events == 1 || source->n_hits <= finder->workers.items[0].batch_hits);
}

bool pipeline_run(Finder *finder, Job *job, Error *error) {
    if (!(job->source->parts & PART_HITS) || (job->source->parts & PART_RINGS))
        return FAIL_ARGUMENT(error, "%s holds results, not events", job->source->name);
    const Unit unit = finder_unit(finder, job->source->provenance.unit);
    if (!config_check_unit(&finder->config, unit, error))
        return false;
    finder_prepare(finder, unit);
    const size_t n_threads = fits_one_batch(finder, job->source) ? 1 : finder->workers.count;
    WorkerThread *threads = memory_new(n_threads, sizeof *threads, error);
    if (!threads)
        return false;

    Pipeline pipeline = {.finder = finder,
                         .job = job,
                         .n_threads = n_threads,
                         .listener = listener_now(),
                         .reading = PTHREAD_MUTEX_INITIALIZER,
                         .guard = PTHREAD_MUTEX_INITIALIZER,
                         .counting.changed = PTHREAD_COND_INITIALIZER,
                         .writing.changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < n_threads; i++)
        threads[i] = (WorkerThread){.pipeline = &pipeline, .worker = &finder->workers.items[i]};
    size_t started = 1;
    for (; started < n_threads; started++) {
        const int cause =
            pthread_create(&threads[started].handle, NULL, run_thread, &threads[started]);
        if (cause != 0) {
            FAIL(error, ENNRING_ERROR_MEMORY, "cannot start a thread: %s", strerror(cause));
            give_up(&pipeline, error);
            break;
        }
    }
    run_thread(&threads[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i].handle, NULL);
    free(threads);
    if (pipeline.has_failed)
        *error = pipeline.error;
    return !pipeline.has_failed;
}

bool memory_job_begin(MemoryJob *memory, const Finder *finder, const Batch *events, Unit unit,
                      Batch *results, Error *error) {
    replay_init(&memory->replay, events, events->count[EVENTS]);
    memory->replay.source.provenance.unit = unit;
    memory->collector = collector_of(results);
    memory->job = (Job){&memory->replay.source, .sink = &memory->collector.sink};
    return batch_reset(results, result_parts(finder, memory->job.source), error);
}

bool pipeline_find(Finder *finder, const Batch *events, Unit unit, Batch *results, Error *error) {
    MemoryJob memory;
    const bool ok = memory_job_begin(&memory, finder, events, unit, results, error);
    memory.job.is_quiet = true;
    return ok && pipeline_run(finder, &memory.job, error);
}

bool pipeline_copy(Job *job, Error *error) {
    Sink *sink = job->sink;
    Batch batch = {0};
    bool ok = true;
    while (ok && (ok = job->source->read(job->source, &batch, COPY_LIMIT, error)) &&
           batch.count[EVENTS] > 0)
        ok = job_add(job, NULL, &batch, error) && sink->write(sink, &batch, error) &&
             (!sink->drain || sink->drain(sink, error));
    batch_free(&batch);
    return ok;
}
