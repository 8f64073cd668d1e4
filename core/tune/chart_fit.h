/* Least squares for a chart and some constants, from the forms of measured rings. */
#ifndef ENNRING_TUNE_CHART_FIT_H
#define ENNRING_TUNE_CHART_FIT_H

#include "core/model/ring_form.h"

enum { MOST_CONSTANTS = 12, MOST_EFFECTS = N_OPTICS * MOST_TERMS + 2 * MOST_CONSTANTS };

typedef struct {
    double constants[MOST_CONSTANTS], errors[MOST_CONSTANTS];
    Chart chart;
} Solution;

/* What one unknown adds to one variable of a ring's form. */
typedef struct {
    uint32_t unknown, variable;
    double slope;
} Effect;

/* The unknowns are the constants, and then these. */
static inline uint32_t unknown_of(const Chart *chart, size_t n_maps, size_t patch, size_t term,
                                  size_t map) {
    return (uint32_t)(MOST_CONSTANTS + (patch * terms_up_to(chart->degree) + term) * n_maps + map);
}

/* A Gaussian. With no spread, the unknown is held. */
typedef struct {
    double mean, spread;
} Prior;

typedef struct ChartFit ChartFit;
struct ChartFit {
    MeasuredRings rings;
    size_t n_maps;
    Prior priors[MOST_CONSTANTS];
    double (*term_spread)(const ChartFit *fit, const Patch *patch, size_t degree, size_t map);
    /* Returns their number. They are in the order of their unknowns. */
    size_t (*list_effects)(const ChartFit *fit, const Chart *chart, const MeasuredRing *ring,
                           Effect *effects);
};

/* Restates the forms, which are about the rings that `present` expects, as ones about zero. Any
 * chart can then be solved for. */
void chart_fit_begin(ChartFit *fit, const Solution *present);

/* Fills the constants, their errors, and the terms of the patches and the degree that it has. */
MUST_USE bool chart_fit_solve(const ChartFit *fit, Solution *solution, Error *error);

/* Each chart in turn is fitted to half of the events and judged on the others, both ways. It takes
 * the place of the best so far if it clearly gains, and by `least_gain` for each ring. */
MUST_USE bool chart_fit_choose(const ChartFit *fit, const Chart *charts, size_t count,
                               double least_gain, size_t *best, Error *error);

#endif
