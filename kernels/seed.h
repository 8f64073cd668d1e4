/* From a seed to a candidate: the vote among a fan of circles, and the elastic net.
 *
 * Floats are of several seeds here, except where they are of a seed's neighbours. */
#ifndef ENNRING_SEED_H
#define ENNRING_SEED_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A hit is open to the search while the rings explain less of it than the first, and may be a seed
 * below the second. */
#define OPEN_BELOW ((int32_t)(0.55F * EXPLAINED_STEPS))
#define SEED_BELOW ((int32_t)(0.2F * EXPLAINED_STEPS))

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
    const uint32_t phase = round * GOLDEN_BITS;
    const Spacing spacing = {stride, (uint32_t)((uint64_t)stride * phase >> 32U)};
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
typedef struct {
    Floats hit_x, hit_y;
    Floats tolerance; /* of the vote */
    Floats density;   /* of its neighbours, the open hits within its reach */
    Floats x, y, r;
    Floats weight; /* of the hits that the circle holds */
    Uints turn;    /* from its round and number; it picks the radius and turns the fan */
} Seed;

/* Where the radii span a wide range, a drawn radius is only a rough guess. */
INLINE float wide_tolerance(const Method *method) {
    return 0.1F * method->radius_span;
}

INLINE Seed new_seed(const Method *method, GLOBAL const Model *model, uint32_t round, Uints number,
                     Floats x, Floats y) {
    Seed seed = {.hit_x = x, .hit_y = y, .turn = number + 37 * round};
    seed.r = looked_up(model->seed_radii[round > 0], to_ints(seed.turn * GOLDEN_BITS >> 24U));
    const Floats tolerance = method->vote_tolerance * RADIUS_FIELD(method, model, spread, seed.r);
    seed.tolerance = GREATER(tolerance, wide_tolerance(method));
    return seed;
}

/* No farther hit has a vote. */
INLINE Floats seed_reach(const Seed *seed) {
    return FMA(2.0F, seed->r, seed->tolerance);
}

/* A fan has circles of the seed's radius through the seed, in blocks of FAN_CIRCLES. Their centres
 * lie in these directions, and in the opposite ones. Each block is turned a little further. */
enum { FAN_HALF = FAN_CIRCLES / 2, MOST_FAN_BLOCKS = 32 };
#define FAN_COSINES                                                                                \
    0.98078528F, 0.83146961F, 0.55557023F, 0.19509032F, -0.19509032F, -0.55557023F, -0.83146961F,  \
        -0.98078528F
#define FAN_SINES                                                                                  \
    0.19509032F, 0.55557023F, 0.83146961F, 0.98078528F, 0.98078528F, 0.83146961F, 0.55557023F,     \
        0.19509032F

/* The circles of a fan, for each tolerance in its radius. */
#define FAN_DENSITY 2.1F

INLINE Ints fan_blocks(const Seed *seed) {
    const Floats more = (FAN_DENSITY / FAN_CIRCLES) * seed->r * inverse(seed->tolerance);
    return 1 + whole_part(LESSER(more, MOST_FAN_BLOCKS - 1.0F));
}

/* A block's turn. Its `cos` and `sin` are over the tolerance. */
typedef struct {
    Floats cos, sin, per_square;
} FanFrame;

INLINE FanFrame fan_frame(const Seed *seed, Ints block, Ints n_blocks) {
    const Floats steps = FMA(to_floats(to_ints(3 * seed->turn % 8)), 0.125F, to_floats(block));
    const Floats angle =
        FMA(steps, inverse(to_floats(n_blocks)), -0.5F) * (2.0F * PI / FAN_CIRCLES);
    const Floats square = angle * angle, per_tolerance = inverse(seed->tolerance);
    const FanFrame frame = {FMA(square, -0.5F, 1.0F) * per_tolerance,
                            FMA(square, -1.0F / 6.0F, 1.0F) * angle * per_tolerance,
                            0.5F * per_tolerance * inverse(seed->r)};
    return frame;
}

/* A neighbour at (dx, dy) from the seed. Its distance from the circle whose centre lies toward
 * (c, s) in the block's frame is z - c x - s y, in tolerances. */
typedef struct {
    Floats x, y, z;
} Voter;

INLINE Voter voter_at(const FanFrame *frame, Floats dx, Floats dy) {
    const Voter voter = {FMA(dx, frame->cos, dy * frame->sin),
                         FMA(dy, frame->cos, -(dx * frame->sin)),
                         FMA(dx, dx, dy * dy) * frame->per_square};
    return voter;
}

