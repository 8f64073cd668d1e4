/* From a seed to a candidate: the vote among a fan of circles, and the elastic net. */
#ifndef ENNRING_SEED_H
#define ENNRING_SEED_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A hit is open to the search while the rings explain less of it than the first, and may be a seed
 * below the second. */
#define OPEN_BELOW ((int32_t)(method->t_open * EXPLAINED_STEPS))
#define SEED_BELOW ((int32_t)(method->t_dark * EXPLAINED_STEPS))

/* Fewer open hits cannot give a circle enough votes. */
#define FEWEST_OPEN_HITS 4

/* Every so many open hits is a seed. Both numbers are in 65536ths of a hit. */
typedef struct {
    uint32_t stride, start;
} Spacing;

#define MOST_SEEDS_A_HIT 4.0F
#define GOLDEN_BITS 0x9E3779B1U /* their multiples spread evenly over the 32 bits */

INLINE Spacing seed_spacing(const Method *method, uint32_t round) {
    const float hits = method->usual_photons / (round == 0 ? method->first_seeds : method->seeds);
    const uint32_t stride = (uint32_t)(65536.0F * CLAMPED(hits, 1.0F / MOST_SEEDS_A_HIT, 64.0F));
    const Spacing spacing = {stride, (uint32_t)((uint64_t)stride * (round * GOLDEN_BITS) >> 32U)};
    return spacing;
}

INLINE uint32_t seed_count(Spacing spacing, uint32_t n_open) {
    const float count = (65536.0F * (float)n_open - (float)spacing.start) / (float)spacing.stride;
    return n_open < FEWEST_OPEN_HITS ? 0 : (uint32_t)(int32_t)(count + 0.999F);
}

INLINE uint32_t seed_place(Spacing spacing, uint32_t number, uint32_t n_open) {
    const uint32_t place = (uint32_t)(((uint64_t)number * spacing.stride + spacing.start) >> 16U);
    return LESSER(place, n_open - 1);
}

/* A seed and the circle that it has come to, whose centre is counted from the seed's hit. */
typedef struct __attribute__((aligned(16))) {
    float hit_x, hit_y;
    float tolerance; /* of the vote */
    float density;   /* of the open hits within its reach */
    float x, y, r;
    float weight; /* of the hits that the circle holds */
} Seed;

INLINE uint32_t seed_turn(uint32_t round, uint32_t number) {
    return number + 37 * round;
}

#define VOTE_SPREADS method->t_vote

/* Where the radii span a wide range, a drawn radius is only a rough guess. */
INLINE Seed new_seed(const Method *method, GLOBAL const Model *model, uint32_t round,
                     uint32_t number, float x, float y) {
    const float r = model->seed_radii[round > 0][seed_turn(round, number) * GOLDEN_BITS >> 24U];
    const float tolerance = VOTE_SPREADS * radius_row(method, model, r).spread;
    const Seed seed = {x, y, GREATER(tolerance, 0.1F * method->radius_span), 0.0F, 0.0F, 0.0F, r, 0.0F};
    return seed;
}

INLINE float seed_reach(const Method *method, const Seed *seed) {
    return fmaf(method->t_reach, seed->tolerance, 2.0F * seed->r);
}

/* A fan has circles of the seed's radius through the seed, in blocks of FAN_CIRCLES. Circle
 * FAN_QUARTER * q + k of a block has its centre at q quarter turns and the angle whose cosine is
 * FAN_COSINES[k]; the sines are the same, backwards. Each block is turned a little further. */
enum { FAN_QUARTER = 8, FAN_CIRCLES = 4 * FAN_QUARTER, MOST_FAN_BLOCKS = 16 };
#define FAN_COSINES 0.99518473F, 0.95694034F, 0.88192126F, 0.77301045F, 0.63439328F, 0.47139674F, 0.29028468F, 0.09801714F

