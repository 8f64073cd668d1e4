/* What lets the headers of this folder compile both as C11 and as OpenCL C 1.2.
 *
 * Everything here and in them is built from operations that IEEE 754 rounds in one way only, which
 * is why the reference finder and every device give the same bits. */
#ifndef ENNRING_PORTABLE_H
#define ENNRING_PORTABLE_H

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
#define UNROLLED _Pragma("unroll")
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define GLOBAL
#define UNROLLED

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
#endif

#define INLINE static inline __attribute__((always_inline))

/* Macros, so that they serve scalars and OpenCL vectors. fmin and fmax cost more, for NaN's sake.
 */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMPED(value, low, high) ((value) > (low) ? LESSER(value, high) : (low))

#define PI 3.14159265F
#define NO_INDEX 0xFFFFFFFFU

/* A float's bits, read as an integer, are a piecewise linear log2. Logarithms are kept as whole
 * steps of 1/1024 octave, so that their sum does not depend on the order of its terms. */
#define LOG_STEP_SHIFT 13
#define LOG_STEPS_PER_OCTAVE (1 << (23 - LOG_STEP_SHIFT))
#define LOG_STEP (0.69314718F / LOG_STEPS_PER_OCTAVE)

/* ln(larger / smaller) in steps, good to 0.06. */
INLINE uint32_t log_steps(float larger, float smaller) {
    return (float_bits(larger) - float_bits(smaller)) >> LOG_STEP_SHIFT;
}

#endif
