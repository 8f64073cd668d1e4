#include "core/analysis/fit.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { CIRCLE_PARAMETERS = 3, ELLIPSE_PARAMETERS = 5, MOST_STEPS = 100, MOST_HALVINGS = 20 };

/* A fit has converged when a step would lower chi2 by less: a thousandth of an error. */
#define CHI2_TOLERANCE 1e-6

#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 5")

/* A hit's signed distance from the shape, and how much each parameter shortens it. */
typedef double Distance(const double *shape, double x, double y, double *slope);

/* The normal equations at a shape; `matrix` is n by n, and only its lower triangle is used. */
typedef struct {
    double matrix[ELLIPSE_PARAMETERS * ELLIPSE_PARAMETERS], gradient[ELLIPSE_PARAMETERS];
    double squares;
} Normal;

SPECIALISED Normal normal_at(const FitHits *hits, Distance distance, size_t n,
                             const double *shape) {
    Normal normal = {{0}, {0}, 0};
    for (size_t i = 0; i < hits->count; i++) {
        double slope[ELLIPSE_PARAMETERS];
        const double d = distance(shape, hits->x[hits->index[i]], hits->y[hits->index[i]], slope);
        normal.squares += d * d;
        UNROLL
        for (size_t row = 0; row < n; row++) {
            normal.gradient[row] += slope[row] * d;
            UNROLL
            for (size_t column = 0; column <= row; column++)
                normal.matrix[row * n + column] += slope[row] * slope[column];
        }
    }
    return normal;
}

/* By elimination; false unless the matrix is positive definite. For so few rows, a call of GSL
 * would cost more than the sums over the hits. */
SPECIALISED bool solve(Normal normal, size_t n, double *step) {
    double *matrix = normal.matrix;
    UNROLL
    for (size_t k = 0; k < n; k++) {
        if (!(matrix[k * n + k] > 0))
            return false;
        matrix[k * n + k] = 1 / matrix[k * n + k];
        for (size_t row = k + 1; row < n; row++) {
            const double factor = matrix[row * n + k] * matrix[k * n + k];
            for (size_t column = k + 1; column <= row; column++)
                matrix[row * n + column] -= factor * matrix[column * n + k];
            normal.gradient[row] -= factor * normal.gradient[k];
        }
    }
    UNROLL
    for (size_t k = n; k-- > 0;) {
        for (size_t row = k + 1; row < n; row++)
            normal.gradient[k] -= matrix[row * n + k] * step[row];
        step[k] = normal.gradient[k] * matrix[k * n + k];
    }
    return true;
}

typedef struct {
    double shape[ELLIPSE_PARAMETERS], errors[ELLIPSE_PARAMETERS];
    double chi2;
} Minimum;

/* The variances are the column sums of the squared inverse of the Cholesky factor. */
static bool find_errors(Normal normal, size_t n, double sigma, double *errors) {
    gsl_matrix_view factor = gsl_matrix_view_array(normal.matrix, n, n);
    if (gsl_linalg_cholesky_decomp1(&factor.matrix) != GSL_SUCCESS ||
        gsl_linalg_tri_invert(CblasLower, CblasNonUnit, &factor.matrix) != GSL_SUCCESS)
        return false;
    for (size_t column = 0; column < n; column++) {
        double variance = 0;
        for (size_t row = column; row < n; row++)
            variance += normal.matrix[row * n + column] * normal.matrix[row * n + column];
        errors[column] = sigma * sqrt(variance);
    }
    return true;
}

/* Gauss-Newton from minimum->shape, halving a step until it lowers the sum of squares. */
SPECIALISED int32_t minimise(const FitHits *hits, Distance distance, size_t n, Minimum *minimum) {
    const double variance = hits->sigma * hits->sigma;
    Normal normal = normal_at(hits, distance, n, minimum->shape);
    for (int iteration = 0; iteration < MOST_STEPS; iteration++) {
        double step[ELLIPSE_PARAMETERS];
        if (!solve(normal, n, step))
            return ENNRING_FIT_DEGENERATE;
        double drop = 0;
        for (size_t k = 0; k < n; k++)
            drop += step[k] * normal.gradient[k];
        if (drop < CHI2_TOLERANCE * variance) {
            minimum->chi2 = fmax(normal.squares - drop, 0) / variance;
            for (size_t k = 0; k < n; k++)
                minimum->shape[k] += step[k];
            return find_errors(normal, n, hits->sigma, minimum->errors) ? ENNRING_FIT_GOOD
                                                                        : ENNRING_FIT_DEGENERATE;
        }
        const Minimum before = *minimum;
        const double squares = normal.squares;
        for (unsigned halvings = 0; !(normal.squares < squares); halvings++) {
            if (halvings == MOST_HALVINGS)
                return ENNRING_FIT_NO_CONVERGENCE;
            for (size_t k = 0; k < n; k++)
                minimum->shape[k] = before.shape[k] + step[k] / (double)(1U << halvings);
            normal = normal_at(hits, distance, n, minimum->shape);
        }
    }
    return ENNRING_FIT_NO_CONVERGENCE;
}

/* The shape is x, y, r. */
SPECIALISED double circle_distance(const double *shape, double x, double y, double *slope) {
    const double dx = x - shape[0];
    const double dy = y - shape[1];
    const double length = sqrt(dx * dx + dy * dy);
    const double per_length = length > 0 ? 1 / length : 0;
    slope[0] = dx * per_length;
    slope[1] = dy * per_length;
    slope[2] = 1;
    return length - shape[2];
}

