/* A ring's score: made by hand from its gain, or learned from its features. */
#ifndef ENNRING_SCORE_H
#define ENNRING_SCORE_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* What the last look at a ring's hits counts. Integers, so any order gives the same sums. */
#define SHARE_STEPS 1024.0F
typedef struct {
    uint32_t gain_steps;  /* what all hits would lose without the ring */
    uint32_t n_members;   /* distinct hits of which it has more than least_share */
    uint32_t share_steps; /* its share of those */
    float least_share;    /* that a member needs */
} Tally;

/* The shares that a ring tries before min_share, the strictest first. */
enum { STRICTER_SHARES = 2 };

INLINE float stricter_share(const Method *method, int step) {
    return method->sure_share +
           (method->min_share - method->sure_share) * ((float)step / STRICTER_SHARES);
}

/* `counts` are the hits above each of those. */
INLINE float least_share(const Method *method, const Ring *ring, const uint32_t *counts) {
    for (int step = 0; method->sure_photons > 0.0F && step < STRICTER_SHARES; step++)
        if ((float)counts[step] >= method->sure_photons * ring->photons + sqrtf(ring->photons))
            return stricter_share(method, step);
    return method->min_share;
}

#define REJECTED (-FLT_MAX)

INLINE float hand_made_score(const Method *method, const Ring *ring, Tally tally) {
    const float members = (float)tally.n_members;
    const float shared = members - (float)tally.share_steps / SHARE_STEPS;
    /* A ring that the camera cuts leans through no fault of its own. */
    const float asymmetry = ring->asymmetry - (1.0F - ring->view.visible);
    return ring_gain(method, (float)tally.gain_steps * LOG_STEP, ring->photons, ring->r) -
           method->asymmetry_penalty * GREATER(asymmetry, 0.0F) - method->sharing_penalty * shared -
           method->hit_penalty * members;
}

INLINE bool may_be_kept(const Method *method, const Ring *ring, Tally tally) {
    return (float)tally.n_members >= method->min_hits && ring->r >= method->min_radius &&
           ring->r <= method->max_radius;
}

/* What the learned score sees of the hits within SURROUNDINGS widths of a ring, and inside it. */
#define SURROUNDINGS 2.0F
#define DOUBTFUL_SHARE 0.85F
typedef struct {
    uint32_t n_hits, n_doubtful;
    uint32_t squares, foreign, inside, beside; /* in SHARE_STEPS */
    uint32_t sectors; /* a bit for each 32nd of the ring that has a member */
} Surroundings;

INLINE float surroundings_extent(const Shape *shape) {
    return shape->extent * sqrtf((shape->half_r + SURROUNDINGS * shape->width) /
                                 (shape->half_r + shape->outer_width));
}

/* The sectors are equal along a diamond, which needs no arc tangent. */
INLINE uint32_t sector_of(float dx, float dy) {
    const float along = 8.0F * fabsf(dy) / (fabsf(dx) + fabsf(dy) + 1e-6F);
    const uint32_t step = (uint32_t)(int)LESSER(along, 7.0F);
    const uint32_t upper = dx < 0.0F ? 15 - step : step;
    return dy < 0.0F ? 31 - upper : upper;
}

/* `own` is the ring's light on a hit at (dx, dy) from its centre, and `light` that of all rings. */
INLINE void add_to_surroundings(Surroundings *seen, Tally tally, const Ring *ring,
                                const Shape *shape, float dx, float dy, float distance, float own,
                                float light) {
    const float density = ring->background + light;
    const float share = own / density;
    const uint32_t unowned = (uint32_t)(int)(ring->background / density * SHARE_STEPS);
    seen->n_hits++;
    if (share > tally.least_share) {
        const float squares = distance * distance * SHARE_STEPS;
        seen->n_doubtful += share < DOUBTFUL_SHARE;
        seen->squares += (uint32_t)(int)LESSER(squares, 0x1p18F);
        seen->sectors |= 1U << sector_of(dx, dy);
    } else if (fabsf(distance) < 0.6F * shape->width) {
        seen->foreign += (uint32_t)SHARE_STEPS;
    } else if (distance < -SURROUNDINGS * shape->width) {
        seen->inside += unowned;
    } else {
        seen->beside += unowned;
    }
}

/* Whether its light is likelier that of two rings than of one, and well above one's. */
INLINE bool is_likely_pair(const Method *method, const Ring *ring) {
    const float one = expected_photons(method, ring);
    const float excess = (ring->photons - one) / (1.0F - method->photon_pull);
    return one > 0.0F && excess > 0.4F * one && excess * excess > 4.0F * one;
}

INLINE bool passes_cut(const Method *method, const Ring *ring, float score) {
    return score > method->min_score || (method->keep_pairs > 0.0F && is_likely_pair(method, ring));
}

/* The rings that may be kept within COMPANY_RADII of a ring's class's radius, itself among them.
 * In a crowd of stray hits, none of them stands out. Integers, so any order gives the same sums. */
#define COMPANY_RADII 6.0F
#define COMPANY_STEPS 16.0F
typedef struct {
    uint32_t gain, photons; /* in COMPANY_STEPS */
} Company;

/* What one ring adds to that. */
typedef struct {
    float x, y;
    Company own;
} Companion;

INLINE float company_reach(const Method *method) {
    return COMPANY_RADII * method->nominal_radius;
}

INLINE Companion companion_of(const Ring *ring, Tally tally) {
    const float gain = ((float)tally.gain_steps * LOG_STEP - ring->photons) * COMPANY_STEPS;
    const Companion companion = {
        ring->x,
        ring->y,
        {(uint32_t)(int)GREATER(gain, 0.0F), (uint32_t)(int)(ring->photons * COMPANY_STEPS)}};
    return companion;
}

