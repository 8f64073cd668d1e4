#include "core/tune/study.h"

#include "core/analysis/simulate/simulate.h"
#include "core/base/call.h"
#include "core/base/clock.h"
#include "core/base/listener.h"
#include "core/config/preset.h"

#include <stdlib.h>
#include <strings.h>

/* One unit of effort, in seconds of a usual core. */
#define UNIT_WORK 150.0

#define LEAST_CARE 0.5

Study *study_open(Finder *finder, const Source *events, ennring_tuning options, Error *error) {
    if (!config_check_unit(&finder->config, finder_unit(finder, events->provenance.unit), error))
        return NULL;
    Study *study = memory_new(1, sizeof *study, error);
    if (!study)
        return NULL;
    catch_gsl_errors();
    *study = (Study){finder,
                     options,
                     finder->config,
                     finder->config,
                     finder->options,
                     gsl_rng_alloc(gsl_rng_taus2),
                     .start = seconds_now()};
    if (!study->random) {
        free(study);
        return FAIL_MEMORY(error), NULL;
    }
    gsl_rng_set(study->random, options.seed + 1);
    study->effort = options.seconds > 0
                        ? CLAMPED(options.seconds / UNIT_WORK, 0.02, 1)
                        : DEFAULT_EFFORT * (options.effort > 0 ? options.effort : 1);
    study->care =
        options.seconds > 0
            ? study->effort
            : fmax(study->effort, LEAST_CARE * pow(fmin(study->effort / FULL_EFFORT, 1), 4));
    config_convert(&study->config, finder_unit(finder, events->provenance.unit));
    finder->options = (ennring_options){.timed = finder->options.timed};
    finder->wants_features = true;
    return study;
}

void study_close(Study *study) {
    Finder *finder = study->finder;
    finder->config = study->lent_config;
    finder->options = study->lent_options;
    finder->detector.unit = UNIT_UNKNOWN;
    finder->wants_features = false;
    gsl_rng_free(study->random);
    free(study->neighbours.items);
    free(study);
}

enum { DISTANCE_STEPS = 48 };

bool count_neighbours(Study *study, const Batch *events, Error *error) {
    enum { PROBES = 500 };
    const ToyKeys *camera = &study->config.toy;
    if (!ARRAY_RESERVE(study->neighbours, DISTANCE_STEPS, error))
        return false;
    double *counts = memset(study->neighbours.items, 0, DISTANCE_STEPS * sizeof(double));
    study->hits_an_event = (double)events->count[HITS] / (double)events->count[EVENTS];
    study->nearest = hypot(camera->camera_max_x - camera->camera_min_x,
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
                                              study->nearest));
            counts[(size_t)CLAMPED(step, 0, DISTANCE_STEPS - 1)] += 1.0 / PROBES;
        }
    }
    for (size_t step = 1; step < DISTANCE_STEPS; step++)
        counts[step] += counts[step - 1];
    return true;
}

/* The constants are microseconds, fitted to `bench` on several detectors. */
double estimated_cost(const Study *study, const Config *config) {
    const FinderKeys *keys = &config->finder;
    const RingClass first = config_class(config, 0);
    const double open_share = 0.2 + 0.25 * fmin(keys->keep_gain, 3);
    const double seeds = (keys->first_seeds + open_share * (keys->rounds - 1) * keys->seeds) /
                         (first.photons > 0 ? fmax(first.photons, 5) : 16);
    const double refits = keys->rounds * keys->refits + keys->final_refits;
    const double step = round(2 * log2(2 * first.nominal_radius / study->nearest));
    const double near = study->neighbours.items[(size_t)CLAMPED(step, 0, DISTANCE_STEPS - 1)];
    const double blocks =
        fmin(0.5 + first.nominal_radius / (7.6 * keys->vote_tolerance * keys->hit_sigma), 32);
    return 1e-6 * (1 + study->hits_an_event * (0.06 + seeds * (0.3 + 0.0026 * near * (1 + blocks)) +
                                               0.012 * (1 + near / 60) * (refits + keys->rounds)));
}

double work_left(const Study *study) {
    if (study->options.seconds == 0)
        return fmax(UNIT_WORK * study->effort - study->work_done, 0);
    const double speed = study->search_seconds > 0 ? study->work_done / study->search_seconds : 1;
    return 0.7 * speed * fmax(study->options.seconds - (seconds_now() - study->start), 0);
}

void use_config(Study *study, const Config *config) {
    study->finder->config = *config;
    study->finder->detector.unit = UNIT_UNKNOWN;
}

bool find_above(Study *study, const Config *config, double cut, const Batch *events, Batch *results,
                Error *error) {
    Finder *finder = study->finder;
    const double start = seconds_now();
    use_config(study, config);
    finder->config.finder.min_score = cut;
    if (!config_check(&finder->config, error) ||
        !pipeline_find(finder, events, config->length_unit, results, error))
        return false;
    study->search_seconds += seconds_now() - start;
    study->work_done += estimated_cost(study, config) * (double)events->count[EVENTS];
    study->n_searched += (int64_t)events->count[EVENTS];
    return report_progress(study->work_done / (study->work_done + work_left(study) + 1e-9),
                           study->n_searched, error);
}

bool find_with(Study *study, const Config *config, const Batch *events, Batch *results,
               Error *error) {
    return find_above(study, config, config->finder.min_score, events, results, error);
}

bool take_events(const Batch *events, size_t first, double count, Batch *view, Error *error) {
    enum { FEWEST = 20 };
    const size_t taken = (size_t)fmin(fmax(count, FEWEST), (double)events->count[EVENTS]);
    return batch_view(view, events, LESSER(first, events->count[EVENTS] - taken), taken, error);
}

bool simulate_events(Study *study, const Config *config, size_t count, Batch *events,
                     Error *error) {
    const ennring_beam beam = {.n_events = (int64_t)count,
                               .seed = (uint32_t)gsl_rng_uniform_int(study->random, 1UL << 31U)};
    Source *source = simulator_open(config, beam, error);
    const bool ok =
        source && source->read(source, events, (BatchLimit){SIZE_MAX, SIZE_MAX, NULL}, error);
    source_free(source);
    events->parts &= ~(unsigned)TRACK_PARTS;
    return ok;
}

bool keep_settings(const Study *study, Config *config, Error *error) {
    const Unit unit = config->length_unit;
    const bool ok =
        preset_override(config, study->options.settings, study->options.n_settings, error);
    config_convert(config, unit);
    return ok;
}

bool is_fixed(const Study *study, const char *key) {
    for (size_t i = 0; i < study->options.n_settings; i++) {
        const char *setting = study->options.settings[i] + strspn(study->options.settings[i], " ");
        if (strcspn(setting, " =:") == strlen(key) && strncasecmp(setting, key, strlen(key)) == 0)
            return true;
    }
    return false;
}

bool is_radiator_key_fixed(const Study *study, const Radiator *radiator, const char *key) {
    char name[4 * NAME_SIZE];
    snprintf(name, sizeof name, "radiator.%s.%s", radiator->name, key);
    return is_fixed(study, name);
}
