/* Floats and its kin: LANES hits at once. That is 8 on a CPU, since PoCL does not vectorise these
 * loops across work-items, and 1 on a GPU. portable.h has the same for C.
 *
 *   inverse(value), reciprocal(value)  1 / value, of Floats and of one float
 *   WHERE_LIT(light, value)            the value, but 0 in a lane that only pads a near list
 *   vote_at(distances)                 of a float8, on a GPU too
 *   looked_up(table, index)            each lane's entry of a table of floats
 *   lane_total(lanes)                  their sum
 *   lane_totals, lane_maxima(vectors)  of LANES vectors, the sum or the greatest lane of each
 *   lane_bits(mask), any_lane(mask)    a bit for each lane that is in the mask; whether one is
 *   kept_lanes(mask)                   the lanes that are in the mask, and their `count`
 *   store_kept(to, kept, value)        stores those in order, and anything in the rest of LANES */

#if CPU_SHAPE
#define LANES 8
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#define WIDE(name) name##8
#else
#define LANES 1
#define LANE_NUMBERS 0U
#define WIDE(name) name
#endif

typedef WIDE(float) Floats;
typedef WIDE(uint) Uints;
typedef WIDE(int) Ints;

#define bits_of WIDE(as_uint)
#define with_bits WIDE(as_float)
#define to_uints WIDE(as_uint)
#define to_ints WIDE(as_int)
#define to_floats WIDE(convert_float)
#define whole_part WIDE(convert_int)
#define FMA(a, b, c) fma((Floats)(a), (Floats)(b), (Floats)(c))

/* One lane of a private vector. */
#define LANE(type, vector, lane) (((type *)&(vector))[lane])

/* LANES values of a column, from a multiple of LANES. */
#define FLOATS_AT(column, slot) (*(__global Floats *)((column) + (slot)))
#define FAST_FLOATS(column, slot) (*(FAST const Floats *)((column) + (slot)))
#define UINTS_AT(column, slot) (*(__global Uints *)((column) + (slot)))

#if CPU_SHAPE

#define inverse(value) (1.0F / (value))
#define reciprocal inverse
#define WHERE_LIT(light, value) ((light) > 0.0F ? (value) : 0.0F)

/* It compares as integers, for which a processor has more units. */
INLINE float8 not_negative(float8 value) {
    return as_float8(GREATER(as_int8(value), 0));
}

INLINE float8 saturated_fma(float8 a, float8 b, float8 c) {
    const float8 value = not_negative(fma(a, b, c));
    return LESSER(value, 1.0F);
}

#define vote_at(distance) not_negative(FMA(-(distance), distance, 1.0F))

INLINE uint lane_total(uint8 lanes) {
    const uint4 four = lanes.lo + lanes.hi;
    const uint2 two = four.lo + four.hi;
    return two.x + two.y;
}

#define PAIRS(join, a, b)                                                                          \
    join((uint8)((a).s02, (b).s02, (a).s46, (b).s46), (uint8)((a).s13, (b).s13, (a).s57, (b).s57))
#define JOIN_LANES(name, join)                                                                     \
    INLINE uint8 name(const uint8 *of) {                                                           \
        const uint8 a = PAIRS(join, of[0], of[1]), b = PAIRS(join, of[2], of[3]);                  \
        const uint8 c = PAIRS(join, of[4], of[5]), d = PAIRS(join, of[6], of[7]);                  \
        const uint8 low = PAIRS(join, a, b), high = PAIRS(join, c, d);                             \
        return join((uint8)(low.lo, high.lo), (uint8)(low.hi, high.hi));                           \
    }
#define SUM(a, b) ((a) + (b))
JOIN_LANES(lane_totals, SUM)
JOIN_LANES(lane_maxima, max)

INLINE float8 looked_up(__global const float *table, int8 index) {
    return (float8)(table[index.s0], table[index.s1], table[index.s2], table[index.s3],
                    table[index.s4], table[index.s5], table[index.s6], table[index.s7]);
}

/* PoCL's shuffle moves one lane at a time. */
#if defined(__x86_64__) && defined(__AVX2__)
#define lane_bits(mask) __builtin_ia32_movmskps256(as_float8(mask))
#define reordered(value, order) __builtin_ia32_permvarsf256(value, as_int8(order))
#else
#define lane_bits(mask) lane_total(as_uint8(mask) & (uint8)1 << LANE_NUMBERS)
#define reordered shuffle
#endif

/* PoCL's any() branches on each lane. */
#define any_lane(mask) (lane_bits(mask) != 0)

typedef struct {
    uint count;
    uint8 order;
} Kept;

/* For each choice from eight lanes, their numbers, a byte each. */
#define CHOSEN_OF_4(bits)                                                                          \
    (((bits)&2 ? 1UL << 8 * ((bits)&1) : 0) | ((bits)&4 ? 2UL << 8 * ONES((bits)&3) : 0) |         \
     ((bits)&8 ? 3UL << 8 * ONES((bits)&7) : 0))
#define ONES(bits) (0x4332322132212110UL >> 4 * (bits)&15)
#define CHOSEN_1(bits)                                                                             \
    (CHOSEN_OF_4((bits) % 16) | (CHOSEN_OF_4((bits) / 16) + 0x04040404) << 8 * ONES((bits) % 16))
#define CHOSEN_4(bits) CHOSEN_1(bits), CHOSEN_1(bits + 1), CHOSEN_1(bits + 2), CHOSEN_1(bits + 3)
#define CHOSEN_16(bits) CHOSEN_4(bits), CHOSEN_4(bits + 4), CHOSEN_4(bits + 8), CHOSEN_4(bits + 12)
#define CHOSEN_64(bits)                                                                            \
    CHOSEN_16(bits), CHOSEN_16(bits + 16), CHOSEN_16(bits + 32), CHOSEN_16(bits + 48)
__constant ulong LANES_CHOSEN[256] = {CHOSEN_64(0), CHOSEN_64(64), CHOSEN_64(128), CHOSEN_64(192)};

INLINE Kept kept_lanes(int8 mask) {
    const uint bits = lane_bits(mask);
    const Kept kept = {popcount(bits),
                       __builtin_convertvector(as_uchar8(LANES_CHOSEN[bits]), uint8)};
    return kept;
}

#define store_kept(address, kept, value) vstore8(reordered(value, (kept).order), 0, address)

#else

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
#define saturated_fma(a, b, c) fmin(fmax(FMA(a, b, c), 0.0F), 1.0F)
#endif

#define reciprocal inverse

INLINE float8 vote_at(float8 distances) {
#define VOTE(lane) saturated_fma(-distances.s##lane, distances.s##lane, 1.0F)
    return (float8)(VOTE(0), VOTE(1), VOTE(2), VOTE(3), VOTE(4), VOTE(5), VOTE(6), VOTE(7));
}

#endif