INLINE uint32_t fan_blocks(const Seed *seed) {
    const float more = (3.0F / FAN_CIRCLES) * seed->r * reciprocal(seed->tolerance);
    return 1 + (uint32_t)(int32_t)LESSER(more, MOST_FAN_BLOCKS - 1.0F);
}

/* A block's turn. Its `cos` and `sin` are over the tolerance. */
typedef struct {
    float cos, sin, per_square;
} FanFrame;

INLINE FanFrame fan_frame(const Seed *seed, uint32_t turn, uint32_t block, uint32_t n_blocks) {
    const float steps = fmaf((float)(int32_t)(3 * turn % 8), 0.125F, (float)(int32_t)block);
    const float angle = fmaf(steps, reciprocal((float)(int32_t)n_blocks), -0.5F) * (2.0F * PI / FAN_CIRCLES);
    const float square = angle * angle, per_tolerance = reciprocal(seed->tolerance);
    const FanFrame frame = {fmaf(square, -0.5F, 1.0F) * per_tolerance,
                            fmaf(square, -1.0F / 6.0F, 1.0F) * angle * per_tolerance,
                            0.5F * per_tolerance * reciprocal(seed->r)};
    return frame;
}

/* A neighbour at (dx, dy) from the seed. Its distance from the circle whose centre lies toward
 * (c, s) in the block's frame is z - c x - s y, in tolerances. */
typedef struct {
    Floats x, y, z;
} Voter;

INLINE Voter voter_at(const FanFrame *frame, Floats dx, Floats dy, Floats square) {
    const Voter voter = {FMA(dx, frame->cos, dy * frame->sin), FMA(dy, frame->cos, -(dx * frame->sin)),
                         square * frame->per_square};
    return voter;
}

/* Adds its votes for the circles toward (c, s) and the three quarter turns of that. A vote is
 * 1 - distance^2, or 0. */
#define ADD_VOTES(Type, votes, x, y, z, twice_z, c, s) \
    do { \
        const Type ahead = fmaf((Type)(x), -(c), fmaf((Type)(y), -(s), (Type)(z))); \
        const Type aside = fmaf((Type)(y), -(c), fmaf((Type)(x), s, (Type)(z))); \
        (votes)[0] += vote_at(ahead); \
        (votes)[1] += vote_at(aside); \
        (votes)[2] += vote_at((twice_z) - ahead); \
        (votes)[3] += vote_at((twice_z) - aside); \
    } while (0)

/* Votes, with the circle's number in place of their last bits, so that the greatest is the best. */
#define BALLOT(vote_bits, circle) (((vote_bits) & ~511U) | (circle))

/* A band of half-width t around a circle holds about r t times this of evenly spread hits' votes or
 * weights, of which a part counts against the circle. */
#define CHANCE_VOTES (8.38F * method->t_chance)
#define CHANCE_WEIGHT (8.17F * method->t_nchance)
#define LEAST_VOTES method->t_vmin

/* Gives the seed the circle of the best ballot, and returns whether its votes are enough. */
INLINE bool take_circle(const Method *method, Seed *seed, uint32_t turn, uint32_t ballot,
                         uint32_t n_neighbours) {
    const float cosines[FAN_QUARTER] = {FAN_COSINES};
    const uint32_t circle = ballot % 512, k = circle % FAN_QUARTER, quarter = circle / FAN_QUARTER % 4;
    const FanFrame frame = fan_frame(seed, turn, circle / FAN_CIRCLES, fan_blocks(seed));
    const float length = (quarter < 2 ? seed->r : -seed->r) * seed->tolerance;
    const float c = quarter % 2 ? -cosines[FAN_QUARTER - 1 - k] : cosines[k];
    const float s = quarter % 2 ? cosines[k] : cosines[FAN_QUARTER - 1 - k];
    const float reach = seed_reach(method, seed);
    seed->x = length * fmaf(c, frame.cos, -(s * frame.sin));
    seed->y = length * fmaf(s, frame.cos, c * frame.sin);
    seed->density = (float)(int32_t)n_neighbours * reciprocal(PI * reach * reach);
    return fmaf(-CHANCE_VOTES * seed->density, seed->r * seed->tolerance,
                bits_as_float(ballot)) > LEAST_VOTES;
}

