/* By expectation-maximisation: identification shares out the hits, and one solution of least
 * squares then gives all the keys and maps of a radiator. */
#include "core/tune/optics_fit.h"

#include "core/base/listener.h"
#include "core/host/identify/identify.h"
#include "core/tune/chart_fit.h"
#include "core/tune/matches.h"
#include "core/tune/patches.h"

#include <stdlib.h>

enum {
    FIRST_STEPS = 5,
    STAGE_STEPS = 3,
    LAST_STEPS = 5,
    UPDATE_STEPS = 7,
    LIGHT_DEGREE = 3,
    DEGREE_STEP = 2
};

/* A richer chart must gain so much log-likelihood for each ring. */
#define LEAST_GAIN 0.01

/* With a greater error in n - 1, the tracks do not tell the index from the focal length. */
#define MOST_INDEX_ERROR 0.02

/* The keys are solved for as they are, or as something in which the rings are more nearly linear.
 */
typedef enum { AS_IT_IS, AS_LOGARITHM, AS_LOG_EXCESS, AS_SQUARE } Transform;

#define FITTED_KEYS(X)                                                                             \
    X(offset_x, AS_IT_IS)                                                                          \
    X(offset_y, AS_IT_IS)                                                                          \
    X(focal_length, AS_LOGARITHM)                                                                  \
    X(refractive_index, AS_LOG_EXCESS)                                                             \
    X(photons, AS_LOGARITHM)                                                                       \
    X(width, AS_LOGARITHM)                                                                         \
    X(width_slope, AS_IT_IS)                                                                       \
    X(scattering, AS_SQUARE)                                                                       \
    X(track_error, AS_SQUARE) X(track_scattering, AS_SQUARE) X(radius_error, AS_SQUARE)
#define KEY_INDEX(name, transform) KEY_##name,
#define KEY_ROW(name, transform) {#name, offsetof(Radiator, name), transform},
enum { FITTED_KEYS(KEY_INDEX) N_KEYS };
_Static_assert((int)N_KEYS <= MOST_CONSTANTS, "each key is a constant of the fit");
static const struct {
    const char *name;
    size_t offset;
    Transform transform;
} KEYS[N_KEYS] = {FITTED_KEYS(KEY_ROW)};

static double *key_in(const Radiator *radiator, size_t key) {
    return (double *)((char *)radiator + KEYS[key].offset);
}

static double constant_of(const Radiator *radiator, size_t key) {
    const double value = *key_in(radiator, key);
    const Transform transform = KEYS[key].transform;
    return transform == AS_IT_IS    ? value
           : transform == AS_SQUARE ? value * value
                                    : log(fmax(value - (transform == AS_LOG_EXCESS), 1e-9));
}

/* A variance falls to a quarter at most in one step, so it stays positive. */
static void set_constant(Radiator *radiator, size_t key, double constant) {
    const Transform transform = KEYS[key].transform;
    double *value = key_in(radiator, key);
    *value = transform == AS_IT_IS    ? constant
             : transform == AS_SQUARE ? sqrt(fmax(constant, *value * *value / 4))
                                      : exp(constant) + (transform == AS_LOG_EXCESS);
    for (const Key *own = GROUPS[GROUP_RADIATORS].keys; own->name; own++)
        if (own->offset == KEYS[key].offset)
            *value = CLAMPED(*value, own->low, own->high);
}

typedef struct {
    ChartFit fit;
    Radiator radiator;                   /* as it was when the rings were measured */
    bool has_own_shapes, has_own_errors; /* the tracks bring them */
    bool holds_index;
    bool is_update; /* only the index and the offsets are free */
    Seams seams;
    double index_error;
} RadiatorFit;

static size_t list_key_effects(const RadiatorFit *own, const MeasuredRing *ring, Effect *effects) {
    const Radiator *radiator = &own->radiator;
    const double n = radiator->refractive_index;
    const double size = log_size(radiator, ring->r);
    const double tangent2 = (n * n - 1) * exp(2 * size);
    const double scattering2 = pow(scattering_at(ring->momentum), 2);
    const double variance = pow(radiator->width, 2) + pow(radiator->scattering, 2) * scattering2;
    const Effect all[N_KEYS] = {
        {KEY_offset_x, OPTIC_SHIFT_X, 1},
        {KEY_offset_y, OPTIC_SHIFT_Y, 1},
        {KEY_focal_length, OPTIC_SCALE, 1},
        {KEY_refractive_index, OPTIC_SCALE, (1 + tangent2) * (n - 1) / (n * tangent2)},
        {KEY_photons, OPTIC_PHOTONS, 1},
        {KEY_width, OPTIC_WIDTH, pow(radiator->width, 2) / variance},
        {KEY_width_slope, OPTIC_WIDTH, size},
        {KEY_scattering, OPTIC_WIDTH, scattering2 / (2 * variance)},
        {KEY_track_error, FORM_CENTRE_VARIANCE, !own->has_own_errors},
        {KEY_track_scattering, FORM_CENTRE_VARIANCE, !own->has_own_errors * scattering2},
        {KEY_radius_error, FORM_SCALE_VARIANCE, 1}};
    memcpy(effects, all, sizeof all);
    return N_KEYS;
}

