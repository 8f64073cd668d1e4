#include "app/bench/study.h"
#include "app/console.h"
#include "app/drivers.h"
#include "app/setup.h"
#include "app/signals.h"
#include "core/base/clock.h"
#include "core/run/replay.h"

#include <errno.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Hits in a run, unless --count is given: enough that its start and end do not show. */
enum { HITS_PER_CORE = 1 << 21, HITS_FOR_A_GPU = 1 << 28 };

static uint64_t mixed(uint64_t sum, const void *values, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)values)[i]) * 0x100000001B3; /* FNV-1a */
    return sum;
}

/* Event by event, so that the size of batches does not enter. */
static bool add_to_checksum(void *context, const Batch *batch, Error *error) {
    uint64_t *sum = context;
    (void)error;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        size_t begin[LEVEL_COUNT];
        size_t end[LEVEL_COUNT];
        batch_event_start(batch, event, begin);
        batch_event_start(batch, event + 1, end);
        *sum = mixed(*sum, &batch->status[event], sizeof *batch->status);
        for (const Column *column = COLUMNS; column < COLUMNS + COLUMN_COUNT; column++)
            if ((column->part & batch->parts & (PART_RINGS | PART_RING_TIMES)) &&
                column->into == VALUES)
                *sum = mixed(*sum,
                             batch_values(batch, (size_t)(column - COLUMNS), begin[column->level]),
                             (end[column->level] - begin[column->level]) * column->size);
    }
    return true;
}

typedef struct {
    Point *point;
    Output *output; /* or NULL */
} Counter;

static bool count_batch(void *context, const Batch *batch, Error *error) {
    const Counter *counter = context;
    counter->point->n_events += (int64_t)batch->count[EVENTS];
    counter->point->n_hits += (int64_t)batch->count[HITS];
    return !counter->output || output_sink(counter->output).write(counter->output, batch, error);
}

static bool drain(void *context, Error *error) {
    const Counter *counter = context;
    return output_sink(counter->output).drain(counter->output, error);
}

static bool replay_events(const Study *study, Finder *finder, size_t count, Sink sink,
                          Error *error) {
    Replay replay = replay_of(&study->events, count);
    Job job = study->job;
    job.source = replay_source(&replay);
    job.sink = sink;
    return pipeline_run(finder, &job, error);
}

/* All that `find` does once its finder is open. */
static bool run_files(const Study *study, Finder *finder, Point *point, Error *error) {
    Inputs inputs = {0};
    Output output = {0};
    Provenance provenance = {0};
    Counter counter = {point, &output};
    Job job = study->job;
    job.source = inputs_source(&inputs);
    job.sink = (Sink){&counter, count_batch, drain};
    char path[PATH_MAX];
    int64_t level = 0;
    snprintf(path, sizeof path, "%s/ennring-bench-%ld.h5", scratch_folder(), (long)getpid());
    const bool ok =
        option_integer(study->options, OPT_COMPRESS, 0, 9, &level, error) &&
        setup_inputs(study->options, FINDER_PARTS, study->unit, &inputs, error) &&
        output_open(&output, (Target){path, result_parts(&inputs, job.validation), (int)level},
                    false, error) &&
        pipeline_run(finder, &job, error) && inputs_describe(&inputs, &provenance, error) &&
        output_commit(&output, &provenance, error);
    if (ok)
        remove(path);
    provenance_free(&provenance);
    output_close(&output);
    inputs_close(&inputs);
    return ok;
}

static size_t events_in_a_run(const Study *study, const Point *point) {
    const size_t scale = study->is_weak && !point->has_gpu ? point->cores : 1;
    if (study->count > 0)
        return (size_t)study->count * scale;
    const size_t cores = study->is_weak ? point->cores : study->most_cores;
    const size_t hits =
        point->has_gpu ? HITS_FOR_A_GPU : HITS_PER_CORE * cores / (point->is_reference ? 4 : 1);
    const Batch *events = &study->events;
    return 1 + hits * events->count[EVENTS] / (events->count[HITS] + events->count[EVENTS]);
}

static bool run_once(const Study *study, Finder *finder, Point *point, double *rate, Error *error) {
    Counter counter = {point, NULL};
    point->n_events = point->n_hits = 0;
    const double start = seconds_now();
    const bool ok = study->is_file_to_file
                        ? run_files(study, finder, point, error)
                        : replay_events(study, finder, events_in_a_run(study, point),
                                        (Sink){&counter, count_batch, NULL}, error);
    *rate = (double)point->n_events / (seconds_now() - start);
    return ok;
}

