#include "io/pictures/run_report.h"

#include "io/pictures/plots.h"

#define CHECK_QUESTION(name, question) question,

void write_verdicts(FILE *stream, const Quality *quality) {
    static const char *const QUESTIONS[N_CHECKS] = {CHECKS(CHECK_QUESTION)};
    static const char *const WORDS[] = {"not checked", "good", "doubtful", "bad"};
    static const char *const COLOURS[] = {"#eee", "#bfe8d0", "#ffe49a", "#ffb3b3"};
    const Findings *findings = &quality->run.inspection->watch->findings;
    fputs("<h2>Verdicts</h2>\n<div><table>\n", stream);
    for (Check check = 0; check < N_CHECKS; check++) {
        const CheckVerdict verdict = findings->verdicts[check];
        fprintf(stream,
                "<tr><th class=\"verdict\" style=\"background:%s;white-space:nowrap\">%s<td>%s",
                COLOURS[verdict], WORDS[verdict], QUESTIONS[check]);
        if (verdict > VERDICT_GOOD) {
            fputs("<br><b>", stream);
            print_escaped(stream, findings->messages[check]);
            fputs("</b>", stream);
        }
        fputc('\n', stream);
    }
    fputs("</table>\n", stream);
}

/* `expected` is drawn as a dashed line, unless it is NaN. */
static void plot_trend(FILE *stream, const Trend *trend, int64_t n_events, double factor,
                       double expected, const char *label, const char *caption) {
    const double width = ldexp(1, trend->doublings);
    Range range = NO_RANGE;
    range_widen(&range, factor * expected);
    for (const TrendBin *bin = trend->bins; bin < trend->bins + TREND_BINS; bin++)
        for (int side = -1; side <= 1; side += 2)
            range_widen(&range, factor * (bin_mean(*bin) + side * bin_error(trend, *bin)));
    const Frame frame = begin_plot(stream, (Range){0, (double)n_events}, range_padded(range, 0.3),
                                   "event of the run", NULL, label);
    frame_line(&frame, (double[]){0, (double)n_events},
               (double[]){factor * expected, factor * expected}, 2, "#777", true);
    for (size_t i = 0; i < TREND_BINS; i++) {
        const double mean = factor * bin_mean(trend->bins[i]);
        const double error = factor * bin_error(trend, trend->bins[i]);
        frame_point(&frame,
                    ((double)i * width + fmin((double)(i + 1) * width, (double)n_events)) / 2, mean,
                    (Range){mean - error, mean + error}, colour(0));
    }
    end_plot(&frame, caption);
}

void write_trends(FILE *stream, const Quality *quality) {
    const Trends *trends = &quality->run.inspection->trends;
    const Config *config = quality->config;
    char label[64];
    begin_section(stream, "Along the run",
                  "These are means with their errors. The radius and the photons are those of the "
                  "first class of rings.");
    plot_trend(stream, &trends->hits, trends->n_events, 1, NAN, "hits an event", "Hits");
    plot_trend(stream, &trends->rings, trends->n_events, 1, NAN, "rings an event", "Rings");
    snprintf(label, sizeof label, "radius (%s)", unit_symbol(config->length_unit));
    plot_trend(stream, &trends->radius, trends->n_events, 1, NAN, label, "Radius");
    plot_trend(stream, &trends->photons, trends->n_events, 1, NAN, "hits a ring", "Photons");
    for (size_t i = 0; i < config->n_radiators; i++) {
        const double given = config->radiators[i].refractive_index - 1;
        snprintf(label, sizeof label, "Index of %.*s", NAME_SIZE, config->radiators[i].name);
        if (whole_trend(&trends->refractivity[i]).count > 0)
            plot_trend(stream, &trends->refractivity[i], trends->n_events, 100 / given, given,
                       "n − 1 (% of the set one)", label);
    }
}

static void plot_residuals(FILE *stream, const Resolution *resolution, const char *unit) {
    enum { POINTS = 4 * RESIDUAL_BINS };
    const double step = 2 * resolution->reach / RESIDUAL_BINS;
    double all = 0;
    double tallest = 1;
    for (size_t bin = 0; bin < RESIDUAL_BINS; bin++)
        all += resolution->residuals[bin], tallest = fmax(tallest, resolution->residuals[bin]);
    const Frame frame = begin_plot(stream, (Range){-resolution->reach, resolution->reach},
                                   (Range){0, 1.15 * tallest}, "a hit's residual", unit, "hits");
    double x[POINTS];
    double y[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = resolution->reach * (2 * ((double)i + 0.5) / POINTS - 1);
        y[i] = all * (resolution->signal_share * step *
                          gsl_ran_gaussian_pdf(x[i], resolution->photon_sigma.value) +
                      (1 - resolution->signal_share) / RESIDUAL_BINS);
    }
    frame_line(&frame, x, y, POINTS, colour(1), false);
    for (size_t bin = 0; bin < RESIDUAL_BINS; bin++) {
        const double count = resolution->residuals[bin];
        frame_point(&frame, step * ((double)bin + 0.5) - resolution->reach, count,
                    (Range){count - sqrt(count), count + sqrt(count)}, colour(0));
    }
    char caption[128];
    snprintf(caption, sizeof caption, "A single photon: %.4g ± %.1g %s",
             resolution->photon_sigma.value, resolution->photon_sigma.error, unit);
    end_plot(&frame, caption);
}

static void plot_by_photons(FILE *stream, const Resolution *resolution, const char *unit) {
    double x[MOST_PHOTON_BINS];
    Range photons = {0, 1};
    Range sigmas = {0, DBL_MIN};
    for (size_t bin = 0; bin < MOST_PHOTON_BINS; bin++) {
        x[bin] = (double)bin * resolution->photon_step;
        if (isfinite(resolution->by_photons[bin].value))
            photons.high = x[bin] + 2 * resolution->photon_step;
        range_widen(&sigmas, 1.3 * resolution->by_photons[bin].value);
    }
    char text[160];
    snprintf(text, sizeof text, "resolution of the radius (%s)", unit);
    const Frame frame =
        begin_plot(stream, photons, range_padded(sigmas, 0), "photons of a ring, N", NULL, text);
    frame_line(&frame, x, resolution->fitted, MOST_PHOTON_BINS, colour(1), false);
    for (size_t bin = 0; bin < MOST_PHOTON_BINS; bin++) {
        const Measured own = resolution->by_photons[bin];
        frame_point(&frame, x[bin], own.value,
                    (Range){own.value - own.error, own.value + own.error}, colour(0));
    }
    snprintf(text, sizeof text, "(%.3g ± %.1g) / √N ⊕ (%.2g ± %.1g) %s, by effective photons",
             resolution->per_photon.value, resolution->per_photon.error, resolution->floor.value,
             resolution->floor.error, unit);
    end_plot(&frame, text);
}

void write_resolution(FILE *stream, const Quality *quality) {
    const Resolution *resolution = &quality->resolution;
    const char *unit = unit_symbol(quality->config->length_unit);
    if (resolution->n_rings == 0)
        return;
    char text[512];
    snprintf(text, sizeof text,
             "The commonest rings have a radius of %.5g ± %.1g %s, and %.4g ± %.1g photons. Each "
             "ring is fitted anew to "
             "all the hits near it that no other ring lists, as a Gaussian over a flat background.",
             resolution->radius.value, resolution->radius.error, unit, resolution->photons.value,
             resolution->photons.error);
    begin_section(stream, "Resolution", text);
    plot_residuals(stream, resolution, unit);
    plot_by_photons(stream, resolution, unit);
}
