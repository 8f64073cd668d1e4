#include "io/pictures/particle_report.h"

#include "io/pictures/plots.h"

enum { MOMENTUM_BINS = 16, CURVE_POINTS = 120, MOST_DOTS = 5000 };

#define SEPARATION_ENTRY(name, title, ...) {title, {__VA_ARGS__}},
static const struct {
    const char *title;
    Separation separation;
} REPORTED[] = {SEPARATIONS(SEPARATION_ENTRY)};

static void print_matrix(FILE *stream, const JudgedTracks *tracks, RowStyle style) {
    double counts[N_SPECIES][N_SPECIES + 1];
    count_confusion(tracks, counts);
    fprintf(stream, "%s%-*s", style.before, style.width, "True, called (%)");
    for (size_t best = 0; best <= N_SPECIES; best++)
        fprintf(stream, "%s%9s", style.between,
                best < N_SPECIES ? ALL_SPECIES[best].name : "tracks");
    fputs(style.after, stream);
    for (size_t truth = 0; truth < N_SPECIES; truth++) {
        fprintf(stream, "%s%-*s", style.before, style.width, ALL_SPECIES[truth].name);
        for (size_t best = 0; best < N_SPECIES; best++)
            fprintf(stream, "%s%9.2f", style.between,
                    100 * counts[truth][best] / fmax(counts[truth][N_SPECIES], 1));
        fprintf(stream, "%s%9.0f%s", style.between, counts[truth][N_SPECIES], style.after);
    }
}

void print_particle_table(FILE *stream, const JudgedTracks *tracks) {
    const RowStyle style = {"", "", "\n", 26};
    double cut;
    for (size_t i = 0; i < LENGTH_OF(REPORTED); i++) {
        const double efficiency = efficiency_of(tracks, REPORTED[i].separation, &cut);
        if (!isnan(efficiency))
            fprintf(stream, "%-*s%.2f%%\n", style.width, REPORTED[i].title, 100 * efficiency);
    }
    print_matrix(stream, tracks, style);
}

/* Without the few highest, which would crowd the rest into a corner. */
static Range momentum_range(Values momenta) {
    Range range = {0, 0};
    double sum = 0;
    double squares = 0;
    double count = 0;
    for (size_t i = 0; i < momenta.count; i++) {
        const double p = value_at(momenta, i);
        if (p > 0 && isfinite(p))
            range_widen(&range, p), sum += log(p), squares += log(p) * log(p), count++;
    }
    if (count > 0)
        range.high =
            fmin(range.high,
                 exp(sum / count + 2 * sqrt(fmax(squares / count - pow(sum / count, 2), 0))));
    return (Range){0, range.high > 0 ? 1.02 * range.high : 1};
}

static void plot_separation(FILE *stream, const JudgedTracks *tracks, const char *title,
                            Separation separation) {
    const Range range = momentum_range(FIELD_OF(*tracks, JudgedTrack, momentum));
    double cut;
    const double efficiency = efficiency_of(tracks, separation, &cut);
    if (isnan(efficiency))
        return;
    double all[MOMENTUM_BINS][N_SPECIES] = {{0}};
    double passed[MOMENTUM_BINS][N_SPECIES] = {{0}};
    for (const JudgedTrack *track = tracks->items; track < tracks->items + tracks->count; track++) {
        const int bin = bin_of(track->momentum, range, MOMENTUM_BINS);
        if (bin >= 0)
            all[bin][track->truth]++,
                passed[bin][track->truth] += contrast_of(track, separation) > cut;
    }
    const Frame frame =
        begin_plot(stream, range, (Range){-3, 104}, "momentum", "GeV/c", "above the cut (%)");
    for (int bin = 0; bin < MOMENTUM_BINS; bin++) {
        for (size_t kind = 0; kind < 2; kind++) {
            const size_t species = kind ? separation.background : separation.signal;
            plot_share(&frame, (bin + 0.5) * range.high / MOMENTUM_BINS, passed[bin][species],
                       all[bin][species], colour(species));
        }
    }
    char caption[256];
    snprintf(caption, sizeof caption, "%s: %.2f%%, with a cut at %.2g", title, 100 * efficiency,
             cut);
    end_plot(&frame, caption);
}

