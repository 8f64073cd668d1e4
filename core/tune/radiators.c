/* What the tracks say of the radiators. The found rings give a first offset, error, index and focal
 * length, from which the fit of the optics starts. */
#include "core/tune/radiators.h"

#include "core/base/listener.h"
#include "core/run/watch/tracks.h"
#include "core/tune/matches.h"
#include "core/tune/warp_fit.h"

#include <stdlib.h>

/* Momenta are in MeV/c if each ring gains so much in index_merit by that. */
#define MEV_GAIN 0.3

/* A smaller change in the radius is not worth a word. */
#define LEAST_CHANGE 0.005

/* `distortion` is in widths. */
static void start_radiator(Config *config, Radiator *radiator, Peak peak, double distortion) {
    const double r = cone_of(radiator, 0, 1).r;
    const RingClass best = config_class(config, nearest_class(config, radiator));
    radiator->width = best.spread * config->finder.hit_sigma;
    radiator->photons = fmax(best.photons, 5);
    radiator->track_error = 0.8 * peak.spread;
    radiator->radius_error = fmin((0.3 + distortion) * radiator->width / r, 0.5);
    radiator->width_slope = radiator->scattering = radiator->track_scattering = 0;
    radiator->offset_x = peak.x;
    radiator->offset_y = peak.y;
}

#define REPORT(key) figures_add(figures, radiator->key, "radiator_%s_" #key, radiator->name)

void report_conditions(const Config *config, size_t index, const RadiatorFindings *findings,
                       FigureList *figures) {
    const Radiator *radiator = &config->radiators[index];
    const char *name = radiator->name;
    const size_t n_patches = config->optics[index].n_patches;
    figures_add(figures, radiator->refractive_index - 1, "radiator_%s_refractivity", name);
    figures_add(figures, findings->index_error * (radiator->refractive_index - 1),
                "radiator_%s_refractivity_error", name);
    REPORT(offset_x), REPORT(offset_y);
    for (size_t i = 0; n_patches > 1 && i < n_patches; i++) {
        figures_add(figures, findings->offsets[i].x, "radiator_%s_patch_%zu_offset_x", name, i);
        figures_add(figures, findings->offsets[i].y, "radiator_%s_patch_%zu_offset_y", name, i);
    }
}

static void report_patches(const Config *config, size_t index, const RadiatorFindings *findings,
                           FigureList *figures) {
    const Chart *chart = &config->optics[index];
    const char *name = config->radiators[index].name;
    figures_add(figures, (double)chart->n_patches, "radiator_%s_patches", name);
    figures_add(figures, chart->n_patches > 0 ? (double)chart->degree : NAN, "radiator_%s_degree",
                name);
    for (size_t i = 0; chart->n_patches > 1 && i < chart->n_patches; i++) {
        const Patch *patch = &chart->patches[i];
        const Point offset = findings->offsets[i];
        warn("radiator.%s: for x from %.4g to %.4g and y from %.4g to %.4g, the rings are offset "
             "from the tracks by %.3g %s in x and %.3g in y; patch %zu of the maps makes up for "
             "that",
             name, patch->low[0], patch->high[0], patch->low[1], patch->high[1], offset.x,
             unit_symbol(config->length_unit), offset.y, i);
    }
}

static void report_constants(const Study *study, const Radiator *given, const Radiator *radiator,
                             const RadiatorFindings *findings) {
    const char *unit = unit_symbol(study->config.length_unit);
    const double index_change =
        fabs(log((radiator->refractive_index - 1) / (given->refractive_index - 1)));
    const double length_change = fabs(log(radiator->focal_length / given->focal_length));
    if (isnan(findings->index_error) && !is_radiator_key_fixed(study, given, "refractive_index"))
        warn("radiator.%s: too few tracks are slow enough to tell the index from the focal length, "
             "so refractive_index is held at %.8g, and focal_length fitted as %.4g %s. That holds "
             "only near the momenta that were seen",
             given->name, radiator->refractive_index, radiator->focal_length, unit);
    else if (fmax(index_change / 2, length_change) >
             LEAST_CHANGE + 1.5 * fmax(findings->index_error, 0))
        warn("radiator.%s: the rings fit refractive_index = %.8g and focal_length = %.4g %s, which "
             "take the place of %.8g and %.4g",
             given->name, radiator->refractive_index, radiator->focal_length, unit,
             given->refractive_index, given->focal_length);
}

static void report_radiator(const Study *study, size_t index, const Radiator *given,
                            const RadiatorFindings *findings, FigureList *figures) {
    const Config *config = &study->config;
    const Radiator *radiator = &config->radiators[index];
    const char *name = radiator->name;
    REPORT(photons), REPORT(width), REPORT(track_error), REPORT(radius_error), REPORT(focal_length);
    report_conditions(config, index, findings, figures);
    if (findings->rings < FEWEST_MATCHES)
        warn("radiator.%s: hardly any track has light that fits it, so its keys are guesses", name);
    else
        report_constants(study, given, radiator, findings);
    if (config->optics[index].n_patches < 2 &&
        hypot(radiator->offset_x, radiator->offset_y) >
            0.3 * radiator->width +
                4 * hypot(radiator->width, radiator->track_error) / sqrt(findings->rings))
        warn("radiator.%s: the rings are offset from the tracks by %.3g %s in x and %.3g in y; "
             "offset_x and offset_y make up for that",
             name, radiator->offset_x, unit_symbol(config->length_unit), radiator->offset_y);
    report_patches(config, index, findings, figures);
}

