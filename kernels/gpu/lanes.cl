/* One hit at a time. */

#define LANES 1
#define LANE_NUMBERS 0U
#define WIDE(name) name

#define WHERE_LIT(light, value) (value)
#define any_lane(mask) (mask)
#define lane_bits(mask) ((uint)(mask))
#define lane_total(lanes) (lanes)

#define lane_totals(vectors) (vectors)[0]
#define looked_up(table, index) (table)[index]

INLINE uint lane_maxima(const uint8 *of) {
    const uint4 four = max(of->lo, of->hi);
    const uint2 two = max(four.lo, four.hi);
    return max(two.x, two.y);
}

#ifdef IS_NVIDIA
/* NVIDIA's own exact routine, less its test for the ends of the range, which no value here nears.
 */
INLINE float inverse(float value) {
    float guess;
    __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
    return fma(guess, fma(-value, guess, 1.0F), guess);
}

INLINE float saturated_fma(float a, float b, float c) {
    float value;
    __asm__("fma.rn.sat.f32 %0, %1, %2, %3;" : "=f"(value) : "f"(a), "f"(b), "f"(c));
    return value;
}
#else
#define inverse(value) (1.0F / (value))
#define saturated_fma(a, b, c) fmin(fmax(fma(a, b, c), 0.0F), 1.0F)
#endif

#define reciprocal inverse

INLINE float8 vote_at(float8 distances) {
#define VOTE(lane) saturated_fma(-distances.s##lane, distances.s##lane, 1.0F)
    return (float8)(VOTE(0), VOTE(1), VOTE(2), VOTE(3), VOTE(4), VOTE(5), VOTE(6), VOTE(7));
}
