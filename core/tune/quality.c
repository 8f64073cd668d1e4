#include "core/tune/quality.h"

#include "core/analysis/join.h"
#include "core/base/listener.h"
#include "core/config/starts.h"
#include "core/data/replay.h"
#include "core/run/watch.h"
#include "core/tune/camera.h"
#include "core/tune/imitation.h"
#include "core/tune/sample.h"

#include <stdlib.h>

enum { MOST_EVENTS = 50000, MOST_HITS = 3000000, FEWEST_EVENTS = 10 };

/* Seconds of a usual core, for each of the estimates. */
#define WORK 3.0

static bool load(Quality *quality, Finder *finder, Source *events, Source *results, Unit unit,
                 Error *error) {
    const BatchLimit limit = {MOST_EVENTS, MOST_HITS, NULL};
    Join join;
    bool ok =
        join_open(&join, events, results, error) &&
        batch_reset(&quality->events,
                    events->parts & (PART_ID | PART_ORIGIN | PART_HITS | PART_TIMES | TRACK_PARTS),
                    error);
    if (ok && !results)
        ok = source_gather(events, &quality->events, limit, error) &&
             watched_find(finder, &quality->events, unit, &quality->results, error);
    else if (ok)
        ok = batch_reset(&quality->results, results->parts, error);
    while (ok && results && !batch_is_full(&quality->events, limit) &&
           (ok = join_next_result(&join, error)) && !join.results.is_at_end)
        ok = join_seek_sample(&join, error) &&
             batch_append(&quality->events, &join.sample.batch, join.sample.event, 1, error) &&
             batch_append(&quality->results, &join.results.batch, join.results.event, 1, error);
    join_close(&join);
    return ok && (quality->events.count[EVENTS] >= FEWEST_EVENTS ||
                  FAIL_FILE(error, "%s: too few events: at least %d are needed", events->name,
                            FEWEST_EVENTS));
}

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

static bool measure_model(Study *study, const Config *judged, const Batch *events,
                          const Batch *results, Error *error) {
    Config *config = &study->config;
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
    replay_init(&replay, &quality->events, quality->events.count[EVENTS]);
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
    Study *study = load(quality, finder, events, results, unit, error) &&
                           (quality->config = memory_new(2, sizeof(Config), error))
                       ? study_open(finder, events, (ennring_tuning){.effort = 0.5}, error)
                       : NULL;
    if (!study)
        return false;
    *quality->config = study->config;
    quality->camera = quality->config + 1;
    const bool ok = estimate(quality, study, error);
    study_close(study);
    const double n_events = (double)quality->events.count[EVENTS];
    FigureList *figures = &quality->figures;
    figures_add(figures, n_events, "events");
    figures_add(figures, (double)quality->events.count[HITS] / n_events, "hits_per_event");
    figures_add(figures, (double)quality->results.count[RINGS] / n_events, "rings_per_event");
    figures_add(figures,
                (double)quality->results.count[MEMBERS] / (double)quality->events.count[HITS],
                "share_of_hits_in_rings");
    figures_add(figures, (double)quality->camera->n_masked - (double)quality->config->n_masked,
                "unmasked_hot_pixels");
    figures_add(figures, quality->accidental_rate, "accidental_ring_rate");
    report_expectation(&quality->expected, "estimated", "efficiency", figures);
    return ok;
}

void quality_free(Quality *quality) {
    batch_free(&quality->events);
    batch_free(&quality->results);
    free(quality->config);
    evaluation_free(&quality->simulated);
}
