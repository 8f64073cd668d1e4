/* Sums whose order is free, and cheap functions that give the same bits everywhere. */
#ifndef ENNRING_ARITHMETIC_H
#define ENNRING_ARITHMETIC_H

#ifndef __OPENCL_C_VERSION__
#include "portable.h"
#endif

/* A sum over hits is kept in integers, so any number of lanes may share it. Adding SUM_BASE rounds
 * a term, which must be under 256, to whole SUM_STEPs, and the float's bits then count those. */
#define SUM_BASE 768.0F
#define SUM_STEP 0x1p-14F

INLINE Uints product_term(Floats a, Floats b) {
    return bits_of(FMA(a, b, SUM_BASE));
}

INLINE Uints term(Floats value) {
    return bits_of(value + SUM_BASE);
}

INLINE Floats sum_of(Uints total, Uints n_terms) {
    return to_floats(to_ints(total - n_terms * float_bits(SUM_BASE))) * SUM_STEP;
}

/* A float's bits, read as an integer, are a piecewise linear log2. Logarithms are kept as whole
 * steps of 1/1024 octave. */
#define LOG_STEP_SHIFT 13
#define LOG_STEP (0.69314718F / (1 << (23 - LOG_STEP_SHIFT)))

/* ln(larger / smaller) in steps, good to 0.06. */
INLINE Uints log_steps(Floats larger, Floats smaller) {
    return (bits_of(larger) - bits_of(smaller)) >> LOG_STEP_SHIFT;
}

/* ln(value), likewise. */
INLINE float rough_log(float value) {
    const int32_t steps = (int32_t)(float_bits(value) - float_bits(1.0F)) / (1 << LOG_STEP_SHIFT);
    return (float)steps * LOG_STEP;
}

/* 1 / sqrt(value), good to 0.07%: a guess from the bits and one step of Newton's method, with the
 * constants of Moroz et al. (2018). */
INLINE Floats rough_inverse_root(Floats value) {
    const Floats guess = with_bits(0x5F1FFFF9U - (bits_of(value) >> 1U));
    return (0.703952253F * guess) * FMA(-(value * guess), guess, 2.38924456F);
}

#endif