INLINE void add_to_company(Company *company, const Ring *ring, float reach, Companion other) {
    const float dx = other.x - ring->x;
    const float dy = other.y - ring->y;
    const bool is_near = fmaf(dx, dx, dy * dy) < reach * reach;
    company->gain += is_near ? other.own.gain : 0;
    company->photons += is_near ? other.own.photons : 0;
}

INLINE Features features_of(const Method *method, const Ring *ring, Tally tally, Surroundings seen,
                            Company company) {
    const float members = (float)tally.n_members, per_member = 1.0F / members;
    const float gain = (float)tally.gain_steps * LOG_STEP - ring->photons;
    const float expected = expected_photons(method, ring);
    /* A member in a far tail lies outside the surroundings. */
    const float n_others = GREATER((float)seen.n_hits - members, 0.0F);
    uint32_t gap = 0, n_sectors = 0;
    /* Two turns, so that a gap may pass the first sector. */
    for (uint64_t empty = ~((uint64_t)seen.sectors << 32U | seen.sectors); empty && gap < 32; gap++)
        empty &= empty << 1U;
    for (uint32_t left = seen.sectors; left; left &= left - 1)
        n_sectors++;
    Features features;
    features.feature_gain = sqrtf(GREATER(gain, 0.0F));
    features.feature_hits = sqrtf(members);
    features.feature_radius = ring->r / method->nominal_radius;
    features.feature_photons = ring->photons * per_member;
    features.feature_visible = ring->view.visible;
    features.feature_asymmetry = ring->asymmetry;
    features.feature_share = (float)tally.share_steps / SHARE_STEPS * per_member;
    features.feature_doubtful = (float)seen.n_doubtful * per_member;
    features.feature_spread =
        sqrtf((float)seen.squares / SHARE_STEPS * per_member) / method->spread;
    features.feature_foreign = sqrtf((float)seen.foreign / SHARE_STEPS * per_member);
    features.feature_inside = sqrtf((float)seen.inside / SHARE_STEPS);
    features.feature_beside = sqrtf((float)seen.beside / SHARE_STEPS);
    features.feature_background = sqrtf(sqrtf(ring->background));
    features.feature_crowding = sqrtf(n_others / (ring->r * ring->r * ring->view.visible) + 1e-4F);
    features.feature_gap = (float)gap / 32.0F;
    features.feature_sectors = (float)n_sectors * (per_member + 1.0F / 64.0F);
    features.feature_stretch =
        sqrtf(ring->stretch_cos * ring->stretch_cos + ring->stretch_sin * ring->stretch_sin);
    features.feature_width = ring->width_scale;
    features.feature_class = method->ring_class;
    features.feature_brightness = expected > 0.0F ? sqrtf(ring->photons / expected) : 1.0F;
    features.feature_clarity = (float)company.gain / ((float)company.photons + 1.0F);
    return features;
}

/* The learned score is on the scale of the hand-made one: this at even odds, and so much more for
 * each factor e in the odds. */
#define EVEN_SCORE 8.0F
#define SCORE_PER_LOG_ODDS 4.0F

INLINE bool is_beyond_learned_radii(const Method *method, const Ring *ring) {
    return method->learned_max_hits > 0.0F &&
           (ring->r < method->learned_min_radius || ring->r > method->learned_max_radius);
}

/* A network says anything of rings unlike all that it was trained on. */
INLINE bool is_known_to_network(const Method *method, const Ring *ring, Tally tally) {
    return method->learned_score > 0.0F && !is_beyond_learned_radii(method, ring) &&
           (method->learned_max_hits == 0.0F || (float)tally.n_members <= method->learned_max_hits);
}

/* list_background was tuned with the network. It would drown the fainter light of a larger ring. */
INLINE float scored_background(const Method *method, const Ring *ring) {
    return is_beyond_learned_radii(method, ring) ? ring->background
                                                 : method->list_background * ring->background;
}

#define FEED(field, type, level, into, part, path, quantity)                                       \
    for (int unit = 0; unit < HIDDEN_UNITS; unit++)                                                \
        hidden[unit] = fmaf(network->weights[input][unit], features->field, hidden[unit]);         \
    input++;

INLINE float learned_score(GLOBAL const Network *network, const Features *features) {
    float hidden[HIDDEN_UNITS];
    int input = 0;
    for (int unit = 0; unit < HIDDEN_UNITS; unit++)
        hidden[unit] = network->biases[unit];
    FEATURE_COLUMNS(FEED)
    float log_odds = network->output_bias;
    for (int unit = 0; unit < HIDDEN_UNITS; unit++)
        log_odds = fmaf(network->outputs[unit], GREATER(hidden[unit], 0.0F), log_odds);
    return fmaf(SCORE_PER_LOG_ODDS, log_odds, EVEN_SCORE);
}

/* The logistic function. Its exponential is a short series, squared eight times. */
INLINE float probability_of(float score) {
    const float against = (EVEN_SCORE - score) * (1.0F / (256.0F * SCORE_PER_LOG_ODDS));
    const float small = CLAMPED(against, -0.125F, 0.125F);
    float odds = fmaf(fmaf(fmaf(small, 1.0F / 6.0F, 0.5F), small, 1.0F), small, 1.0F);
    for (int i = 0; i < 8; i++)
        odds *= odds;
    return 1.0F / (1.0F + odds);
}

#endif
