/* Vector types. A CPU works on SEED_LANES seeds or HIT_LANES hits at once; on a GPU both are 1 and
 * the threads of a team take their place. A comparison of lanes gives a mask, which `?:` takes. */

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#if SEED_LANES == 1
#define SEED_TYPE(name) name
#define any_seed(mask) (mask)
#else
#define SEED_TYPE(name) JOIN(name, SEED_LANES)
#define any_seed(mask) any(mask)
#endif

#if HIT_LANES == 1
#define HIT_TYPE(name) name
#define any_hit(mask) (mask)
#define LANE_NUMBERS 0U
#else
#define HIT_TYPE(name) JOIN(name, HIT_LANES)
#define any_hit(mask) any(mask)
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#endif

typedef SEED_TYPE(float) SeedFloat;
typedef SEED_TYPE(int) SeedMask;
typedef HIT_TYPE(float) HitFloat;
typedef HIT_TYPE(int) HitMask;
typedef HIT_TYPE(uint) HitUint;

/* One lane of a private vector. */
#define LANE(type, vector, lane) (((type *)&(vector))[lane])

/* HIT_LANES values of a column, from a multiple of HIT_LANES. */
#define FLOATS_AT(column, slot) (*(__global HitFloat *)((column) + (slot)))
#define UINTS_AT(column, slot) (*(__global HitUint *)((column) + (slot)))

INLINE float add_lanes_in_order(float total, HitFloat lanes) {
#pragma unroll
    for (int lane = 0; lane < HIT_LANES; lane++)
        total += LANE(float, lanes, lane);
    return total;
}

INLINE uint lane_total(HitUint lanes) {
    uint total = 0;
#pragma unroll
    for (int lane = 0; lane < HIT_LANES; lane++)
        total += LANE(uint, lanes, lane);
    return total;
}

INLINE HitUint lane_log_steps(HitFloat larger, HitFloat smaller) {
    return (HIT_TYPE(as_uint)(larger) - HIT_TYPE(as_uint)(smaller)) >> LOG_STEP_SHIFT;
}
