#include "core/tune/light.h"

#include "core/config/starts.h"
#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/imitation.h"
#include "core/tune/sample.h"
#include "core/tune/survey.h"
#include "core/tune/truth.h"
#include "core/tune/warp_fit.h"
#include "kernels/score.h"

#include <stdlib.h>

/* Of the rings that are measured, at most this share may be chance's. */
#define MOST_CHANCE 0.15

static double count_above(const Config *config, size_t index, const Batch *results, double score) {
    double count = 0;
    for (size_t ring = 0; ring < results->count[RINGS]; ring++)
        count += results->score[ring] > score && class_of_ring(config, results, ring) == index;
    return count;
}

/* Faint rings among much noise would be outnumbered by ghosts, which widen their class from turn to
 * turn. So a class's rings lose their score, up to where few of them are chance's. */
static void doubt_chance_rings(const Config *config, size_t index, const Batch *chance,
                               Batch *results) {
    double least = EVEN_SCORE;
    while (least + 1 < PLAIN_SCORE && count_above(config, index, chance, least) >
                                          MOST_CHANCE * count_above(config, index, results, least))
        least++;
    for (size_t ring = 0; ring < results->count[RINGS]; ring++)
        if (results->score[ring] <= least && class_of_ring(config, results, ring) == index)
            results->score[ring] = 0;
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
    Batch ringless = {0};
    Batch chance = {0};
    const bool ok = keep_settings(study, open, error) &&
                    find_with(study, open, events, results, error) &&
                    make_ringless(open, events, study->random, &ringless, error) &&
                    find_with(study, open, &ringless, &chance, error);
    for (size_t i = 0; ok && i < open->n_classes; i++)
        doubt_chance_rings(open, i, &chance, results);
    batch_free(&chance);
    batch_free(&ringless);
    free(open);
    return ok;
}

/* Each turn measures with the widths and the classes of the last. A camera that needs a warp gets
 * more turns, all but the last two of which improve that. */
bool measure_light(Study *study, Batch *events, Error *error) {
    enum { TURNS = 3, WARP_TURNS = 4 };
    Config *config = &study->config;
    const bool has_truth = events->parts & PART_TRUTH;
    const bool has_labels = events->parts & PART_LABELS;
    Batch results = {0};
    Batch view = {0};
    bool ok =
        has_truth ? classes_from_truth(study, events, error) : survey_rings(study, events, error);
    study->work_done = 0; /* the survey is as long at any effort */
    config_start_effort(config, study->options.fast);
    config->finder.noise_density = CLAMPED(
        0.2 * study->hits_an_event * pow(config->finder.hit_sigma, 2) / live_area(&config->map),
        1e-8, 1);
    ok = ok && keep_settings(study, config, error);
    for (int turn = 0, turns = TURNS; ok && turn < turns; turn++) {
        const double count =
            (turn + 1 < turns ? 1 : 4) * study->care / estimated_cost(study, config);
        ok = (has_labels || !has_truth || label_by_circles(study, events, error)) &&
             take_events(events, 0, count, &view, error) &&
             (has_truth ? rings_of_truth(&view, &results, error)
                        : find_without_bias(study, &view, &results, error)) &&
             adopt_measures(study, &view, &results, error);
        if (ok && turn > 0 && turn + 2 < TURNS + WARP_TURNS && turn + 1 < turns) {
            ok = improve_warp(study, &view, &results, error);
            turns = config->warp.n_patches > 0 || turn > 1 ? TURNS + WARP_TURNS : TURNS;
        }
    }
    study->work_done *= study->effort / study->care;
    batch_free(&results);
    batch_free(&view);
    return ok;
}
