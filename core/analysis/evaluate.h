/* Matches found rings with true ones. docs/physics.md defines the terms. */
#ifndef ENNRING_EVALUATE_H
#define ENNRING_EVALUATE_H

#include "core/analysis/confusion.h"
#include "core/base/texts.h"
#include "core/base/units.h"
#include "core/data/batch.h"

enum { FINDABLE_HITS = 7, REFERENCE_HITS = 15 };

/* A findable ring. Residuals are NaN unless it is found, and pulls unless it has a fit too. */
typedef struct {
    float x, y, r, hits;
    bool is_reference, is_found;
    float score, dx, dy, dr, pull_x, pull_y, pull_r;
} TrueRing;

typedef enum { RING_REAL, RING_CLONE, RING_GHOST } Verdict;

typedef struct {
    float x, y, score, prob;
    Verdict verdict;
    /* Unless it is a ghost: its true ring's hits, and its distance from that centre, in radii. */
    float true_hits, offset;
} FoundRing;

typedef struct {
    uint32_t hits, votes, matches;
    int64_t found_as;
} Matching;

/* Set min_radius and zero the rest at first. */
typedef struct ennring_evaluation {
    double min_radius; /* a findable ring is larger */
    Unit unit;
    Texts names; /* of the sample and the results */
    size_t n_events;
    bool has_unknown_hits, lacks_true_rings;
    JudgedTracks tracks;
    ARRAY(TrueRing) findable;
    ARRAY(FoundRing) found;
    ARRAY(Matching) matching; /* by true ring of the present event */
} Evaluation;

/* A figure that the sample cannot give is NaN. */
#define FIGURES(X)                                                                                 \
    X(reference_efficiency, "Reference efficiency", FIGURE_SHARE)                                  \
    X(findable_efficiency, "Findable efficiency", FIGURE_SHARE)                                    \
    X(ghost_rate, "Ghost rate", FIGURE_SHARE)                                                      \
    X(clone_rate, "Clone rate", FIGURE_SHARE)                                                      \
    X(radius_rms, "Radius RMS", FIGURE_LENGTH)                                                     \
    X(centre_rms, "Centre RMS", FIGURE_LENGTH)                                                     \
    X(radius_slope, "Radius slope", FIGURE_PLAIN)                                                  \
    X(rings_per_event, "Rings per event", FIGURE_PLAIN)

#define FIGURE_FIELD(name, title, kind) double name;
typedef struct {
    FIGURES(FIGURE_FIELD)
} Figures;

/* The result must be that of the sample's event. */
MUST_USE bool evaluation_add(Evaluation *evaluation, const Batch *sample, size_t sample_event,
                             const Batch *results, size_t result_event, Error *error);

/* The figures if only rings with a score of min_score or more are kept. */
Figures evaluation_figures(const Evaluation *evaluation, double min_score);

void evaluation_free(Evaluation *evaluation);

#endif