/* The warm-up makes the machine code, and grows the buffers of every thread. */
static bool warm_up(const Study *study, Finder *finder, Point *point, Error *error) {
    Counter counter = {point, NULL};
    point->checksum = 1;
    return replay_events(study, finder, study->n_loaded,
                         (Sink){&point->checksum, add_to_checksum, NULL}, error) &&
           replay_events(study, finder, 1 + events_in_a_run(study, point) / 4,
                         (Sink){&counter, count_batch, NULL}, error);
}

static bool time_runs(const Study *study, Finder *finder, Point *point, Error *error) {
    const size_t repeats = (size_t)study->repeats;
    double *rates = memory_new(repeats, sizeof *rates, error);
    bool ok = rates && warm_up(study, finder, point, error);
    for (size_t i = 0; ok && i < repeats; i++)
        ok = run_once(study, finder, point, &rates[i], error);
    if (ok) {
        gsl_sort(rates, 1, repeats);
        point->rate = gsl_stats_median_from_sorted_data(rates, 1, repeats);
        point->lowest_rate = rates[0];
        point->highest_rate = rates[repeats - 1];
    }
    free(rates);
    return ok;
}

/* A run of its own, since a CPU launches its stages one by one only when they are timed. */
static bool time_stages(const Study *study, Point *point, Error *error) {
    Finder finder;
    Point timed = *point;
    double rate;
    const FinderOptions choice = {point->device, point->cores, point->sub_devices, true};
    bool ok = finder_open(&finder, &study->params, study->unit, &choice, error) &&
              warm_up(study, &finder, &timed, error);
    finder_take_times(&finder, point->stage_seconds);
    ok = ok && run_once(study, &finder, &timed, &rate, error);
    finder_take_times(&finder, point->stage_seconds);
    finder_close(&finder);
    for (size_t stage = 0; ok && stage < STAGE_COUNT; stage++)
        point->stage_seconds[stage] /= (double)timed.n_events;
    return ok && (timed.checksum == point->checksum ||
                  FAIL(error, ENNRING_ERROR_DEVICE, "%s gave other bits with its stages timed",
                       point->device_name));
}

static bool measure_here(const Study *study, Point *point, Error *error) {
    Finder finder;
    const FinderOptions choice = {point->device, point->cores, point->sub_devices, false};
    bool ok = finder_open(&finder, &study->params, study->unit, &choice, error);
    if (ok) {
        if (*finder.warning)
            WARN("%s", finder.warning);
        memcpy(point->device_name, finder.device, sizeof finder.device);
        memcpy(point->driver, finder.driver, sizeof finder.driver);
        point->has_gpu = finder.has_gpu;
        point->is_reference = finder.workers.count == 0;
        ok = time_runs(study, &finder, point, error);
    }
    finder_close(&finder);
    return ok && (point->is_reference || time_stages(study, point, error));
}

/* What the child leaves for its parent. */
typedef struct {
    Point point;
    Error error;
    bool ok;
} Outcome;

static void measure_in_child(const Study *study, Outcome *outcome, bool limits_threads) {
    outcome->ok = FAIL(&outcome->error, ENNRING_ERROR_DEVICE, "the measuring process died");
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) {
        FAIL(&outcome->error, ENNRING_ERROR_MEMORY, "cannot start a process: %s", strerror(errno));
    } else if (child > 0) {
        waitpid(child, NULL, 0);
    } else {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (limits_threads)
            drivers_limit_threads(outcome->point.cores);
        outcome->ok =
            signals_watch(&outcome->error) && measure_here(study, &outcome->point, &outcome->error);
        _exit(0);
    }
}

bool measure_point(const Study *study, Point *point, Error *error) {
    Outcome *outcome =
        mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED)
        return FAIL_MEMORY(error);
    outcome->point = *point;
    measure_in_child(study, outcome, false);
    if (!outcome->ok && outcome->error.code == ENNRING_ERROR_NO_SUB_DEVICES) {
        drivers_warn_of_limit(point->cores);
        measure_in_child(study, outcome, true);
    }
    const bool ok = outcome->ok;
    *point = outcome->point;
    *error = outcome->error;
    munmap(outcome, sizeof *outcome);
    return ok;
}
