/* Floats and its kin: LANES hits at once. portable.h has the same for C. The shape's own lanes.cl
 * gives these:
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
