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

/* name; the kernel that a GPU runs it in; the columns of hits that it keeps in local memory there;
 * its condition on `method` and `round` */
#define STEPS(X)                                                                                   \
    X(order_hits, ordering, 5, round == 0)                                                         \
    X(find_candidates, finding, 3, true)                                                           \
    X(select_rings, fitting, 4, true)                                                              \
    X(refit_rings, fitting, 3, true)                                                               \
    X(prune_rings, fitting, 2, !is_last_round(method, round))                                      \
    X(score_rings, scoring, 3, is_last_round(method, round))                                       \
    X(list_hits, scoring, 3, is_last_round(method, round))

/* Steps that follow the same lists share a kernel, and so find them in the cache. One kernel for
 * all is a third slower. */
#define GPU_KERNELS(X) X(ordering) X(finding) X(fitting) X(scoring)

#define KERNEL_INDEX(name) KERNEL_##name,
enum { GPU_KERNELS(KERNEL_INDEX) KERNEL_COUNT };

#define STEP_INDEX(name, kernel, columns, condition) STEP_##name,
enum { STEPS(STEP_INDEX) STEP_COUNT };

#endif