/* Adds its votes for the circle toward (c, s) and for the opposite one. A vote is 1 - distance^2,
 * or 0. */
#define ADD_VOTES(Type, votes, x, y, z, twice_z, c, s)                                             \
    do {                                                                                           \
        const Type distance = fmaf((Type)(x), -(c), fmaf((Type)(y), -(s), (Type)(z)));             \
        (votes)[0] += vote_at(distance);                                                           \
        (votes)[1] += vote_at((twice_z)-distance);                                                 \
    } while (0)

/* Votes, with the circle's number in place of their last bits, so that the greatest is the best. */
#define BALLOT(vote_bits, circle) (((vote_bits) & ~511U) | (circle))

/* Evenly spread hits give a circle about 8.3 r t times their density in votes or weights, at a
 * tolerance t. A part of that counts against it. */
#define CHANCE_VOTES 3.3F
#define CHANCE_WEIGHT 4.9F
#define LEAST_VOTES 3.3F

/* Gives the seed the circle of the best ballot, and returns whether its votes are enough. */
INLINE Ints take_circle(GLOBAL const Model *model, Seed *seed, Uints ballot, Ints n_neighbours) {
    const FanFrame frame = fan_frame(seed, to_ints(ballot % 512 / FAN_CIRCLES), fan_blocks(seed));
    const Floats c = looked_up(model->fan_cosines, to_ints(ballot % FAN_CIRCLES));
    const Floats s =
        looked_up(model->fan_cosines, to_ints((ballot + 3 * FAN_CIRCLES / 4) % FAN_CIRCLES));
    const Floats length = seed->r * seed->tolerance, reach = seed_reach(seed);
    seed->x = length * FMA(c, frame.cos, -(s * frame.sin));
    seed->y = length * FMA(s, frame.cos, c * frame.sin);
    seed->density = to_floats(n_neighbours) * inverse(PI * reach * reach);
    return FMA(-CHANCE_VOTES * seed->density, length, with_bits(ballot)) > LEAST_VOTES;
}

/* The net's steps tighten from so many times the vote's tolerance to so many spreads. One comes
 * between them if the vote's tolerance was a wide one. */
#define FIRST_TOLERANCE 2.5F
#define LAST_SPREADS 3.1F

enum { NET_PINNED, NET_MIDDLE, NET_LAST, NET_STEPS };

INLINE Ints takes_step(const Method *method, const Seed *seed, int step) {
    return seed->tolerance <= (step == NET_MIDDLE ? wide_tolerance(method) : FLT_MAX);
}

/* What a step needs to weigh a neighbour. Its centre is in radii. */
typedef struct {
    Floats x, y, per_r, scale, tolerance;
} Net;

