/* A ring's list of hits, its features and its score. */
#ifndef ENNRING_SCORE_H
#define ENNRING_SCORE_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A ring lists a hit if its claim to it passes a threshold. It takes the strictest of these even
 * steps, from sure_share down to LEAST_CLAIM, that leaves it enough hits. */
enum { THRESHOLDS = 5 };
#define LEAST_CLAIM 0.45F

INLINE float threshold_at(const Method *method, int step) {
    return fmaf(LEAST_CLAIM - method->sure_share, (float)step / (THRESHOLDS - 1),
                method->sure_share);
}

/* Light that is added to each hit, so that hits at a ring's dim edge stay out of its list. */
INLINE float list_floor(const Method *method, RadiusRow usual) {
    return method->list_floor * LIGHT_SCALE * usual.peak;
}

/* A ring's share of a hit, against the floor too. It is 0 unless the ring gives over half of all
 * rings' light there, so no two rings list one hit. */
INLINE Floats claim_to(const Ring *ring, float floor, Floats light, Ints all) {
    const Floats share = light * inverse(other_light(ring, all, light) + light + floor);
    return whole_part(light) > all - whole_part(light) ? share : 0.0F;
}

/* Sums over the near hits. Those up to SEEN_GAIN are terms, and the others whole numbers. */
enum {
    SEEN_SHARE,
    SEEN_COS,
    SEEN_SIN,     /* the ring's share of each hit, and that times its direction */
    SEEN_OVERLAP, /* that times the other rings' share */
    SEEN_CLAIM,
    SEEN_FREE_INSIDE,
    SEEN_FREE_OUTSIDE, /* what no ring claims of the hits on its flanks */
    SEEN_FOREIGN,      /* what other rings claim of those on its crest */
    SEEN_GAIN,
    SEEN_CREST,
    SEEN_INSIDE,
    SEEN_OUTSIDE, /* hits */
    SEEN_ABOVE,   /* hits above each threshold but the last */
    SEEN_SUMS = SEEN_ABOVE + THRESHOLDS - 1
};

/* The crest ends, and the flanks begin, so many spreads from the ring. */
#define CREST_SPREADS 2.0F

#define ONE_IF(mask) ((mask) ? (Uints)1 : (Uints)0)

INLINE void add_to_seen(Uints *sums, const Method *method, const Ring *ring, float floor,
                        Bearing at, Floats light, Ints all) {
    const Floats other = other_light(ring, all, light), other_rings = other - ring->background;
    const Floats per_density = inverse(other + light), share = light * per_density;
    const Floats per_floored = inverse(other + light + floor);
    const Floats free = (ring->background + floor) * per_floored;
    const Floats claim = claim_to(ring, floor, light, all);
    const Ints is_inside = (light > 0.0F) & (at.distance < -CREST_SPREADS);
    const Ints is_outside = (light > 0.0F) & (at.distance > CREST_SPREADS);
    const Ints is_crest = (light > 0.0F) & (fabsf(at.distance) <= CREST_SPREADS);
    sums[SEEN_SHARE] += term(share);
    sums[SEEN_COS] += product_term(share, at.cos);
    sums[SEEN_SIN] += product_term(share, at.sin);
    sums[SEEN_OVERLAP] += product_term(share, other_rings * per_density);
    sums[SEEN_CLAIM] += product_term(light, per_floored);
    sums[SEEN_FREE_INSIDE] += term(is_inside ? free : 0.0F);
    sums[SEEN_FREE_OUTSIDE] += term(is_outside ? free : 0.0F);
    sums[SEEN_FOREIGN] += product_term(is_crest ? other_rings : 0.0F, per_floored);
    sums[SEEN_GAIN] += gain_steps(light, other);
    sums[SEEN_CREST] += ONE_IF(is_crest);
    sums[SEEN_INSIDE] += ONE_IF(is_inside);
    sums[SEEN_OUTSIDE] += ONE_IF(is_outside);
    UNROLLED
    for (int step = 0; step < THRESHOLDS - 1; step++)
        sums[SEEN_ABOVE + step] += ONE_IF(claim > threshold_at(method, step));
}

