/* Runs of the finder and the simulator, and what they cost. */
#include "core/analysis/tune/tuner.h"

#include "core/analysis/simulate/simulate.h"
#include "core/base/clock.h"
#include "core/base/listener.h"
#include "core/method/preset.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <strings.h>

/* The default effort, in seconds of a usual core. */
#define DEFAULT_WORK 220.0

Tuner *tuner_open(Finder *finder, const Source *events, ennring_tuning wish, Error *error) {
    Tuner *tuner = memory_new(1, sizeof *tuner, error);
    if (!tuner)
        return NULL;
    gsl_set_error_handler_off();
    *tuner = (Tuner){finder,
                     wish,
                     finder->config,
                     finder->config,
                     finder->options,
                     gsl_rng_alloc(gsl_rng_taus2),
                     .start = seconds_now()};
    if (!tuner->random) {
        free(tuner);
        return FAIL_MEMORY(error), NULL;
    }
    gsl_rng_set(tuner->random, wish.seed + 1);
    tuner->effort = wish.seconds > 0  ? CLAMPED(wish.seconds / 150, 0.02, 1)
                    : wish.effort > 0 ? wish.effort
                                      : 1;
    config_convert(&tuner->config, finder_unit(finder, events->provenance.unit));
    finder->options = (ennring_options){.timed = finder->options.timed};
    finder->wants_features = true;
    return tuner;
}

void tuner_close(Tuner *tuner) {
    Finder *finder = tuner->finder;
    finder->config = tuner->lent_config;
    finder->options = tuner->lent_options;
    finder->model_unit = UNIT_UNKNOWN;
    finder->wants_features = false;
    gsl_rng_free(tuner->random);
    free(tuner->neighbours.items);
    batch_free(&tuner->tracked);
    free(tuner);
}

double quantile(Numbers *numbers, double share) {
    if (numbers->count == 0)
        return NAN;
    size_t sorted = 1;
    while (sorted < numbers->count && numbers->items[sorted - 1] <= numbers->items[sorted])
        sorted++;
    if (sorted < numbers->count)
        gsl_sort(numbers->items, 1, numbers->count);
    return gsl_stats_quantile_from_sorted_data(numbers->items, 1, numbers->count, share);
}

enum { DISTANCE_STEPS = 48 };

bool count_neighbours(Tuner *tuner, const Batch *events, Error *error) {
    enum { PROBES = 500 };
    const SimulationKeys *camera = &tuner->config.simulation;
    if (!ARRAY_RESERVE(tuner->neighbours, DISTANCE_STEPS, error))
        return false;
    double *counts = memset(tuner->neighbours.items, 0, DISTANCE_STEPS * sizeof(double));
    tuner->hits_an_event = (double)events->count[HITS] / (double)events->count[EVENTS];
    tuner->nearest = hypot(camera->camera_max_x - camera->camera_min_x,
                           camera->camera_max_y - camera->camera_min_y) *
                     exp2(-0.5 * (DISTANCE_STEPS - 1));
    for (size_t probe = 0, event = 0; probe < PROBES; probe++) {
        const int64_t hit = (int64_t)(probe * events->count[HITS] / PROBES);
        while (events->hit_offsets[event + 1] <= hit)
            event++;
        for (int64_t other = events->hit_offsets[event]; other < events->hit_offsets[event + 1];
             other++) {
            const double step = ceil(2 * log2(hypotf(events->x[other] - events->x[hit],
                                                     events->y[other] - events->y[hit]) /
                                              tuner->nearest));
            counts[(size_t)CLAMPED(step, 0, DISTANCE_STEPS - 1)] += 1.0 / PROBES;
        }
    }
    for (size_t step = 1; step < DISTANCE_STEPS; step++)
        counts[step] += counts[step - 1];
    return true;
}