static void plot_suppression(FILE *stream, const JudgedTracks *tracks) {
    enum { POINTS = 13 };
    double powers[POINTS];
    double efficiencies[POINTS];
    double cut;
    for (int i = 0; i < POINTS; i++) {
        powers[i] = 0.5 + 0.25 * i;
        efficiencies[i] =
            100 * efficiency_of(tracks,
                                (Separation){SPECIES_electron, SPECIES_pion, pow(10, -powers[i])},
                                &cut);
    }
    if (isnan(efficiencies[0]))
        return;
    const Frame frame =
        begin_plot(stream, (Range){0.4, 3.6}, (Range){0, 104}, "log₁₀ of the pion suppression",
                   NULL, "electron efficiency (%)");
    frame_line(&frame, powers, efficiencies, POINTS, colour(SPECIES_electron), false);
    end_plot(&frame, "Electrons against pions, as the cut moves");
}

static void begin_species_section(FILE *stream, const char *title, const char *start) {
    char text[1024];
    size_t used = (size_t)snprintf(text, sizeof text, "%s", start);
    for (size_t species = 0; species < N_SPECIES; species++)
        used += (size_t)snprintf(text + used, sizeof text - used, " <b style=\"color:%s\">%s</b>%c",
                                 colour(species), ALL_SPECIES[species].name,
                                 species + 1 < N_SPECIES ? ',' : '.');
    begin_section(stream, title, text);
}

void write_identification(FILE *stream, const JudgedTracks *tracks) {
    begin_section(stream, "Identification",
                  "What the tracks of each true species were called, by the highest likelihood.");
    fputs("<table>\n", stream);
    print_matrix(stream, tracks, (RowStyle){"<tr><th>", "<td>", "\n", 0});
    fputs("</table>\n", stream);
    begin_species_section(stream, "Efficiency and misidentification",
                          "One cut on the difference of two log-likelihoods serves for all "
                          "momenta. Colours are the true species:");
    for (size_t i = 0; i < LENGTH_OF(REPORTED); i++)
        plot_separation(stream, tracks, REPORTED[i].title, REPORTED[i].separation);
    plot_suppression(stream, tracks);
}

static void plot_angles(FILE *stream, const Batch *results, size_t index,
                        const Radiator *radiator) {
    const Range range = momentum_range(FLOATS(results->momentum, results->count[TRACKS]));
    const float *angles = batch_floats(results, radiator_column(COLUMN_angle_0, index));
    const Frame frame =
        begin_plot(stream, range, (Range){0, 1200 * acos(1 / radiator->refractive_index)},
                   "momentum", "GeV/c", "Cherenkov angle (mrad)");
    for (size_t species = 0; species < N_SPECIES; species++) {
        double momenta[CURVE_POINTS];
        double expected[CURVE_POINTS];
        const double threshold =
            ALL_SPECIES[species].mass / sqrt(pow(radiator->refractive_index, 2) - 1);
        for (int i = 0; i < CURVE_POINTS; i++) {
            momenta[i] = threshold + range.high * pow((double)i / (CURVE_POINTS - 1), 3);
            expected[i] = 1000 * atan(cone_of(radiator, ALL_SPECIES[species].mass, momenta[i]).r /
                                      radiator->focal_length);
        }
        frame_line(&frame, momenta, expected, CURVE_POINTS, colour(species), false);
    }
    for (size_t track = 0; track < LESSER(results->count[TRACKS], MOST_DOTS); track++)
        if (isfinite(angles[track] + results->momentum[track]))
            fprintf(stream,
                    "<circle class=\"angle\" cx=\"%.1f\" cy=\"%.1f\" r=\"1\" opacity=\"0.3\"/>\n",
                    frame_x(&frame, results->momentum[track]),
                    frame_y(&frame, 1000 * angles[track]));
    end_plot(&frame, radiator->name);
}

void write_angles(FILE *stream, const Batch *results, const Config *config) {
    begin_species_section(stream, "Cherenkov angles",
                          "Each dot is a track's measured angle. They should lie on the bands of");
    for (size_t i = 0; i < config->n_radiators; i++)
        if (results->parts & COLUMNS[radiator_column(COLUMN_angle_0, i)].part)
            plot_angles(stream, results, i, &config->radiators[i]);
}
