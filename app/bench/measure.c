#include "app/bench/study.h"
#include "app/console.h"

#include "app/signals.h"
#include "core/base/clock.h"
#include "core/base/folders.h"

#include <errno.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <limits.h>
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

/* Event by event, so that the size of batches does not enter. Fits are no part of the promise. */
static int add_to_checksum(void *context, const ennring_batch *batch) {
    uint64_t *sum = context;
    const ennring_rings *rings = ennring_batch_rings(batch);
    for (size_t event = 0; event < rings->n_events; event++) {
        const ENNOutput own = ennring_event_rings(rings, event);
        const float *const columns[] = {own.x, own.y, own.r, own.chi2, own.score};
        *sum = mixed(*sum, &own.status, sizeof own.status);
        for (size_t i = 0; i < LENGTH_OF(columns); i++)
            *sum = mixed(*sum, columns[i], own.n_rings * sizeof(float));
        *sum = mixed(*sum, own.n_hits, own.n_rings * sizeof *own.n_hits);
        if (rings->t)
            *sum = mixed(*sum, rings->t + own.first_ring, own.n_rings * sizeof *rings->t);
        *sum = mixed(*sum, own.hit_index + own.hit_offsets[0],
                     (size_t)(own.hit_offsets[own.n_rings] - own.hit_offsets[0]) *
                         sizeof *own.hit_index);
    }
    return 0;
}

static bool replay_events(const Study *study, ennring_finder *finder, size_t count,
                          ennring_writer *writer, ennring_totals *totals, Error *error) {
    ennring_reader *reader;
    const bool ok = !ennring_reader_of_batch(study->events, count, &reader, error) &&
                    !ennring_find_stream(finder, reader, writer, totals, error);
    ennring_reader_free(reader);
    return ok;
}

/* All that `find` does once its finder is open. */
static bool run_files(const Study *study, ennring_finder *finder, const char *path,
                      ennring_totals *totals, Error *error) {
    Context job = {study->options, .config = study->context->config};
    int64_t level = 0;
    const bool ok =
        option_integer(study->options, OPT_COMPRESS, 0, 9, &level, error) &&
        setup_events(&job, study->options->n_paths, ENNRING_EVENTS_WITHOUT_TRUTH, error) &&
        !ennring_writer_open(
            path, &(ennring_writing){sizeof(ennring_writing), .compression = (uint32_t)level},
            &job.writer, error) &&
        !ennring_find_stream(finder, job.events, job.writer, totals, error) &&
        !ennring_writer_commit(job.writer, error);
    job.config = NULL;
    context_close(&job);
    return ok;
}

static size_t events_in_a_run(const Study *study, const Point *point) {
    const bool has_gpu = point->hardware.has_gpu;
    if (study->count > 0)
        return (size_t)study->count * (study->is_weak && !has_gpu ? point->cores : 1);
    const size_t cores = study->is_weak ? point->cores : study->most_cores;
    const size_t hits =
        has_gpu ? HITS_FOR_A_GPU : HITS_PER_CORE * cores / (point->is_reference ? 4 : 1);
    const size_t n_events = ennring_batch_events(study->events);
    return 1 + hits * n_events / (ennring_batch_column(study->events, "hits/x").length + n_events);
}

static bool run_once(const Study *study, ennring_finder *finder, Point *point, double *rate,
                     Error *error) {
    ennring_totals totals = {.size = sizeof totals};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/ennring-bench-%ld.h5", scratch_folder(), (long)getpid());
    const double start = seconds_now();
    const bool ok =
        study->is_file_to_file
            ? run_files(study, finder, path, &totals, error)
            : replay_events(study, finder, events_in_a_run(study, point), NULL, &totals, error);
    *rate = (double)totals.events / (seconds_now() - start);
    if (ok && study->is_file_to_file)
        remove(path);
    point->n_events = totals.events;
    point->n_hits = totals.hits;
    return ok;
}

/* The warm-up makes the machine code, and grows the buffers of every thread. Only it gives
 * warnings. */
