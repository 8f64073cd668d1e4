#include "core/host/fit.h"

#include "core/base/hot_loop.h"
#include "kernels/portable.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

enum { ELLIPSE_PARAMETERS = 5, MOST_STEPS = 100, MOST_HALVINGS = 20 };

/* A fit has converged when a step would lower chi2 by less: a thousandth of an error. */
#define CHI2_TOLERANCE 1e-6

/* With a sanitizer's checks in every copy, unrolled loops take half a minute to compile. */
#ifdef ENNRING_SANITIZED
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 5")
#endif

/* Hits are taken four at a time, one to a lane. */
enum { LANES = 4 };
typedef double Doubles __attribute__((vector_size(LANES * sizeof(double))));

/* From x and y follow the signed distance from a shape, and how much each parameter shortens it. */
typedef struct {
    Doubles x, y, distance, slope[ELLIPSE_PARAMETERS];
} Residuals;

typedef void Measure(const double *shape, Residuals *hits);

/* The normal equations at a shape. Only the matrix's lower triangle is used. */
typedef struct {
    double matrix[ELLIPSE_PARAMETERS][ELLIPSE_PARAMETERS], gradient[ELLIPSE_PARAMETERS];
    double squares;
} Normal;

#define TOTAL(lanes) (((lanes)[0] + (lanes)[2]) + ((lanes)[1] + (lanes)[3]))

/* There are at least LANES hits. The last four overlap those before them, which get no weight. */
INLINE void normal_at(const FitHits *hits, Measure measure, size_t n, const double *shape,
                      Normal *normal) {
    static const double WEIGHTS[2 * LANES] = {0, 0, 0, 0, 1, 1, 1, 1};
    Doubles matrix[ELLIPSE_PARAMETERS][ELLIPSE_PARAMETERS] = {0};
    Doubles gradient[ELLIPSE_PARAMETERS] = {0};
    Doubles squares = {0};
    for (size_t done = 0; done < hits->count; done += LANES) {
        const size_t fresh = LESSER(hits->count - done, LANES);
        const uint32_t *index = hits->index + done + fresh - LANES;
        const float *x = hits->x;
        const float *y = hits->y;
        Residuals at;
        at.x = (Doubles){x[index[0]], x[index[1]], x[index[2]], x[index[3]]};
        at.y = (Doubles){y[index[0]], y[index[1]], y[index[2]], y[index[3]]};
        measure(shape, &at);
        Doubles weight;
        memcpy(&weight, WEIGHTS + fresh, sizeof weight);
        squares += weight * at.distance * at.distance;
        UNROLL
        for (size_t row = 0; row < n; row++) {
            gradient[row] += weight * at.slope[row] * at.distance;
            UNROLL
            for (size_t column = 0; column <= row; column++)
                matrix[row][column] += weight * at.slope[row] * at.slope[column];
        }
    }
    normal->squares = TOTAL(squares);
    UNROLL
    for (size_t row = 0; row < n; row++) {
        normal->gradient[row] = TOTAL(gradient[row]);
        UNROLL
        for (size_t column = 0; column <= row; column++)
            normal->matrix[row][column] = TOTAL(matrix[row][column]);
    }
}

/* By elimination, which leaves the pivots' reciprocals on the diagonal; false unless the matrix is
 * positive definite. For so few rows, a call of GSL would cost more than the sums over the hits. */
INLINE bool factorise(Normal *normal, size_t n) {
    double(*matrix)[ELLIPSE_PARAMETERS] = normal->matrix;
    UNROLL
    for (size_t k = 0; k < n; k++) {
        if (!(matrix[k][k] > 0))
            return false;
        matrix[k][k] = 1 / matrix[k][k];
        UNROLL
        for (size_t row = k + 1; row < n; row++) {
            UNROLL
            for (size_t column = k + 1; column <= row; column++)
                matrix[row][column] -= matrix[row][k] * matrix[column][k] * matrix[k][k];
        }
    }
    return true;
}

