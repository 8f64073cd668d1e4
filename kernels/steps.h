/* The order of the method's steps, which the reference finder, the launches and `bench` follow.
 *
 * An event goes through rounds, numbered from 0, and in each through the steps whose condition
 * holds. A step is the kernel file and the reference function of its name. */
#ifndef ENNRING_STEPS_H
#define ENNRING_STEPS_H

#ifndef __OPENCL_C_VERSION__
#include "method.h"
#endif

INLINE bool is_last_round(const Method *method, uint32_t round) {
    return (float)(round + 1) >= method->rounds;
}

INLINE uint32_t refits_in(const Method *method, uint32_t round) {
    return (uint32_t)(method->refits +
                      (is_last_round(method, round) ? method->final_refits : 0.0F));
}

/* name; the threads that a GPU gives it for a large event; the columns of hits that it keeps in
 * local memory there; its condition on `method` and `round` */
#define STEPS(X)                                                                                   \
    X(order_hits, 128, 5, round == 0)                                                              \
    X(prune_rings, 128, 2, round > 0)                                                              \
    X(find_candidates, 128, 3, true)                                                               \
    X(select_rings, 128, 4, true)                                                                  \
    X(refit_rings, 128, 3, true)                                                                   \
    X(score_rings, 128, 3, is_last_round(method, round))                                           \
    X(list_hits, 128, 3, is_last_round(method, round))

#define STEP_INDEX(name, threads, columns, condition) STEP_##name,
enum { STEPS(STEP_INDEX) STEP_COUNT };

#endif
