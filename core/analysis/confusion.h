/* Holds identified tracks against their true species. */
#ifndef ENNRING_ANALYSIS_CONFUSION_H
#define ENNRING_ANALYSIS_CONFUSION_H

#include "core/analysis/figures.h"
#include "core/data/batch.h"
#include "core/model/particles.h"

typedef struct {
    float momentum, log_likelihood[N_SPECIES];
    uint8_t truth, best;
} JudgedTrack;

/* The good tracks whose true species is one of ours. */
typedef ARRAY(JudgedTrack) JudgedTracks;

/* The sample has PART_TRUE_PDG, and the result PART_PID. */
MUST_USE bool judge_tracks(JudgedTracks *tracks, EventAt sample, EventAt result, Error *error);

/* By true species, the number called each species, and last the sum of those. */
void count_confusion(const JudgedTracks *tracks, double counts[N_SPECIES][N_SPECIES + 1]);

/* Two species, told apart by the difference of their log-likelihoods, with a cut that passes a
 * share of the second. */
typedef struct {
    size_t signal, background;
    double passed;
} Separation;

/* The separations that are reported: name, title, and the fields above. */
#define SEPARATIONS(X)                                                                             \
    X("electron_efficiency", "Electrons at 1% of pions", SPECIES_electron, SPECIES_pion, 0.01)     \
    X("kaon_efficiency", "Kaons at 1% of pions", SPECIES_kaon, SPECIES_pion, 0.01)                 \
    X("proton_efficiency", "Protons at 5% of kaons", SPECIES_proton, SPECIES_kaon, 0.05)

static inline double contrast_of(const JudgedTrack *track, Separation separation) {
    return (double)track->log_likelihood[separation.signal] -
           track->log_likelihood[separation.background];
}

/* The share of the signal above the cut. Both are NaN if there are too few tracks to set the cut,
 * or no memory. */
double efficiency_of(const JudgedTracks *tracks, Separation separation, double *cut);

void add_track_figures(const JudgedTracks *tracks, FigureList *figures);

#endif