/* The net's steps tighten from the first tolerance to the last. One comes between them if the
 * vote's tolerance was widened. */
#define FIRST_TOLERANCE method->t_tol0
#define LAST_SPREADS method->t_tol1

enum { NET_PINNED, NET_MIDDLE, NET_LAST, NET_STEPS };

INLINE int next_net_step(const Method *method, const Seed *seed, int step) {
    const bool was_widened = seed->tolerance == 0.1F * method->radius_span;
    return step == NET_PINNED && !was_widened ? NET_LAST : step + 1;
}

/* What a step needs to weigh a neighbour. Its centre is in radii. */
typedef struct {
    float x, y, per_r, scale, tolerance;
} Net;

INLINE Net net_of(const Method *method, GLOBAL const Model *model, const Seed *seed, int step) {
    const float first = FIRST_TOLERANCE * seed->tolerance;
    const float last = LAST_SPREADS * radius_row(method, model, seed->r).spread;
    const float tolerance = step == NET_PINNED ? first : step == NET_LAST ? last : sqrtf(first * last);
    const float per_r = reciprocal(seed->r);
    const Net net = {seed->x * per_r, seed->y * per_r, per_r, 0.5F * seed->r * reciprocal(tolerance), tolerance};
    return net;
}

/* Weighted sums of a hit's place (A, B) about the centre, in radii, and of its distance D from the
 * circle, in tolerances. */
enum { NET_1, NET_A, NET_B, NET_A_A, NET_A_B, NET_D, NET_A_D, NET_B_D, NET_SUMS };

/* The weight is a trapezoid: 1 up to 0.3 tolerances from the circle, and 0 from one on. */
INLINE void add_to_net(Uints *sums, const Net *net, Floats dx, Floats dy) {
    const Floats a = FMA(dx, net->per_r, -net->x), b = FMA(dy, net->per_r, -net->y);
    const Floats d = FMA(FMA(a, a, b * b), net->scale, -net->scale);
    const Floats weight = saturated_fma(fabsf(d), -1.0F / 0.7F, 1.0F / 0.7F);
    const Floats weighted_a = weight * a, weighted_b = weight * b;
    sums[NET_1] += term(weight);
    sums[NET_A] += term(weighted_a);
    sums[NET_B] += term(weighted_b);
    sums[NET_A_A] += product_term(weighted_a, a);
    sums[NET_A_B] += product_term(weighted_a, b);
    sums[NET_D] += product_term(weight, d);
    sums[NET_A_D] += product_term(weighted_a, d);
    sums[NET_B_D] += product_term(weighted_b, d);
}

/* The first step pins the circle at its seed by this weight. */
#define PIN_WEIGHT 100.0F
#define NET_DAMPING 0.05F