/* Enough is list_share of the ring's claims, and one Poisson error more. */
INLINE float list_threshold(const Method *method, const float *seen) {
    const float wanted = fmaf(method->list_share, seen[SEEN_CLAIM], sqrtf(seen[SEEN_CLAIM]));
    int step = 0;
    UNROLLED
    for (int stricter = 0; stricter < THRESHOLDS - 1; stricter++)
        step += seen[SEEN_ABOVE + stricter] < GREATER(wanted, method->min_hits);
    return threshold_at(method, step);
}

/* Sums over the listed hits. They are terms: of the claim, of the squared distance, of the claim
 * times the cosine and sine of two and three times the angle, of the claim's variance, and of 1. */
enum {
    LISTED_CLAIM,
    LISTED_SQUARES,
    LISTED_COS2,
    LISTED_SIN2,
    LISTED_COS3,
    LISTED_SIN3,
    LISTED_DOUBT,
    LISTED_HITS,
    LISTED_SUMS
};

/* `claim` is 0 for a hit that is not listed. Returns the bit of its sector, of 32. The sectors are
 * equal along a diamond, which needs no arc tangent. */
INLINE Uints add_to_listed(Uints *sums, Bearing at, Floats claim) {
    const Ints is_listed = claim > 0.0F;
    sums[LISTED_CLAIM] += term(claim);
    sums[LISTED_SQUARES] += product_term(is_listed ? at.distance : 0.0F, at.distance);
    sums[LISTED_COS2] += product_term(claim, at.cos2);
    sums[LISTED_SIN2] += product_term(claim, at.sin2);
    sums[LISTED_COS3] += product_term(claim, FMA(at.cos2, at.cos, -(at.sin2 * at.sin)));
    sums[LISTED_SIN3] += product_term(claim, FMA(at.sin2, at.cos, at.cos2 * at.sin));
    sums[LISTED_DOUBT] += product_term(claim, 1.0F - claim);
    sums[LISTED_HITS] += term(is_listed ? 1.0F : (Floats)0.0F);
    const Ints step =
        whole_part(7.999F * fabsf(at.sin) * inverse(fabsf(at.cos) + fabsf(at.sin) + 1e-6F));
    const Ints upper = at.cos < 0.0F ? 15 - step : step;
    return ONE_IF(is_listed) << to_uints(at.sin < 0.0F ? 31 - upper : upper);
}

/* The values of all those sums. */
typedef struct __attribute__((aligned(32))) {
    float seen[SEEN_SUMS], listed[LISTED_SUMS];
    uint32_t sectors;
} Tally;

INLINE float length_of(float x, float y) {
    return sqrtf(fmaf(x, x, y * y));
}

/* The hits on the fuller flank. The inner one is the smaller, which this makes up for. */
INLINE float fuller_flank(const Ring *ring, const float *seen) {
    const float size = ring->r * ring->per_spread;
    const float inside = seen[SEEN_INSIDE] * size * reciprocal(GREATER(size - 3.0F, 0.5F));
    return GREATER(inside, seen[SEEN_OUTSIDE]);
}

INLINE uint32_t count_sectors(const Tally *tally) {
    uint32_t count = 0;
    for (uint32_t left = tally->sectors; left; left &= left - 1)
        count++;
    return count;
}