INLINE Net net_of(const Method *method, GLOBAL const Model *model, const Seed *seed, int step) {
    Floats tolerance = FIRST_TOLERANCE * seed->tolerance;
    if (step != NET_PINNED) {
        const Floats last = LAST_SPREADS * RADIUS_FIELD(method, model, spread, seed->r);
        tolerance = step == NET_LAST ? last : sqrtf(tolerance * last);
    }
    const Floats per_r = inverse(seed->r);
    const Net net = {seed->x * per_r, seed->y * per_r, per_r, 0.5F * seed->r * inverse(tolerance),
                     tolerance};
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

/* The first step pins the circle at its seed by this weight. The other holds back every step. */
#define PIN_WEIGHT 100.0F
#define NET_DAMPING 0.05F

/* Moves the circle to the least weighted squares of the distances, if it `moves`. */
INLINE void tighten(const Method *method, Seed *seed, const Net *net, const Floats *sum, int step,
                    Ints moves) {
    const float pin = step == NET_PINNED ? PIN_WEIGHT : 0.0F;
    const Floats pin_a = -pin * net->x, pin_b = -pin * net->y;
    const Floats sum_a = sum[NET_A] + pin_a, sum_b = sum[NET_B] + pin_b;
    const Floats sum_d = sum[NET_D] * net->tolerance;
    const Floats per_weight = inverse(sum[NET_1] + (pin + NET_DAMPING));
    const Floats mean_a = sum_a * per_weight, mean_b = sum_b * per_weight;
    const Floats sum_b_b = FMA(net->per_r + net->per_r, sum_d, sum[NET_1] - sum[NET_A_A]);
    const Floats aa = FMA(-mean_a, sum_a, FMA(-pin_a, net->x, sum[NET_A_A] + NET_DAMPING));
    const Floats ab = FMA(-mean_a, sum_b, FMA(-pin_a, net->y, sum[NET_A_B]));
    const Floats bb = FMA(-mean_b, sum_b, FMA(-pin_b, net->y, sum_b_b + NET_DAMPING));
    const Floats ad = FMA(sum[NET_A_D], net->tolerance, -(mean_a * sum_d));
    const Floats bd = FMA(sum[NET_B_D], net->tolerance, -(mean_b * sum_d));
    const Floats determinant = FMA(aa, bb, -(ab * ab)), most = 0.6F * seed->r;
    const Floats per_determinant = inverse(GREATER(determinant, 1e-6F));
    const Floats free_dx = FMA(ad, bb, -(bd * ab)) * per_determinant;
    const Floats free_dy = FMA(bd, aa, -(ad * ab)) * per_determinant;
    const Floats dx = CLAMPED(free_dx, -most, most), dy = CLAMPED(free_dy, -most, most);
    const Floats dr = FMA(-dy, mean_b, FMA(-dx, mean_a, sum_d * per_weight));
    const Floats square = FMA(seed->r, FMA(2.0F, dr, seed->r), FMA(dx, dx, dy * dy));
    const Floats largest = 4.0F * method->max_radius * method->max_radius;
    seed->x = moves ? seed->x + dx : seed->x;
    seed->y = moves ? seed->y + dy : seed->y;
    seed->r = moves ? sqrtf(CLAMPED(square, 1.0F, largest)) : seed->r;
    seed->weight = sum[NET_1];
}

INLINE Floats net_merit(const Method *method, GLOBAL const Model *model, const Seed *seed) {
    const Floats rarity = RADIUS_FIELD(method, model, rarity, seed->r);
    const Floats band = seed->r * RADIUS_FIELD(method, model, spread, seed->r);
    const Floats merit = FMA(-CHANCE_WEIGHT * LAST_SPREADS * seed->density, band,
                             FMA(-0.4F, PRICE_OF(method, rarity), seed->weight));
    return ((seed->r >= method->min_radius) & (seed->r <= method->max_radius)) ? merit : 0.0F;
}

/* What a seed has come to. Only the best proposal of each cell goes on. */
typedef struct __attribute__((aligned(16))) {
    float x, y, r, weight, density;
    uint32_t number; /* of the seed */
    uint32_t cell;   /* or a device's entry for it */
    uint32_t claim;
} Proposal;

/* A cell is so wide in the centre, and half an octave in the radius. */
#define CELL_WIDTH 3.0F

/* A cell's name, which is never 0. Cells whose names are equal count as one. */
INLINE Uints circle_cell(const Method *method, const Seed *seed) {
    const float per_width = 1.0F / CELL_WIDTH;
    const Uints column = bits_of(FMA(seed->hit_x + seed->x, per_width, 0x1.8p23F));
    const Uints row = bits_of(FMA(seed->hit_y + seed->y, per_width, 0x1.8p23F));
    const Uints size = bits_of(seed->r * (1.2F * reciprocal(method->nominal_radius))) >> 22U;
    return (column * GOLDEN_BITS + row * 0x85EBCA77U + size * 0xC2B2AE3DU) | 1U;
}

/* A positive merit, with the seed's number in place of its last bits. */
INLINE uint32_t claim_of(float merit, uint32_t number) {
    return (float_bits(merit) & ~0x3FFFU) | (number & 0x3FFFU);
}

/* This share of the open hits around a candidate counts as its background. */
#define SEED_BACKGROUND 0.02F

INLINE Ring new_candidate(const Method *method, GLOBAL const Model *model,
                          GLOBAL const CameraMap *map, const Proposal *from, uint32_t round) {
    const RadiusRow usual = radius_row(method, model, from->r);
    Ring ring = {.x = from->x,
                 .y = from->y,
                 .r = from->r,
                 .photons = from->weight,
                 .crowding = from->density};
    ring.id = (round << 28U) + from->number + 1361 * round;
    ring.width = expected_width(method, ring.photons);
    ring.per_spread = reciprocal(usual.spread);
    ring.view = view_of(map, ring.x, ring.y, ring.r);
    ring.background =
        fmaf(SEED_BACKGROUND * LIGHT_SCALE, from->density, least_background(method, &ring, usual));
    shape_light(method, &ring, usual);
    return ring;
}

#endif
