#include "core/host/fit.h"

#include "tests/unit/unit.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>

enum { MOST_HITS = 160, TRIALS = 4000 };

static float x[MOST_HITS];
static float y[MOST_HITS];
static uint32_t all[MOST_HITS];
static gsl_rng *random_numbers;

/* Hits spread evenly over `arc` radians of an ellipse, each moved by `blur`. */
typedef struct {
    double x, y, a, b, phi, chi2;
} Ellipse;

static FitHits on_ellipse(Ellipse shape, size_t count, double arc, double blur) {
    for (uint32_t i = 0; i < count; i++) {
        const double u = shape.a * cos(arc * i / (double)count);
        const double v = shape.b * sin(arc * i / (double)count);
        x[i] = (float)(shape.x + u * cos(shape.phi) - v * sin(shape.phi) +
                       gsl_ran_gaussian(random_numbers, blur));
        y[i] = (float)(shape.y + u * sin(shape.phi) + v * cos(shape.phi) +
                       gsl_ran_gaussian(random_numbers, blur));
        all[i] = i;
    }
    return (FitHits){x, y, all, count, blur > 0 ? blur : 0.25, {1, 1}};
}

static const Ellipse CIRCLE = {40, -130, 5, 5, 0, 0};

/* Four hits 0.5 = 2 sigma off a circle of radius 5, out and in by turns: chi2 = 4 * 2^2 with one
 * degree of freedom, the normal matrix is diag(2, 2, 4), and prob = erfc(4 / sqrt 2). */
TEST(known_residuals_give_the_chi2_worked_out_by_hand) {
    const FitHits hits = on_ellipse((Ellipse){1, 2, 5.5, 4.5, 0, 0}, 4, 2 * M_PI, 0);
    RingFit fit;
    assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_GOOD);
    assert_near(fit.fit_x, 1, 1e-6);
    assert_near(fit.fit_y, 2, 1e-6);
    assert_near(fit.fit_r, 5, 1e-6);
    assert_near(fit.fit_chi2, 16, 1e-4);
    assert_near(fit.fit_prob, 6.334248e-5, 1e-8);
    assert_near(fit.fit_x_err, 0.25 / sqrt(2), 1e-6);
    assert_near(fit.fit_y_err, 0.25 / sqrt(2), 1e-6);
    assert_near(fit.fit_r_err, 0.25 / 2, 1e-6);
}

TEST(the_probability_is_that_of_gsl_for_any_count_and_chi2) {
    static const double SIGMAS[] = {1, 0.08, 0.05, 0.03, 0.015, 0.001};
    for (size_t count = 4; count <= MOST_HITS; count++)
        for (size_t i = 0; i < sizeof SIGMAS / sizeof *SIGMAS; i++) {
            FitHits hits = on_ellipse(CIRCLE, count, 2 * M_PI, 0.05);
            hits.sigma = SIGMAS[i];
            RingFit fit;
            assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_GOOD);
            const double freedom = (double)count - 3;
            const double expected = gsl_cdf_chisq_Q(fit.fit_chi2 * freedom, freedom);
            assert_near(fit.fit_prob, expected, 1e-9 * expected + 1e-300);
            assert_true(fit.fit_prob <= 1);
        }
}

TEST(pulls_have_mean_zero_and_width_one) {
    static double pulls[3][TRIALS];
    double mean_prob = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const FitHits hits = on_ellipse(CIRCLE, 8 + trial % 30, trial % 2 ? 2 * M_PI : 4, 0.05);
        RingFit fit;
        assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_GOOD);
        pulls[0][trial] = (fit.fit_x - CIRCLE.x) / fit.fit_x_err;
        pulls[1][trial] = (fit.fit_y - CIRCLE.y) / fit.fit_y_err;
        pulls[2][trial] = (fit.fit_r - CIRCLE.a) / fit.fit_r_err;
        mean_prob += fit.fit_prob / TRIALS;
    }
    for (size_t k = 0; k < 3; k++) {
        assert_near(gsl_stats_mean(pulls[k], 1, TRIALS), 0, 0.07);
        assert_near(gsl_stats_sd(pulls[k], 1, TRIALS), 1, 0.05);
    }
    assert_near(mean_prob, 0.5, 0.02);
}

static int residuals(const gsl_vector *circle, void *context, gsl_vector *values) {
    const FitHits *hits = context;
    for (size_t i = 0; i < hits->count; i++)
        gsl_vector_set(values, i,
                       (hypot(x[i] - gsl_vector_get(circle, 0), y[i] - gsl_vector_get(circle, 1)) -
                        gsl_vector_get(circle, 2)) /
                           hits->sigma);
    return GSL_SUCCESS;
}

