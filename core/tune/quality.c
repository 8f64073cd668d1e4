#include "core/tune/quality.h"

#include "core/analysis/join.h"
#include "core/base/listener.h"
#include "core/config/starts.h"
#include "core/data/replay.h"
#include "core/run/watch.h"
#include "core/tune/camera.h"
#include "core/tune/imitation.h"
#include "core/tune/judge.h"
#include "core/tune/sample.h"

#include <stdlib.h>

enum { MOST_EVENTS = 50000, MOST_HITS = 3000000, FEWEST_EVENTS = 10, EMBEDDED_RINGS = 6000 };

/* Seconds of a usual core, for each of the estimates. */
#define WORK 3.0
/* A small sample limits the precision, however often rings are embedded in each of its events. */
#define MOST_REUSES 10.0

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

static bool add_hit(Batch *to, float x, float y, int32_t label, Error *error) {
    const size_t row = to->count[HITS];
    if (!batch_resize(to, HITS, row + 1, error))
        return false;
    to->x[row] = x, to->y[row] = y, to->label[row] = label;
    return true;
}

static bool add_circle(Batch *to, float x, float y, float r, int32_t *label, Error *error) {
    const size_t row = to->count[TRUE_RINGS];
    if (!batch_resize(to, TRUE_RINGS, row + 1, error))
        return false;
    to->true_x[row] = x, to->true_y[row] = y, to->true_r[row] = r, to->primary[row] = true;
    *label = (int32_t)((int64_t)row - to->truth_offsets[to->count[EVENTS]]);
    return true;
}

/* By hit, its ring or -1. A hit that no ring lists goes with the nearest, if it lies on that. */
static void find_owners(const Config *config, const Batch *events, const Batch *results,
                        size_t event, int64_t *owner) {
    const ENNInput hits = batch_event_hits(events, event);
    const int64_t *rings = results->ring_offsets + event;
    double widths[MOST_CLASSES];
    for (size_t i = 0; i < MOST_CLASSES; i++)
        widths[i] =
            config->finder.hit_sigma * config_class(config, i < config->n_classes ? i : 0).spread;
    for (size_t hit = 0; hit < hits.n_hits; hit++) {
        double least = 2;
        owner[hit] = -1;
        for (int64_t ring = rings[0]; ring < rings[1]; ring++) {
            const double distance = fabsf(
                hypotf(hits.x[hit] - results->ring_x[ring], hits.y[hit] - results->ring_y[ring]) -
                results->ring_r[ring]);
            const double pull =
                distance / widths[results->parts & PART_CLASS ? results->ring_class[ring] : 0];
            if (pull < least)
                least = pull, owner[hit] = ring;
        }
    }
    for (int64_t ring = rings[0]; ring < rings[1]; ring++)
        for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1]; i++)
            owner[results->member[i]] = ring;
}

/* The event that a row of `offsets` belongs to. */
static size_t event_of(const int64_t *offsets, size_t n_events, int64_t row) {
    size_t event = 0;
    for (size_t step = (size_t)1 << 20; step > 0; step /= 2)
        event += event + step < n_events && offsets[event + step] <= row ? step : 0;
    return event;
}

/* Adds one hit on average: now and then all those within `reach` of it, so that clusters stay
 * whole. */
static bool lend_loose_hits(const Batch *events, const int64_t *owner, size_t hit, double reach,
                            gsl_rng *random, Batch *mixed, Error *error) {
    const int64_t *offsets =
        events->hit_offsets + event_of(events->hit_offsets, events->count[EVENTS], (int64_t)hit);
    const size_t before = mixed->count[HITS];
    bool ok = true;
    for (int64_t other = offsets[0]; ok && other < offsets[1]; other++)
        if (owner[other] < 0 && fabsf(events->x[other] - events->x[hit]) < reach &&
            fabsf(events->y[other] - events->y[hit]) < reach)
            ok = add_hit(mixed, events->x[other], events->y[other], LABEL_NOISE, error);
    if (gsl_rng_uniform(random) * (double)(mixed->count[HITS] - before) > 1)
        mixed->count[HITS] = before;
    return ok;
}

/* Adds a ring with its hits, drawn from all of them. */
static bool lend_ring(const Batch *events, const Batch *results, const int64_t *owner,
                      gsl_rng *random, Batch *mixed, Error *error) {
    const int64_t ring = (int64_t)gsl_rng_uniform_int(random, results->count[RINGS]);
    const size_t event = event_of(results->ring_offsets, results->count[EVENTS], ring);
    int32_t label;
    bool ok = add_circle(mixed, results->ring_x[ring], results->ring_y[ring], results->ring_r[ring],
                         &label, error);
    for (int64_t hit = events->hit_offsets[event]; ok && hit < events->hit_offsets[event + 1];
         hit++)
        ok = owner[hit] != ring || add_hit(mixed, events->x[hit], events->y[hit], label, error);
    return ok;
}

/* Each mixed event has as many rings and loose hits as a real one, each from any event. */
static bool mix_rings(const Config *config, const Batch *events, const Batch *results,
                      gsl_rng *random, Batch *mixed, Error *error) {
    int64_t *owner = memory_new(events->count[HITS], sizeof *owner, error);
    bool ok =
        owner &&
        batch_reset(mixed, PART_ID | PART_ORIGIN | PART_HITS | PART_LABELS | PART_TRUTH, error);
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++)
        find_owners(config, events, results, event, owner + events->hit_offsets[event]);
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++) {
        for (int64_t left = events->hit_offsets[event + 1] - events->hit_offsets[event];
             ok && left > 0; left--) {
            const size_t hit = gsl_rng_uniform_int(random, events->count[HITS]);
            ok =
                owner[hit] >= 0 || lend_loose_hits(events, owner, hit, 5 * config->finder.hit_sigma,
                                                   random, mixed, error);
        }
        for (int64_t left = results->ring_offsets[event + 1] - results->ring_offsets[event];
             ok && left > 0; left--)
            ok = lend_ring(events, results, owner, random, mixed, error);
        ok = ok && batch_close_event(mixed, (int64_t)event, error);
    }
    free(owner);
    return ok;
}

