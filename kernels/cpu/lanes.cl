/* Eight hits at once, since PoCL does not vectorise these loops across work-items. */

#define LANES 8
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#define WIDE(name) name##8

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
