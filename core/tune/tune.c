#include "core/tune/tune.h"

#include "core/base/listener.h"
#include "core/config/preset.h"
#include "core/config/starts.h"
#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/imitation.h"
#include "core/tune/judge.h"
#include "core/tune/radiators.h"
#include "core/tune/sample.h"
#include "core/tune/search.h"
#include "core/tune/survey.h"
#include "core/tune/training.h"
#include "kernels/score.h"

#include <stdlib.h>

enum { FEWEST_EVENTS = 40, FEWEST_HITS = 1500 };

#define HELD_ASIDE 0.15

/* Until they are measured, rings are taken to be nearly circles. */
#define FIRST_ELLIPTICITY 0.01

typedef struct {
    Batch all, studied, aside; /* the last two are views */
    Batch simulated, results;
    Batch tracked; /* some events as they came, if they have tracks */
    bool has_truth, has_labels, has_times;
} Samples;

/* How far the hits lie from the nearest true circle, which needs no labels. */
static double guess_width(const Batch *events, size_t event, size_t ring) {
    enum { NEAREST = 6 };
    const ENNInput hits = batch_event_hits(events, event);
    double nearest[NEAREST + 1];
    size_t count = 0;
    for (size_t hit = 0; hit < hits.n_hits; hit++) {
        size_t place = count;
        const double distance =
            fabsf(hypotf(hits.x[hit] - events->true_x[ring], hits.y[hit] - events->true_y[ring]) -
                  events->true_r[ring]);
        for (; place > 0 && nearest[place - 1] > distance; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = distance;
        count = LESSER(count + 1, NEAREST);
    }
    return count == NEAREST ? 2 * nearest[NEAREST - 1] : INFINITY;
}

/* Circles without hits enough near them would only widen the range. */
static bool classes_from_truth(Study *study, const Batch *events, Error *error) {
    Numbers radii = {0};
    Numbers widths = {0};
    bool ok = true;
    for (size_t event = 0; ok && event < events->count[EVENTS] && radii.count < 20000; event++) {
        for (size_t ring = (size_t)events->truth_offsets[event];
             ok && ring < (size_t)events->truth_offsets[event + 1]; ring++) {
            const double width = guess_width(events, event, ring);
            if (width < events->true_r[ring] / 3)
                ok = ARRAY_PUSH(radii, events->true_r[ring], error) &&
                     ARRAY_PUSH(widths,
                                fmax(fmax(width, 0.3 * study->pitch), events->true_r[ring] / 1000),
                                error);
        }
    }
    ok = ok && divide_into_classes(study, &radii, &widths, error);
    free(radii.items);
    free(widths.items);
    return ok;
}

/* Rings are measured as they are found, so this search favours no radius, reaches a little
 * beyond the range so far, and hides no faint ring. */
static bool find_without_bias(Study *study, const Batch *events, Batch *results, Error *error) {
    Config *open = memory_new(1, sizeof *open, error);
    if (!open)
        return false;
    *open = study->config;
    config_start_effort(open, false);
    open->finder.price_slope = open->finder.photon_pull = 0;
    open->finder.list_floor = 0.02;
    open->finder.min_score = EVEN_SCORE;
    for (RingClass *own = open->classes; own < open->classes + open->n_classes; own++) {
        const RingClass seen = config_class(&study->config, (size_t)(own - open->classes));
        set_radii(open, (size_t)(own - open->classes), 0.9 * seen.min_radius, seen.nominal_radius,
                  1.05 * seen.max_radius, 0.3);
        for (size_t i = 0; i < N_QUANTILES; i++)
            own->radii[i] = NAN;
    }
    const bool ok =
        keep_settings(study, open, error) && find_with(study, open, events, results, error);
    free(open);
    return ok;
}

/* Each turn measures with the widths and the classes of the last. */
static bool measure_detector(Study *study, Samples *samples, Error *error) {
    enum { TURNS = 3 };
    Config *config = &study->config;
    Batch *events = &samples->all;
    Batch view = {0};
    bool ok = samples->has_truth ? classes_from_truth(study, events, error)
                                 : survey_rings(study, events, error);
    config_start_effort(config, study->options.fast);
    config->finder.noise_density = CLAMPED(
        0.2 * study->hits_an_event * pow(config->finder.hit_sigma, 2) / live_area(&config->map),
        1e-8, 1);
    ok = ok && keep_settings(study, config, error);
    for (int turn = 0; ok && turn < TURNS; turn++) {
        const double count =
            (turn + 1 < TURNS ? 1 : 4) * study->effort / estimated_cost(study, config);
        ok = (samples->has_labels || !samples->has_truth ||
              label_by_circles(study, events, error)) &&
             take_events(events, 0, count, &view, error) &&
             (samples->has_truth ? rings_of_truth(&view, &samples->results, error)
                                 : find_without_bias(study, &view, &samples->results, error)) &&
             adopt_measures(study, &view, &samples->results, error);
    }
    batch_free(&view);
    return ok;
}

static bool simulate_sample(Study *study, Samples *samples, int turns, Error *error) {
    const double count = fmin(3e6 * fmin(study->effort, 2) / study->hits_an_event, 40000);
    return match_simulation(study, &study->config, &samples->studied, turns, error) &&
           simulate_events(study, &study->config, (size_t)fmax(count, 200), &samples->simulated,
                           error);
}

/* The network and the keys are improved in turn, in ever smaller steps. */
static bool set_search(Study *study, Samples *samples, Error *error) {
    static const struct {
        double effort_share, keys_share, step;
    } STAGES[] = {{0.06, 0.2, 1}, {0, 0.27, 1}, {0.15, 0.42, 0.8}, {0, 0.7, 0.5}};
    const Batch *events = samples->has_truth ? &samples->studied : &samples->simulated;
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH_OF(STAGES); i++) {
        ok = (samples->has_truth || i % 2 ||
              simulate_sample(study, samples, i == 0 ? 5 : 3, error)) &&
             train_score(study, events, 0.015 * work_left(study), 700000, error) &&
             (STAGES[i].effort_share == 0 ||
              choose_effort(study, events, STAGES[i].effort_share * work_left(study), error)) &&
             improve_keys(study, events, STAGES[i].keys_share * work_left(study), STAGES[i].step,
                          error);
    }
    ok = ok && (!samples->has_truth ||
                match_simulation(study, &study->config, &samples->studied, 6, error));
    study->config.finder.crosstalk = study->config.toy.pixel_crosstalk;
    return ok && keep_settings(study, &study->config, error);
}

