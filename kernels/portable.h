/* What lets the headers of this folder compile both as C11 and as OpenCL C 1.2.
 *
 * Everything here and in them is built from operations that IEEE 754 rounds in one way only, which
 * is why the reference finder and every device give the same bits.
 *
 * A formula for a hit is written on Floats. In C and on a GPU that is one number; on a CPU it is a
 * vector of eight hits (see cpu/lanes.cl). A comparison gives a mask, which `&` and `?:` take. */
#ifndef ENNRING_PORTABLE_H
#define ENNRING_PORTABLE_H

#define INLINE static inline __attribute__((always_inline))

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL FP_CONTRACT OFF
typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#define GLOBAL __global
#define fmaf fma
#define sqrtf sqrt
#define fabsf fabs
#define float_bits as_uint
#define bits_as_float as_float
#define UNROLLED _Pragma("unroll")
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define GLOBAL
#define UNROLLED

typedef float Floats;
typedef uint32_t Uints;
typedef int32_t Ints;

INLINE uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE float bits_as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define bits_of float_bits
#define with_bits bits_as_float
#define FMA fmaf
#define to_floats(ints) ((float)(ints))
#define whole_part(floats) ((int32_t)(floats))
#define to_uints(ints) ((uint32_t)(ints))
#define to_ints(uints) ((int32_t)(uints))
#define looked_up(table, index) (table)[index]
#define inverse(value) (1.0F / (value))
#define reciprocal inverse
#define WHERE_LIT(light, value) (value)
#define vote_at(distance) saturated_fma(-(distance), distance, 1.0F)

INLINE float saturated_fma(float a, float b, float c) {
    const float value = fmaf(a, b, c);
    return value > 1.0F ? 1.0F : value > 0.0F ? value : 0.0F;
}
#endif

/* Macros, so that they serve scalars and OpenCL vectors. fmin and fmax cost more, for NaN's sake.
 */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMPED(value, low, high) ((value) > (low) ? LESSER(value, high) : (low))

#define PI 3.14159265F
#define NO_INDEX 0xFFFFFFFFU

#endif
