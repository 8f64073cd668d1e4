#include "core/tune/tune.h"

#include "core/config/preset.h"
#include "core/config/starts.h"
#include "core/tune/calibration.h"
#include "core/tune/camera.h"
#include "core/tune/check.h"
#include "core/tune/imitation.h"
#include "core/tune/judge.h"
#include "core/tune/light.h"
#include "core/tune/matches.h"
#include "core/tune/measure.h"
#include "core/tune/radiators.h"
#include "core/tune/sample.h"
#include "core/tune/search.h"
#include "core/tune/times.h"
#include "core/tune/training.h"

#include <stdlib.h>

enum { FEWEST_EVENTS = 40, FEWEST_HITS = 1500 };

#define HELD_ASIDE 0.15

/* The work that the score and the cut get for each unit of care, if the effort leaves less. */
#define LAST_WORK 24

/* Less crosstalk cannot be told from none. */
#define CROSSTALK_ERROR 0.025

/* A long search can follow a simulation to a wider light than real rings want, and lose some of
 * those. No preset, which is tuned with truth, has gone past these. */
#define WIDEST_BLIND_LIGHT 1.8
#define LEAST_BLIND_NARROWING 0.35

typedef struct {
    Batch all, studied, for_cut, aside; /* the last three are views, of different events */
    Batch simulated;
    Batch tracked; /* some events as they came, if they have tracks */
    bool has_truth, has_labels, has_times;
} Samples;

static double simulated_events(const Study *study) {
    return CLAMPED(3e6 * fmin(study->care, 2) / study->hits_an_event, 200, 40000);
}

static bool simulate_sample(Study *study, Samples *samples, int first_turn, Error *error) {
    enum { TURNS = 5 };
    return match_simulation(study, &study->config, &samples->studied, first_turn, TURNS, error) &&
           simulate_events(study, &study->config, (size_t)simulated_events(study),
                           &samples->simulated, error);
}

/* The network and the keys are improved in turn, in ever smaller steps. */
static bool set_search(Study *study, Samples *samples, Error *error) {
    static const struct {
        double effort_share, keys_share, step;
    } STAGES[] = {{0.06, 0.2, 1}, {0, 0.27, 1}, {0.15, 0.42, 0.8}, {0, 0.7, 0.5}};
    const Batch *events = samples->has_truth ? &samples->studied : &samples->simulated;
    if (!samples->has_truth)
        noise_map_begin(&study->noise, &study->config.map);
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH_OF(STAGES); i++) {
        const double before = study->work_done;
        ok = (samples->has_truth || i % 2 ||
              simulate_sample(study, samples, i == 0 ? 0 : 3, error)) &&
             train_score(study, events, 0.015 * work_left(study) * study->care / study->effort,
                         700000, error);
        study->work_done -= (1 - study->effort / study->care) * (study->work_done - before);
        ok = ok &&
             (STAGES[i].effort_share == 0 ||
              choose_effort(study, events, STAGES[i].effort_share * work_left(study), error)) &&
             improve_keys(study, events, STAGES[i].keys_share * work_left(study), STAGES[i].step,
                          error);
    }
    ok = ok && (!samples->has_truth ||
                match_simulation(study, &study->config, &samples->studied, 0, 6, error));
    FinderKeys *keys = &study->config.finder;
    if (!samples->has_truth) {
        keys->light_width = fmin(keys->light_width, WIDEST_BLIND_LIGHT);
        keys->light_narrowing = fmax(keys->light_narrowing, LEAST_BLIND_NARROWING);
    }
    const double crosstalk = study->config.toy.pixel_crosstalk;
    keys->crosstalk = crosstalk > CROSSTALK_ERROR ? crosstalk : 0;
    return ok && keep_settings(study, &study->config, error);
}

/* Labels that are drawn from circles take the noise on a ring for its photons, and so show too few
 * ghosts. The toy knows better, so the cut must suit that too. */