/* The usual photons, as the finder counts them, and the spread of the fits' pulls. */
static bool calibrate(Study *study, const Batch *events, Batch *results, Error *error) {
    Config *config = &study->config;
    Numbers photons = {0};
    Evaluation evaluation = {0};
    study->finder->options.validate = true;
    bool ok = find_with(study, config, events, results, error) &&
              judge_results(events, results, &evaluation, error);
    study->finder->options.validate = false;
    for (size_t i = 0; ok && i < config->n_classes; i++) {
        const RingClass own = config_class(config, i);
        photons.count = 0;
        for (size_t ring = 0; ok && ring < results->count[RINGS]; ring++)
            if (class_of_ring(config, results, ring) == i)
                ok = ARRAY_PUSH(photons,
                                pow(results->feature_photons[ring], 2) /
                                    results->feature_visible[ring] /
                                    radius_factor(&own, results->ring_r[ring]),
                                error);
        if (photons.count > 0)
            config->classes[i].photons = fmin(quantile(&photons, 0.55), 1e4);
    }
    double squares[2] = {0};
    double count = 0;
    for (const TrueRing *ring = evaluation.findable.items;
         ok && ring < evaluation.findable.items + evaluation.findable.count; ring++) {
        if (!(fabsf(ring->pull_x) + fabsf(ring->pull_y) + fabsf(ring->pull_r) < 30))
            continue;
        squares[0] += (ring->pull_x * ring->pull_x + ring->pull_y * ring->pull_y) / 2;
        squares[1] += ring->pull_r * ring->pull_r;
        count++;
    }
    if (count > 20) {
        config->finder.centre_error_scale = CLAMPED(sqrt(squares[0] / count), 0.1, 10);
        config->finder.radius_error_scale = CLAMPED(sqrt(squares[1] / count), 0.1, 10);
    }
    free(photons.items);
    evaluation_free(&evaluation);
    return ok && keep_settings(study, config, error);
}