INLINE void solve(const Normal *factors, size_t n, const double *right, double *solution) {
    UNROLL
    for (size_t k = 0; k < n; k++) {
        solution[k] = right[k];
        UNROLL
        for (size_t column = 0; column < k; column++)
            solution[k] -= factors->matrix[k][column] * solution[column];
        solution[k] *= factors->matrix[k][k];
    }
    UNROLL
    for (size_t from_end = 1; from_end <= n; from_end++) {
        const size_t k = n - from_end;
        UNROLL
        for (size_t row = k + 1; row < n; row++)
            solution[k] -= factors->matrix[row][k] * factors->matrix[k][k] * solution[row];
    }
}

typedef struct {
    double shape[ELLIPSE_PARAMETERS], errors[ELLIPSE_PARAMETERS];
    double chi2;
} Minimum;

/* The variances are the diagonal of the matrix's inverse. */
INLINE void find_errors(const Normal *factors, size_t n, double sigma, double *errors) {
    UNROLL
    for (size_t k = 0; k < n; k++) {
        double unit[ELLIPSE_PARAMETERS] = {0};
        double column[ELLIPSE_PARAMETERS];
        unit[k] = 1;
        solve(factors, n, unit, column);
        errors[k] = sigma * sqrt(column[k]);
    }
}

/* Gauss-Newton from minimum->shape, halving a step until it lowers the sum of squares. */
INLINE int32_t minimise(const FitHits *hits, Measure measure, size_t n, Minimum *minimum) {
    const double variance = hits->sigma * hits->sigma;
    Normal normal;
    normal_at(hits, measure, n, minimum->shape, &normal);
    for (int iteration = 0; iteration < MOST_STEPS; iteration++) {
        double step[ELLIPSE_PARAMETERS];
        if (!factorise(&normal, n))
            return ENNRING_FIT_DEGENERATE;
        solve(&normal, n, normal.gradient, step);
        double drop = 0;
        for (size_t k = 0; k < n; k++)
            drop += step[k] * normal.gradient[k];
        if (drop < CHI2_TOLERANCE * variance) {
            minimum->chi2 = GREATER(normal.squares - drop, 0) / variance;
            for (size_t k = 0; k < n; k++)
                minimum->shape[k] += step[k];
            find_errors(&normal, n, hits->sigma, minimum->errors);
            return ENNRING_FIT_GOOD;
        }
        const Minimum before = *minimum;
        const double squares = normal.squares;
        for (unsigned halvings = 0; !(normal.squares < squares); halvings++) {
            if (halvings == MOST_HALVINGS)
                return ENNRING_FIT_NO_CONVERGENCE;
            for (size_t k = 0; k < n; k++) {
                minimum->shape[k] = before.shape[k] + step[k];
                step[k] /= 2;
            }
            normal_at(hits, measure, n, minimum->shape, &normal);
        }
    }
    return ENNRING_FIT_NO_CONVERGENCE;
}

/* The shape is x, y, r. DBL_MIN leaves a hit at the very centre without a direction. */
INLINE void measure_circle(const double *shape, Residuals *hits) {
    const Doubles dx = hits->x - shape[0];
    const Doubles dy = hits->y - shape[1];
    const Doubles square = dx * dx + dy * dy + DBL_MIN;
    const Doubles length = {sqrt(square[0]), sqrt(square[1]), sqrt(square[2]), sqrt(square[3])};
    const Doubles per_length = 1 / length;
    hits->slope[0] = dx * per_length;
    hits->slope[1] = dy * per_length;
    hits->slope[2] = (Doubles){1, 1, 1, 1};
    hits->distance = length - shape[2];
}

/* Kasa's linear problem, q = 2 l.c + k, with l taken from the point in `shape`. */
INLINE void measure_algebraically(const double *shape, Residuals *hits) {
    hits->slope[0] = hits->x - shape[0];
    hits->slope[1] = hits->y - shape[1];
    hits->slope[2] = (Doubles){1, 1, 1, 1};
    hits->distance = hits->slope[0] * hits->slope[0] + hits->slope[1] * hits->slope[1];
}

