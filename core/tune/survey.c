/* Finds the sizes of the rings with nothing known. It searches at many scales of radius and width,
 * in the events and in mixed ones. The scale with the greatest excess holds rings; their hits are
 * taken out, and the rest is searched again. */
#include "core/tune/survey.h"

#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/sample.h"
#include "kernels/score.h"

#include <stdlib.h>

enum { MOST_TURNS = 4, FEWEST_CLEAR_HITS = 7, FEWEST_RINGS = 10 };

#define RADIUS_STEP 1.4
/* A clear ring has this score, and counts by what it gains beyond the second. */
#define CLEAR_SCORE 10
#define CLEAR_GAIN 12
/* A later scale needs this share of the first's excess. */
#define LEAST_EXCESS 0.07

typedef struct {
    double r, width;
    double excess;
} Scale;

typedef struct {
    Study *study;
    Config config;
    Batch events, mixed, results;
    Numbers radii, widths;
} Survey;

static void set_scale(Survey *survey, Scale scale) {
    const Study *study = survey->study;
    FinderKeys *keys = &survey->config.finder;
    keys->hit_sigma = scale.width;
    keys->noise_density = CLAMPED(0.2 * study->hits_an_event * scale.width * scale.width /
                                      live_area(&survey->config.map),
                                  1e-6, 1);
    set_radii(&survey->config, 0, scale.r / RADIUS_STEP, scale.r, scale.r * 1.25, 1);
}

/* A cluster is not hollow, a piece of another ring is one short arc, and a circle through several
 * clusters fills few sectors. */
static bool is_clear(const Batch *results, size_t ring) {
    return results->score[ring] > CLEAR_SCORE && results->n_hits[ring] >= FEWEST_CLEAR_HITS &&
           results->feature_gap[ring] < 1.4 - results->feature_visible[ring] &&
           results->feature_visible[ring] > 0.6 && results->feature_sectors[ring] > 0.72;
}

static bool weigh(Survey *survey, const Batch *events, double *sum, double *count, Error *error) {
    if (!find_with(survey->study, &survey->config, events, &survey->results, error))
        return false;
    *sum = *count = 0;
    for (size_t ring = 0; ring < survey->results.count[RINGS]; ring++) {
        *sum += is_clear(&survey->results, ring)
                    ? fmax(pow(survey->results.feature_gain[ring], 2) - CLEAR_GAIN, 0)
                    : 0;
        *count += is_clear(&survey->results, ring);
    }
    return true;
}

static bool try_scale(Survey *survey, Scale scale, Scale *best, Error *error) {
    double sum[2];
    double count[2];
    set_scale(survey, scale);
    if (!weigh(survey, &survey->events, &sum[0], &count[0], error))
        return false;
    if (sum[0] <= best->excess)
        return true;
    if (!weigh(survey, &survey->mixed, &sum[1], &count[1], error))
        return false;
    scale.excess = sum[0] - 2 * sum[1];
    if (count[0] > FEWEST_RINGS + count[1] && sum[0] > 3 * sum[1] + 5 * FEWEST_RINGS &&
        scale.excess > best->excess)
        *best = scale;
    return true;
}

/* Without pixels, nothing bounds the width from below but the radius. */
static bool find_best_scale(Survey *survey, Scale *best, Error *error) {
    const ToyKeys *camera = &survey->config.toy;
    const double pitch = survey->study->pitch;
    const double size = fmax(camera->camera_max_x - camera->camera_min_x,
                             camera->camera_max_y - camera->camera_min_y);
    const double smallest = pitch > 0 ? fmax(3 * pitch, size / 1000) : size / 300;
    bool ok = mix_hits(&survey->events, survey->study->random, &survey->mixed, error);
    for (int step = 0; ok && smallest * pow(RADIUS_STEP, step) < 0.6 * size; step++) {
        const double r = smallest * pow(RADIUS_STEP, step);
        const double narrowest = fmax(0.42 * pitch, r / 200);
        for (int wider = 0; ok && narrowest * pow(2.2, wider) <= (wider ? r / 10 : r / 6); wider++)
            ok = try_scale(survey, (Scale){r, narrowest * pow(2.2, wider), 0}, best, error);
    }
    return ok;
}

static bool take_out_rings(Survey *survey, Scale scale, Error *error) {
    const Batch *results = &survey->results;
    uint8_t *is_taken = memory_new(survey->events.count[HITS], 1, error);
    set_scale(survey, scale);
    bool ok = is_taken &&
              find_with(survey->study, &survey->config, &survey->events, &survey->results, error);
    for (size_t event = 0; ok && event < results->count[EVENTS]; event++) {
        for (int64_t ring = results->ring_offsets[event];
             ok && ring < results->ring_offsets[event + 1]; ring++) {
            ok = !is_clear(results, (size_t)ring) ||
                 (ARRAY_PUSH(survey->radii, results->ring_r[ring], error) &&
                  ARRAY_PUSH(survey->widths, scale.width, error));
            for (int64_t i = results->member_offsets[ring];
                 results->score[ring] > CLEAR_SCORE && i < results->member_offsets[ring + 1]; i++)
                is_taken[survey->events.hit_offsets[event] + results->member[i]] = true;
        }
    }
    Batch rest = {0};
    ok = ok && drop_hits(&survey->events, is_taken, &rest, error);
    batch_free(&survey->events);
    survey->events = rest;
    free(is_taken);
    return ok;
}

bool survey_rings(Study *study, const Batch *events, Error *error) {
    Survey *survey = memory_new(1, sizeof *survey, error);
    if (!survey)
        return false;
    *survey = (Survey){.study = study, .config = study->config};
    FinderKeys *keys = &survey->config.finder;
    keys->rounds = keys->final_refits = 2;
    keys->first_seeds = keys->seeds = 10;
    keys->price_slope = keys->photon_pull = 0;
    keys->learned_score = 1;
    keys->local_background = 0.6;
    keys->min_gain = 8;
    keys->min_score = EVEN_SCORE;
    survey->config.n_masked = survey->config.n_classes = 0;
    Batch view = {0};
    bool ok =
        take_events(events, 0, fmax(20000 * fmin(study->effort, 1), 6000) / study->hits_an_event,
                    &view, error) &&
        drop_hits(&view, NULL, &survey->events, error);
    double least = 0;
    for (int turn = 0; ok && turn < MOST_TURNS && survey->events.count[HITS] > 0; turn++) {
        Scale best = {.excess = least};
        ok = find_best_scale(survey, &best, error);
        if (best.r == 0)
            break;
        least = turn == 0 ? LEAST_EXCESS * best.excess : least;
        ok = ok && take_out_rings(survey, best, error);
    }
    ok = ok &&
         (survey->radii.count > 0 ||
          FAIL_FILE(error, "no rings were found: at no radius do the events hold clearly more than "
                           "hits mixed from different events do")) &&
         divide_into_classes(study, &survey->radii, &survey->widths, error);
    batch_free(&view);
    batch_free(&survey->events);
    batch_free(&survey->mixed);
    batch_free(&survey->results);
    free(survey->radii.items);
    free(survey->widths.items);
    free(survey);
    return ok;
}
