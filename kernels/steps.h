/* The order of the method's steps, which the reference finder, the launches and `bench` follow.
 *
 * An event goes through passes, numbered from 0, and in each through the steps whose condition
 * holds. A step is the kernel file and the reference function of its name. */
#ifndef ENNRING_STEPS_H
#define ENNRING_STEPS_H

#ifndef __OPENCL_C_VERSION__
#include "method.h"
#endif

INLINE uint32_t last_pass(const Method *method) {
    return search_passes(method) + (uint32_t)method->final_refits;
}

/* Two refits follow each swing. */
INLINE bool has_swing(const Method *method, uint32_t pass) {
    const uint32_t refits_left = last_pass(method) - pass;
    return refits_left > 0 && refits_left % 2 == 0 && refits_left <= 2 * (uint32_t)method->swings;
}

/* name, the threads that a GPU gives it for a large event, its condition on `method` and `pass` */
#define STEPS(X)                                                                                   \
    X(order_hits, 256, pass == 0)                                                                  \
    X(prune_rings, 64,                                                                             \
      pass >= (uint32_t)method->n_classes && pass < search_passes(method) &&                       \
          method->prune_gain > 0.0F)                                                               \
    X(find_candidates, 256, pass < search_passes(method))                                          \
    X(select_rings, 32, pass < search_passes(method))                                              \
    X(split_rings, 64, pass == search_passes(method) && method->split_distance > 0.0F)             \
    X(swing_rings, 128, has_swing(method, pass))                                                   \
    X(refit_rings, 64, pass < last_pass(method))                                                   \
    X(score_rings, 64, pass == last_pass(method))                                                  \
    X(list_hits, 64, pass == last_pass(method))

#define STEP_INDEX(name, threads, condition) STEP_##name,
enum { STEPS(STEP_INDEX) STEP_COUNT };

#endif