/* `simulate` then makes tracks, in place of the rings that have one. */
static void adopt_tracks(Config *config, const Batch *events, const OpticsFindings *findings,
                         Numbers *momenta) {
    ToyKeys *toy = &config->toy;
    if (toy->measured_events == 0 || (events->parts & PART_TIMES) || momenta->count == 0)
        return;
    double tracked = 0;
    double rings = 1e-9;
    for (size_t i = 0; i < config->n_radiators; i++)
        tracked += findings->radiators[i].rings / (double)events->count[EVENTS];
    for (size_t i = 0; i < config->n_classes; i++)
        rings += config->classes[i].rings;
    toy->tracks = fmin((double)momenta->count / (double)events->count[EVENTS], 1e5);
    toy->lowest_momentum = CLAMPED(quantile(momenta, 0.02), 1e-3, 1e6);
    toy->highest_momentum = CLAMPED(quantile(momenta, 0.98), 1e-3, 1e6);
    for (size_t i = 0; i < config->n_classes; i++)
        config->classes[i].rings *= fmax(1 - tracked / rings, 0);
}

/* A radiator with no rings to match its tracks starts from those of another. */
static bool start_radiators(Study *study, const Batch *events, bool *is_matched, Error *error) {
    Config *config = &study->config;
    const double distortion = warp_strength(config, events);
    Pairs pairs = {0};
    bool is_started[MOST_RADIATORS] = {false};
    Peak known = {0};
    double gain_in_mev = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < config->n_radiators; i++) {
        Radiator *radiator = &config->radiators[i];
        const Point before = {radiator->offset_x, radiator->offset_y};
        Peak peak;
        radiator->offset_x = radiator->offset_y = 0;
        config->optics[i] = (Chart){0};
        ok = match_rings(config, i, events, &pairs, &peak, error);
        radiator->offset_x = before.x, radiator->offset_y = before.y;
        if (!peak.is_clear)
            continue;
        known = peak, is_started[i] = *is_matched = true;
        start_radiator(config, radiator, peak, distortion);
        const double in_mev = index_merit(&pairs, radiator, 1e-3);
        *radiator = scan_radiator(&pairs, radiator,
                                  is_radiator_key_fixed(study, radiator, "refractive_index"),
                                  is_radiator_key_fixed(study, radiator, "focal_length"));
        gain_in_mev += (in_mev - index_merit(&pairs, radiator, 1)) / (double)pairs.count;
    }
    for (size_t i = 0; *is_matched && i < config->n_radiators; i++)
        if (!is_started[i])
            start_radiator(config, &config->radiators[i], known, distortion);
    free(pairs.items);
    return ok &&
           (gain_in_mev <= MEV_GAIN ||
            FAIL_FILE(error, "the rings' radii suit a thousandth of the momenta, " ADVICE_ON_MEV));
}

static bool measure(Study *study, Batch *events, const Radiator *given, FigureList *figures,
                    Error *error) {
    Config *config = &study->config;
    OpticsFindings findings;
    Numbers momenta = {0};
    bool ok =
        keep_settings(study, config, error) && fit_optics(study, given, events, &findings, error);
    for (size_t track = 0; ok && track < events->count[TRACKS]; track++)
        ok = events->track_status[track] != ENNRING_TRACK_GOOD ||
             ARRAY_PUSH(momenta, events->momentum[track], error);
    for (size_t i = 0; ok && i < config->n_radiators; i++)
        report_radiator(study, i, &given[i], &findings.radiators[i], figures);
    if (ok && findings.shares[SPECIES_muon] > findings.shares[SPECIES_pion] + 0.1)
        warn("the tracks seem to be muons rather than pions. If they are not, n - 1 is 43%% too "
             "low");
    if (ok)
        adopt_tracks(config, events, &findings, &momenta);
    free(momenta.items);
    return ok && keep_settings(study, config, error);
}

bool check_momenta(const Config *config, const Batch *events, Error *error) {
    size_t n_huge = 0;
    for (size_t track = 0; track < events->count[TRACKS]; track++)
        n_huge += events->momentum[track] > HUGE_MOMENTUM;
    return config->n_radiators == 0 || events->count[TRACKS] < FEWEST_MOMENTA ||
           2 * n_huge <= events->count[TRACKS] ||
           FAIL_FILE(error, "most momenta are over %d, " ADVICE_ON_MEV, HUGE_MOMENTUM);
}

bool measure_radiators(Study *study, const Batch *events, FigureList *figures, Error *error) {
    Config *config = &study->config;
    if (events->count[TRACKS] > 0 && config->n_radiators == 0)
        warn_of_radiators(config, "the sample");
    if (events->count[TRACKS] == 0 || config->n_radiators == 0)
        return true;
    Radiator given[MOST_RADIATORS];
    memcpy(given, config->radiators, sizeof given);
    bool is_matched = false;
    Batch *found = find_tracked(study, events, error);
    bool ok = found && start_radiators(study, found, &is_matched, error);
    if (ok && is_matched)
        ok = measure(study, found, given, figures, error);
    else if (ok)
        warn("the radiators are not measured: too few rings lie at any one offset from the tracks, "
             "which may be of other events, in another frame, or shifted in time");
    return ok;
}