/* Moves the circle to the least weighted squares of the distances. */
INLINE void tighten(const Method *method, Seed *seed, const Net *net, const float *sum, int step) {
    const float pin = step == NET_PINNED ? PIN_WEIGHT : 0.0F;
    const float a = -net->x, b = -net->y;
    const float sum_a = fmaf(pin, a, sum[NET_A]), sum_b = fmaf(pin, b, sum[NET_B]);
    const float sum_d = sum[NET_D] * net->tolerance;
    const float per_weight = reciprocal(sum[NET_1] + (pin + method->t_pull));
    const float mean_a = sum_a * per_weight, mean_b = sum_b * per_weight;
    const float sum_b_b = fmaf(2.0F * net->per_r, sum_d, sum[NET_1] - sum[NET_A_A]);
    const float aa = fmaf(-mean_a, sum_a, fmaf(pin * a, a, sum[NET_A_A] + NET_DAMPING));
    const float ab = fmaf(-mean_a, sum_b, fmaf(pin * a, b, sum[NET_A_B]));
    const float bb = fmaf(-mean_b, sum_b, fmaf(pin * b, b, sum_b_b + NET_DAMPING));
    const float ad = fmaf(sum[NET_A_D], net->tolerance, -(mean_a * sum_d));
    const float bd = fmaf(sum[NET_B_D], net->tolerance, -(mean_b * sum_d));
    const float determinant = fmaf(aa, bb, -(ab * ab)), most = 0.6F * seed->r;
    const float per_determinant = reciprocal(GREATER(determinant, 1e-6F));
    const float free_dx = fmaf(ad, bb, -(bd * ab)) * per_determinant;
    const float free_dy = fmaf(bd, aa, -(ad * ab)) * per_determinant;
    const float dx = CLAMPED(free_dx, -most, most), dy = CLAMPED(free_dy, -most, most);
    const float dr = fmaf(-dy, mean_b, fmaf(-dx, mean_a, sum_d * per_weight));
    const float square = fmaf(seed->r, fmaf(2.0F, dr, seed->r), fmaf(dx, dx, dy * dy));
    seed->x += dx;
    seed->y += dy;
    seed->r = sqrtf(CLAMPED(square, 1.0F, 4.0F * method->max_radius * method->max_radius));
    seed->weight = sum[NET_1];
}

INLINE float net_merit(const Method *method, GLOBAL const Model *model, const Seed *seed) {
    const RadiusRow usual = radius_row(method, model, seed->r);
    const float merit = fmaf(-CHANCE_WEIGHT * LAST_SPREADS * seed->density, seed->r * usual.spread,
                             fmaf(-0.4F, usual.price, seed->weight - method->t_nmin));
    return seed->r >= method->min_radius && seed->r <= method->max_radius ? merit : 0.0F;
}

/* Only the best circle of each cell goes on. A cell is so wide in the centre, and half an octave in
 * the radius. */
#define CELL_WIDTH method->t_cell2

/* A cell's name, which is never 0. Cells whose names are equal count as one. */
INLINE uint32_t circle_cell(const Method *method, const Seed *seed) {
    const float per_width = reciprocal(CELL_WIDTH);
    const uint32_t column = float_bits(fmaf(seed->hit_x + seed->x, per_width, 0x1.8p23F));
    const uint32_t row = float_bits(fmaf(seed->hit_y + seed->y, per_width, 0x1.8p23F));
    const uint32_t size = float_bits(seed->r * (1.2F / method->nominal_radius)) >> 22U;
    return (column * GOLDEN_BITS + row * 0x85EBCA77U + size * 0xC2B2AE3DU) | 1U;
}

/* A positive merit, with the seed's number in place of its last bits. */
INLINE uint32_t claim_of(float merit, uint32_t number) {
    return (float_bits(merit) & ~0x3FFFU) | (number & 0x3FFFU);
}

/* This share of the open hits around a candidate counts as its background. */
#define SEED_BACKGROUND method->t_sbg

INLINE Ring new_candidate(const Method *method, GLOBAL const Model *model,
                          GLOBAL const CameraMap *map, const Seed *seed, uint32_t round,
                          uint32_t number) {
    const RadiusRow usual = radius_row(method, model, seed->r);
    Ring ring = {.x = seed->hit_x + seed->x, .y = seed->hit_y + seed->y, .r = seed->r, .photons = seed->weight};
    ring.id = (round << 28U) + number + 1361 * round;
    ring.width = expected_width(method, ring.photons);
    anchor(map, &ring, usual);
    ring.background = fmaf(SEED_BACKGROUND * LIGHT_SCALE, seed->density,
                           least_background(method, &ring, usual));
    shape_light(&ring, usual);
    return ring;
}

#endif