static bool set_score(Study *study, Samples *samples, Error *error) {
    const Batch *events = samples->has_truth ? &samples->studied : &samples->simulated;
    const double work = fmax(work_left(study), 0.3);
    const double count = work / estimated_cost(study, &study->config);
    Batch view = {0};
    Merit merit;
    bool ok = take_events(events, 0, 0.1 * count, &view, error) &&
              calibrate(study, &view, &samples->results, error) &&
              train_score(study, events, 0.45 * work, 5000000, error) &&
              take_events(samples->has_truth ? &samples->all : events, SIZE_MAX, 0.3 * count, &view,
                          error) &&
              judge_config(study, &study->config, &view, &merit, error);
    if (ok)
        study->config.finder.min_score = merit.cut;
    batch_free(&view);
    return ok && keep_settings(study, &study->config, error);
}

static void report_detector(const Study *study, const Samples *samples, FigureList *figures) {
    const Config *config = &study->config;
    figures_add(figures, (double)samples->all.count[EVENTS], "events");
    figures_add(figures, (double)samples->aside.count[EVENTS], "events_held_aside");
    figures_add(figures, samples->has_truth + samples->has_labels, "truth_level");
    figures_add(figures, study->pitch > 0 ? study->pitch : NAN, "pixel_pitch");
    figures_add(figures, live_area(&config->map), "live_area");
    figures_add(figures, (double)config->n_masked, "hot_pixels");
    figures_add(figures, config->toy.noise_hits, "noise_hits");
    figures_add(figures, config->toy.pixel_crosstalk, "crosstalk");
    figures_add(figures, config->toy.clusters, "clusters");
    figures_add(figures, config->finder.photon_tails, "tail_share");
    figures_add(figures, samples->has_times ? config->toy.time_spread : NAN, "time_spread");
    figures_add(figures, (double)config->n_classes, "classes");
    for (size_t i = 0; i < config->n_classes; i++) {
        const RingClass own = config_class(config, i);
        figures_add(figures, own.min_radius, "class_%zu_min_radius", i);
        figures_add(figures, own.nominal_radius, "class_%zu_radius", i);
        figures_add(figures, own.max_radius, "class_%zu_max_radius", i);
        figures_add(figures, own.spread * config->finder.hit_sigma, "class_%zu_width", i);
        figures_add(figures, own.photons, "class_%zu_photons", i);
        figures_add(figures, own.rings, "class_%zu_rings", i);
    }
}

/* A ring with the hits of two counts as a ghost, so the cut takes most of them. */
static bool check_pairs(Study *study, const Batch *events, Batch *results, Error *error) {
    FinderKeys *keys = &study->config.finder;
    const double kept = keys->keep_pairs;
    keys->keep_pairs = 1;
    const bool ok = find_with(study, &study->config, events, results, error);
    keys->keep_pairs = kept;
    double cut = 0;
    for (size_t ring = 0; ok && ring < results->count[RINGS]; ring++)
        cut += results->score[ring] <= keys->min_score;
    if (kept == 0 && cut > 0.04 * (double)results->count[RINGS])
        warn("%.0f%% of the rings are likely pairs, too close to divide, and fall under the cut on "
             "the score; keep_pairs=1 reports them, with is_pair",
             100 * cut / (double)results->count[RINGS]);
    return ok;
}

/* Without truth, the expectations come from new simulated events, and hold as far as those resemble
 * the events that were held aside. */
static bool check_result(Study *study, Samples *samples, FigureList *figures, Error *error) {
    const double count = fmax(3 * study->effort / estimated_cost(study, &study->config), 100);
    Batch view = {0};
    Evaluation evaluation = {0};
    bool ok = take_events(&samples->aside, 0, count, &view, error) &&
              check_pairs(study, &view, &samples->results, error) &&
              find_with(study, &study->config, &view, &samples->results, error);
    const double seen = (double)samples->results.count[RINGS];
    const double n_seen_in = (double)view.count[EVENTS];
    ok = ok &&
         (samples->has_truth ||
          (simulate_events(study, &study->config, (size_t)fmin(count, 10000), &samples->simulated,
                           error) &&
           find_with(study, &study->config, &samples->simulated, &samples->results, error))) &&
         judge_results(samples->has_truth ? &view : &samples->simulated, &samples->results,
                       &evaluation, error);
    const Figures expected = evaluation_figures(&evaluation, -INFINITY);
    if (ok && seen == 0)
        ok = FAIL_FILE(error,
                       "no rings are found in the events held aside, if ghosts are kept under %g; "
                       "allow more, or give more events",
                       study->options.max_ghosts);
    const double awaited = expected.rings_per_event * n_seen_in;
    if (ok && fabs(seen - awaited) > 0.15 * awaited + 4 * sqrt(awaited))
        warn("the events held aside have %.3g rings each, but the measured model gives %.3g; the "
             "expected figures may be off",
             seen / n_seen_in, expected.rings_per_event);
    const double n_found = (double)evaluation.found.count, most = study->options.max_ghosts;
    if (ok &&
        (expected.ghost_rate - most) * n_found > 0.2 * most * n_found + 2 * sqrt(most * n_found))
        warn("%.0f%% of the rings are expected to be ghosts, which is more than was allowed. No "
             "cut removes plain rings that hold the hits of two; their is_pair and probability "
             "mark them",
             100 * expected.ghost_rate);
    figures_add(figures, seen / n_seen_in, "rings_per_event");
    figures_add(figures, expected.reference_efficiency, "expected_reference_efficiency");
    figures_add(figures, expected.findable_efficiency, "expected_findable_efficiency");
    figures_add(figures, expected.ghost_rate, "expected_ghost_rate");
    evaluation_free(&evaluation);
    batch_free(&view);
    return ok;
}