static double term_spread(const ChartFit *fit, const Patch *patch, size_t degree, size_t map) {
    const RadiatorFit *own = (const RadiatorFit *)fit;
    (void)patch;
    if (own->is_update && map >= N_SHIFTS)
        return 0;
    if (map >= N_SHAPE_OPTICS)
        return degree <= LIGHT_DEGREE ? 0.3 * pow(0.5, (double)degree) : 0;
    const double unit = map < N_SHIFTS ? 2 * cone_of(&own->radiator, 0, 1).r : !own->has_own_shapes;
    return 0.1 * unit * pow(0.6, (double)degree);
}

static size_t list_effects(const ChartFit *fit, const Chart *chart, const MeasuredRing *ring,
                           Effect *effects) {
    size_t count = list_key_effects((const RadiatorFit *)fit, ring, effects);
    if (chart->n_patches == 0)
        return count;
    const size_t patch = patch_at(chart, ring->place);
    double terms[MOST_TERMS] = {0};
    chart_terms(&chart->patches[patch], chart->degree, ring->place, terms);
    for (size_t term = 0; term < terms_up_to(chart->degree); term++)
        for (uint32_t map = 0; map < (term < terms_up_to(LIGHT_DEGREE) ? N_OPTICS : N_SHAPE_OPTICS);
             map++)
            effects[count++] =
                (Effect){unknown_of(chart, N_OPTICS, patch, term, map), map, terms[term]};
    return count;
}

/* Most priors only keep a step short where the rings say little. */
static void set_priors(const Study *study, const Radiator *given, RadiatorFit *own) {
    const Radiator *now = &own->radiator;
    const double r = cone_of(now, 0, 1).r;
    const double threshold =
        ALL_SPECIES[SPECIES_pion].mass / sqrt(pow(now->refractive_index, 2) - 1);
    const double spreads[N_KEYS] = {[KEY_offset_x] = r,
                                    [KEY_offset_y] = r,
                                    [KEY_focal_length] = GIVEN_ERROR,
                                    [KEY_refractive_index] = own->holds_index ? 0 : GIVEN_ERROR,
                                    [KEY_photons] = 0.3,
                                    [KEY_width] = 0.3,
                                    [KEY_width_slope] = 0.3,
                                    [KEY_scattering] = pow(now->width * threshold, 2),
                                    [KEY_track_error] =
                                        pow(now->width, 2) + pow(now->track_error, 2),
                                    [KEY_track_scattering] = pow(now->width * threshold, 2),
                                    [KEY_radius_error] = pow(now->width / r, 2)};
    for (size_t key = 0; key < N_KEYS; key++) {
        const bool is_condition =
            key == KEY_refractive_index || key == KEY_offset_x || key == KEY_offset_y;
        const bool is_held =
            (own->is_update && !is_condition) || is_radiator_key_fixed(study, now, KEYS[key].name);
        const bool is_given = key == KEY_focal_length || key == KEY_refractive_index;
        own->fit.priors[key] = (Prior){
            key == KEY_width_slope && !is_held ? 0 : constant_of(is_given ? given : now, key),
            is_held ? 0 : spreads[key]};
    }
}

/* Tries higher degrees, and a seam along each axis that has none. */
static bool enrich_chart(RadiatorFit *own, Chart *chart, bool *is_richer, Error *error) {
    enum { MOST_CHARTS = 1 + DEGREE_STEP + 1 + 2 };
    const MeasuredRings *rings = &own->fit.rings;
    const double margin = cone_of(&own->radiator, 0, 1).r / 4;
    Chart *charts = memory_new(MOST_CHARTS, sizeof *charts, error);
    if (!charts)
        return false;
    Seams seams[MOST_CHARTS] = {own->seams};
    size_t count = 1;
    charts[0] = *chart;
    for (size_t degree = chart->degree + (chart->n_patches > 0);
         degree <= LESSER(chart->degree + DEGREE_STEP, MOST_DEGREE); degree++, count++)
        seams[count] = own->seams, charts[count] = patches_of(rings, own->seams, margin, degree);
    for (size_t axis = 0; axis < 2; axis++) {
        seams[count] = own->seams;
        if (isnan(own->seams.at[axis]) && !isnan(seams[count].at[axis] = own->seams.likely[axis]))
            charts[count] = patches_of(rings, seams[count], margin, chart->degree), count++;
    }
    size_t best = 0;
    const bool ok = chart_fit_choose(&own->fit, charts, count, LEAST_GAIN, &best, error);
    *is_richer |= best > 0;
    *chart = charts[best];
    own->seams = seams[best];
    free(charts);
    return ok;
}

