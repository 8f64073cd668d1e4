#include "core/tune/chart_fit.h"

#include <gsl/gsl_linalg.h>
#include <stdlib.h>

enum { ALL_EVENTS = 2 };

/* A gain is clear from so many standard errors on. */
#define CLEAR_GAIN 2.0

static size_t count_unknowns(const ChartFit *fit, const Chart *chart) {
    return unknown_of(chart, fit->n_maps, chart->n_patches, 0, 0);
}

static float *term_of(const ChartFit *fit, const Chart *chart, size_t unknown) {
    const size_t term = (unknown - MOST_CONSTANTS) / fit->n_maps;
    const size_t n_terms = terms_up_to(chart->degree);
    return (float *)&chart->patches[term / n_terms]
        .terms[term % n_terms][(unknown - MOST_CONSTANTS) % fit->n_maps];
}

static void predict(const ChartFit *fit, const Solution *solution, const MeasuredRing *ring,
                    double values[FORM_SIZE]) {
    Effect effects[MOST_EFFECTS];
    const size_t count = fit->list_effects(fit, &solution->chart, ring, effects);
    memset(values, 0, FORM_SIZE * sizeof *values);
    for (const Effect *one = effects; one < effects + count; one++)
        values[one->variable] += one->slope * (one->unknown < MOST_CONSTANTS
                                                   ? solution->constants[one->unknown]
                                                   : *term_of(fit, &solution->chart, one->unknown));
}

void chart_fit_begin(ChartFit *fit, const Solution *present) {
    for (size_t i = 0; i < fit->rings.count; i++) {
        double values[FORM_SIZE];
        predict(fit, present, &fit->rings.items[i], values);
        form_move(&fit->rings.items[i].form, values);
    }
}

/* Only the lower triangle of the matrix is filled. */
typedef struct {
    size_t size;
    double *matrix, *vector, *spreads, *means;
} Equations;

static void add_ring(const ChartFit *fit, const Chart *chart, const MeasuredRing *ring,
                     Equations *sums) {
    Effect effects[MOST_EFFECTS];
    const size_t count = fit->list_effects(fit, chart, ring, effects);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double curvature[FORM_SIZE] = {0};
        for (; end < count && effects[end].unknown == effects[first].unknown; end++) {
            sums->vector[effects[end].unknown] +=
                effects[end].slope * ring->form.gradient[effects[end].variable];
            for (size_t i = 0; i < FORM_SIZE; i++)
                curvature[i] += effects[end].slope * ring->form.curvature[effects[end].variable][i];
        }
        double *row = sums->matrix + effects[first].unknown * sums->size;
        for (const Effect *other = effects; other < effects + end; other++)
            row[other->unknown] += other->slope * curvature[other->variable];
    }
}

static void list_priors(const ChartFit *fit, const Chart *chart, Equations *sums) {
    for (size_t i = 0; i < MOST_CONSTANTS; i++)
        sums->means[i] = fit->priors[i].mean, sums->spreads[i] = fit->priors[i].spread;
    for (size_t patch = 0; patch < chart->n_patches; patch++)
        for (size_t degree = 0, term = 0; degree <= chart->degree; degree++)
            for (; term < terms_up_to(degree); term++)
                for (size_t map = 0; map < fit->n_maps; map++)
                    sums->spreads[unknown_of(chart, fit->n_maps, patch, term, map)] =
                        fit->term_spread(fit, &chart->patches[patch], degree, map);
}

/* The unknowns are counted from their priors' means, in their spreads. */
static void apply_priors(Equations *sums) {
    const size_t size = sums->size;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < MOST_CONSTANTS; j++)
            sums->vector[i] -= sums->matrix[GREATER(i, j) * size + LESSER(i, j)] * sums->means[j];
    for (size_t i = 0; i < size; i++) {
        sums->vector[i] *= sums->spreads[i];
        for (size_t j = 0; j <= i; j++)
            sums->matrix[i * size + j] *= sums->spreads[i] * sums->spreads[j];
        sums->matrix[i * size + i] += 1;
    }
}

