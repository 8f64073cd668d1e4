/* The light of one circle, what it adds to the likelihood, and its fit. Sums are LANES partial
 * ones, so the width of the processor's vectors changes no bit. */
#include "core/base/hot_loop.h"
#include "core/host/identify/event.h"

HOT_LOOP static void shine(const Scene *around, const Circle *circle, double blur,
                           float *restrict light) {
    const Light own = light_of(circle->photons, circle->r,
                               sqrt(circle->width * circle->width + blur), around->tail_share);
    const float x = (float)circle->x;
    const float y = (float)circle->y;
    const float r = (float)circle->r;
    for (size_t i = 0; i < around->count; i++) {
        const float dx = around->x[i] - x;
        const float dy = around->y[i] - y;
        light[i] = light_at(own, sqrtf(dx * dx + dy * dy) - r);
    }
}

void circle_light(const Scene *around, const Circle *circle, double blur, float *light) {
    shine(around, circle, blur, light);
}

/* A product of ratios spares a logarithm for each hit. */
HOT_LOOP static double sum_logs(const Scene *around, const float *light, const float *more) {
    enum { RUN = 8 * LANES };
    const float *added = more ? more : light;
    const float share = more ? 1 : 0;
    double sum = 0;
    double product = 1;
    for (size_t first = 0; first < around->count; first += RUN) {
        double lanes[LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (size_t i = first; i < LESSER(first + RUN, around->count); i += LANES)
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] *=
                    1 + light[i + lane] / (around->others[i + lane] + share * added[i + lane]);
        for (size_t lane = 0; lane < LANES; lane++) {
            product *= lanes[lane];
            if (product > 1e100)
                sum += log(product), product = 1;
        }
    }
    return sum + log(product);
}

double circle_gain(const Scene *around, const Circle *circle, const float *light,
                   const float *more) {
    return around->evidence * (sum_logs(around, light, more) - circle->photons * circle->visible);
}

/* Sums over the hits, of 1, of the direction (x, y) from the centre, and of the distance d. */
// clang-format off
#define MOMENTS(X)                                                                                 \
    X(photons, share)                                                                              \
    X(one, pull)          X(x, pull * x)       X(y, pull * y)                                      \
    X(xx, pull * x * x)   X(xy, pull * x * y)                                                      \
    X(d, push)            X(dx, push * x)      X(dy, push * y)                                     \
    X(doubt, push * (1 - share) * per_width2 * fit_distance(own, d))
// clang-format on
#define MOMENT_FIELD(name, term) float name;
#define MOMENT_LANES(name, term) float name[LANES];
#define ADD_TERM(name, term) lanes.name[lane] += (term);
#define ADD_LANE(name, term) sum.name += lanes.name[lane];
typedef struct {
    MOMENTS(MOMENT_FIELD)
} Moments;

/* A hit pulls by its share, and less in the tail. Doubt about whose the hits are takes from the
 * curvature of the likelihood: up to half of it, so that a step cannot run away. */
HOT_LOOP static Moments moments_of(const Scene *around, const Circle *circle, const float *light) {
    const Light own = light_of(1, 1, circle->width, 0);
    const float per_width2 = (float)(1 / (circle->width * circle->width));
    const float at[3] = {(float)circle->x, (float)circle->y, (float)circle->r};
    struct {
        MOMENTS(MOMENT_LANES)
    } lanes = {0};
    for (size_t i = 0; i < around->count; i += LANES) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            const float dx = around->x[i + lane] - at[0];
            const float dy = around->y[i + lane] - at[1];
            const float distance = sqrtf(dx * dx + dy * dy + FLT_MIN);
            const float x = dx * (1 / distance);
            const float y = dy * (1 / distance);
            const float d = distance - at[2];
            const float share = light[i + lane] / (light[i + lane] + around->others[i + lane]);
            const float pull = share * fit_weight(own, d);
            const float push = share * fit_distance(own, d);
            MOMENTS(ADD_TERM)
        }
    }
    Moments sum = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        MOMENTS(ADD_LANE)
    }
    const float known = 2 * sum.doubt < sum.one ? 1 - sum.doubt / sum.one : 0.5F;
    sum.one *= known, sum.x *= known, sum.y *= known, sum.xx *= known, sum.xy *= known;
    return sum;
}