/* The constants are microseconds, fitted to `bench` on several detectors. */
double estimated_cost(const Tuner *tuner, const Config *config) {
    const FinderKeys *keys = &config->finder;
    const RingClass first = config_class(config, 0);
    const double open_share = 0.2 + 0.25 * fmin(keys->keep_gain, 3);
    const double seeds = (keys->first_seeds + open_share * (keys->rounds - 1) * keys->seeds) /
                         (first.photons > 0 ? fmax(first.photons, 5) : 16);
    const double refits = keys->rounds * keys->refits + keys->final_refits;
    const double step = round(2 * log2(2 * first.nominal_radius / tuner->nearest));
    const double near = tuner->neighbours.items[(size_t)CLAMPED(step, 0, DISTANCE_STEPS - 1)];
    const double blocks =
        fmin(0.5 + first.nominal_radius / (7.6 * keys->vote_tolerance * keys->hit_sigma), 32);
    return 1e-6 * (1 + tuner->hits_an_event * (0.06 + seeds * (0.3 + 0.0012 * near * (1 + blocks)) +
                                               0.012 * (refits + keys->rounds)));
}

double work_left(const Tuner *tuner) {
    if (tuner->wish.seconds == 0)
        return fmax(DEFAULT_WORK * tuner->effort - tuner->work_done, 0);
    const double speed = tuner->search_seconds > 0 ? tuner->work_done / tuner->search_seconds : 1;
    return 0.7 * speed * fmax(tuner->wish.seconds - (seconds_now() - tuner->start), 0);
}

bool find_with(Tuner *tuner, const Config *config, const Batch *events, Batch *results,
               Error *error) {
    Finder *finder = tuner->finder;
    const double start = seconds_now();
    finder->config = *config;
    finder->model_unit = UNIT_UNKNOWN;
    if (!config_check(config, error) ||
        !pipeline_find(finder, events, config->length_unit, true, results, error))
        return false;
    tuner->search_seconds += seconds_now() - start;
    tuner->work_done += estimated_cost(tuner, config) * (double)events->count[EVENTS];
    tuner->n_searched += (int64_t)events->count[EVENTS];
    return report_progress(tuner->work_done / (tuner->work_done + work_left(tuner) + 1e-9),
                           tuner->n_searched, error);
}

bool take_events(const Batch *events, size_t first, double count, Batch *view, Error *error) {
    enum { FEWEST = 20 };
    const size_t taken = (size_t)fmin(fmax(count, FEWEST), (double)events->count[EVENTS]);
    return batch_view(view, events, LESSER(first, events->count[EVENTS] - taken), taken, error);
}

bool simulate_events(Tuner *tuner, const Config *config, size_t count, Batch *events,
                     Error *error) {
    const ennring_beam beam = {.n_events = (int64_t)count,
                               .seed = (uint32_t)gsl_rng_uniform_int(tuner->random, 1UL << 31U)};
    Source *source = simulator_open(config, beam, error);
    const bool ok =
        source && source->read(source, events, (BatchLimit){SIZE_MAX, SIZE_MAX, NULL}, error);
    source_free(source);
    events->parts &= ~(unsigned)TRACK_PARTS;
    return ok;
}

void clear_simulation(Config *config) {
    config->simulation = (SimulationKeys){.cameras = 1,
                                          .tube_pixels = 1,
                                          .pixel_pitch = 1,
                                          .smallest_ring = 1,
                                          .largest_ring = 1,
                                          .axis_ratio = 1,
                                          .cluster_hits = 4,
                                          .time_spread = 1,
                                          .lowest_momentum = 1,
                                          .highest_momentum = 1,
                                          .most_primaries = 1e6,
                                          .measured_events = 1};
}

bool keep_settings(const Tuner *tuner, Config *config, Error *error) {
    const Unit unit = config->length_unit;
    const bool ok = preset_override(config, tuner->wish.settings, tuner->wish.n_settings, error);
    config_convert(config, unit);
    return ok;
}

bool is_fixed(const Tuner *tuner, const char *key) {
    for (size_t i = 0; i < tuner->wish.n_settings; i++) {
        const char *setting = tuner->wish.settings[i] + strspn(tuner->wish.settings[i], " ");
        if (strcspn(setting, " =:") == strlen(key) && strncasecmp(setting, key, strlen(key)) == 0)
            return true;
    }
    return false;
}