/* They are in units of the detector's own rings, so that one network can serve many detectors. */
INLINE Features features_of(const Method *method, const Ring *ring, float nominal_radius,
                            RadiusRow usual, const Tally *tally) {
    const float *seen = tally->seen, *listed = tally->listed;
    const float hits = listed[LISTED_HITS], per_hit = reciprocal(hits);
    const float per_share = reciprocal(seen[SEEN_SHARE]);
    const float gain = fmaf(seen[SEEN_GAIN], LOG_STEP, -ring->photons);
    const uint32_t n_sectors = count_sectors(tally);
    uint32_t gap = 0;
    /* Two turns, so that a gap may pass the first sector. */
    for (uint64_t empty = ~((uint64_t)tally->sectors * 0x100000001U); empty && gap < 32; gap++)
        empty &= empty << 1U;
    Features features;
    features.feature_gain = sqrtf(GREATER(gain, 0.0F));
    features.feature_photons = sqrtf(seen[SEEN_SHARE]);
    features.feature_brightness =
        sqrtf(seen[SEEN_SHARE] * reciprocal(usual.photons * ring->view.visible));
    /* Few trained rings are larger, and a network's guess beyond them is wild. */
    features.feature_radius = rough_log(LESSER(ring->r * reciprocal(nominal_radius), 1.3F));
    features.feature_size = rough_log(ring->r * ring->per_spread);
    features.feature_rarity = usual.rarity;
    features.feature_crowding = sqrtf(ring->crowding * reciprocal(usual.peak));
    features.feature_visible = ring->view.visible;
    features.feature_width = ring->width;
    features.feature_background =
        rough_log(ring->background * reciprocal(LIGHT_SCALE * usual.peak));
    features.feature_stretch = length_of(ring->stretch_cos, ring->stretch_sin) *
                               reciprocal(fmaf(method->ellipticity, ring->r, 0.5F));
    features.feature_asymmetry = length_of(seen[SEEN_COS], seen[SEEN_SIN]) * per_share;
    features.feature_overlap = seen[SEEN_OVERLAP] * per_share;
    features.feature_hits = sqrtf(hits);
    /* What rounding leaves of the foreign hits that a real ring may hold, 3 in 10. */
    features.feature_slack = 0.1F * (float)(3 * (int32_t)hits % 10) * per_hit;
    features.feature_margin =
        fmaf(-0.7F, hits, listed[LISTED_CLAIM]) * reciprocal(sqrtf(listed[LISTED_DOUBT] + 0.05F));
    features.feature_share = listed[LISTED_CLAIM] * per_hit;
    features.feature_spread = sqrtf(listed[LISTED_SQUARES] * per_hit);
    features.feature_second = length_of(listed[LISTED_COS2], listed[LISTED_SIN2]) * per_hit;
    features.feature_third = length_of(listed[LISTED_COS3], listed[LISTED_SIN3]) * per_hit;
    features.feature_gap = (float)(int32_t)gap / 32.0F;
    features.feature_sectors = (float)(int32_t)n_sectors * (per_hit + 1.0F / 64.0F);
    features.feature_inside = sqrtf(seen[SEEN_FREE_INSIDE]);
    features.feature_outside = sqrtf(seen[SEEN_FREE_OUTSIDE]);
    features.feature_foreign = sqrtf(seen[SEEN_FOREIGN] * per_hit);
    features.feature_crest = sqrtf(seen[SEEN_CREST] * per_hit);
    features.feature_flank = sqrtf(fuller_flank(ring, seen) * per_hit);
    return features;
}

#define FEED(field, type, level, into, part, path, quantity)                                       \
    UNROLLED                                                                                       \
    for (int unit = 0; unit < FIRST_UNITS; unit++)                                                 \
        first[unit] = fmaf(network->first[input][unit], features->field, first[unit]);             \
    input++;

INLINE float log_odds_of(GLOBAL const Network *network, const Features *features) {
    float first[FIRST_UNITS], second[SECOND_UNITS];
    int input = 0;
    UNROLLED
    for (int unit = 0; unit < FIRST_UNITS; unit++)
        first[unit] = network->first_biases[unit];
    FEATURE_COLUMNS(FEED)
    UNROLLED
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        second[unit] = network->second_biases[unit];
    UNROLLED
    for (input = 0; input < FIRST_UNITS; input++) {
        UNROLLED
        for (int unit = 0; unit < SECOND_UNITS; unit++)
            second[unit] =
                fmaf(network->second[input][unit], GREATER(first[input], 0.0F), second[unit]);
    }
    float log_odds = network->output_bias;
    UNROLLED
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        log_odds = fmaf(network->output[unit], GREATER(second[unit], 0.0F), log_odds);
    return log_odds;
}

/* A score is this at even odds, and so much more for each factor e in the odds. */
#define EVEN_SCORE 8.0F
#define SCORE_PER_LOG_ODDS 4.0F