typedef struct {
    Study *study;
    const Radiator *given;
    Batch *events;
    TrackedLight light;
    RadiatorFit fits[MOST_RADIATORS];
} Learning;

/* Its patches, if it has several, for each to move as a whole. */
static Chart without_maps(const Chart *chart) {
    Chart bare = *chart;
    bare.degree = 0;
    bare.n_patches = chart->n_patches > 1 ? chart->n_patches : 0;
    for (size_t patch = 0; patch < chart->n_patches; patch++)
        memset(bare.patches[patch].terms, 0, sizeof bare.patches[patch].terms);
    return bare;
}

static void add_shifts(Chart *chart, const Chart *shifts) {
    for (size_t patch = 0; patch < shifts->n_patches; patch++)
        for (size_t map = 0; map < N_SHIFTS; map++)
            chart->patches[patch].terms[0][map] += shifts->patches[patch].terms[0][map];
}

/* `is_richer` is NULL if the chart is to keep its patches and its degree. */
static bool improve_radiator(Learning *learning, size_t index, bool *is_richer, Error *error) {
    Config *config = &learning->study->config;
    RadiatorFit *own = &learning->fits[index];
    MeasuredRings *rings = &own->fit.rings;
    rings->count = 0;
    if (!ARRAY_RESERVE(*rings, learning->light.rings.count, error))
        return false;
    for (size_t i = 0; i < learning->light.rings.count; i++)
        if (learning->light.rings.items[i].radiator == index)
            rings->items[rings->count++] = learning->light.rings.items[i];
    own->radiator = learning->study->finder->detector.radiators[index];
    Solution solution = {.chart = own->is_update ? without_maps(config_optics(config, index))
                                                 : config->optics[index]};
    for (size_t key = 0; key < N_KEYS; key++)
        solution.constants[key] = constant_of(&own->radiator, key);
    set_priors(learning->study, &learning->given[index], own);
    if (is_richer && !find_seams(rings, &own->seams, error))
        return false;
    chart_fit_begin(&own->fit, &solution);
    if ((is_richer && !enrich_chart(own, &solution.chart, is_richer, error)) ||
        !chart_fit_solve(&own->fit, &solution, error))
        return false;
    if (own->is_update)
        add_shifts(&config->optics[index], &solution.chart);
    else
        config->optics[index] = solution.chart;
    for (size_t key = 0; key < N_KEYS; key++)
        if (own->fit.priors[key].spread > 0)
            set_constant(&config->radiators[index], key, solution.constants[key]);
    own->index_error = solution.errors[KEY_refractive_index];
    return true;
}

/* A tenth of the first shares stays, so that no species dies out. */
static void improve_shares(TrackedLight *light) {
    double sum = 1e-9;
    for (size_t species = 0; species < N_SPECIES; species++)
        sum += light->tracks[species];
    for (size_t species = 0; species < N_SPECIES; species++) {
        light->shares[species] =
            0.9 * light->tracks[species] / sum + 0.1 * ALL_SPECIES[species].share;
        light->tracks[species] = 0;
    }
}

/* With `is_richer`, the first step may choose richer charts. */
static bool take_steps(Learning *learning, int count, bool *is_richer, Error *error) {
    Study *study = learning->study;
    Config *config = &study->config;
    bool ok = true;
    for (int step = 0; ok && step < count; step++) {
        detector_fill(&study->finder->detector, config, config->length_unit);
        learning->light.rings.count = 0;
        ok = identify_batch(&study->finder->detector, learning->events, &learning->light, error) &&
             report_progress(1, study->n_searched, error);
        improve_shares(&learning->light);
        for (size_t i = 0; ok && i < config->n_radiators; i++)
            ok = improve_radiator(learning, i, step == 0 ? is_richer : NULL, error);
        if (is_richer && !*is_richer)
            break;
    }
    return ok;
}