INLINE bool algebraic_circle(const FitHits *hits, double *circle) {
    const double origin[] = {hits->x[hits->index[0]], hits->y[hits->index[0]]};
    Normal normal;
    normal_at(hits, measure_algebraically, CIRCLE_PARAMETERS, origin, &normal);
    double solution[CIRCLE_PARAMETERS];
    if (!factorise(&normal, CIRCLE_PARAMETERS))
        return false;
    solve(&normal, CIRCLE_PARAMETERS, normal.gradient, solution);
    const double x = solution[0] / 2;
    const double y = solution[1] / 2;
    circle[0] = origin[0] + x;
    circle[1] = origin[1] + y;
    circle[2] = sqrt(solution[2] + x * x + y * y);
    return isfinite(circle[2]);
}

HOT_LOOP static int32_t best_circle(const FitHits *hits, Minimum *best) {
    return algebraic_circle(hits, best->shape)
               ? minimise(hits, measure_circle, CIRCLE_PARAMETERS, best)
               : ENNRING_FIT_DEGENERATE;
}

/* GSL's general routine would take a third of the fit's time. Its tails for one or two degrees of
 * freedom are quick, and each two more add a term (Abramowitz and Stegun, 26.4.8). */
static double chi2_tail(double chi2, size_t freedom) {
    enum { MOST_SUMMED = 128 };
    if (freedom > MOST_SUMMED || chi2 > 8 * MOST_SUMMED)
        return gsl_cdf_chisq_Q(chi2, (double)freedom);
    const bool is_odd = freedom % 2;
    const double root = sqrt(chi2);
    double tail = is_odd ? 2 * gsl_cdf_ugaussian_Q(root) : 0;
    double term = is_odd ? 2 * root * gsl_ran_ugaussian_pdf(root) : gsl_cdf_exponential_Q(chi2, 2);
    for (size_t reached = 2 + is_odd; reached <= freedom; reached += 2) {
        tail += term;
        term *= chi2 / (double)reached;
    }
    return LESSER(tail, 1);
}

double fit_probability(double chi2, size_t freedom, Chi2Law law) {
    const double degrees = fmax(round(law.freedom * (double)freedom), 1);
    return chi2_tail(chi2 / law.scale * degrees, (size_t)degrees);
}

int32_t fit_circle(const FitHits *hits, RingFit *fit) {
    if (hits->count <= CIRCLE_PARAMETERS)
        return ENNRING_FIT_TOO_FEW_HITS;
    Minimum best = {{0}, {0}, 0};
    const int32_t status = best_circle(hits, &best);
    if (status != ENNRING_FIT_GOOD)
        return status;
    if (!(best.errors[2] < best.shape[2]))
        return ENNRING_FIT_DEGENERATE;
    const size_t freedom = hits->count - CIRCLE_PARAMETERS;
    fit->fit_x = best.shape[0];
    fit->fit_y = best.shape[1];
    fit->fit_r = best.shape[2];
    fit->fit_x_err = best.errors[0];
    fit->fit_y_err = best.errors[1];
    fit->fit_r_err = best.errors[2];
    fit->fit_chi2 = best.chi2 / (double)freedom;
    fit->fit_prob = fit_probability(fit->fit_chi2, freedom, hits->law);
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

static void measure_ellipse(const double *shape, Residuals *hits) {
    for (size_t lane = 0; lane < LANES; lane++) {
        double slope[ELLIPSE_PARAMETERS];
        hits->distance[lane] = ellipse_distance(shape, hits->x[lane], hits->y[lane], slope);
        for (size_t k = 0; k < ELLIPSE_PARAMETERS; k++)
            hits->slope[k][lane] = slope[k];
    }
}

int32_t fit_ellipse(const FitHits *hits, RingFit *fit) {
    if (hits->count <= ELLIPSE_PARAMETERS)
        return ENNRING_FIT_TOO_FEW_HITS;
    Minimum best = {{fit->fit_x, fit->fit_y, fit->fit_r, 0, 0}, {0}, 0};
    const int32_t status = minimise(hits, measure_ellipse, ELLIPSE_PARAMETERS, &best);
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
