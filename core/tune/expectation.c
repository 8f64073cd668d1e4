/* The toy is made to give the rings that are found, so it knows nothing of kinds that never are.
 * The low ends allow for those: each findable candidate that the cut rejects in the real events
 * counts as a lost ring more. Nor does the toy know which rings are primary. The high end takes
 * those to be the brighter half, and to be clear of the pairs and the smeared rings. */
#include "core/tune/expectation.h"

#include "core/tune/judge.h"

#include <stdlib.h>

enum { MOST_SIMULATED = 10000 };

static bool count_rejected(Study *study, const Config *judged, const Batch *events,
                           double *rejected, Error *error) {
    Batch results = {0};
    const bool ok = find_above(study, judged, NO_CUT, events, &results, error);
    for (size_t ring = 0; ok && ring < results.count[RINGS]; ring++)
        *rejected += results.score[ring] <= judged->finder.min_score &&
                     results.n_hits[ring] >= FINDABLE_HITS;
    batch_free(&results);
    return ok;
}

static double efficiency_of_brighter(const Evaluation *evaluation) {
    const TrueRing *rings = evaluation->findable.items;
    double hits = 0;
    double count = 0;
    for (size_t i = 0; i < evaluation->findable.count; i++)
        if (rings[i].is_reference)
            hits += rings[i].hits, count++;
    double bright = 0;
    double found = 0;
    for (size_t i = 0; i < evaluation->findable.count; i++)
        if (rings[i].is_reference && rings[i].hits * count >= hits)
            bright++, found += rings[i].is_found;
    return found / bright;
}

static bool judge_on(Study *study, const Config *judged, const Config *toy, Evaluation *evaluation,
                     Error *error) {
    const double count =
        CLAMPED(3 * study->effort / estimated_cost(study, judged), 100, MOST_SIMULATED);
    Batch made = {0};
    Batch results = {0};
    const bool ok = simulate_events(study, toy, (size_t)count, &made, error) &&
                    find_with(study, judged, &made, &results, error) &&
                    judge_results(&made, &results, evaluation, error);
    batch_free(&results);
    batch_free(&made);
    return ok;
}

static bool find_high_end(Study *study, const Config *judged, double *high, Error *error) {
    Config *toy = memory_new(1, sizeof *toy, error);
    if (!toy)
        return false;
    *toy = study->config;
    for (size_t i = 0; i < toy->n_classes; i++)
        toy->classes[i].companions = toy->classes[i].smeared = 0;
    Evaluation evaluation = {0};
    const bool ok = judge_on(study, judged, toy, &evaluation, error);
    *high = efficiency_of_brighter(&evaluation);
    evaluation_free(&evaluation);
    free(toy);
    return ok;
}

bool expect_from_toy(Study *study, const Config *judged, const Batch *events,
                     Evaluation *evaluation, Expectation *expectation, Error *error) {
    double rejected = 0;
    double high = NAN;
    const bool ok = count_rejected(study, judged, events, &rejected, error) &&
                    judge_on(study, judged, &study->config, evaluation, error) &&
                    find_high_end(study, judged, &high, error);
    const Figures figures = evaluation_figures(evaluation, -INFINITY);
    const double findable = (double)evaluation->findable.count / (double)evaluation->n_events;
    const double known = findable / (findable + rejected / (double)events->count[EVENTS]);
    *expectation = (Expectation){figures, known * figures.reference_efficiency,
                                 fmax(high, figures.reference_efficiency),
                                 known * figures.findable_efficiency};
    return ok;
}

void report_expectation(const Expectation *expectation, const char *prefix, const char *reference,
                        FigureList *figures) {
    figures_add(figures, expectation->figures.reference_efficiency, "%s_%s", prefix, reference);
    figures_add(figures, expectation->reference_low, "%s_%s_low", prefix, reference);
    figures_add(figures, expectation->reference_high, "%s_%s_high", prefix, reference);
    figures_add(figures, expectation->figures.findable_efficiency, "%s_findable_efficiency",
                prefix);
    figures_add(figures, expectation->findable_low, "%s_findable_efficiency_low", prefix);
    figures_add(figures, expectation->figures.ghost_rate, "%s_ghost_rate", prefix);
}
