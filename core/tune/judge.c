#include "core/tune/judge.h"

#include "kernels/score.h"

/* Cuts are tried from here up to just below PLAIN_SCORE, in small steps. Lower down, a ring is
 * over seven times as likely a ghost as not. */
#define LOWEST_CUT 0.0
#define CUT_STEP 0.05
enum { CUTS = 394 };

/* What a reference ring is worth beside all findable ones, and what a ghost costs within the limit.
 */
#define REFERENCE_WORTH 3.5
#define GHOST_PRICE 0.4

/* What a ring is worth that has too few hits to be findable, as many of a test beam's have. */
#define FAINT_WORTH 0.7

/* What a ghost costs beyond the limit, where no cut keeps to that, and how many times the
 * fewest ghosts are then let pass. */
#define EXCESS_PRICE 10
#define NEAR_ENOUGH 1.15

/* What it costs if found radii follow the true ones with a slope other than 1. */
#define BIAS_PRICE 0.45

/* What a factor e in the RMS of the radius costs. */
#define RESOLUTION_PRICE 0.08

#define MOST_OFFSET 0.25

/* Other events will give a little more or less. */
#define GHOST_MARGIN 0.98

bool is_misplaced(const Study *study, double offset) {
    return study->has_exact_truth && offset > MOST_OFFSET;
}

bool judge_results(const Batch *events, const Batch *results, Evaluation *evaluation,
                   Error *error) {
    bool ok = true;
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++)
        ok = evaluation_add(evaluation, events, event, results, event, error);
    return ok;
}

static size_t cut_below(double score) {
    const double step = (score - LOWEST_CUT) / CUT_STEP + 1;
    return (size_t)CLAMPED(step, 0, CUTS);
}

/* The lowest cut that keeps to the limit. No cut removes plain rings, so there may be none. It is
 * then the lowest that comes near the highest one's ghosts. */
static Merit best_cut(const Study *study, const Evaluation *evaluation) {
    const double max_ghosts = study->options.max_ghosts;
    struct {
        double worth, rings, ghosts;
    } bins[CUTS + 1] = {0}, sum = {0};
    const double n_findable = (double)evaluation->findable.count + 1;
    double n_reference = 0.1 * n_findable;
    for (size_t i = 0; i < evaluation->findable.count; i++)
        n_reference += evaluation->findable.items[i].is_reference;
    for (const TrueRing *ring = evaluation->findable.items;
         ring < evaluation->findable.items + evaluation->findable.count; ring++)
        if (ring->is_found && !is_misplaced(study, hypotf(ring->dx, ring->dy) / ring->r))
            bins[cut_below(ring->score)].worth +=
                1 / n_findable + ring->is_reference * REFERENCE_WORTH / n_reference;
    for (const FoundRing *ring = evaluation->found.items;
         ring < evaluation->found.items + evaluation->found.count; ring++) {
        bins[cut_below(ring->score)].rings++;
        bins[cut_below(ring->score)].ghosts += ring->verdict == RING_GHOST;
        bins[cut_below(ring->score)].worth +=
            (ring->verdict == RING_REAL && !is_misplaced(study, ring->offset)
                 ? FAINT_WORTH * (ring->true_hits < FINDABLE_HITS)
                 : -GHOST_PRICE) /
            n_findable;
    }
    Merit merit = {-INFINITY, 0};
    bool is_kept_to = false;
    double fewest = NAN;
    for (size_t cut = CUTS; cut > 0; cut--) {
        sum.worth += bins[cut].worth, sum.rings += bins[cut].rings, sum.ghosts += bins[cut].ghosts;
        const double excess = sum.ghosts - GHOST_MARGIN * max_ghosts * sum.rings;
        const double value = sum.worth - EXCESS_PRICE * fmax(excess, 0) / n_findable;
        is_kept_to |= excess <= 0;
        fewest = fmin(fewest, sum.ghosts / sum.rings);
        if (is_kept_to ? excess <= 0 : value > merit.value)
            merit.value = value;
        if (is_kept_to ? excess <= 0 : sum.ghosts <= NEAR_ENOUGH * fewest * sum.rings)
            merit.cut = LOWEST_CUT + (double)(cut - 1) * CUT_STEP;
    }
    return merit;
}

bool judge_config(Study *study, const Config *config, const Batch *events, Merit *merit,
                  Error *error) {
    Batch results = {0};
    Evaluation evaluation = {0};
    study->finder->wants_features = false;
    const bool ok = find_above(study, config, LOWEST_CUT, events, &results, error) &&
                    judge_results(events, &results, &evaluation, error);
    study->finder->wants_features = true;
    *merit = best_cut(study, &evaluation);
    const Figures figures = evaluation_figures(&evaluation, merit->cut);
    /* A figure that too few rings leave as NaN counts as the worst. */
    const double bias = fmin(fabs(figures.radius_slope - 1), 0.15);
    const double rms = fmin(figures.radius_rms / config->finder.hit_sigma, 3);
    merit->value -= BIAS_PRICE * bias + RESOLUTION_PRICE * log(fmax(rms, 0.01));
    evaluation_free(&evaluation);
    batch_free(&results);
    return ok;
}
