/* Vector types. A CPU works on 8 seeds or 8 hits at once. On a GPU there is one lane, and the
 * threads of a team take the place of the others. A comparison gives a mask, which `?:` takes. */

#if SOLO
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
typedef WIDE(int) Mask;

/* The search takes LANES seeds as a bundle with one list of neighbours. AVX-512 runs two bundles
 * side by side; one of 16 seeds would share a much longer list, and be slower. */
#if SOLO && defined(__AVX512F__)
#define BUNDLES 2
typedef float16 SeedFloats;
typedef int16 SeedMask;
#else
#define BUNDLES 1
typedef Floats SeedFloats;
typedef Mask SeedMask;
#endif
#define SEEDS (BUNDLES * LANES)

/* One lane, or one bundle, of a private vector. */
#define LANE(type, vector, lane) (((type *)&(vector))[lane])

/* LANES values of a column, from a multiple of LANES. */
#define FLOATS_AT(column, slot) (*(__global Floats *)((column) + (slot)))
#define UINTS_AT(column, slot) (*(__global Uints *)((column) + (slot)))

#if SOLO
/* PoCL's any() branches on each lane; this becomes one test of a mask register. */
#define any_lane(mask) (as_ulong(__builtin_convertvector(mask, char8)) != 0)

INLINE uint lane_total(uint8 lanes) {
    const uint4 four = lanes.lo + lanes.hi;
    const uint2 two = four.lo + four.hi;
    return two.x + two.y;
}
#else
#define any_lane(mask) (mask)
#define lane_total(lanes) (lanes)
#endif

INLINE float add_lanes_in_order(float total, Floats lanes) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        total += LANE(float, lanes, lane);
    return total;
}

INLINE Uints lane_log_steps(Floats larger, Floats smaller) {
    return (WIDE(as_uint)(larger) - WIDE(as_uint)(smaller)) >> LOG_STEP_SHIFT;
}