static bool warm_up(const Study *study, ennring_finder *finder, Point *point, Error *error) {
    ennring_writer *summer;
    point->checksum = 1;
    const bool ok =
        !ennring_writer_of_function(add_to_checksum, &point->checksum, &summer, error) &&
        replay_events(study, finder, study->n_loaded, summer, NULL, error);
    ennring_writer_free(summer);
    end_progress();
    ennring_listen(NULL);
    return ok &&
           replay_events(study, finder, 1 + events_in_a_run(study, point) / 4, NULL, NULL, error);
}

static bool time_runs(const Study *study, ennring_finder *finder, size_t repeats, Point *point,
                      Error *error) {
    double *rates = memory_new(repeats, sizeof *rates, error);
    bool ok = rates && warm_up(study, finder, point, error);
    ennring_finder_take_times(finder, point->stage_seconds, MOST_STAGES);
    for (size_t i = 0; ok && i < repeats; i++)
        ok = run_once(study, finder, point, &rates[i], error);
    if (ok) {
        gsl_sort(rates, 1, repeats);
        point->rate = gsl_stats_median_from_sorted_data(rates, 1, repeats);
        point->lowest_rate = rates[0];
        point->highest_rate = rates[repeats - 1];
        ennring_finder_take_times(finder, point->stage_seconds, MOST_STAGES);
        for (size_t stage = 0; stage < MOST_STAGES; stage++)
            point->stage_seconds[stage] /= (double)point->n_events * (double)repeats;
    }
    free(rates);
    return ok;
}

static bool measure_with(const Study *study, bool is_timed, Point *point, Error *error) {
    ennring_finder *finder;
    ennring_options wanted = study->finding;
    wanted.device = point->device;
    wanted.cores = point->cores;
    wanted.sub_devices = point->sub_devices;
    wanted.timed = is_timed;
    if (ennring_finder_create(&wanted, &finder, error))
        return false;
    point->hardware = *ennring_finder_hardware(finder);
    point->is_reference = !point->hardware.has_cpu && !point->hardware.has_gpu;
    const size_t repeats = is_timed && point->hardware.has_gpu ? 1 : (size_t)study->repeats;
    const bool ok = time_runs(study, finder, repeats, point, error);
    ennring_finder_free(finder);
    return ok;
}

/* On a CPU, the stages are timed in the very runs that give the rate. Timing slows a GPU, so its
 * rate comes from runs of their own. */
static bool measure_here(const Study *study, Point *point, Error *error) {
    if (!measure_with(study, true, point, error))
        return false;
    const Point timed = *point;
    const bool ok = !point->hardware.has_gpu || measure_with(study, false, point, error);
    memcpy(point->stage_seconds, timed.stage_seconds, sizeof timed.stage_seconds);
    return ok;
}

/* What the child leaves for its parent. */
typedef struct {
    Point point;
    Error error;
    bool ok;
} Outcome;

static void measure_in_child(const Study *study, Outcome *outcome) {
    outcome->ok = FAIL(&outcome->error, ENNRING_ERROR_DEVICE, "the measuring process died");
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) {
        FAIL(&outcome->error, ENNRING_ERROR_MEMORY, "cannot start a process: %s", strerror(errno));
    } else if (child > 0) {
        waitpid(child, NULL, 0);
    } else {
        prctl(PR_SET_PDEATHSIG, SIGTERM);

        outcome->ok =
            signals_watch(&outcome->error) && measure_here(study, &outcome->point, &outcome->error);
        ennring_abandon();
        _exit(0);
    }
}

bool measure_point(const Study *study, Point *point, Error *error) {
    Outcome *outcome =
        mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED)
        return FAIL_MEMORY(error);
    outcome->point = *point;
    measure_in_child(study, outcome);
    const bool ok = outcome->ok;
    *point = outcome->point;
    *error = outcome->error;
    munmap(outcome, sizeof *outcome);
    return ok;
}
