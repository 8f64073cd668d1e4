#include "core/analysis/evaluate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define PURITY 0.7
#define COMPLETENESS 0.5
enum { FEWEST_MATCHED_HITS = 4 };

static bool count_true_hits(Evaluation *evaluation, const Batch *sample, size_t event,
                            Error *error) {
    const size_t n_true = (size_t)(sample->truth_offsets[event + 1] - sample->truth_offsets[event]);
    if (!ARRAY_RESERVE(evaluation->matching, n_true, error))
        return false;
    evaluation->matching.count = n_true;
    for (size_t i = 0; i < n_true; i++)
        evaluation->matching.items[i] = (Matching){.found_as = -1};
    for (int64_t hit = sample->hit_offsets[event]; hit < sample->hit_offsets[event + 1]; hit++) {
        const int32_t label = sample->label[hit];
        if (label < LABEL_UNKNOWN || label >= (int64_t)n_true)
            return FAIL_FILE(error,
                             "a hit of event %" PRId64 " names true ring %d, but the event has %zu",
                             sample->id[event], label, n_true);
        evaluation->has_unknown_hits |= label == LABEL_UNKNOWN;
        if (label >= 0)
            evaluation->matching.items[label].hits++;
    }
    return true;
}

static Verdict judge(Matching *matching, const int32_t *label, const Batch *results, int64_t ring,
                     size_t *match) {
    const uint32_t *members = results->member + results->member_offsets[ring];
    const size_t count =
        (size_t)(results->member_offsets[ring + 1] - results->member_offsets[ring]);
    Matching *best = NULL;
    uint32_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        if (label[members[i]] >= 0 && ++matching[label[members[i]]].votes > votes) {
            best = &matching[label[members[i]]];
            votes = best->votes;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (label[members[i]] >= 0)
            matching[label[members[i]]].votes = 0;
    if (votes < FEWEST_MATCHED_HITS || votes < PURITY * (double)count)
        return RING_GHOST;
    if (votes >= COMPLETENESS * best->hits)
        best->found_as = ring;
    *match = (size_t)(best - matching);
    return best->matches++ ? RING_CLONE : RING_REAL;
}

static void add_residuals(TrueRing *truth, const Batch *results, int64_t ring) {
    const bool has_fit = results->parts & PART_FIT;
    truth->is_found = true;
    truth->score = results->score[ring];
    truth->dx = results->ring_x[ring] - truth->x;
    truth->dy = results->ring_y[ring] - truth->y;
    truth->dr = results->ring_r[ring] - truth->r;
    truth->pull_x = has_fit ? (results->fit_x[ring] - truth->x) / results->fit_x_err[ring] : NAN;
    truth->pull_y = has_fit ? (results->fit_y[ring] - truth->y) / results->fit_y_err[ring] : NAN;
    truth->pull_r = has_fit ? (results->fit_r[ring] - truth->r) / results->fit_r_err[ring] : NAN;
}

bool evaluation_add(Evaluation *evaluation, const Batch *sample, size_t sample_event,
                    const Batch *results, size_t result_event, Error *error) {
    if (!count_true_hits(evaluation, sample, sample_event, error))
        return false;
    evaluation->n_events++;
    const int32_t *label = sample->label + sample->hit_offsets[sample_event];
    const int64_t end = results->ring_offsets[result_event + 1];
    for (int64_t ring = results->ring_offsets[result_event]; ring < end; ring++) {
        FoundRing found = {
            results->ring_x[ring], results->ring_y[ring],
            results->score[ring],  results->parts & PART_FIT ? results->fit_prob[ring] : NAN,
            .true_hits = NAN,      .offset = NAN};
        size_t match = 0;
        found.verdict = judge(evaluation->matching.items, label, results, ring, &match);
        if (found.verdict != RING_GHOST) {
            const size_t row = (size_t)sample->truth_offsets[sample_event] + match;
            found.true_hits = (float)evaluation->matching.items[match].hits;
            found.offset = hypotf(found.x - sample->true_x[row], found.y - sample->true_y[row]) /
                           sample->true_r[row];
        }
        if (!ARRAY_PUSH(evaluation->found, found, error))
            return false;
    }
    for (size_t i = 0; i < evaluation->matching.count; i++) {
        const Matching *match = &evaluation->matching.items[i];
        const size_t row = (size_t)sample->truth_offsets[sample_event] + i;
        if (match->hits < FINDABLE_HITS || !(sample->true_r[row] > evaluation->min_radius))
            continue;
        TrueRing truth = {.x = sample->true_x[row],
                          .y = sample->true_y[row],
                          .r = sample->true_r[row],
                          .hits = (float)match->hits,
                          .dx = NAN,
                          .dy = NAN,
                          .dr = NAN,
                          .pull_x = NAN,
                          .pull_y = NAN,
                          .pull_r = NAN,
                          .is_reference = sample->primary[row] && match->hits >= REFERENCE_HITS};
        if (match->found_as >= 0)
            add_residuals(&truth, results, match->found_as);
        if (!ARRAY_PUSH(evaluation->findable, truth, error))
            return false;
    }
    return true;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

Figures evaluation_figures(const Evaluation *evaluation, double min_score) {
    struct {
        double references, good_references, dr2, centre2, found, r, dr, r_r, r_dr, verdicts[3];
    } sum = {0};
    for (size_t i = 0; i < evaluation->findable.count; i++) {
        const TrueRing *ring = &evaluation->findable.items[i];
        sum.references += ring->is_reference;
        if (!ring->is_found || ring->score < min_score)
            continue;
        sum.found++;
        sum.r += ring->r;
        sum.dr += ring->dr;
        sum.r_r += (double)ring->r * ring->r;
        sum.r_dr += (double)ring->r * ring->dr;
        if (ring->is_reference) {
            sum.good_references++;
            sum.dr2 += ring->dr * ring->dr;
            sum.centre2 += ring->dx * ring->dx + ring->dy * ring->dy;
        }
    }
    for (size_t i = 0; i < evaluation->found.count; i++)
        sum.verdicts[evaluation->found.items[i].verdict] +=
            !(evaluation->found.items[i].score < min_score);
    const double rings =
        sum.verdicts[RING_REAL] + sum.verdicts[RING_CLONE] + sum.verdicts[RING_GHOST];
    const double judged =
        evaluation->has_unknown_hits || evaluation->lacks_true_rings ? 0 : fmax(rings, 1);
    const double radius_variance = sum.found > 2 ? sum.found * sum.r_r - sum.r * sum.r : 0;
    return (Figures){
        .reference_efficiency = ratio(sum.good_references, sum.references),
        .findable_efficiency = ratio(sum.found, (double)evaluation->findable.count),
        .ghost_rate = ratio(sum.verdicts[RING_GHOST], judged),
        .clone_rate = ratio(sum.verdicts[RING_CLONE], judged),
        .radius_rms = sqrt(ratio(sum.dr2, sum.good_references)),
        .centre_rms = sqrt(ratio(sum.centre2, sum.good_references)),
        .radius_slope = 1 + ratio(sum.found * sum.r_dr - sum.r * sum.dr, radius_variance),
        .rings_per_event =
            ratio(rings, evaluation->lacks_true_rings ? 0 : (double)evaluation->n_events)};
}

void evaluation_free(Evaluation *evaluation) {
    free(evaluation->findable.items);
    free(evaluation->found.items);
    free(evaluation->tracks.items);
    free(evaluation->matching.items);
    texts_free(&evaluation->names);
}