/* The logistic function. Its exponential is a short series, squared eight times. */
INLINE float probability_of(float score) {
    const float against = (EVEN_SCORE - score) * (1.0F / (256.0F * SCORE_PER_LOG_ODDS));
    const float small = CLAMPED(against, -0.125F, 0.125F);
    float odds = fmaf(fmaf(fmaf(small, 1.0F / 6.0F, 0.5F), small, 1.0F), small, 1.0F);
    for (int i = 0; i < 8; i++)
        odds *= odds;
    return reciprocal(1.0F + odds);
}

/* A plain ring scores at least this, whatever the network says, and `tune` keeps its cut below. */
#define PLAIN_SCORE 20.0F

/* It gains so much for each photon of a usual ring, and its crest holds so many times the hits of
 * either flank. The crest of a filled blob holds about twice as many. Its hits lie in so many of
 * the 32 sectors, which those of a small cluster do not. */
#define PLAIN_GAIN 5.0F
#define PLAIN_CONTRAST 4.0F
#define PLAIN_SECTORS 7

/* Two rings that nearly coincide leave each other little gain. So it also serves if the crest holds
 * so many usual rings' hits, and the ring lists so many. */
#define TWIN_CREST 1.8F
#define TWIN_LISTED 0.8F

INLINE bool is_plain(const Method *method, const Ring *ring, const Tally *tally) {
    const float usual = method->usual_photons, crest = tally->seen[SEEN_CREST];
    const bool is_bright =
        ring_gain(ring, (uint32_t)tally->seen[SEEN_GAIN]) > PLAIN_GAIN * usual ||
        (crest > TWIN_CREST * usual && tally->listed[LISTED_HITS] > TWIN_LISTED * usual);
    return is_bright && crest > PLAIN_CONTRAST * fuller_flank(ring, tally->seen) &&
           count_sectors(tally) >= PLAIN_SECTORS;
}

/* Whether its light is likelier that of two rings than of one, and well above one's. Where its
 * flanks are nearly empty, all the hits on its crest count, since a twin may have half of them. */
INLINE bool is_likely_pair(const Ring *ring, RadiusRow usual, const Tally *tally) {
    const float crest = tally->seen[SEEN_CREST], own = tally->seen[SEEN_SHARE];
    const bool stands_alone = crest > PLAIN_CONTRAST * fuller_flank(ring, tally->seen);
    const float one = usual.photons * ring->view.visible;
    const float excess = (stands_alone ? GREATER(crest, own) : own) - one;
    return excess > 0.45F * one && excess * excess > 4.0F * one;
}

/* Hits that leave more of the circle empty are a cluster, and do not fix a ring. */
#define LONGEST_GAP (25.5F / 32.0F)

#define REJECTED (-FLT_MAX)

typedef struct __attribute__((aligned(16))) {
    float score; /* or REJECTED */
    float probability;
    int32_t ring_class, is_pair;
} Rating;

/* Without the network, the score is the gain. `features` are filled unless it is rejected. */
INLINE Rating rate_ring(const Method *method, GLOBAL const Model *model, const Ring *ring,
                        const Tally *tally, Features *features) {
    const RadiusRow usual = radius_row(method, model, ring->r);
    Rating rating = {REJECTED, 0.0F, (int32_t)class_at(model, ring->r),
                     is_likely_pair(ring, usual, tally)};
    if (tally->listed[LISTED_HITS] < method->min_hits || rating.ring_class == MOST_CLASSES)
        return rating;
    *features =
        features_of(method, ring, model->classes[rating.ring_class].nominal_radius, usual, tally);
    if (features->feature_gap > LONGEST_GAP)
        return rating;
    float score = ring_gain(ring, (uint32_t)tally->seen[SEEN_GAIN]);
    if (method->learned_score > 0.0F)
        score = fmaf(SCORE_PER_LOG_ODDS, log_odds_of(&model->network, features), EVEN_SCORE);
    rating.probability = probability_of(score);
    if (is_plain(method, ring, tally))
        score = GREATER(score, PLAIN_SCORE);
    if (score > method->min_score || (method->keep_pairs > 0.0F && rating.is_pair))
        rating.score = GREATER(score, -0x1p100F);
    return rating;
}

/* Rings are reported best first. */
INLINE Ints ranks_before(Floats score, Uints id, float other_score, uint32_t other_id) {
    return (score > other_score) | ((score == other_score) & (id < other_id));
}

#endif
