#include "core/analysis/confusion.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <stdlib.h>

bool judge_tracks(JudgedTracks *tracks, EventAt sample, EventAt result, Error *error) {
    const int64_t *truths = sample.batch->track_offsets + sample.event;
    const int64_t *rows = result.batch->track_offsets + result.event;
    if (truths[1] - truths[0] != rows[1] - rows[0])
        return FAIL_FILE(error,
                         "results of other tracks: event %" PRId64 " has %" PRId64
                         ", and its result %" PRId64,
                         sample.batch->id[sample.event], truths[1] - truths[0], rows[1] - rows[0]);
    for (int64_t row = rows[0]; row < rows[1]; row++) {
        JudgedTrack track = {
            result.batch->momentum[row],
            .truth = (uint8_t)species_of(sample.batch->true_pdg[truths[0] + row - rows[0]]),
            (uint8_t)species_of(result.batch->best[row])};
        for (size_t species = 0; species < N_SPECIES; species++)
            track.log_likelihood[species] =
                batch_floats(result.batch, COLUMN_electron + species)[row];
        if (track.truth < N_SPECIES && track.best < N_SPECIES && !ARRAY_PUSH(*tracks, track, error))
            return false;
    }
    return true;
}

void count_confusion(const JudgedTracks *tracks, double counts[N_SPECIES][N_SPECIES + 1]) {
    memset(counts, 0, N_SPECIES * sizeof *counts);
    for (size_t i = 0; i < tracks->count; i++) {
        counts[tracks->items[i].truth][tracks->items[i].best]++;
        counts[tracks->items[i].truth][N_SPECIES]++;
    }
}

double efficiency_of(const JudgedTracks *tracks, Separation separation, double *cut) {
    Error ignored;
    double *contrasts = memory_new(tracks->count, sizeof *contrasts, &ignored);
    size_t count = 0;
    for (size_t i = 0; contrasts && i < tracks->count; i++)
        if (tracks->items[i].truth == separation.background)
            contrasts[count++] = contrast_of(&tracks->items[i], separation);
    gsl_sort(contrasts, 1, count);
    *cut = (double)count * separation.passed >= 1
               ? gsl_stats_quantile_from_sorted_data(contrasts, 1, count, 1 - separation.passed)
               : NAN;
    free(contrasts);
    double all = 0;
    double passed = 0;
    for (size_t i = 0; i < tracks->count; i++) {
        all += tracks->items[i].truth == separation.signal;
        passed += tracks->items[i].truth == separation.signal &&
                  contrast_of(&tracks->items[i], separation) > *cut;
    }
    return all > 0 && !isnan(*cut) ? passed / all : NAN;
}

#define ADD_SEPARATION(name, title, ...)                                                           \
    figures_add(figures, efficiency_of(tracks, (Separation){__VA_ARGS__}, &cut), name);

void add_track_figures(const JudgedTracks *tracks, FigureList *figures) {
    static const int SUPPRESSIONS[] = {10, 30, 100, 300, 1000};
    double counts[N_SPECIES][N_SPECIES + 1];
    double cut;
    count_confusion(tracks, counts);
    figures_add(figures, (double)tracks->count, "tracks");
    SEPARATIONS(ADD_SEPARATION)
    for (size_t i = 0; i < LENGTH_OF(SUPPRESSIONS); i++)
        figures_add(
            figures,
            efficiency_of(
                tracks, (Separation){SPECIES_electron, SPECIES_pion, 1.0 / SUPPRESSIONS[i]}, &cut),
            "electron_efficiency_at_suppression_%d", SUPPRESSIONS[i]);
    for (size_t truth = 0; truth < N_SPECIES; truth++)
        for (size_t best = 0; best < N_SPECIES; best++)
            figures_add(
                figures,
                counts[truth][N_SPECIES] > 0 ? counts[truth][best] / counts[truth][N_SPECIES] : NAN,
                "%s_as_%s", ALL_SPECIES[truth].name, ALL_SPECIES[best].name);
}
