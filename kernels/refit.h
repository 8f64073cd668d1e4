/* A ring's refit: one Gauss-Newton step in its centre, radius and two stretches. */
#ifndef ENNRING_REFIT_H
#define ENNRING_REFIT_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* Sums over the near hits, each weighted by the ring's share of it. C and S are the cosine and sine
 * of its angle, C2 and S2 those of twice that, and D is its distance. Trigonometric identities give
 * the rest of the normal equations. The last sum is the background's share of the hits. */
enum {
    FIT_1,
    FIT_C,
    FIT_S,
    FIT_C2,
    FIT_S2,
    FIT_C2_C,
    FIT_S2_C,
    FIT_C2_C2,
    FIT_C2_S2,
    FIT_D_C,
    FIT_D_S,
    FIT_D,
    FIT_D_C2,
    FIT_D_S2,
    FIT_D_D,
    FIT_BACKGROUND,
    FIT_SUMS
};

/* A lane without light holds no hit. */
INLINE void add_to_fit(Uints *sums, const Ring *ring, Bearing at, Floats light, Ints all) {
    const Floats per_density = inverse(other_light(ring, all, light) + light);
    const Floats share = light * per_density;
    const Floats c2 = share * at.cos2, s2 = share * at.sin2, d = share * at.distance;
    sums[FIT_1] += term(share);
    sums[FIT_C] += product_term(share, at.cos);
    sums[FIT_S] += product_term(share, at.sin);
    sums[FIT_C2] += term(c2);
    sums[FIT_S2] += term(s2);
    sums[FIT_C2_C] += product_term(c2, at.cos);
    sums[FIT_S2_C] += product_term(s2, at.cos);
    sums[FIT_C2_C2] += product_term(c2, at.cos2);
    sums[FIT_C2_S2] += product_term(c2, at.sin2);
    sums[FIT_D_C] += product_term(d, at.cos);
    sums[FIT_D_S] += product_term(d, at.sin);
    sums[FIT_D] += term(d);
    sums[FIT_D_C2] += product_term(d, at.cos2);
    sums[FIT_D_S2] += product_term(d, at.sin2);
    sums[FIT_D_D] += product_term(d, at.distance);
    sums[FIT_BACKGROUND] += product_term(ring->background, WHERE_LIT(light, per_density));
}

enum { FIT_PARAMETERS = 5 };

/* Holds back the centre and the radius, as so many hits would. */
#define FIT_DAMPING 0.1F

/* Solves the equations by elimination. `matrix` is a lower triangle; the solution replaces `step`.
 */
INLINE void solve_fit(float matrix[FIT_PARAMETERS][FIT_PARAMETERS], float *step) {
    float per_pivot[FIT_PARAMETERS];
    UNROLLED
    for (int k = 0; k < FIT_PARAMETERS; k++) {
        per_pivot[k] = reciprocal(GREATER(matrix[k][k], 0.01F));
        UNROLLED
        for (int row = 1; row < FIT_PARAMETERS; row++) {
            if (row <= k)
                continue;
            const float factor = -matrix[row][k] * per_pivot[k];
            UNROLLED
            for (int column = 1; column < FIT_PARAMETERS; column++)
                if (column > k && column <= row)
                    matrix[row][column] = fmaf(factor, matrix[column][k], matrix[row][column]);
            step[row] = fmaf(factor, step[k], step[row]);
        }
    }
    UNROLLED
    for (int k = FIT_PARAMETERS - 1; k >= 0; k--) {
        UNROLLED
        for (int row = 1; row < FIT_PARAMETERS; row++)
            if (row > k)
                step[k] = fmaf(-matrix[row][k], step[row], step[k]);
        step[k] *= per_pivot[k];
    }
}

/* The longest step, in spreads, and the greatest stretch, as a share of the radius. */
#define MOST_STEP 3.0F
#define MOST_STRETCH 0.15F

INLINE void move_ring(const Method *method, Ring *ring, const float *sum) {
    const float n = sum[FIT_1], spread = reciprocal(ring->per_spread);
    const float usual_stretch = fmaf(method->ellipticity * ring->r, ring->per_spread, 1e-3F);
    const float stiffness = reciprocal(usual_stretch * usual_stretch);
    const float hold = -stiffness * ring->per_spread;
    float matrix[FIT_PARAMETERS][FIT_PARAMETERS] = {
        {fmaf(0.5F, n + sum[FIT_C2], FIT_DAMPING)},
        {0.5F * sum[FIT_S2], fmaf(0.5F, n - sum[FIT_C2], FIT_DAMPING)},
        {sum[FIT_C], sum[FIT_S], n + FIT_DAMPING},
        {sum[FIT_C2_C], sum[FIT_S2_C] - sum[FIT_S], sum[FIT_C2], sum[FIT_C2_C2] + stiffness},
        {sum[FIT_S2_C], sum[FIT_C] - sum[FIT_C2_C], sum[FIT_S2], sum[FIT_C2_S2],
         n - sum[FIT_C2_C2] + stiffness}};
    float step[FIT_PARAMETERS] = {sum[FIT_D_C], sum[FIT_D_S], sum[FIT_D],
                                  fmaf(hold, ring->stretch_cos, sum[FIT_D_C2]),
                                  fmaf(hold, ring->stretch_sin, sum[FIT_D_S2])};
    solve_fit(matrix, step);
    UNROLLED
    for (int k = 0; k < FIT_PARAMETERS; k++)
        step[k] = spread * CLAMPED(step[k], -MOST_STEP, MOST_STEP);
    const float r = ring->r + step[2], most = MOST_STRETCH * ring->r;
    const float stretch_cos = ring->stretch_cos + step[3],
                stretch_sin = ring->stretch_sin + step[4];
    ring->x += step[0];
    ring->y += step[1];
    ring->r = CLAMPED(r, 0.7F * method->min_radius, 1.2F * method->max_radius);
    ring->stretch_cos = CLAMPED(stretch_cos, -most, most);
    ring->stretch_sin = CLAMPED(stretch_sin, -most, most);
}

/* A ring's width follows its own hits, against 1 / WIDTH_FREEDOM hits of the expected width. */
#define WIDTH_FREEDOM 0.01F

/* The most that a neighbour is taken to add to a ring, in usual rings. */
#define NEIGHBOUR_PHOTONS 1.6F

INLINE void refit(const Method *method, GLOBAL const Model *model, Ring *ring, const float *sum) {
    const float n = sum[FIT_1], width = expected_width(method, n);
    const float near_area = 4.0F * PI * NEAR_SPREADS * ring->r * ring->view.visible;
    const float loose_density = sum[FIT_BACKGROUND] * ring->per_spread * reciprocal(near_area);
    ring->width = sqrtf(fmaf(WIDTH_FREEDOM, sum[FIT_D_D], width * width) *
                        reciprocal(fmaf(WIDTH_FREEDOM, GREATER(n - 3.0F, 0.0F), 1.0F)));
    move_ring(method, ring, sum);

    const RadiusRow usual = radius_row(method, model, ring->r);
    /* More photons than the usual are partly a neighbour's. Those beyond a neighbour's count in
     * full, or a second ring would gain by lying on a bright one. */
    const float excess = fmaf(-usual.photons, ring->view.visible, n);
    ring->photons =
        fmaf(-method->photon_pull, CLAMPED(excess, 0.0F, NEIGHBOUR_PHOTONS * usual.photons), n);
    ring->background = fmaf(method->local_background * LIGHT_SCALE, loose_density,
                            least_background(method, ring, usual));
    shape_light(method, ring, usual);
}

#endif