static bool solve_equations(const ChartFit *fit, Equations *sums, Solution *solution) {
    gsl_matrix_view matrix = gsl_matrix_view_array(sums->matrix, sums->size, sums->size);
    gsl_vector_view vector = gsl_vector_view_array(sums->vector, sums->size);
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) ||
        gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector))
        return false;
    for (size_t i = 0; i < sums->size; i++) {
        const double value = sums->means[i] + sums->spreads[i] * sums->vector[i];
        if (!isfinite(value))
            return false;
        if (i < MOST_CONSTANTS)
            solution->constants[i] = value;
        else
            *term_of(fit, &solution->chart, i) = (float)value;
    }
    for (size_t i = 0; i < MOST_CONSTANTS; i++) {
        gsl_vector_set_basis(&vector.vector, i);
        gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
        solution->errors[i] = sums->spreads[i] * sqrt(sums->vector[i]);
    }
    return true;
}

/* On the even events, the odd ones, or ALL_EVENTS. */
static bool solve_on(const ChartFit *fit, size_t half, Solution *solution, Error *error) {
    const size_t size = count_unknowns(fit, &solution->chart);
    double *room = memory_new(size * (size + 3), sizeof *room, error);
    if (!room)
        return false;
    Equations sums = {size, room + 3 * size, room, room + size, room + 2 * size};
    for (size_t i = 0; i < fit->rings.count; i++)
        if (half == ALL_EVENTS || fit->rings.items[i].event % 2 == half)
            add_ring(fit, &solution->chart, &fit->rings.items[i], &sums);
    list_priors(fit, &solution->chart, &sums);
    apply_priors(&sums);
    const bool ok =
        solve_equations(fit, &sums, solution) ||
        FAIL_FILE(error, "the rings give no solution for the optics; optics=0 does without");
    free(room);
    return ok;
}

bool chart_fit_solve(const ChartFit *fit, Solution *solution, Error *error) {
    return solve_on(fit, ALL_EVENTS, solution, error);
}

/* The log-likelihood of each ring's place and shape, by the fit that has not seen it. */
static bool judge(const ChartFit *fit, const Chart *chart, double *scores, Error *error) {
    Solution solution = {.chart = *chart};
    for (size_t half = 0; half < 2; half++) {
        if (!solve_on(fit, half, &solution, error))
            return false;
        for (size_t index = 0; index < fit->rings.count; index++) {
            const MeasuredRing *ring = &fit->rings.items[index];
            double values[FORM_SIZE];
            if (ring->event % 2 == half)
                continue;
            predict(fit, &solution, ring, values);
            scores[index] = 0;
            for (size_t i = 0; i < N_SHAPE_OPTICS; i++) {
                scores[index] += ring->form.gradient[i] * values[i];
                for (size_t j = 0; j < N_SHAPE_OPTICS; j++)
                    scores[index] -= ring->form.curvature[i][j] * values[i] * values[j] / 2;
            }
        }
    }
    return true;
}

static bool gains(const ChartFit *fit, const double *scores, const double *others,
                  double least_gain) {
    double sum = 0;
    double squares = 0;
    double rings = 0;
    for (size_t i = 0; i < fit->rings.count; i++) {
        sum += scores[i] - others[i];
        squares += pow(scores[i] - others[i], 2);
        rings += fit->rings.items[i].weight;
    }
    return sum > CLEAR_GAIN * sqrt(squares) && sum > least_gain * rings;
}

bool chart_fit_choose(const ChartFit *fit, const Chart *charts, size_t count, double least_gain,
                      size_t *best, Error *error) {
    const size_t n_rings = fit->rings.count;
    double *scores = memory_new(count * n_rings, sizeof *scores, error);
    bool ok = scores;
    *best = 0;
    for (size_t i = 0; ok && count > 1 && i < count; i++) {
        ok = judge(fit, &charts[i], scores + i * n_rings, error);
        if (ok && gains(fit, scores + i * n_rings, scores + *best * n_rings, least_gain))
            *best = i;
    }
    free(scores);
    return ok;
}