/* Kasa's linear problem, q = 2 l.c + k, with l taken from the point in `shape`. */
SPECIALISED double algebraic_distance(const double *shape, double x, double y, double *slope) {
    slope[0] = x - shape[0];
    slope[1] = y - shape[1];
    slope[2] = 1;
    return slope[0] * slope[0] + slope[1] * slope[1];
}

static bool algebraic_circle(const FitHits *hits, double *circle) {
    const double origin[] = {hits->x[hits->index[0]], hits->y[hits->index[0]]};
    Normal normal = normal_at(hits, algebraic_distance, CIRCLE_PARAMETERS, origin);
    double solution[CIRCLE_PARAMETERS];
    if (!solve(normal, CIRCLE_PARAMETERS, solution))
        return false;
    const double x = solution[0] / 2;
    const double y = solution[1] / 2;
    circle[0] = origin[0] + x;
    circle[1] = origin[1] + y;
    circle[2] = sqrt(solution[2] + x * x + y * y);
    return isfinite(circle[2]);
}

int32_t fit_circle(const FitHits *hits, RingFit *fit) {
    if (hits->count <= CIRCLE_PARAMETERS)
        return ENNRING_FIT_TOO_FEW_HITS;
    Minimum best = {{0}, {0}, 0};
    if (!algebraic_circle(hits, best.shape))
        return ENNRING_FIT_DEGENERATE;
    const int32_t status = minimise(hits, circle_distance, CIRCLE_PARAMETERS, &best);
    if (status != ENNRING_FIT_GOOD)
        return status;
    if (!(best.errors[2] < best.shape[2]))
        return ENNRING_FIT_DEGENERATE;
    const double freedom = (double)(hits->count - CIRCLE_PARAMETERS);
    fit->fit_x = best.shape[0];
    fit->fit_y = best.shape[1];
    fit->fit_r = best.shape[2];
    fit->fit_x_err = best.errors[0];
    fit->fit_y_err = best.errors[1];
    fit->fit_r_err = best.errors[2];
    fit->fit_chi2 = best.chi2 / freedom;
    fit->fit_prob = gsl_cdf_chisq_Q(best.chi2, freedom);
    return ENNRING_FIT_GOOD;
}

/* The shape is x, y, r, c, s: the centre, plus [[r + c, s], [s, r - c]] times a unit vector. Unlike
 * axes and an angle, that is regular at a circle. The nearest point is found by turning the vector
 * until the hit lies along the normal. */
static double ellipse_distance(const double *shape, double x, double y, double *slope) {
    const double xx = shape[2] + shape[3];
    const double yy = shape[2] - shape[3];
    const double xy = shape[4];
    const double dx = x - shape[0];
    const double dy = y - shape[1];
    double u = yy * dx - xy * dy;
    double v = xx * dy - xy * dx;
    for (int iteration = 0;; iteration++) {
        const double per_length = 1 / sqrt(u * u + v * v);
        u *= per_length;
        v *= per_length;
        const double point_x = xx * u + xy * v;
        const double point_y = xy * u + yy * v;
        const double along_x = xy * u - xx * v;
        const double along_y = yy * u - xy * v;
        const double along2 = along_x * along_x + along_y * along_y;
        const double off_x = dx - point_x;
        const double off_y = dy - point_y;
        const double bend = fmax(along2 + off_x * point_x + off_y * point_y, along2 / 4);
        const double turn = (off_x * along_x + off_y * along_y) / bend;
        if (!(fabs(turn) > 1e-7) || iteration == MOST_STEPS) {
            const double normal_x = along_y / sqrt(along2);
            const double normal_y = -along_x / sqrt(along2);
            slope[0] = normal_x;
            slope[1] = normal_y;
            slope[2] = normal_x * u + normal_y * v;
            slope[3] = normal_x * u - normal_y * v;
            slope[4] = normal_x * v + normal_y * u;
            return off_x * normal_x + off_y * normal_y;
        }
        const double turned_u = u - turn * v;
        v += turn * u;
        u = turned_u;
    }
}

int32_t fit_ellipse(const FitHits *hits, RingFit *fit) {
    if (hits->count <= ELLIPSE_PARAMETERS)
        return ENNRING_FIT_TOO_FEW_HITS;
    Minimum best = {{fit->fit_x, fit->fit_y, fit->fit_r, 0, 0}, {0}, 0};
    const int32_t status = minimise(hits, ellipse_distance, ELLIPSE_PARAMETERS, &best);
    if (status != ENNRING_FIT_GOOD)
        return status;
    const double r = best.shape[2];
    const double stretch = hypot(best.shape[3], best.shape[4]);
    /* A short arc fits ellipses of any size, and a thin one drawn around it. So the mean axis must
     * be known to half the short one, and the short one be half the long one, as in any mirror. */
    if (!(best.errors[2] < (r - stretch) / 2 && stretch < r / 3))
        return ENNRING_FIT_DEGENERATE;
    fit->ellipse_x = best.shape[0];
    fit->ellipse_y = best.shape[1];
    fit->ellipse_a = r + stretch;
    fit->ellipse_b = r - stretch;
    fit->ellipse_phi = atan2(best.shape[4], best.shape[3]) / 2;
    fit->ellipse_chi2 = best.chi2 / (double)(hits->count - ELLIPSE_PARAMETERS);
    return ENNRING_FIT_GOOD;
}