/* The keys take over the mean of each map, unless they are fixed. */
static void centre_maps(const RadiatorFit *own, Radiator *radiator, Chart *chart,
                        RadiatorFindings *findings) {
    static const size_t KEY_OF[N_OPTICS] = {
        KEY_offset_x, KEY_offset_y, KEY_focal_length, N_KEYS, N_KEYS, KEY_photons, N_KEYS};
    double means[N_OPTICS] = {0};
    double weights[MOST_PATCHES] = {0};
    for (size_t i = 0; i < own->fit.rings.count; i++) {
        const MeasuredRing *ring = &own->fit.rings.items[i];
        const size_t patch = patch_at(chart, ring->place);
        double values[N_OPTICS];
        chart_values(chart, ring->place, values);
        for (size_t map = 0; map < N_OPTICS; map++)
            means[map] += ring->weight * values[map];
        findings->offsets[patch].x += ring->weight * values[OPTIC_SHIFT_X];
        findings->offsets[patch].y += ring->weight * values[OPTIC_SHIFT_Y];
        findings->rings += ring->weight;
        weights[patch] += ring->weight;
    }
    for (size_t patch = 0; patch < chart->n_patches; patch++)
        findings->offsets[patch] =
            (Point){radiator->offset_x + findings->offsets[patch].x / fmax(weights[patch], 1e-9),
                    radiator->offset_y + findings->offsets[patch].y / fmax(weights[patch], 1e-9)};
    for (size_t map = 0; !own->is_update && chart->n_patches > 0 && map < N_OPTICS; map++) {
        const double mean = means[map] / fmax(findings->rings, 1e-9);
        if (KEY_OF[map] == N_KEYS || own->fit.priors[KEY_OF[map]].spread == 0)
            continue;
        set_constant(radiator, KEY_OF[map], constant_of(radiator, KEY_OF[map]) + mean);
        for (size_t patch = 0; patch < chart->n_patches; patch++)
            chart->patches[patch].terms[0][map] -= (float)mean;
    }
}

/* The rings of the fastest particles keep their size. */
static void hold_doubtful_indices(Learning *learning) {
    Config *config = &learning->study->config;
    for (size_t i = 0; i < config->n_radiators; i++) {
        Radiator *radiator = &config->radiators[i];
        RadiatorFit *own = &learning->fits[i];
        if (own->index_error <= MOST_INDEX_ERROR || own->fit.priors[KEY_focal_length].spread == 0)
            continue;
        const double r = cone_of(radiator, 0, 1).r;
        radiator->refractive_index = learning->given[i].refractive_index;
        radiator->focal_length *= r / cone_of(radiator, 0, 1).r;
        own->holds_index = true;
    }
}

static void begin_learning(Learning *learning, bool is_update) {
    const unsigned parts = learning->events->parts;
    for (size_t species = 0; species < N_SPECIES; species++)
        learning->light.shares[species] = ALL_SPECIES[species].share;
    for (size_t i = 0; i < learning->study->config.n_radiators; i++)
        learning->fits[i] = (RadiatorFit){
            {.n_maps = N_OPTICS, .term_spread = term_spread, .list_effects = list_effects},
            .has_own_shapes = parts & PART_TRACK_SHAPES,
            .has_own_errors = parts & PART_TRACK_ERRORS,
            .is_update = is_update,
            .seams = {.at = {learning->given[i].seam_x, learning->given[i].seam_y}}};
}

static void end_learning(Learning *learning, OpticsFindings *findings) {
    Config *config = &learning->study->config;
    *findings = (OpticsFindings){0};
    for (size_t i = 0; i < config->n_radiators; i++) {
        const RadiatorFit *own = &learning->fits[i];
        centre_maps(own, &config->radiators[i], &config->optics[i], &findings->radiators[i]);
        if (!own->is_update)
            mark_unknown(&own->fit.rings, &config->optics[i]);
        findings->radiators[i].index_error = own->index_error > 0 ? own->index_error : NAN;
        free(own->fit.rings.items);
    }
    memcpy(findings->shares, learning->light.shares, sizeof findings->shares);
    free(learning->light.rings.items);
}

bool fit_optics(Study *study, const Radiator *given, Batch *events, OpticsFindings *findings,
                Error *error) {
    Learning learning = {study, given, .events = events};
    begin_learning(&learning, false);
    bool ok = take_steps(&learning, FIRST_STEPS, NULL, error);
    for (bool is_richer = study->config.finder.optics > 0; ok && is_richer;) {
        is_richer = false;
        ok = take_steps(&learning, STAGE_STEPS, &is_richer, error);
    }
    hold_doubtful_indices(&learning);
    ok = ok && take_steps(&learning, LAST_STEPS, NULL, error);
    end_learning(&learning, findings);
    return ok && keep_settings(study, &study->config, error);
}

bool fit_conditions(Study *study, const Radiator *given, Batch *events, OpticsFindings *findings,
                    Error *error) {
    Learning learning = {study, given, .events = events};
    begin_learning(&learning, true);
    const bool ok = take_steps(&learning, UPDATE_STEPS, NULL, error);
    end_learning(&learning, findings);
    return ok;
}