static bool set_aside(Samples *samples, Error *error) {
    const size_t count = samples->all.count[EVENTS];
    const size_t n_aside = (size_t)(HELD_ASIDE * (double)count);
    return batch_view(&samples->studied, &samples->all, 0, count - n_aside, error) &&
           batch_view(&samples->aside, &samples->all, count - n_aside, n_aside, error);
}

/* All but the radiators and the mask starts anew. */
static bool start_config(Study *study, Error *error) {
    Config *config = &study->config;
    const Config given = *config;
    if (!preset_from_text(config, "", 0, error))
        return false;
    config_convert(config, given.length_unit);
    memcpy(config->radiators, given.radiators, sizeof given.radiators);
    memcpy(config->mask, given.mask, sizeof given.mask);
    config->n_radiators = given.n_radiators;
    config->n_masked = given.n_masked;
    config->finder.mask_radius = given.finder.mask_radius;
    config_start_imitation(config);
    config->finder.ellipticity = FIRST_ELLIPTICITY;
    return keep_settings(study, config, error);
}

static bool load_samples(Study *study, Source *source, Samples *samples, Error *error) {
    enum { MOST_TRACKS = 8000 };
    Batch events = {0};
    bool ok = load_events(source, &events, error);
    if (ok && (events.parts & PART_TRACKS))
        ok = batch_reset(&samples->tracked, events.parts & ~TRUTH_PARTS, error) &&
             batch_append(&samples->tracked, &events, 0,
                          events_that_fit(events.track_offsets, events.count[EVENTS], MOST_TRACKS),
                          error);
    samples->has_times = source->parts & PART_TIMES;
    ok = ok &&
         (!samples->has_times || events.count[HITS] == 0 || measure_times(study, &events, error)) &&
         take_sample(&study->config, &events, &samples->all, error);
    samples->has_truth = samples->all.parts & PART_TRUTH;
    samples->has_labels = samples->all.parts & PART_LABELS;
    batch_free(&events);
    return ok;
}

bool tune(Study *study, Source *source, FigureList *figures, Error *error) {
    Samples samples = {0};
    bool ok = start_config(study, error) && load_samples(study, source, &samples, error);
    if (ok && (samples.all.count[EVENTS] < FEWEST_EVENTS || samples.all.count[HITS] < FEWEST_HITS))
        ok = FAIL_FILE(
            error,
            "too few events: there are %zu with %zu hits, and at least %d with %d are needed",
            samples.all.count[EVENTS], samples.all.count[HITS], FEWEST_EVENTS, FEWEST_HITS);
    ok = ok && measure_camera(study, &samples.all, error) &&
         measure_detector(study, &samples, error) && set_aside(&samples, error) &&
         set_search(study, &samples, error) && set_score(study, &samples, error);
    if (ok)
        report_detector(study, &samples, figures);
    ok = ok && check_result(study, &samples, figures, error) &&
         measure_radiators(study, &samples.tracked, figures, error);
    Batch *const batches[] = {&samples.all,       &samples.studied, &samples.aside,
                              &samples.simulated, &samples.results, &samples.tracked};
    for (size_t i = 0; i < LENGTH_OF(batches); i++)
        batch_free(batches[i]);
    return ok;
}
