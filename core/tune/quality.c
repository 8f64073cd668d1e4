#include "core/tune/quality.h"

#include "core/base/listener.h"
#include "core/config/starts.h"
#include "core/data/replay.h"
#include "core/tune/camera.h"
#include "core/tune/imitation.h"
#include "core/tune/sample.h"

#include <stdlib.h>

/* Seconds of a usual core, for each of the estimates. */
#define WORK 3.0

static bool estimate_accidents(Quality *quality, Study *study, const Batch *events,
                               const Batch *results, Error *error) {
    Batch ringless = {0};
    Batch chance = {0};
    const bool ok = make_ringless(quality->config, events, study->random, &ringless, error) &&
                    find_with(study, quality->config, &ringless, &chance, error);
    quality->accidental_rate = (double)chance.count[RINGS] / (double)results->count[RINGS];
    batch_free(&chance);
    batch_free(&ringless);
    return ok;
}

/* A file of `tune`'s has its imitation, which is only adjusted. One made anew from a beam's found
 * rings tends to too many of them, since two in one place are found as one. */
static bool measure_model(Study *study, const Config *judged, const Batch *events,
                          const Batch *results, Error *error) {
    Config *config = &study->config;
    if (judged->toy.measured_events != 0) {
        *config = *judged;
        return match_simulation(study, judged, events, 3, 5, error);
    }
    const RingClass first = config_class(config, 0);
    if (config->n_classes == 0)
        config_add_class(config, "0")->spread = first.spread;
    for (size_t i = 0; i < config->n_classes; i++)
        config->classes[i].spread = config_class(config, i).spread;
    if (!adopt_measures(study, events, results, error))
        return false;
    return match_simulation(study, judged, events, 0, 7, error);
}

static bool estimate(Quality *quality, Study *study, Error *error) {
    enum { FEWEST_RINGS = 100 };
    Replay replay;
    Batch loaded = {0};
    Batch events = {0};
    Batch view = {0};
    Batch results = {0};
    replay_init(&replay, &quality->run.events, quality->run.events.count[EVENTS]);
    config_start_imitation(&study->config);
    bool ok = load_events(&replay.source, &loaded, error) &&
              take_sample(quality->config, &loaded, &events, error) &&
              (events.count[HITS] > 0 || FAIL_FILE(error, "there are no hits")) &&
              measure_camera(study, &events, error);
    batch_free(&loaded);
    *quality->camera = study->config;
    quality->pitch = study->pitch;
    ok = ok &&
         take_events(&events, 0, WORK / estimated_cost(study, quality->config), &view, error) &&
         find_with(study, quality->config, &view, &results, error);
    if (ok && results.count[RINGS] >= FEWEST_RINGS)
        ok = estimate_accidents(quality, study, &view, &results, error) &&
             measure_model(study, quality->config, &view, &results, error) &&
             expect_from_toy(study, quality->config, &view, &quality->simulated, &quality->expected,
                             error);
    else if (ok)
        warn("%s: with only %zu rings, ghosts and efficiency cannot be estimated", quality->name,
             results.count[RINGS]);
    batch_free(&results);
    batch_free(&view);
    batch_free(&events);
    return ok || FAIL_IN(error, "%s", quality->name);
}

/* The watch sees only those that fire in many events. */
static bool judge_hot_pixels(const Quality *quality, Error *error) {
    const size_t count = quality->camera->n_masked - quality->config->n_masked;
    const Batch *events = &quality->run.events;
    Findings *findings = &quality->run.inspection->watch->findings;
    note_good(findings, CHECK_hot_pixels);
    return count == 0 ||
           note_finding(findings, CHECK_hot_pixels, VERDICT_DOUBTFUL,
                        (Span){events->entry[0], events->entry[events->count[EVENTS] - 1]},
                        MEND_BY_UPDATE, error, "hot pixels are not masked: %zu", count);
}

static void report(Quality *quality) {
    const RunQuality *run = &quality->run;
    const Trends *trends = &run->inspection->trends;
    FigureList *figures = &quality->figures;
    report_verdicts(&run->inspection->watch->findings, figures);
    figures_add(figures, (double)trends->n_events, "events");
    figures_add(figures, bin_mean(whole_trend(&trends->hits)), "hits_per_event");
    figures_add(figures, bin_mean(whole_trend(&trends->rings)), "rings_per_event");
    figures_add(figures, run->n_listed / whole_trend(&trends->hits).sum, "share_of_hits_in_rings");
    figures_add(figures, (double)quality->camera->n_masked - (double)quality->config->n_masked,
                "unmasked_hot_pixels");
    figures_add(figures, quality->config->map.columns > 0 ? run->dead_share : NAN,
                "new_dead_share");
    figures_add(figures, quality->accidental_rate, "accidental_ring_rate");
    report_expectation(&quality->expected, "estimated", "efficiency", figures);
    report_resolution(quality->config, &quality->resolution, figures);
    for (size_t i = 0; i < quality->config->n_radiators; i++) {
        const TrendBin whole = whole_trend(&trends->refractivity[i]);
        const char *name = quality->config->radiators[i].name;
        figures_add(figures, bin_mean(whole), "radiator_%s_refractivity", name);
        figures_add(figures, whole.count > 0 ? bin_error(&trends->refractivity[i], whole) : NAN,
                    "radiator_%s_refractivity_error", name);
    }
}

bool quality_assess(Quality *quality, Finder *finder, Source *events, Source *results,
                    Error *error) {
    const Unit unit = finder_unit(finder, events->provenance.unit);
    quality->name = events->name;
    quality->accidental_rate = NAN;
    quality->expected =
        (Expectation){{.reference_efficiency = NAN, .findable_efficiency = NAN, .ghost_rate = NAN},
                      NAN,
                      NAN,
                      NAN};
    if (!(quality->config = memory_new(2, sizeof(Config), error)))
        return false;
    *quality->config = finder->config;
    config_convert(quality->config, unit);
    quality->camera = quality->config + 1;
    Study *study = run_quality_read(&quality->run, finder, quality->config, events, results, error)
                       ? study_open(finder, events, (ennring_tuning){.effort = 0.8}, error)
                       : NULL;
    if (!study)
        return false;
    const bool ok = estimate(quality, study, error);
    study_close(study);
    if (!ok || !judge_hot_pixels(quality, error) ||
        !measure_resolution(quality->config, &quality->run.events, &quality->run.results,
                            &quality->resolution, error))
        return false;
    report(quality);
    return true;
}

void quality_free(Quality *quality) {
    run_quality_free(&quality->run);
    free(quality->config);
    evaluation_free(&quality->simulated);
}
