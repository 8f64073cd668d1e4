#include "core/tune/check.h"

#include "core/base/listener.h"
#include "core/tune/classes.h"
#include "core/tune/expectation.h"
#include "core/tune/judge.h"
#include "core/tune/sample.h"
#include "core/tune/survey.h"

#include <stdlib.h>

/* Of the hits on rings, the found ones must have the first share, and should have the second. */
#define LEAST_EXPLAINED 0.3
#define WELL_EXPLAINED 0.55

/* The hits that no ring lists are surveyed as if nothing were known of the detector. */
bool check_explained(Study *study, const Batch *events, Error *error) {
    const Config *config = &study->config;
    Batch view = {0};
    Batch results = {0};
    Batch rest = {0};
    Sighting left = {0};
    uint8_t *is_listed = memory_new(events->count[HITS], 1, error);
    bool ok = is_listed && take_events(events, SIZE_MAX, sighted_events(study), &view, error) &&
              find_with(study, config, &view, &results, error);
    for (size_t event = 0; ok && event < view.count[EVENTS]; event++)
        for (int64_t i = results.member_offsets[results.ring_offsets[event]];
             i < results.member_offsets[results.ring_offsets[event + 1]]; i++)
            is_listed[view.hit_offsets[event] + results.member[i]] = true;
    ok = ok && drop_hits(&view, is_listed, &rest, error) && sight_rings(study, &rest, &left, error);
    const double listed = (double)results.count[MEMBERS] / (double)view.count[EVENTS];
    const double share = listed / (listed + left.hits);
    if (ok && left.hits > 0 && share < WELL_EXPLAINED) {
        ok = share >= LEAST_EXPLAINED;
        FAIL_FILE(error,
                  "the result explains only %.0f%% of the hits that lie on rings: it misses rings "
                  "with a radius of about %.3g %s, %s",
                  100 * share, left.radius, unit_symbol(config->length_unit),
                  class_of_radius(config, left.radius) == MOST_CLASSES
                      ? "which is outside its range; leave min_radius and max_radius free, or set "
                        "them wider"
                      : "though that is in its range; allow more ghosts, leave more keys free, or "
                        "check the truth");
        if (ok)
            warn("%s", error->message);
    }
    free(is_listed);
    batch_free(&rest);
    batch_free(&results);
    batch_free(&view);
    return ok;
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

static void warn_of_surprises(const Study *study, const Batch *results, Figures expected,
                              double n_judged) {
    const double seen = (double)results->count[RINGS];
    const double awaited = expected.rings_per_event * (double)results->count[EVENTS];
    if (fabs(seen - awaited) > 0.15 * awaited + 4 * sqrt(awaited))
        warn("the events held aside have %.3g rings each, but the measured model gives %.3g; the "
             "expected figures may be off",
             seen / (double)results->count[EVENTS], expected.rings_per_event);
    const double allowed = study->options.max_ghosts * n_judged;
    if (expected.ghost_rate * n_judged > 1.2 * allowed + 2 * sqrt(allowed))
        warn("%.0f%% of the rings are expected to be ghosts, which is more than was allowed. No "
             "cut removes plain rings that hold the hits of two; their is_pair and probability "
             "mark them",
             100 * expected.ghost_rate);
}

bool check_figures(Study *study, const Batch *aside, FigureList *figures, Error *error) {
    const double count = fmax(3 * study->effort / estimated_cost(study, &study->config), 100);
    Batch view = {0};
    Batch results = {0};
    Evaluation evaluation = {0};
    Expectation expected = {.reference_low = NAN, .reference_high = NAN, .findable_low = NAN};
    bool ok = take_events(aside, 0, count, &view, error) &&
              check_pairs(study, &view, &results, error) &&
              find_with(study, &study->config, &view, &results, error);
    if (ok && results.count[RINGS] == 0)
        ok = FAIL_FILE(error,
                       "no rings are found in the events held aside, if ghosts are kept under %g; "
                       "allow more, or give more events",
                       study->options.max_ghosts);
    if (aside->parts & PART_LABELS) {
        ok = ok && judge_results(&view, &results, &evaluation, error);
        expected.figures = evaluation_figures(&evaluation, -INFINITY);
    } else {
        ok = ok && expect_from_toy(study, &study->config, &view, &evaluation, &expected, error);
    }
    if (ok)
        warn_of_surprises(study, &results, expected.figures, (double)evaluation.found.count);
    figures_add(figures, (double)results.count[RINGS] / (double)view.count[EVENTS],
                "rings_per_event");
    report_expectation(&expected, "expected", "reference_efficiency", figures);
    evaluation_free(&evaluation);
    batch_free(&results);
    batch_free(&view);
    return ok;
}
