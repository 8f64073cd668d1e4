/* Vectors of LANES hits, or of SEEDS seeds. A comparison gives a mask, which `?:` takes. */

typedef WIDE(float) Floats;
typedef WIDE(uint) Uints;
typedef WIDE(int) Mask;

typedef BY_SEED(float) SeedFloats;
typedef BY_SEED(int) SeedMask;
#define SEEDS (BUNDLES * LANES)

/* One lane, or one bundle, of a private vector. */
#define LANE(type, vector, lane) (((type *)&(vector))[lane])

/* LANES values of a column, from a multiple of LANES. */
#define FLOATS_AT(column, slot) (*(__global Floats *)((column) + (slot)))
#define UINTS_AT(column, slot) (*(__global Uints *)((column) + (slot)))

INLINE Uints lane_log_steps(Floats larger, Floats smaller) {
    return (WIDE(as_uint)(larger) - WIDE(as_uint)(smaller)) >> LOG_STEP_SHIFT;
}

/* By way of int, to which a processor converts at once. */
INLINE Uints whole_part(Floats value) {
    return WIDE(as_uint)(WIDE(convert_int)(value));
}