static bool set_cut(Study *study, Samples *samples, double count, Error *error) {
    Config *config = &study->config;
    Batch view = {0};
    Merit real = {.cut = -INFINITY};
    Merit simulated = real;
    const bool ok =
        (!samples->has_truth || (take_events(&samples->for_cut, 0, count, &view, error) &&
                                 judge_config(study, config, &view, &real, error))) &&
        (samples->has_labels ||
         (simulate_events(study, config, (size_t)fmin(count, simulated_events(study)),
                          &samples->simulated, error) &&
          judge_config(study, config, &samples->simulated, &simulated, error)));
    config->finder.min_score = fmax(real.cut, simulated.cut);
    batch_free(&view);
    return ok && keep_settings(study, config, error);
}

static bool set_score(Study *study, Samples *samples, Error *error) {
    const Batch *events = samples->has_truth ? &samples->studied : &samples->simulated;
    const double work =
        fmax(work_left(study), study->care > study->effort ? LAST_WORK * study->care : 0.3);
    const double count = fmax(work / estimated_cost(study, &study->config), 100);
    Batch view = {0};
    const bool ok = take_events(events, 0, 0.1 * count, &view, error) &&
                    calibrate_with_truth(study, &view, error) &&
                    train_score(study, events, 0.45 * work, 5000000, error) &&
                    set_cut(study, samples, 0.3 * count, error) &&
                    take_events(&samples->studied, 0, fmax(0.1 * count, 3e4 / study->hits_an_event),
                                &view, error) &&
                    calibrate_chi2(study, &view, error);
    batch_free(&view);
    return ok;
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
    figures_add(figures, config->finder.crosstalk, "crosstalk");
    figures_add(figures, config->toy.clusters, "clusters");
    figures_add(figures, config->finder.photon_tails, "tail_share");
    figures_add(figures, samples->has_times ? config->toy.time_spread : NAN, "time_spread");
    figures_add(figures, config->warp.n_patches > 0 ? (double)config->warp.degree : NAN,
                "warp_degree");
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

/* Without truth the cut comes from the toy, and needs no events. */
static bool set_aside(Samples *samples, Error *error) {
    const size_t count = samples->all.count[EVENTS];
    const size_t n_aside = (size_t)(HELD_ASIDE * (double)count);
    const size_t n_for_cut = samples->has_truth ? n_aside : 0;
    const size_t n_studied = count - n_aside - n_for_cut;
    return batch_view(&samples->studied, &samples->all, 0, n_studied, error) &&
           batch_view(&samples->for_cut, &samples->all, n_studied, n_for_cut, error) &&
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
    memcpy(config->optics, given.optics, sizeof given.optics);
    memcpy(config->mask, given.mask, sizeof given.mask);
    config->n_radiators = given.n_radiators;
    config->n_masked = given.n_masked;
    config->finder.mask_radius = given.finder.mask_radius;
    config_start_imitation(config);
    config->finder.ellipticity = FIRST_ELLIPTICITY;
    return keep_settings(study, config, error);
}

static bool load_samples(Study *study, Source *source, Samples *samples, Error *error) {
    Batch events = {0};
    bool ok = load_events(source, &events, error);
    ok = ok && take_tracked(&events, &samples->tracked, error);
    ok = ok && check_momenta(&study->config, &samples->tracked, error);
    samples->has_times = source->parts & PART_TIMES;
    ok = ok &&
         (!samples->has_times || events.count[HITS] == 0 || measure_times(study, &events, error)) &&
         take_sample(&study->config, &events, &samples->all, error);
    samples->has_truth = samples->all.parts & PART_TRUTH;
    study->has_exact_truth = !samples->has_truth;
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
         measure_light(study, &samples.all, error) && set_aside(&samples, error) &&
         set_search(study, &samples, error) && set_score(study, &samples, error) &&
         measure_loose_hits(study, &samples.all, &study->config.finder.loose_hits, error) &&
         keep_settings(study, &study->config, error);
    if (ok)
        report_detector(study, &samples, figures);
    if (!samples.has_labels)
        samples.aside.parts &= ~(unsigned)PART_LABELS;
    ok = ok && check_explained(study, &samples.all, error) &&
         check_figures(study, &samples.aside, figures, error) &&
         measure_radiators(study, &samples.tracked, figures, error);
    Batch *const batches[] = {&samples.all,   &samples.studied,   &samples.for_cut,
                              &samples.aside, &samples.simulated, &samples.tracked};
    for (size_t i = 0; i < LENGTH_OF(batches); i++)
        batch_free(batches[i]);
    return ok;
}