TEST(circle_fit_agrees_with_gsl_multifit_nlinear) {
    enum { N_HITS = 15 };
    const gsl_multifit_nlinear_parameters how = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_workspace *solver =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &how, N_HITS, 3);
    gsl_matrix *covariance = gsl_matrix_alloc(3, 3);
    for (size_t trial = 0; trial < 200; trial++) {
        FitHits hits = on_ellipse(CIRCLE, N_HITS, 3 + (double)(trial % 4), 0.3);
        gsl_multifit_nlinear_fdf problem = {.f = residuals, .n = N_HITS, .p = 3, .params = &hits};
        double start[] = {CIRCLE.x, CIRCLE.y, CIRCLE.a};
        const gsl_vector_view view = gsl_vector_view_array(start, 3);
        int reason;
        gsl_multifit_nlinear_init(&view.vector, &problem, solver);
        gsl_multifit_nlinear_driver(100, 1e-10, 1e-10, 0, NULL, NULL, &reason, solver);
        gsl_multifit_nlinear_covar(gsl_multifit_nlinear_jac(solver), 0, covariance);

        RingFit fit;
        assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_GOOD);
        const double ours[3][2] = {
            {fit.fit_x, fit.fit_x_err}, {fit.fit_y, fit.fit_y_err}, {fit.fit_r, fit.fit_r_err}};
        for (size_t k = 0; k < 3; k++) {
            assert_near(ours[k][0], gsl_vector_get(solver->x, k), 1e-4);
            assert_near(ours[k][1], sqrt(gsl_matrix_get(covariance, k, k)), 1e-4);
        }
    }
    gsl_matrix_free(covariance);
    gsl_multifit_nlinear_free(solver);
}

TEST(hits_that_fix_no_circle_get_a_status) {
    RingFit fit;
    FitHits hits = on_ellipse(CIRCLE, 3, 2 * M_PI, 0);
    assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_TOO_FEW_HITS);
    hits = on_ellipse((Ellipse){0, 0, 5, 0, 0, 0}, 10, M_PI, 0);
    assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_DEGENERATE);
    hits = on_ellipse((Ellipse){3, 4, 0, 0, 0, 0}, 10, M_PI, 0);
    assert_int_equal(fit_circle(&hits, &fit), ENNRING_FIT_DEGENERATE);
}

static int32_t fit_both(const FitHits *hits, RingFit *fit) {
    const int32_t status = fit_circle(hits, fit);
    return status == ENNRING_FIT_GOOD ? fit_ellipse(hits, fit) : status;
}

TEST(known_ellipses_come_back_from_whole_rings_and_from_half_rings) {
    for (int step = -7; step <= 7; step++) {
        const Ellipse shape = {40, -130, 5.5, 4.5 + 0.1 * step, 0.2 * step, 0};
        FitHits hits = on_ellipse(shape, 24, step % 2 ? 2 * M_PI : M_PI, 0);
        hits.sigma = 0.01;
        RingFit fit = {0};
        assert_int_equal(fit_both(&hits, &fit), ENNRING_FIT_GOOD);
        assert_near(hypot(fit.ellipse_x - shape.x, fit.ellipse_y - shape.y), 0, 1e-3);
        assert_near(fit.ellipse_a, shape.a, 1e-3);
        assert_near(fit.ellipse_b, shape.b, 1e-3);
        assert_near(fit.ellipse_phi, shape.phi, 1e-3);
        assert_near(fit.ellipse_chi2, 0, 1e-3);
    }
}

TEST(blurred_ellipses_have_unbiased_axes_and_a_chi2_of_one) {
    Ellipse mean = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const FitHits hits = on_ellipse((Ellipse){0, 0, 5.5, 4.5, 1, 0}, 25, 2 * M_PI, 0.1);
        RingFit fit = {0};
        assert_int_equal(fit_both(&hits, &fit), ENNRING_FIT_GOOD);
        mean.a += fit.ellipse_a / TRIALS;
        mean.b += fit.ellipse_b / TRIALS;
        mean.chi2 += fit.ellipse_chi2 / TRIALS;
    }
    assert_near(mean.a, 5.5, 0.01);
    assert_near(mean.b, 4.5, 0.01);
    assert_near(mean.chi2, 1, 0.03);
}

TEST(a_short_arc_or_five_hits_give_a_status_and_no_ellipse) {
    RingFit fit;
    for (size_t trial = 0; trial < 100; trial++) {
        const FitHits hits = on_ellipse(CIRCLE, 12, 0.8, 0.1);
        assert_true(fit_both(&hits, &fit) >= ENNRING_FIT_DEGENERATE);
    }
    const FitHits hits = on_ellipse(CIRCLE, 5, 2 * M_PI, 0.1);
    assert_int_equal(fit_both(&hits, &fit), ENNRING_FIT_TOO_FEW_HITS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_residuals_give_the_chi2_worked_out_by_hand),
        cmocka_unit_test(the_probability_is_that_of_gsl_for_any_count_and_chi2),
        cmocka_unit_test(pulls_have_mean_zero_and_width_one),
        cmocka_unit_test(circle_fit_agrees_with_gsl_multifit_nlinear),
        cmocka_unit_test(hits_that_fix_no_circle_get_a_status),
        cmocka_unit_test(known_ellipses_come_back_from_whole_rings_and_from_half_rings),
        cmocka_unit_test(blurred_ellipses_have_unbiased_axes_and_a_chi2_of_one),
        cmocka_unit_test(a_short_arc_or_five_hits_give_a_status_and_no_ellipse)};
    gsl_set_error_handler_off();
    random_numbers = gsl_rng_alloc(gsl_rng_mt19937);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