static double prior_cost(double square, double variance) {
    return variance > 0 ? square / (2 * variance) : 0;
}

/* Least squares under Gaussian priors, with the radius eliminated first. It is written in
 * variances, so that they may be 0. The cost is Laplace's: the priors' own, and the log of how far
 * the hits narrow them. */
CircleFit circle_step(const Scene *around, Circle *circle, Freedom freedom, const float *light) {
    const Moments sum = moments_of(around, circle, light);
    const double weight = around->evidence / (circle->width * circle->width);
    const double grown = circle->r - circle->expected_r;
    const double yy = sum.one - sum.xx;
    /* The distances, to first order, from the expected circle. */
    const double d = sum.d + sum.x * circle->x + sum.y * circle->y + sum.one * grown;
    const double dx = sum.dx + sum.xx * circle->x + sum.xy * circle->y + sum.x * grown;
    const double dy = sum.dy + sum.xy * circle->x + yy * circle->y + sum.y * grown;

    const double narrowing = 1 + freedom.radius * weight * sum.one;
    const double give = freedom.radius * weight / narrowing;
    const double pull = freedom.centre * weight;
    const double a = 1 + pull * fabs(sum.xx - give * sum.x * sum.x);
    const double c = 1 + pull * fabs(yy - give * sum.y * sum.y);
    const double b = pull * (sum.xy - give * sum.x * sum.y);
    const double determinant = GREATER(a * c - b * b, a + c - 1);
    const double u = pull * (dx - give * sum.x * d);
    const double v = pull * (dy - give * sum.y * d);
    const double coupling =
        (c * sum.x * sum.x - 2 * b * sum.x * sum.y + a * sum.y * sum.y) / determinant;

    const CircleFit fit = {
        sum.photons,
        prior_cost(circle->x * circle->x + circle->y * circle->y, freedom.centre) +
            prior_cost(grown * grown, freedom.radius) + 0.5 * log(determinant * narrowing),
        {freedom.centre * (a + c) / (2 * determinant),
         freedom.radius / narrowing + give * give * freedom.centre * fabs(coupling)}};
    circle->x = (c * u - b * v) / determinant;
    circle->y = (a * v - b * u) / determinant;
    circle->r = fabs(circle->expected_r + give * (d - sum.x * circle->x - sum.y * circle->y));
    return fit;
}

RingForm circle_form(const Scene *around, const Circle *circle, Freedom freedom, CircleFit fit,
                     const float *light) {
    const Light own = light_of(1, 1, circle->width, 0);
    const double weight = around->evidence / (circle->width * circle->width);
    RingForm form = {0};
    double squares = fit.photons * (fit.left.centre + fit.left.radius);
    for (size_t i = 0; i < around->count; i++) {
        const double share = light[i] / (light[i] + around->others[i]);
        if (share < 0.003)
            continue;
        const Point offset = {around->x[i] - circle->x, around->y[i] - circle->y};
        const float d = (float)(sqrt(offset.x * offset.x + offset.y * offset.y) - circle->r);
        form_add_hit(&form, offset, circle->expected_r, weight * share * fit_distance(own, d),
                     weight * share * fit_weight(own, d));
        squares += share * fit_distance(own, d) * d;
    }
    form_move(&form, (double[FORM_SIZE]){circle->x, circle->y, circle->r / circle->expected_r - 1});
    form_free(&form, freedom.centre, freedom.radius / (circle->expected_r * circle->expected_r));
    form.gradient[OPTIC_WIDTH] = weight * squares - around->evidence * fit.photons;
    form.curvature[OPTIC_WIDTH][OPTIC_WIDTH] = weight * squares + around->evidence * fit.photons;
    return form;
}