static bool estimate_ghosts(Quality *quality, Study *study, const Batch *events,
                            const Batch *results, Error *error) {
    Batch mixed = {0};
    Batch found = {0};
    Evaluation evaluation = {0};
    bool ok = mix_rings(quality->config, events, results, study->random, &mixed, error) &&
              find_with(study, quality->config, &mixed, &found, error) &&
              judge_results(&mixed, &found, &evaluation, error);
    quality->ghost_rate = evaluation_figures(&evaluation, -INFINITY).ghost_rate;
    ok = ok && mix_hits(events, study->random, &mixed, error) &&
         find_with(study, quality->config, &mixed, &found, error);
    quality->accidental_rate = (double)found.count[RINGS] / (double)results->count[RINGS];
    evaluation_free(&evaluation);
    batch_free(&found);
    batch_free(&mixed);
    return ok;
}

/* A pixel fires once. */
static bool overlay(const Batch *events, const Batch *made, double pitch, Batch *both,
                    Error *error) {
    bool ok = batch_reset(both, made->parts, error);
    for (size_t event = 0; ok && event < made->count[EVENTS]; event++) {
        const ENNInput own = batch_event_hits(events, event % events->count[EVENTS]);
        const ENNInput added = batch_event_hits(made, event);
        if (added.n_hits == 0)
            continue;
        ok = batch_append(both, made, event, 1, error);
        for (size_t hit = 0; ok && hit < own.n_hits; hit++) {
            bool is_taken = false;
            for (size_t i = 0; i < added.n_hits; i++)
                is_taken |= fabsf(added.x[i] - own.x[hit]) < pitch / 2 &&
                            fabsf(added.y[i] - own.y[hit]) < pitch / 2;
            ok = is_taken || add_hit(both, own.x[hit], own.y[hit], LABEL_UNKNOWN, error);
        }
        both->hit_offsets[both->count[EVENTS]] = (int64_t)both->count[HITS];
    }
    return ok;
}

static bool embed(const Quality *quality, Study *study, const Batch *events, size_t count,
                  Evaluation *evaluation, Error *error) {
    Batch made = {0};
    Batch both = {0};
    const bool ok = simulate_events(study, &study->config, count, &made, error) &&
                    overlay(events, &made, study->pitch, &both, error) &&
                    find_with(study, quality->config, &both, &made, error) &&
                    judge_results(&both, &made, evaluation, error);
    batch_free(&both);
    batch_free(&made);
    return ok;
}

/* The rings are like those that were measured, and few beside an event's own. */
static bool estimate_efficiency(Quality *quality, Study *study, const Batch *events, Error *error) {
    Config *toy = &study->config;
    double rings = 0;
    for (size_t i = 0; i < toy->n_classes; i++)
        rings += toy->classes[i].rings;
    const double added = fmax(0.05 * rings, 0.2);
    for (size_t i = 0; i < toy->n_classes; i++)
        toy->classes[i].rings *= added / rings;
    toy->toy.noise_hits = toy->toy.clusters = 0;
    toy->n_masked = 0;
    const double count =
        fmin(fmin(EMBEDDED_RINGS / added, MOST_REUSES * (double)events->count[EVENTS]),
             WORK / estimated_cost(study, quality->config) / fmin(added, 1));
    Evaluation as_seen = {0};
    Evaluation even = {0};
    bool ok = embed(quality, study, events, (size_t)count + 1, &as_seen, error);
    for (size_t cell = 0; cell < MOST_MAP_CELLS; cell++)
        toy->map.cells[LAYER_CENTRES][cell] = map_letter(toy->map.cells[LAYER_LIVE][cell] > '0');
    ok = ok && embed(quality, study, events, (size_t)count + 1, &even, error);
    quality->efficiency = evaluation_figures(&even, -INFINITY).reference_efficiency;
    quality->findable_efficiency = evaluation_figures(&as_seen, -INFINITY).findable_efficiency;
    for (const TrueRing *ring = as_seen.findable.items;
         ok && ring < as_seen.findable.items + as_seen.findable.count; ring++)
        ok = ARRAY_PUSH(quality->embedded_hits, ring->hits, error) &&
             ARRAY_PUSH(quality->embedded_found, ring->is_found, error);
    evaluation_free(&even);
    evaluation_free(&as_seen);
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
    return match_simulation(study, judged, events, 4, error);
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
        ok = estimate_ghosts(quality, study, &view, &results, error) &&
             measure_model(study, quality->config, &view, &results, error) &&
             estimate_efficiency(quality, study, &events, error);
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
    quality->ghost_rate = quality->accidental_rate = quality->efficiency =
        quality->findable_efficiency = NAN;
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
    figures_add(figures, quality->ghost_rate, "estimated_ghost_rate");
    figures_add(figures, quality->accidental_rate, "accidental_ring_rate");
    figures_add(figures, quality->efficiency, "estimated_efficiency");
    figures_add(figures, quality->findable_efficiency, "estimated_findable_efficiency");
    return ok;
}

void quality_free(Quality *quality) {
    batch_free(&quality->events);
    batch_free(&quality->results);
    free(quality->config);
    free(quality->embedded_hits.items);
    free(quality->embedded_found.items);
}
